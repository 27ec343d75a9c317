//! The widget that edits one value of a form.

use super::draft::{Change, Place};
use super::form::Forms;
use super::values::{self, items, read_number, read_part_of_c};
use eframe::egui::{ComboBox, DragValue, Label, TextEdit, Ui};
use propertime_level::fields::Form;
use propertime_level::{Colour, Language};
use toml_edit::{Item, Value};

/// Each kind of gravity, the key of its strength, and the strength that it starts with.
pub const STRENGTHS: [(&str, &str, i64); 3] =
    [("uniform", "g", 2), ("star", "gm", 50), ("cone", "deficit", 1)];

/// Whether `item` is written in this form.
pub fn fits(form: Form, item: &Item) -> bool {
    match form {
        Form::Number | Form::Whole => read_number(Some(item)).is_some(),
        Form::Truth => item.is_bool(),
        Form::Name | Form::Reference | Form::Word(_) => item.is_str(),
        Form::Text => item.is_str() || item.is_table_like(),
        Form::Speed | Form::Colour => item.is_str() || read_number(Some(item)).is_some(),
        Form::Vector | Form::Velocity => {
            items(Some(item)).filter(|part| fits(Form::Speed, part)).count() == 2
        }
        Form::List(_) => item.is_array() || item.is_array_of_tables(),
        Form::Either(forms) => forms.iter().any(|form| fits(form.0, item)),
        _ => item.is_table_like(),
    }
}

impl Forms<'_> {
    /// The text in the user's language comes first. A plain string serves for every language.
    pub fn text(&mut self, ui: &mut Ui, place: &Place, item: &Item) {
        let order =
            if self.words.language == Language::Korean { ["ko", "en"] } else { ["en", "ko"] };
        let texts = match item.as_str() {
            Some(text) => vec![(place.clone(), text)],
            None => order
                .into_iter()
                .filter_map(|code| Some((place.key(code), item.get(code)?.as_str()?)))
                .collect(),
        };
        for (place, text) in texts {
            let mut text = text.to_owned();
            if ui
                .add(TextEdit::multiline(&mut text).desired_rows(1).desired_width(f32::INFINITY))
                .labelled_by(self.label)
                .changed()
            {
                self.changes.push(Change::Set(place, text.into()));
            }
        }
    }

    pub fn value(&mut self, ui: &mut Ui, place: &Place, (key, form): (&str, Form), item: &Item) {
        let label = self.label;
        let number = |ui: &mut Ui, mut number: f64, step: f64, suffix| {
            let digits = |number: f64, _| {
                if number == 0.0 || (1e-4..1e9).contains(&number.abs()) {
                    format!("{}", (number * 1e9).round() / 1e9)
                } else {
                    format!("{number:e}")
                }
            };
            let widget =
                DragValue::new(&mut number).speed(step).custom_formatter(digits).suffix(suffix);
            (ui.add(widget).labelled_by(label).changed() && number.is_finite()).then_some(number)
        };
        let choice = |ui: &mut Ui, choices: &mut dyn Iterator<Item = &str>| {
            let now = item.as_str().map_or_else(|| "…".into(), str::to_owned);
            let list = |ui: &mut Ui| {
                choices
                    .filter(|choice| ui.selectable_label(*choice == now, *choice).clicked())
                    .last()
                    .map(Value::from)
            };
            ComboBox::from_id_salt("choice")
                .width(104.0)
                .truncate()
                .selected_text(&now)
                .show_ui(ui, list)
                .inner
                .flatten()
        };
        let new = match (form, read_number(Some(item))) {
            _ if !fits(form, item) => {
                return drop(ui.add(Label::new(item.to_string().trim()).truncate()));
            }
            (Form::Vector | Form::Velocity, _) => {
                let form = if form == Form::Vector { Form::Number } else { Form::Speed };
                return items(Some(item)).take(2).enumerate().for_each(|(index, part)| {
                    self.value(ui, &place.index(index), (key, form), part)
                });
            }
            (Form::Speed, Some(speed)) if speed != 0.0 => {
                number(ui, speed, 0.05, " m/s").map(values::number)
            }
            (Form::Speed, _) => number(ui, read_part_of_c(Some(item)).unwrap_or(0.0), 0.005, "c")
                .map(|part| values::part_of_c(part.clamp(-0.999_999, 0.999_999))),
            (Form::Whole, Some(whole)) => {
                number(ui, whole, 0.1, "").map(|whole| values::number(whole.round().max(0.0)))
            }
            (Form::Colour, frequency) => {
                let named = choice(ui, &mut Colour::NAMED.iter().map(|colour| colour.0));
                named.or(frequency
                    .and_then(|frequency| number(ui, frequency, 0.01, ""))
                    .map(values::number))
            }
            (_, Some(old)) => number(ui, old, 0.05, "").map(values::number),
            (Form::Truth, _) => item.as_bool().and_then(|mut truth| {
                ui.checkbox(&mut truth, "").labelled_by(label).changed().then(|| truth.into())
            }),
            (Form::Word(words), _) => choice(ui, &mut words.iter().copied()),
            (Form::Reference, _) => {
                let is_point = matches!(key, "from" | "to") && !self.points.is_empty();
                choice(
                    ui,
                    &mut if is_point { &self.points } else { &self.ids }.iter().map(String::as_str),
                )
            }
            _ => item.as_str().map(str::to_owned).and_then(|mut text| {
                ui.add(TextEdit::singleline(&mut text).desired_width(150.0))
                    .labelled_by(label)
                    .changed()
                    .then(|| text.into())
            }),
        };
        // Each kind of gravity has its own key for its strength.
        if let Some(kind) = new
            .as_ref()
            .and_then(Value::as_str)
            .filter(|kind| Some(*kind) != item.as_str() && key == "kind")
        {
            let gravity = Place::default().key("gravity");
            let swap = |(name, key, start): (&str, &str, i64)| {
                if name == kind {
                    Change::Set(gravity.key(key), start.into())
                } else {
                    Change::Remove(gravity.key(key))
                }
            };
            self.changes
                .extend(STRENGTHS.map(swap).into_iter().filter(|_| *place == gravity.key("kind")));
        }
        self.changes.extend(new.map(|new| Change::Set(place.clone(), new)));
    }
}
