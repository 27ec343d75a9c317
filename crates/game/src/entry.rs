//! Fields that take what is typed only when they are left, so that half a value never takes effect.

use crate::words::Words;
use eframe::egui::{DragValue, Id, Key, Response, TextEdit, Ui};
use std::cell::Cell;

/// What the user has done to a number.
pub enum Entry {
    Dragged(f64),
    Typed(String),
}

impl Entry {
    /// The number, or what to tell the user.
    pub fn number(&self, words: &Words) -> Result<f64, String> {
        match self {
            Self::Dragged(number) => Ok(*number),
            Self::Typed(text) => {
                let number = text.trim().replace('−', "-").parse().ok();
                let refusal = || words.with("not-a-number", &[("text", text)]);
                number.filter(|number: &f64| number.is_finite()).ok_or_else(refusal)
            }
        }
    }
}

/// With all its digits.
fn digits(number: f64) -> String {
    if number == 0.0 || (1e-4..1e9).contains(&number.abs()) {
        number.to_string()
    } else {
        format!("{number:e}")
    }
}

/// A number that can be typed, or dragged by `step` for each point.
pub fn number(ui: &mut Ui, mut number: f64, step: f64) -> (Response, Option<Entry>) {
    let (shown, typed) = (digits(number), Cell::new(None));
    let field = DragValue::new(&mut number)
        .speed(step)
        .update_while_editing(false)
        .custom_formatter(|number, _| digits(number))
        .custom_parser(|text| {
            typed.set(Some(text.to_owned()));
            None
        });
    let response = ui.add(field);
    let typed = typed.take().filter(|text| *text != shown).map(Entry::Typed);
    let dragged = (response.changed() && number.is_finite()).then_some(Entry::Dragged(number));
    (response, typed.or(dragged))
}

/// A line of text, and what it has been changed to. Esc leaves it as it was.
pub fn line(ui: &mut Ui, id: Id, text: &str, width: f32) -> (Response, Option<String>) {
    let pending = ui.data_mut(|data| data.remove_temp::<String>(id));
    let mut typed = pending.unwrap_or_else(|| text.to_owned());
    let response = ui.add(TextEdit::singleline(&mut typed).id(id).desired_width(width));
    if ui.memory(|memory| memory.has_focus(id)) {
        ui.data_mut(|data| data.insert_temp(id, typed));
        return (response, None);
    }
    let is_taken = typed != text && !ui.input(|input| input.key_pressed(Key::Escape));
    (response, is_taken.then_some(typed))
}
