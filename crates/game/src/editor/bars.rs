//! The bars around the canvas: files above, tools at the side, and advice and time below.

use super::desk::{BLANK, Desk};
use super::{Editor, Tool};
use crate::instruments::Diagram;
use crate::platform::{Courier, IS_BROWSER};
use crate::profile::Profile;
use crate::screen::Go;
use crate::theme::{self, GOLD, QUIET, RED};
use crate::words::Words;
use eframe::egui::{Align, Button, Context, DragValue, Id, Layout, Modal, RichText, Slider, Ui};
use propertime_level::fields::device_names;

impl Editor {
    pub(super) fn file_bar(
        &mut self,
        ui: &mut Ui,
        profile: &mut Profile,
        courier: &mut Courier,
    ) -> Option<Go> {
        let (mut go, mut saves, words) = (None, None, &profile.words);
        ui.spacing_mut().button_padding.x = 9.0;
        ui.horizontal_wrapped(|ui| {
            let button = |ui: &mut Ui, key, is_enabled| {
                ui.add_enabled(is_enabled, Button::new(words.get(key))).clicked()
            };
            go = button(ui, "back", true).then_some(Go::Title);
            ui.separator();
            if button(ui, "new", true) {
                self.open(BLANK, None);
            }
            go = button(ui, "open", true).then_some(Go::OpenFile).or(go);
            saves = button(ui, "save", true).then_some(true);
            saves = (!IS_BROWSER && button(ui, "save-as", true)).then_some(false).or(saves);
            ui.separator();
            if button(ui, "undo", self.draft.can_undo()) {
                self.draft.undo();
            }
            if button(ui, "redo", self.draft.can_redo()) {
                self.draft.redo();
            }
            ui.separator();
            ui.toggle_value(&mut self.snaps, words.get("snap"));
            self.wants_framing |= button(ui, "show-all", true);
            if ui.selectable_label(self.diagram.is_some(), words.get("action-diagram")).clicked() {
                self.diagram = self.diagram.is_none().then(Diagram::default);
            }
            ui.toggle_value(&mut self.shows_text, words.get("as-text"));
            ui.separator();
            go = button(ui, "share", self.preview.is_ok()).then_some(Go::Share).or(go);
            let play = Button::new(RichText::new(words.get("try")).color(GOLD));
            go = ui
                .add_enabled(self.preview.is_ok(), play)
                .clicked()
                .then_some(Go::Try { watches: false })
                .or(go);
            let name = self
                .desk
                .path
                .as_ref()
                .and_then(|path| path.file_name())
                .unwrap_or_default()
                .to_string_lossy();
            let state = if self.is_unsaved() { words.get("unsaved") } else { String::new() };
            ui.label(RichText::new(format!("{name} {state}")).small().color(QUIET));
        });
        if let Some(keeps_name) = saves {
            self.save(keeps_name, profile, courier);
        }
        go
    }

    pub(super) fn tool_bar(&mut self, ui: &mut Ui, words: &Words) {
        ui.with_layout(Layout::top_down_justified(Align::LEFT), |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            for (tool, name) in Tool::ALL {
                if ui
                    .add(
                        Button::new(words.get(&format!("tool-{name}"))).selected(self.tool == tool),
                    )
                    .clicked()
                {
                    self.take_tool(tool);
                }
                if name == "dialogue" {
                    let name = match self.tool {
                        Tool::Device(name) if name != "character" => {
                            RichText::new(words.get(&format!("device-{name}"))).color(GOLD)
                        }
                        _ => words.get("tool-device").into(),
                    };
                    ui.menu_button(name, |ui| {
                        ui.spacing_mut().item_spacing.y = 0.0;
                        let picked = device_names()
                            .filter(|name| {
                                ui.button(words.get(&format!("device-{name}"))).clicked()
                            })
                            .last();
                        if let Some(name) = picked {
                            self.take_tool(Tool::Device(name));
                        }
                    });
                }
            }
        });
    }

    pub(super) fn status_bar(&mut self, ui: &mut Ui, words: &Words) {
        ui.horizontal_wrapped(|ui| {
            if self.tool.draws_path()
                && self.corners.len() > 1
                && ui.small_button(words.get("done")).clicked()
            {
                self.finish_path(false);
            }
            match &self.preview {
                Err(fault) if self.tool == Tool::Select => {
                    let line =
                        fault.error.place.map(|place| words.with("line", &[("number", &place.0)]));
                    let place = fault
                        .thing
                        .filter(|_| !self.shows_text)
                        .map(|thing| self.title_of(thing, words))
                        .or(line);
                    if ui
                        .link(
                            RichText::new(format!(
                                "{}: {}",
                                place.unwrap_or_default(),
                                fault.error.cause
                            ))
                            .size(14.0)
                            .color(RED),
                        )
                        .clicked()
                    {
                        (self.selection, self.shows_text) =
                            (Vec::from_iter(fault.thing), fault.thing.is_none());
                    }
                }
                _ => drop(ui.label(RichText::new(words.get(self.tool.advice())).size(14.0))),
            }
        });
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.y = 1.0;
            let name = ui.label(
                RichText::new(format!("{} {:.1} s", words.get("world-time"), self.time))
                    .small()
                    .color(QUIET),
            );
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add(
                    DragValue::new(&mut self.horizon).range(1e-6..=1e12).speed(0.2).suffix(" s"),
                )
                .on_hover_text(words.get("horizon"));
                if let Some(preview) =
                    self.preview.as_ref().ok().filter(|preview| preview.reach < 0.99 * self.horizon)
                {
                    ui.small(
                        words.with("worldlines-end", &[("time", &format!("{:.1}", preview.reach))]),
                    );
                }
                ui.spacing_mut().slider_width = (ui.available_width() - 24.0).max(40.0);
                ui.add(Slider::new(&mut self.time, 0.0..=self.horizon).show_value(false))
                    .labelled_by(name.id);
            });
        });
    }

    pub(super) fn ask_about_unsaved_work(&mut self, context: &Context, words: &Words) {
        let Some(desk): Option<Desk> = self.waiting.take() else { return };
        let question = |ui: &mut Ui| {
            ui.label(words.get("unsaved-question"));
            ui.horizontal(|ui| {
                ["keep-editing", "discard"].map(|key| ui.button(words.get(key)).clicked())
            })
            .inner
        };
        match Modal::new(Id::unique("unsaved")).frame(theme::panel()).show(context, question).inner
        {
            [_, true] => self.replace(desk),
            [keeps, _] => self.waiting = (!keeps).then_some(desk),
        }
    }
}
