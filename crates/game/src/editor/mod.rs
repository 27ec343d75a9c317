//! The level editor.

mod bars;
mod canvas;
mod draft;
mod entities;
mod form;
mod gizmo;
mod inspector;
mod keys;
mod opening;
mod painting;
mod preview;
mod recovery;
mod renaming;
mod saving;
mod search;
#[cfg(test)]
mod tests;
mod tools;
mod values;
mod widgets;

use crate::instruments::Diagram;
use crate::platform::FileExchange;
use crate::profile::Profile;
use crate::screen::{Moment, Navigate, Share};
use crate::theme::PANEL;

use draft::Draft;
use eframe::egui::{CentralPanel, Frame, Panel, ScrollArea, TextEdit, Ui};
use entities::Entity;
use opening::{PendingOpen, SavedState};
use preview::{DraftError, Preview};
use propertime::DVec2;
use propertime_level::units::Dimension;
use propertime_level::{Level, Replay};
use recovery::{Recovery, WorkInProgress};
use tools::Tool;

/// Seconds of world time for which worldlines are drawn at first.
const HORIZON: f64 = 12.0;

pub struct Editor {
    draft: Draft,
    /// The saved state of every level opened so far, indexed by `Draft::file`. Undo can return to any.
    originals: Vec<SavedState>,
    recovery: Recovery,
    /// A level that is opened once the user confirms.
    pending_open: Option<PendingOpen>,
    preview: Result<Preview, DraftError>,
    /// The draft's file number and revision, and the horizon, from which `preview` was built.
    previewed: (usize, u64, f64),
    /// Seconds of world time for which worldlines are drawn.
    horizon: f64,
    /// The level's time scale, which the horizon has been fitted to.
    time_scale: f64,
    /// The world time that the canvas shows.
    time: f64,
    selection: Vec<Entity>,
    tool: Tool,
    drag: Option<canvas::Drag>,
    /// The corners so far of the path, wire or rope that is being drawn, in level coordinates.
    corners: Vec<DVec2>,
    /// The entity at which the wire or rope being drawn starts, and the name to refer to that end by.
    first_end: Option<(Entity, String)>,
    /// Why the value last typed in a field was rejected.
    input_error: Option<String>,
    /// The level position in the middle of the canvas.
    focus: DVec2,
    /// UI points for each metre.
    scale: f64,
    wants_zoom_to_fit: bool,
    snaps: bool,
    shows_text: bool,
    diagram: Option<Diagram>,
}

impl Editor {
    fn new(work: WorkInProgress) -> Self {
        let draft = Draft::with_solution(&work.text, work.solution);
        Self {
            preview: preview::preview(&draft, HORIZON),
            previewed: (draft.file(), draft.revision, HORIZON),
            shows_text: !draft.is_toml,
            draft,
            originals: vec![work.original],
            recovery: Recovery::default(),
            pending_open: None,
            horizon: HORIZON,
            time_scale: 1.0,
            time: 0.0,
            selection: Vec::new(),
            tool: Tool::Select,
            drag: None,
            corners: Vec::new(),
            first_end: None,
            input_error: None,
            focus: DVec2::ZERO,
            scale: 20.0,
            wants_zoom_to_fit: true,
            snaps: true,
            diagram: None,
        }
    }

    /// The level and its solution, or `None` if the draft has an error.
    pub fn level(&self) -> Option<(Level, Option<Replay>)> {
        self.preview.as_ref().ok().map(|preview| (preview.level.clone(), preview.solution.clone()))
    }

    /// The Share dialog for the draft. Its views are of the canvas's time. Its other exports run to
    /// the horizon, or to the solution's win while the horizon has its default value.
    pub fn share(&mut self) -> Option<Share> {
        let preview = self.preview.as_mut().ok()?;
        let win = preview
            .ending()
            .and_then(|ending| ending.win())
            .filter(|_| self.horizon == HORIZON * self.time_scale);
        let end = win.map_or(preview.end, |win| Moment { time: win.time, tau: win.tau });
        let shown = Moment::of(preview.world());
        Some(Share::of_level(preview.level.clone(), preview.solution.clone(), shown, end))
    }

    /// Rebuilds the preview if the draft or the horizon has changed.
    fn refresh(&mut self) {
        let time = |key| self.draft.quantity(self.draft.root().get(key), Dimension::Time);
        let time_scale = time("duration").map(|duration| duration / HORIZON).or(time("time_scale"));
        let time_scale = time_scale.filter(|scale| (1e-20..=1e20).contains(scale)).unwrap_or(1.0);
        if std::mem::replace(&mut self.time_scale, time_scale) != time_scale {
            (self.horizon, self.time) = (HORIZON * time_scale, 0.0);
        }
        let wanted = (self.draft.file(), self.draft.revision, self.horizon);
        if self.previewed.0 != wanted.0 {
            (self.selection, self.time, self.wants_zoom_to_fit) = (Vec::new(), 0.0, true);
            self.shows_text = !self.draft.is_toml;
            self.set_tool(Tool::Select);
        }
        if self.previewed != wanted {
            self.preview = preview::preview(&self.draft, self.horizon);
            (self.previewed, self.input_error) = (wanted, None);
            if self.first_end.take().is_some() {
                self.corners.clear();
            }
            self.selection.retain(|entity| self.draft.get(&entity.key_path()).is_some());
        }
    }

    fn delete(&mut self) {
        entities::delete(&mut self.draft, &std::mem::take(&mut self.selection));
    }

    fn paste(&mut self, text: &str) {
        let offset = DVec2::new(2.0, -2.0) * self.grid();
        self.selection = entities::paste(&mut self.draft, text, offset);
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        profile: &mut Profile,
        file_exchange: &mut FileExchange,
    ) -> Option<Navigate> {
        let shown = |editor: &Self| {
            (
                editor.draft.revision,
                editor.selection.clone(),
                editor.tool,
                editor.input_error.clone(),
            )
        };
        let before = shown(self);
        let frame = Frame::new().fill(PANEL.get()).inner_margin(8);
        let (shortcut, mut go) = (self.handle_keys(ui.ctx()), None);
        self.refresh();
        let files =
            Panel::top("files").frame(frame).show(ui, |ui| self.file_bar(ui, &profile.words));
        Panel::bottom("status").frame(frame).show(ui, |ui| self.status_bar(ui, &profile.words));
        let is_narrow = crate::theme::is_narrow(ui.ctx());
        let panel = match is_narrow {
            true => Panel::bottom("inspector").exact_size(0.36 * ui.available_height()),
            false => Panel::right("inspector").exact_size(330.0),
        };
        let inspector = |ui: &mut Ui| {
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
        };
        panel.frame(frame).resizable(false).show(ui, inspector);
        Panel::left("tools")
            .frame(frame)
            .resizable(false)
            .exact_size(if is_narrow { 114.0 } else { 128.0 })
            .show(ui, |ui| ScrollArea::vertical().show(ui, |ui| self.tool_bar(ui, &profile.words)));
        CentralPanel::no_frame().show(ui, |ui| {
            if self.shows_text { self.text_editor(ui) } else { self.canvas(ui, profile) }
        });
        // Commands run last, so that a field which lost the focus to them has committed its value.
        self.refresh();
        go = files
            .inner
            .or(shortcut)
            .and_then(|command| self.handle_command(command, profile, file_exchange))
            .or(go);
        self.ask_before_opening(ui.ctx(), &profile.words);
        if !ui.input(|input| input.pointer.any_down()) && !ui.ctx().text_edit_focused() {
            self.draft.commit();
        }
        self.refresh();
        if before != shown(self) {
            ui.ctx().request_repaint();
        }
        go
    }

    fn text_editor(&mut self, ui: &mut Ui) {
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
