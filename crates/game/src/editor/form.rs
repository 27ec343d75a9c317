//! Widgets for the keys of a table, made from the level crate's list of fields.

use super::draft::{Change, Place};
use super::values::{self, items, read_number, read_part_of_c, written};
use crate::theme::QUIET;
use crate::words::Words;
use eframe::egui::{Button, ComboBox, DragValue, Id, Label, RichText, TextEdit, Ui, vec2};
use propertime_level::fields::{Field, Form};
use propertime_level::{Colour, Language};
use toml_edit::{InlineTable, Item, Value};

const NAME_WIDTH: f32 = 92.0;
/// Of a long list, only this many entries get widgets.
const MOST_ENTRIES: usize = 60;
/// The steps of a motion, and the strength that each kind of gravity starts with.
const STEPS: [(&str, &str); 3] = [
    ("coast", "{ coast = 1 }"),
    ("thrust", "{ thrust = [3, 0], for = 2 }"),
    ("kick", "{ kick = [\"0.5c\", 0] }"),
];
const STRENGTHS: [(&str, &str, i64); 3] =
    [("uniform", "g", 2), ("star", "gm", 50), ("cone", "deficit", 1)];

pub struct Forms<'a> {
    pub words: &'a Words,
    /// What a reference can name: the level's ids, and the points of the object in hand.
    pub ids: Vec<String>,
    pub points: Vec<String>,
    pub changes: Vec<Change>,
    /// Of the row in hand, which names its widgets to a screen reader.
    pub label: Id,
}

/// Whether `item` is written in this form.
fn fits(form: Form, item: &Item) -> bool {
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

fn chosen(form: Form, item: &Item) -> Form {
    let Form::Either(forms) = form else { return form };
    forms.iter().map(|one| one.0).find(|&one| fits(one, item)).unwrap_or(form)
}

fn small(ui: &mut Ui, text: impl Into<String>) -> eframe::egui::Response {
    ui.add(Button::new(RichText::new(text).size(13.0)).small())
}

impl Forms<'_> {
    fn name(&self, key: &str) -> String {
        self.words.get(&format!("key-{key}"))
    }

    /// A row for each key that is there, and a button for each that could be.
    pub fn table(&mut self, ui: &mut Ui, place: &Place, table: &Item, fields: &[&Field]) {
        for field in fields {
            if let Some(item) = table.get(field.key) {
                self.row(ui, &place.key(field.key), (&self.name(field.key), field), item);
            }
        }
        let is_strength = |field: &Field| STRENGTHS.iter().any(|strength| strength.1 == field.key);
        let is_step = fields.iter().any(|field| field.key == "coast");
        let absent: Vec<_> = fields
            .iter()
            .filter(|field| table.get(field.key).is_none() && !is_strength(field) && !is_step)
            .collect();
        if absent.is_empty() {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
            for field in absent {
                if small(ui, format!("+ {}", self.name(field.key)))
                    .on_hover_text(field.about)
                    .clicked()
                {
                    self.changes.push(Change::Set(place.key(field.key), written(field.example)));
                }
            }
        });
    }

    fn row(&mut self, ui: &mut Ui, place: &Place, (name, field): (&str, &Field), item: &Item) {
        let form = chosen(field.form, item);
        let is_block = fits(form, item)
            && matches!(form, Form::Table(_) | Form::List(_) | Form::Map(_) | Form::Text);
        ui.push_id(place, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                let width = if name.chars().count() > 3 || !name.is_ascii() || field.key == name {
                    NAME_WIDTH
                } else {
                    26.0
                };
                let label = ui.allocate_ui(vec2(width, 20.0), |ui| {
                    ui.set_min_width(width);
                    ui.add(Label::new(RichText::new(name).size(14.0).color(QUIET)).truncate())
                });
                self.label = label.inner.on_hover_text(field.about).id;
                if !is_block {
                    self.value(ui, place, (field.key, form), item);
                }
                if let Form::Either(forms) = field.form
                    && small(ui, "↔").on_hover_text(self.words.get("other-form")).clicked()
                {
                    let next = forms
                        .iter()
                        .position(|one| one.0 == form)
                        .map_or(0, |index| (index + 1) % forms.len());
                    self.changes.push(Change::Set(place.clone(), written(forms[next].1)));
                }
                if !field.is_required
                    && small(ui, "×").on_hover_text(self.words.get("delete")).clicked()
                {
                    self.changes.push(Change::Remove(place.clone()));
                }
            });
            if is_block {
                ui.indent("block", |ui| self.block(ui, place, (field, form), item));
            }
        });
    }

    fn block(&mut self, ui: &mut Ui, place: &Place, (field, form): (&Field, Form), item: &Item) {
        let mut entry = *field;
        entry.is_required = false;
        match form {
            Form::Table(groups) => {
                self.table(ui, place, item, &groups.iter().copied().flatten().collect::<Vec<_>>())
            }
            Form::List(&inner) => {
                entry.form = inner;
                for (index, item) in items(Some(item)).enumerate().take(MOST_ENTRIES) {
                    self.row(ui, &place.index(index), (&(index + 1).to_string(), &entry), item);
                }
                let last = items(Some(item)).last().and_then(|last| last.clone().into_value().ok());
                let more = match field.key {
                    "motion" => STEPS.map(|(key, step)| (self.name(key), written(step))).to_vec(),
                    _ => vec![(
                        String::new(),
                        last.unwrap_or_else(|| self.first_entry(inner)).decorated("", ""),
                    )],
                };
                ui.horizontal(|ui| {
                    let picked = more
                        .into_iter()
                        .filter(|(name, _)| small(ui, format!("+ {name}")).clicked());
                    self.changes.extend(
                        picked.map(|(_, value)| Change::Insert(place.clone(), usize::MAX, value)),
                    );
                });
            }
            Form::Map(&inner) => {
                entry.form = inner;
                for (name, item) in
                    item.as_table_like().into_iter().flat_map(|map| map.iter()).take(MOST_ENTRIES)
                {
                    self.row(ui, &place.key(name), (name, &entry), item);
                }
                let free =
                    (1..).map(|number| format!("p{number}")).find(|name| item.get(name).is_none());
                self.changes.extend(
                    free.filter(|_| small(ui, "+").clicked())
                        .map(|name| Change::Set(place.key(&name), written("[0, 1]"))),
                );
            }
            _ => self.text(ui, place, item),
        }
    }

    fn first_entry(&self, form: Form) -> Value {
        match form {
            Form::Table(groups) => {
                let needed = groups.iter().copied().flatten().filter(|field| field.is_required);
                needed
                    .map(|field| (field.key, written(field.example)))
                    .collect::<InlineTable>()
                    .into()
            }
            Form::Word(words) => words[0].into(),
            Form::Vector => written("[0, 0]"),
            _ => "".into(),
        }
    }

    /// The text in the user's language comes first. A plain string serves for every language.
    fn text(&mut self, ui: &mut Ui, place: &Place, item: &Item) {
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

    fn value(&mut self, ui: &mut Ui, place: &Place, (key, form): (&str, Form), item: &Item) {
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
