//! The widget that edits one value of a form.

use super::draft::{Change, Place};
use super::form::Forms;
use super::values::{self, items, read_number, read_part_of_c};
use crate::entry::{self, Entry};
use eframe::egui::{Button, ComboBox, Id, Label, RichText, TextEdit, Ui};
use propertime_level::fields::Form;
use propertime_level::{Colour, Language};
use toml_edit::{Item, Value};

/// Each kind of gravity, the key of its strength, and the strength that it starts with.
pub const STRENGTHS: [(&str, &str, i64); 3] =
    [("uniform", "g", 2), ("star", "gm", 50), ("cone", "deficit", 1)];

/// Of a speed.
#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Metres,
    C,
}

impl Unit {
    const ALL: [(Self, &'static str); 2] = [(Self::Metres, "m/s"), (Self::C, "c")];

    /// Takes off a unit that has been typed after the number.
    fn split(entry: Entry, usual: Self) -> (Entry, Self) {
        let Entry::Typed(text) = &entry else { return (entry, usual) };
        let text = text.trim().to_lowercase();
        let named = |(unit, name)| Some((Entry::Typed(text.strip_suffix(name)?.into()), unit));
        Self::ALL.into_iter().find_map(named).unwrap_or((entry, usual))
    }

    fn written(self, speed: f64) -> Value {
        if self == Self::C { format!("{speed}c").into() } else { values::exact(speed) }
    }
}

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

    /// The number that it has been changed to.
    fn number(&mut self, ui: &mut Ui, number: f64, step: f64) -> Option<f64> {
        let (field, entry) = entry::number(ui, number, step);
        field.labelled_by(self.label);
        entry?.number(self.words).map_err(|complaint| self.complaint = Some(complaint)).ok()
    }

    /// A speed, or the two of a velocity, in one unit that is chosen beside them. A typed one may name its own.
    fn speeds(&mut self, ui: &mut Ui, speeds: &[(Place, &Item)]) {
        let unit = if speeds.iter().any(|speed| speed.1.is_str()) { Unit::C } else { Unit::Metres };
        let c = self.c;
        let read = |item: &Item, unit: Unit| match (read_number(Some(item)), unit) {
            (Some(speed), Unit::Metres) => speed,
            (Some(speed), Unit::C) => values::neat(speed / c),
            (None, Unit::Metres) => values::neat(read_part_of_c(Some(item)).unwrap_or(0.0) * c),
            (None, Unit::C) => read_part_of_c(Some(item)).unwrap_or(0.0),
        };
        let mut changed = Vec::new();
        for (place, item) in speeds {
            let step = if unit == Unit::C { 0.005 } else { 0.05 };
            let (field, entry) = entry::number(ui, read(item, unit), step);
            field.labelled_by(self.label);
            let Some((entry, unit)) = entry.map(|entry| Unit::split(entry, unit)) else { continue };
            match entry.number(self.words) {
                Ok(speed) => changed.push((place, Item::from(unit.written(speed)))),
                Err(complaint) => self.complaint = Some(complaint),
            }
        }
        let mut chosen = None;
        for (other, name) in Unit::ALL {
            let button =
                Button::new(RichText::new(name).size(13.0)).small().selected(other == unit);
            chosen = (ui.add(button).clicked() && other != unit).then_some(other).or(chosen);
        }
        for (place, item) in speeds {
            let new = changed.iter().find(|changed| changed.0 == place).map(|changed| &changed.1);
            let value = match chosen {
                Some(unit) => Some(unit.written(read(new.unwrap_or(item), unit))),
                None => new.and_then(Item::as_value).cloned(),
            };
            self.changes.extend(value.map(|value| Change::Set(place.clone(), value)));
        }
    }

    pub fn value(&mut self, ui: &mut Ui, place: &Place, (key, form): (&str, Form), item: &Item) {
        let (label, words) = (self.label, self.words);
        // A keyword is shown in the user's language, and an id as it is.
        let shown = |choice: &str| {
            let word = (form != Form::Reference).then(|| {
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
            (Form::Vector, _) => {
                return items(Some(item)).take(2).enumerate().for_each(|(index, part)| {
                    self.value(ui, &place.index(index), (key, Form::Number), part)
                });
            }
            (Form::Velocity, _) => {
                let parts: Vec<_> =
                    (0..2).map(|index| place.index(index)).zip(items(Some(item))).collect();
                return self.speeds(ui, &parts);
            }
            (Form::Speed, _) => return self.speeds(ui, &[(place.clone(), item)]),
            (Form::Whole, Some(whole)) => {
                self.number(ui, whole, 0.1).map(|whole| values::exact(whole.round().max(0.0)))
            }
            (Form::Colour, frequency) => {
                let named = choice(ui, &mut Colour::NAMED.iter().map(|colour| colour.0));
                named.or(frequency.and_then(|old| self.number(ui, old, 0.01)).map(values::exact))
            }
            (_, Some(old)) => self.number(ui, old, 0.05).map(values::exact),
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
            _ => item.as_str().and_then(|text| {
                let (field, typed) = entry::line(ui, Id::unique(("line", place)), text, 150.0);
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
