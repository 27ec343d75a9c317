//! The level editor.

mod bars;
mod canvas;
mod draft;
mod form;
mod inspector;
mod keys;
mod opening;
mod painting;
mod preview;
mod recovery;
mod saving;
mod sketch;
#[cfg(test)]
mod tests;
mod things;
mod tools;
mod values;
mod widgets;

use crate::instruments::Diagram;
use crate::platform::FileExchange;
use crate::profile::Profile;
use crate::screen::{Go, Moment, Share};
use crate::theme::GLASS;

use draft::Draft;
use eframe::egui::{CentralPanel, Frame, Panel, ScrollArea, TextEdit, Ui};
use opening::{Opening, Original};
use preview::{Fault, Preview};
use propertime::DVec2;
use propertime_level::{Level, Replay};
use recovery::{Recovery, WorkInProgress};
use things::Thing;
use tools::Tool;

/// Seconds of world time for which worldlines are drawn at first.
const HORIZON: f64 = 12.0;

pub struct Editor {
    draft: Draft,
    /// Of each level that has been opened, since undo can go back to any.
    originals: Vec<Original>,
    recovery: Recovery,
    waiting: Option<Opening>,
    preview: Result<Preview, Fault>,
    /// The file, the revision and the horizon that the preview is of.
    previewed: (usize, u64, f64),
    horizon: f64,
    /// The world time that the canvas shows.
    time: f64,
    selection: Vec<Thing>,
    tool: Tool,
    drag: Option<canvas::Drag>,
    /// Of the path, wire or rope that is being drawn.
    corners: Vec<DVec2>,
    first_end: Option<(Thing, String)>,
    /// Why what was last typed in a field was not taken.
    complaint: Option<String>,
    /// The place in the middle of the canvas, and its points for each metre.
    focus: DVec2,
    scale: f64,
    wants_framing: bool,
    snaps: bool,
    shows_text: bool,
    diagram: Option<Diagram>,
}

impl Editor {
    fn new(work: WorkInProgress) -> Self {
        let draft = Draft::solved(&work.text, work.solution);
        Self {
            preview: preview::preview(&draft, HORIZON),
            previewed: (draft.file(), draft.revision, HORIZON),
            shows_text: !draft.is_toml,
            draft,
            originals: vec![work.original],
            recovery: Recovery::default(),
            waiting: None,
            horizon: HORIZON,
            time: 0.0,
            selection: Vec::new(),
            tool: Tool::Select,
            drag: None,
            corners: Vec::new(),
            first_end: None,
            complaint: None,
            focus: DVec2::ZERO,
            scale: 20.0,
            wants_framing: true,
            snaps: true,
            diagram: None,
        }
    }

    /// With its solution, unless the draft has a fault.
    pub fn level(&self) -> Option<(Level, Option<Replay>)> {
        self.preview.as_ref().ok().map(|preview| (preview.level.clone(), preview.solution.clone()))
    }

    /// Its exports are of what the editor shows. Until the horizon is changed, they go on to the win.
    pub fn share(&mut self) -> Option<Share> {
        let preview = self.preview.as_mut().ok()?;
        let win =
            preview.ending().and_then(|ending| ending.win()).filter(|_| self.horizon == HORIZON);
        let end = win.map_or(preview.end, |win| Moment { time: win.time, tau: win.tau });
        let shown = Moment::of(preview.world());
        Some(Share::of_level(preview.level.clone(), preview.solution.clone(), shown, end))
    }

    fn refresh(&mut self) {
        let wanted = (self.draft.file(), self.draft.revision, self.horizon);
        if self.previewed.0 != wanted.0 {
            (self.selection, self.time, self.wants_framing) = (Vec::new(), 0.0, true);
            self.shows_text = !self.draft.is_toml;
            self.take_tool(Tool::Select);
        }
        if self.previewed != wanted {
            self.preview = preview::preview(&self.draft, self.horizon);
            (self.previewed, self.complaint) = (wanted, None);
            if self.first_end.take().is_some() {
                self.corners.clear();
            }
            self.selection.retain(|thing| self.draft.get(&thing.place()).is_some());
        }
    }

    fn delete(&mut self) {
        things::delete(&mut self.draft, &std::mem::take(&mut self.selection));
    }

    fn paste(&mut self, text: &str) {
        let offset = DVec2::new(2.0, -2.0) * self.grid();
        self.selection = things::paste(&mut self.draft, text, offset);
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        profile: &mut Profile,
        file_exchange: &mut FileExchange,
    ) -> Option<Go> {
        let shown = |editor: &Self| {
            (editor.draft.revision, editor.selection.clone(), editor.tool, editor.complaint.clone())
        };
        let before = shown(self);
        let frame = Frame::new().fill(GLASS).inner_margin(8);
        let (shortcut, mut go) = (self.keys_pressed(ui.ctx()), None);
        self.refresh();
        let files =
            Panel::top("files").frame(frame).show(ui, |ui| self.file_bar(ui, &profile.words));
        Panel::bottom("status").frame(frame).show(ui, |ui| self.status_bar(ui, &profile.words));
        Panel::left("tools")
            .frame(frame)
            .resizable(false)
            .exact_size(128.0)
            .show(ui, |ui| ScrollArea::vertical().show(ui, |ui| self.tool_bar(ui, &profile.words)));
        Panel::right("inspector").frame(frame).resizable(false).exact_size(330.0).show(ui, |ui| {
            if let (Some(diagram), Ok(preview)) = (&mut self.diagram, &self.preview) {
                diagram.show(
                    ui,
                    (&preview.world().snapshot(), &preview.trails, preview.level.looks()),
                    None,
                    profile,
                );
                ui.separator();
            }
            go = ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| self.inspector(ui, profile))
                .inner;
        });
        CentralPanel::no_frame().show(ui, |ui| {
            if self.shows_text { self.source(ui) } else { self.canvas(ui, profile) }
        });
        // Last, so that a field which this click or key has left has given up its value.
        self.refresh();
        go = files
            .inner
            .or(shortcut)
            .and_then(|command| self.obey(command, profile, file_exchange))
            .or(go);
        self.ask_before_opening(ui.ctx(), &profile.words);
        if !ui.input(|input| input.pointer.any_down()) && !ui.ctx().text_edit_focused() {
            self.draft.settle();
        }
        self.refresh();
        if before != shown(self) {
            ui.ctx().request_repaint();
        }
        go
    }

    fn source(&mut self, ui: &mut Ui) {
        let mut text = self.draft.text().to_owned();
        let field = TextEdit::multiline(&mut text)
            .code_editor()
            .desired_width(f32::INFINITY)
            .min_size(ui.available_size());
        if ScrollArea::vertical().show(ui, |ui| ui.add(field).changed()).inner {
            self.draft.set_text(text);
        }
    }
}
