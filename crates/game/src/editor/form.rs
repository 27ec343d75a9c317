//! Rows for the keys of a table, made from the level crate's list of fields.

use super::draft::{Change, Place};
use super::values::{items, written};
use super::widgets::{STRENGTHS, fits};
use crate::theme::QUIET;
use crate::words::Words;
use eframe::egui::{Button, Id, Label, RichText, Ui, UiBuilder, vec2};
use propertime_level::fields::{Field, Form};
use toml_edit::{InlineTable, Item, Value};

const NAME_WIDTH: f32 = 92.0;
/// Of a long list, only this many entries get widgets.
const MOST_ENTRIES: usize = 60;
/// The steps of a motion.
const STEPS: [(&str, &str); 3] = [
    ("coast", "{ coast = 1 }"),
    ("thrust", "{ thrust = [3, 0], for = 2 }"),
    ("kick", "{ kick = [\"0.5c\", 0] }"),
];

pub struct Forms<'a> {
    pub words: &'a Words,
    /// What a reference can name: the level's ids, and the points of the object in hand.
    pub ids: Vec<String>,
    pub points: Vec<String>,
    /// The level's speed of light.
    pub c: f64,
    pub changes: Vec<Change>,
    /// Why something that was typed is not among the changes.
    pub complaint: Option<String>,
    /// Of the row in hand, which names its widgets to a screen reader.
    pub label: Id,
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
                    .on_hover_text(self.words.fixed(field.about))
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
        // Known by its place alone, so that its fields keep the focus when a message appears above them.
        ui.scope_builder(UiBuilder::new().scope_id(Id::unique(place)), |ui| {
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
                self.label = label.inner.on_hover_text(self.words.fixed(field.about)).id;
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
}
