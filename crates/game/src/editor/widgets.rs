//! The widget that edits one value of a form.

use super::draft::{Change, KeyPath};
use super::form::FormUi;
use super::values::{self, items, read_number, read_part_of_c};
use crate::input_field::{self, NumberEdit};
use eframe::egui::{Button, ComboBox, Id, Label, RichText, TextEdit, Ui};
use propertime_level::fields::ValueType;
use propertime_level::formula::body_of;
use propertime_level::units::split_quantity;
use propertime_level::{Colour, Language};
use toml_edit::{Item, Value};

/// Each kind of gravity, the key of its strength, and the strength that it starts with.
pub const GRAVITY_STRENGTHS: [(&str, &str, i64); 3] =
    [("uniform", "g", 2), ("star", "gm", 50), ("cone", "deficit", 1)];

/// The unit in which a speed is shown and written.
#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Metres,
    C,
}

impl Unit {
    const ALL: [(Self, &'static str); 2] = [(Self::Metres, "m/s"), (Self::C, "c")];

    /// Splits off a unit that was typed after the number. Without one, the unit is `default_unit`.
    fn split(edit: NumberEdit, default_unit: Self) -> (NumberEdit, Self) {
        let NumberEdit::Typed(text) = &edit else { return (edit, default_unit) };
        let text = text.trim().to_lowercase();
        let named = |(unit, name)| {
            let number =
                text.strip_suffix(name).filter(|number| !number.ends_with(char::is_alphabetic))?;
            Some((NumberEdit::Typed(number.into()), unit))
        };
        Self::ALL.into_iter().find_map(named).unwrap_or((edit, default_unit))
    }

    fn to_value(self, speed: f64) -> Value {
        if self == Self::C { format!("{speed}c").into() } else { values::exact(speed) }
    }
}

/// The number that is written in `item`, and its unit, which may be empty.
fn written(item: &Item) -> Option<(f64, &str)> {
    read_number(Some(item)).map(|number| (number, "")).or_else(|| split_quantity(item.as_str()?))
}

fn is_formula(item: &Item) -> bool {
    item.as_value().is_some_and(values::is_formula)
}

/// Whether `item` is written in this form.
pub fn fits(form: ValueType, item: &Item) -> bool {
    match form {
        ValueType::Integer | ValueType::Number if is_formula(item) => true,
        ValueType::Amount => item.is_str() || read_number(Some(item)).is_some(),
        ValueType::Integer => read_number(Some(item)).is_some(),
        ValueType::Number => written(item).is_some(),
        ValueType::Boolean => item.is_bool(),
        ValueType::Name | ValueType::Reference | ValueType::Keyword(_) => item.is_str(),
        ValueType::Text => item.is_str() || item.is_table_like(),
        ValueType::Speed | ValueType::Colour => item.is_str() || read_number(Some(item)).is_some(),
        ValueType::Vector | ValueType::Velocity => {
            items(Some(item)).filter(|part| fits(ValueType::Speed, part)).count() == 2
        }
        ValueType::List(_) => item.is_array() || item.is_array_of_tables(),
        ValueType::OneOf(forms) => forms.iter().any(|form| fits(form.0, item)),
        _ => item.is_table_like(),
    }
}

impl FormUi<'_> {
    /// Shows a field for each translation, the user's language first, or one field for a plain string.
    pub fn text(&mut self, ui: &mut Ui, key_path: &KeyPath, item: &Item) {
        let order =
            if self.words.language == Language::Korean { ["ko", "en"] } else { ["en", "ko"] };
        let texts = match item.as_str() {
            Some(text) => vec![(key_path.clone(), text)],
            None => order
                .into_iter()
                .filter_map(|code| Some((key_path.key(code), item.get(code)?.as_str()?)))
                .collect(),
        };
        for (key_path, text) in texts {
            let mut text = text.to_owned();
            if ui
                .add(TextEdit::multiline(&mut text).desired_rows(1).desired_width(f32::INFINITY))
                .labelled_by(self.label)
                .changed()
            {
                self.changes.push(Change::Set(key_path, text.into()));
            }
        }
    }

    /// Shows a number field, and returns its new value if that has changed.
    fn number(&mut self, ui: &mut Ui, number: f64, step: f64) -> Option<f64> {
        let (field, edit) = input_field::number(ui, number, step);
        field.labelled_by(self.label);
        edit?.number(self.words).map_err(|input_error| self.input_error = Some(input_error)).ok()
    }

    /// Shows a number with its unit, and returns its new value if that has changed. A typed value may name another unit.
    fn quantity(&mut self, ui: &mut Ui, (number, unit): (f64, &str), step: f64) -> Option<Value> {
        let (field, edit) = input_field::number(ui, number, step);
        field.labelled_by(self.label);
        if !unit.is_empty() {
            ui.label(RichText::new(unit).size(13.0));
        }
        let edit = edit?;
        let value = edit.number(self.words).map(|number| {
            if unit.is_empty() { values::exact(number) } else { values::with_unit(number, unit) }
        });
        let value =
            value.or_else(|input_error| self.typed_with_unit(&edit).unwrap_or(Err(input_error)));
        value.map_err(|input_error| self.input_error = Some(input_error)).ok()
    }

    /// Shows a formula or a number with any unit as text, and returns its new value if that has changed.
    fn written_out(&self, ui: &mut Ui, key_path: &KeyPath, item: &Item) -> Option<Value> {
        let text = item
            .as_str()
            .map(str::to_owned)
            .or(read_number(Some(item)).map(input_field::format_exact))?;
        // The two parts of a vector share a row.
        let width = if key_path.ends_in_index() { 80.0 } else { 170.0 };
        let (field, typed) =
            input_field::text_line(ui, Id::unique(("line", key_path)), &text, width);
        field.labelled_by(self.label).on_hover_text(text);
        typed.map(|typed| {
            typed
                .trim()
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
                .map_or(typed.trim().into(), values::exact)
        })
    }

    /// The value of an edit that is no bare number, or why its unit is refused. `None` if it cannot have one.
    fn typed_with_unit(&self, edit: &NumberEdit) -> Option<Result<Value, String>> {
        let NumberEdit::Typed(text) = edit else { return None };
        if body_of(text).is_some() {
            return Some(Ok(text.trim().into()));
        }
        split_quantity(text).filter(|parts| {
            parts.1.starts_with(|letter: char| letter.is_alphabetic() || "/°".contains(letter))
        })?;
        let read = self.dimension?.parse(text, self.c);
        Some(read.map(|_| text.trim().into()).map_err(|cause| self.words.phrase(cause)))
    }

    /// Shows fields for a speed or a velocity's two components, and buttons for their unit. A typed
    /// value may name its own unit.
    fn speeds(&mut self, ui: &mut Ui, speeds: &[(KeyPath, &Item)]) {
        let has_other_unit = |item: &Item| item.is_str() && read_part_of_c(Some(item)).is_none();
        if speeds.iter().any(|speed| has_other_unit(speed.1)) {
            return speeds.iter().for_each(|(key_path, item)| {
                self.value(ui, key_path, ("", ValueType::Number), item)
            });
        }
        let unit = if speeds.iter().any(|speed| speed.1.is_str()) { Unit::C } else { Unit::Metres };
        let c = self.c;
        let read = |item: &Item, unit: Unit| match (read_number(Some(item)), unit) {
            (Some(speed), Unit::Metres) => speed,
            (Some(speed), Unit::C) => values::round_off_noise(speed / c),
            (None, Unit::Metres) => {
                values::round_off_noise(read_part_of_c(Some(item)).unwrap_or(0.0) * c)
            }
            (None, Unit::C) => read_part_of_c(Some(item)).unwrap_or(0.0),
        };
        let mut changed = Vec::new();
        for (key_path, item) in speeds {
            let step = if unit == Unit::C { 0.005 } else { 0.05 };
            let (field, edit) = input_field::number(ui, read(item, unit), step);
            field.labelled_by(self.label);
            let Some((edit, unit)) = edit.map(|edit| Unit::split(edit, unit)) else { continue };
            let speed = edit.number(self.words).map(|speed| unit.to_value(speed));
            match speed
                .or_else(|input_error| self.typed_with_unit(&edit).unwrap_or(Err(input_error)))
            {
                Ok(speed) => changed.push((key_path, Item::from(speed))),
                Err(input_error) => self.input_error = Some(input_error),
            }
        }
        let mut chosen = None;
        for (other, name) in Unit::ALL {
            let button =
                Button::new(RichText::new(name).size(13.0)).small().selected(other == unit);
            chosen = (ui.add(button).clicked() && other != unit).then_some(other).or(chosen);
        }
        for (key_path, item) in speeds {
            let new =
                changed.iter().find(|changed| changed.0 == key_path).map(|changed| &changed.1);
            let value = match chosen {
                Some(unit) => Some(unit.to_value(read(new.unwrap_or(item), unit))),
                None => new.and_then(Item::as_value).cloned(),
            };
            self.changes.extend(value.map(|value| Change::Set(key_path.clone(), value)));
        }
    }

    pub fn value(
        &mut self,
        ui: &mut Ui,
        key_path: &KeyPath,
        (key, form): (&str, ValueType),
        item: &Item,
    ) {
        let (label, words) = (self.label, self.words);
        // A keyword is shown in the user's language, and an id as it is.
        let shown = |choice: &str| {
            let word = (form != ValueType::Reference).then(|| {
                words
                    .find(&format!("word-{choice}"))
                    .or_else(|| words.find(&format!("device-{choice}")))
            });
            word.flatten().unwrap_or(choice.into())
        };
        let choice = |ui: &mut Ui, choices: &mut dyn Iterator<Item = &str>| {
            let now = item.as_str().map_or_else(|| "…".into(), str::to_owned);
            let list = |ui: &mut Ui| {
                choices
                    .filter(|choice| ui.selectable_label(*choice == now, shown(choice)).clicked())
                    .last()
                    .map(Value::from)
            };
            ComboBox::from_id_salt("choice")
                .width(104.0)
                .truncate()
                .selected_text(shown(&now))
                .show_ui(ui, list)
                .inner
                .flatten()
        };
        let new = match (form, read_number(Some(item))) {
            _ if !fits(form, item) => {
                return drop(ui.add(Label::new(item.to_string().trim()).truncate()));
            }
            (ValueType::Vector, _) => {
                return items(Some(item)).take(2).enumerate().for_each(|(index, part)| {
                    self.value(ui, &key_path.index(index), (key, ValueType::Number), part)
                });
            }
            (ValueType::Velocity, _) => {
                let parts: Vec<_> =
                    (0..2).map(|index| key_path.index(index)).zip(items(Some(item))).collect();
                return self.speeds(ui, &parts);
            }
            (ValueType::Speed, _) => return self.speeds(ui, &[(key_path.clone(), item)]),
            (ValueType::Integer, Some(whole)) => self.quantity(ui, (whole, ""), 0.1).map(|new| {
                values::as_number(&new).map_or(new, |whole| values::exact(whole.round().max(0.0)))
            }),
            (ValueType::Amount, _) => self.written_out(ui, key_path, item),
            (ValueType::Integer | ValueType::Number | ValueType::Colour, _) if is_formula(item) => {
                self.written_out(ui, key_path, item)
            }
            (ValueType::Colour, frequency) => {
                let named = choice(ui, &mut Colour::NAMED.iter().map(|colour| colour.0));
                named.or(frequency.and_then(|old| self.number(ui, old, 0.01)).map(values::exact))
            }
            (ValueType::Number, _) => written(item).and_then(|old| self.quantity(ui, old, 0.05)),
            (ValueType::Boolean, _) => item.as_bool().and_then(|mut truth| {
                ui.checkbox(&mut truth, "").labelled_by(label).changed().then(|| truth.into())
            }),
            (ValueType::Keyword(words), _) => choice(ui, &mut words.iter().copied()),
            (ValueType::Reference, _) => {
                choice(ui, &mut self.candidates(key).iter().map(String::as_str))
            }
            _ => item.as_str().and_then(|text| {
                let (field, typed) =
                    input_field::text_line(ui, Id::unique(("line", key_path)), text, 150.0);
                field.labelled_by(label);
                typed.map(Value::from)
            }),
        };
        // Each kind of gravity has its own key for its strength.
        if let Some(kind) = new
            .as_ref()
            .and_then(Value::as_str)
            .filter(|kind| Some(*kind) != item.as_str() && key == "kind")
        {
            let gravity = KeyPath::default().key("gravity");
            let swap = |(name, key, start): (&str, &str, i64)| {
                if name == kind {
                    Change::Set(gravity.key(key), start.into())
                } else {
                    Change::Remove(gravity.key(key))
                }
            };
            self.changes.extend(
                GRAVITY_STRENGTHS
                    .map(swap)
                    .into_iter()
                    .filter(|_| *key_path == gravity.key("kind")),
            );
        }
        self.changes.extend(new.map(|new| Change::Set(key_path.clone(), new)));
    }
}
