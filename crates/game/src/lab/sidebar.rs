//! The words and numbers of a step: its text, its figures, its question and its answer.

use super::experiment::Run;
use crate::theme::{self, CYAN, GOLD, GREEN, MUTED};
use crate::words::Words;
use eframe::egui::{Align, Label, Layout, RichText, Role, Ui, WidgetInfo};
use propertime_level::lesson::{Figure, Step};

/// One step at one world time.
pub struct Page<'a> {
    pub run: &'a Run,
    pub step: &'a Step,
    pub time: f64,
    pub words: &'a Words,
}

/// A button for each step. Returns the index of the one that has been chosen.
pub fn step_buttons(ui: &mut Ui, steps: &[Step], current: usize, words: &Words) -> Option<usize> {
    let button = |ui: &mut Ui, index: usize| {
        let (response, title) = (
            ui.selectable_label(index == current, (index + 1).to_string()),
            steps[index].title.as_ref(),
        );
        let name = words.with(
            "lab-step",
            &[
                ("number", &(index + 1)),
                ("title", &title.map_or("", |title| title.get(words.language))),
            ],
        );
        response.widget_info(|| {
            WidgetInfo::selected(
                Role::Button,
                true,
                index == current,
                name.trim_end_matches([':', ' ']),
            )
        });
        response.clicked()
    };
    let row = |ui: &mut Ui| {
        let chosen = (0..steps.len()).filter(|&index| button(ui, index)).last();
        (current + 1 < steps.len() && ui.button(words.get("lab-next")).clicked())
            .then_some(current + 1)
            .or(chosen)
    };
    (steps.len() > 1).then(|| ui.horizontal_wrapped(row).inner).flatten()
}

impl Page<'_> {
    pub fn show_text(&self, ui: &mut Ui) {
        let language = self.words.language;
        self.step.title.iter().for_each(|title| {
            _ = ui.label(RichText::new(title.get(language)).size(20.0).color(CYAN))
        });
        self.step
            .text
            .iter()
            .for_each(|text| _ = ui.label(self.run.recording.prose(text, language, self.time)));
    }

    fn value(&self, figure: &Figure, shows_answer: bool) -> String {
        if figure.is_hidden && !shows_answer {
            "?".into()
        } else {
            self.run.recording.figure_text(figure, self.time)
        }
    }

    pub fn show_figures(&self, ui: &mut Ui, shows_answer: bool) {
        for figure in &self.step.figures {
            let (name, value) =
                (figure.label.get(self.words.language), self.value(figure, shows_answer));
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                let shown = ui.label(
                    RichText::new(&value).monospace().size(15.0).color(if figure.is_hidden {
                        GREEN
                    } else {
                        GOLD
                    }),
                );
                shown.widget_info(|| {
                    WidgetInfo::labeled(Role::Label, true, format!("{name}: {value}"))
                });
                ui.with_layout(Layout::top_down(Align::LEFT), |ui| {
                    ui.add(Label::new(RichText::new(name).size(15.0).color(MUTED)).wrap())
                });
            });
        }
    }

    pub fn show_question(&self, ui: &mut Ui, shows_answer: &mut bool) {
        if self.step.question.is_none() && !self.step.has_answer() {
            return;
        }
        let prose = |prose| self.run.recording.prose(prose, self.words.language, self.time);
        theme::panel().show(ui, |ui| {
            ui.set_width(ui.available_width());
            self.step.question.iter().for_each(|question| _ = ui.label(prose(question)));
            if self.step.has_answer() {
                *shows_answer ^= ui
                    .button(self.words.get(if *shows_answer {
                        "lab-hide-answer"
                    } else {
                        "lab-show-answer"
                    }))
                    .clicked();
            }
            self.step
                .answer
                .iter()
                .filter(|_| *shows_answer)
                .for_each(|answer| _ = ui.colored_label(GREEN, prose(answer)));
        });
    }

    /// What a screen reader is told. The step's text and question are left out unless it `is_new`.
    pub fn announcement(&self, is_new: bool, shows_answer: bool) -> String {
        let (step, language) = (self.step, self.words.language);
        let prose = |prose| self.run.recording.prose(prose, language, self.time);
        let figures = step.figures.iter().map(|figure| {
            format!("{}: {}.", figure.label.get(language), self.value(figure, shows_answer))
        });
        let opening = step
            .title
            .iter()
            .map(|title| format!("{}.", title.get(language)))
            .chain(step.text.iter().map(prose));
        let closing = step
            .question
            .iter()
            .filter(|_| is_new)
            .chain(step.answer.iter().filter(|_| shows_answer))
            .map(prose);
        opening.filter(|_| is_new).chain(figures).chain(closing).collect::<Vec<_>>().join(" ")
    }
}
