//! The editor's file, tool and status bars, and the dialog that confirms opening another level.

use super::HORIZON;
use super::opening::BLANK;
use super::values::round_off_noise;
use super::{Editor, Tool};
use crate::input_field;
use crate::instruments::Diagram;
use crate::platform::{FileExchange, IS_BROWSER};
use crate::profile::Profile;
use crate::screen::Navigate;
use crate::theme::{self, GOLD, MUTED, RED};
use crate::words::Words;
use eframe::egui::{
    Align, Button, Context, Id, Label, Layout, Modal, RichText, ScrollArea, Slider, Ui,
};
use propertime_level::fields::{device_names, scenery_names};
use propertime_level::units::Dimension;

#[derive(Clone, Copy)]
pub enum FileCommand {
    Navigate(Navigate),
    New,
    Save,
    SaveAs,
    DownloadSolution,
    Undo,
    Redo,
}

impl Editor {
    pub(super) fn file_bar(&mut self, ui: &mut Ui, words: &Words) -> Option<FileCommand> {
        let mut command = None;
        let mut button = |ui: &mut Ui, text: RichText, is_enabled, wanted| {
            command = ui
                .add_enabled(is_enabled, Button::new(text))
                .clicked()
                .then_some(wanted)
                .or(command);
        };
        let (text, is_valid) = (|key| RichText::new(words.get(key)), self.preview.is_ok());
        let original = self.original();
        let name = original.path.as_ref().and_then(|path| path.file_name()).unwrap_or_default();
        let state = match self.is_unsaved() {
            true if self.draft.text() == original.saved => words.get("solution-unsaved"),
            true => words.get("unsaved"),
            false => String::new(),
        };
        let state = RichText::new(format!("{} {state}", name.display())).small().color(MUTED);
        let is_solution_saved = self.draft.solution() == original.saved_solution.as_deref();
        ui.spacing_mut().button_padding.x = 9.0;
        ui.horizontal_wrapped(|ui| {
            button(ui, text("back"), true, FileCommand::Navigate(Navigate::Title));
            ui.separator();
            button(ui, text("new"), true, FileCommand::New);
            button(ui, text("open"), true, FileCommand::Navigate(Navigate::OpenFile));
            button(ui, text("save"), true, FileCommand::Save);
            if !IS_BROWSER {
                button(ui, text("save-as"), true, FileCommand::SaveAs);
            } else if self.draft.solution().is_some() {
                let colour = if is_solution_saved { theme::TEXT } else { GOLD };
                button(
                    ui,
                    text("save-solution").color(colour),
                    true,
                    FileCommand::DownloadSolution,
                );
            }
            ui.separator();
            button(ui, text("undo"), self.draft.can_undo(), FileCommand::Undo);
            button(ui, text("redo"), self.draft.can_redo(), FileCommand::Redo);
            ui.separator();
            ui.toggle_value(&mut self.snaps, words.get("snap"));
            self.wants_zoom_to_fit |= ui.button(words.get("show-all")).clicked();
            if ui.selectable_label(self.diagram.is_some(), words.get("action-diagram")).clicked() {
                self.diagram = self.diagram.is_none().then(Diagram::default);
            }
            ui.toggle_value(&mut self.shows_text, words.get("as-text"));
            ui.separator();
            button(ui, text("share"), is_valid, FileCommand::Navigate(Navigate::Share));
            button(
                ui,
                text("try").color(GOLD),
                is_valid,
                FileCommand::Navigate(Navigate::Try { watches: false }),
            );
            // A second row would move the canvas from under the pointer.
            ui.add(Label::new(state).truncate());
        });
        command
    }

    pub(super) fn handle_command(
        &mut self,
        command: FileCommand,
        profile: &mut Profile,
        file_exchange: &mut FileExchange,
    ) -> Option<Navigate> {
        match command {
            FileCommand::Navigate(go) => return Some(go),
            FileCommand::New => self.open("", BLANK, None, None),
            FileCommand::Save => self.save(profile, file_exchange),
            FileCommand::SaveAs => self.save_as(file_exchange),
            FileCommand::DownloadSolution => self.download_solution(file_exchange),
            FileCommand::Undo => self.draft.undo(),
            FileCommand::Redo => self.draft.redo(),
        }
        None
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
                    self.set_tool(tool);
                }
                if name == "dialogue" {
                    self.tool_menu(
                        ui,
                        "device",
                        device_names().map(|name| (name, Tool::Device(name))),
                        words,
                    );
                    self.tool_menu(
                        ui,
                        "scenery",
                        scenery_names().map(|name| (name, Tool::Scenery(name))),
                        words,
                    );
                }
            }
        });
    }

    /// A button that opens a list of the tools of one `kind`, and has the name of the one in use.
    fn tool_menu(
        &mut self,
        ui: &mut Ui,
        kind: &str,
        tools: impl Iterator<Item = (&'static str, Tool)>,
        words: &Words,
    ) {
        let tools: Vec<_> =
            tools.map(|(name, tool)| (words.get(&format!("{kind}-{name}")), tool)).collect();
        let in_use = tools
            .iter()
            .find(|tool| tool.1 == self.tool && Tool::ALL.iter().all(|own| own.0 != tool.1));
        let name = in_use.map_or_else(
            || words.get(&format!("tool-{kind}")).into(),
            |tool| RichText::new(&tool.0).color(GOLD),
        );
        ui.menu_button(name, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let list = |ui: &mut Ui| {
                tools
                    .iter()
                    .filter(|tool| ui.button(&tool.0).clicked())
                    .fold(None, |_, tool| Some(tool.1))
            };
            ScrollArea::vertical()
                .show(ui, list)
                .inner
                .into_iter()
                .for_each(|tool| self.set_tool(tool));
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
            if let Some(input_error) = &self.input_error {
                ui.label(RichText::new(input_error).size(14.0).color(RED));
                return;
            }
            match &self.preview {
                Err(error) if self.tool == Tool::Select => {
                    let line = error
                        .file_error
                        .place
                        .map(|place| words.with("line", &[("number", &place.0)]));
                    let place = error
                        .entity
                        .filter(|_| !self.shows_text)
                        .map(|entity| self.title_of(entity, words))
                        .or(line);
                    if ui
                        .link(
                            RichText::new(format!(
                                "{}: {}",
                                place.unwrap_or_default(),
                                words.phrase(error.file_error.cause.clone())
                            ))
                            .size(14.0)
                            .color(RED),
                        )
                        .clicked()
                    {
                        (self.selection, self.shows_text) =
                            (Vec::from_iter(error.entity), error.entity.is_none());
                    }
                }
                _ => drop(ui.label(RichText::new(words.get(self.tool.advice())).size(14.0))),
            }
        });
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.y = 1.0;
            let units = self
                .preview
                .as_ref()
                .map(|preview| preview.level.looks().units().clone())
                .unwrap_or_default();
            let unit = units.choose(Dimension::Time, HORIZON * self.time_scale);
            let time = |time: f64| format!("{:.1} {}", time / unit.size, unit.name);
            let name = ui.label(
                RichText::new(format!("{} {}", words.get("world-time"), time(self.time)))
                    .small()
                    .color(MUTED),
            );
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.small(&unit.name);
                let (field, edit) =
                    input_field::number(ui, round_off_noise(self.horizon / unit.size), 0.2);
                field.labelled_by(name.id).on_hover_text(words.get("horizon"));
                match edit.map(|edit| edit.number(words)) {
                    Some(Ok(horizon)) => {
                        self.horizon = (horizon * unit.size)
                            .clamp(1e-6 * self.time_scale, 1e12 * self.time_scale)
                    }
                    Some(Err(input_error)) => self.input_error = Some(input_error),
                    None => {}
                }
                if let Some(preview) = self
                    .preview
                    .as_ref()
                    .ok()
                    .filter(|preview| preview.end.time < 0.99 * self.horizon)
                {
                    ui.small(words.with("worldlines-end", &[("time", &time(preview.end.time))]));
                }
                ui.spacing_mut().slider_width = (ui.available_width() - 24.0).max(40.0);
                ui.add(Slider::new(&mut self.time, 0.0..=self.horizon).show_value(false))
                    .labelled_by(name.id);
            });
        });
    }

    pub(super) fn ask_before_opening(&mut self, context: &Context, words: &Words) {
        let Some(opening) = self.pending_open.take() else { return };
        let is_unsaved = self.is_unsaved();
        let question = |ui: &mut Ui| {
            theme::set_dialog_width(ui, 520.0);
            if let Some(error) = &opening.parse_error {
                ui.label(words.get("fault-question"));
                ui.colored_label(RED, words.phrase(error));
            }
            if is_unsaved {
                ui.label(words.get("unsaved-question"));
            }
            let answers = [
                "keep-editing",
                if opening.parse_error.is_some() { "open-anyway" } else { "discard" },
            ];
            ui.horizontal(|ui| answers.map(|key| ui.button(words.get(key)).clicked())).inner
        };
        let modal = Modal::new(Id::unique("opening")).frame(theme::panel()).show(context, question);
        match modal.inner {
            [_, true] => self.open_now(opening),
            [keeps, _] => self.pending_open = (!keeps && !modal.should_close()).then_some(opening),
        }
    }
}
