//! Number and text fields that commit only on losing the focus, so a half-typed value never applies.

use crate::words::Words;
use eframe::egui::{DragValue, Id, Key, Response, TextEdit, Ui};
use std::cell::Cell;

/// An edit that the user has made in a number field.
pub enum NumberEdit {
    Dragged(f64),
    Typed(String),
}

impl NumberEdit {
    /// The finite number that was entered, or an error message for the user.
    pub fn number(&self, words: &Words) -> Result<f64, String> {
        match self {
            Self::Dragged(number) => Ok(*number),
            Self::Typed(text) => {
                let number = text.trim().replace('−', "-").parse().ok();
                let message = || words.with("not-a-number", &[("text", text)]);
                number.filter(|number: &f64| number.is_finite()).ok_or_else(message)
            }
        }
    }
}

/// Formats a number without rounding it, in scientific notation if it is very small or large.
pub fn format_exact(number: f64) -> String {
    if number == 0.0 || (1e-4..1e9).contains(&number.abs()) {
        number.to_string()
    } else {
        format!("{number:e}")
    }
}

/// A number field that can be typed in, or dragged by `step` for each UI point. Returns any edit.
pub fn number(ui: &mut Ui, mut number: f64, step: f64) -> (Response, Option<NumberEdit>) {
    let (shown, typed) = (format_exact(number), Cell::new(None));
    let field = DragValue::new(&mut number)
        .speed(step)
        .update_while_editing(false)
        .custom_formatter(|number, _| format_exact(number))
        .custom_parser(|text| {
            typed.set(Some(text.to_owned()));
            None
        });
    let response = ui.add(field);
    let typed = typed.take().filter(|text| *text != shown).map(NumberEdit::Typed);
    let dragged = (response.changed() && number.is_finite()).then_some(NumberEdit::Dragged(number));
    (response, typed.or(dragged))
}

/// A one-line text field. Returns the changed text when the field loses the focus; Esc cancels.
pub fn text_line(ui: &mut Ui, id: Id, text: &str, width: f32) -> (Response, Option<String>) {
    let pending = ui.data_mut(|data| data.remove_temp::<String>(id));
    let mut typed = pending.unwrap_or_else(|| text.to_owned());
    let response = ui.add(TextEdit::singleline(&mut typed).id(id).desired_width(width));
    if ui.memory(|memory| memory.has_focus(id)) {
        ui.data_mut(|data| data.insert_temp(id, typed));
        return (response, None);
    }
    let is_committed = typed != text && !ui.input(|input| input.key_pressed(Key::Escape));
    (response, is_committed.then_some(typed))
}
