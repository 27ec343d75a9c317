//! Rows for the keys of a table, made from the level crate's list of fields.

use super::draft::{Change, KeyPath};
use super::values::{items, parse_literal};
use super::widgets::{GRAVITY_STRENGTHS, fits};
use crate::theme::MUTED;
use crate::words::Words;
use eframe::egui::{Button, Id, Label, RichText, Ui, UiBuilder, vec2};
use propertime_level::fields::{Field, ValueType};
use propertime_level::units::Dimension;
use toml_edit::{InlineTable, Item, Value};

const NAME_WIDTH: f32 = 92.0;
/// Of a long list, only this many entries get widgets.
const MAX_ENTRIES: usize = 60;
/// The steps of a motion.
const STEPS: [(&str, &str); 3] = [
    ("coast", "{ coast = 1 }"),
    ("thrust", "{ thrust = [3, 0], for = 2 }"),
    ("kick", "{ kick = [\"0.5c\", 0] }"),
];

pub struct FormUi<'a> {
    pub words: &'a Words,
    /// The ids in the level, which a reference can name.
    pub ids: Vec<String>,
    /// The ids of its named events.
    pub events: Vec<String>,
    /// The point names of the selected object, which its edges can name.
    pub points: Vec<String>,
    /// The level's speed of light.
    pub c: f64,
    /// The edits that the user has made in this frame.
    pub changes: Vec<Change>,
    /// Why a typed value was rejected.
    pub input_error: Option<String>,
    /// The id of the current row's label, which names the row's widgets to a screen reader.
    pub label: Id,
    /// What the numbers of the current row are, if they may have a unit.
    pub dimension: Option<Dimension>,
}

/// The alternative of a `ValueType::OneOf` that `item` is written in, or else `form` itself.
fn matching_form(form: ValueType, item: &Item) -> ValueType {
    let ValueType::OneOf(forms) = form else { return form };
    forms.iter().map(|one| one.0).find(|&one| fits(one, item)).unwrap_or(form)
}

fn small_button(ui: &mut Ui, text: impl Into<String>) -> eframe::egui::Response {
    ui.add(Button::new(RichText::new(text).size(13.0)).small())
}

impl FormUi<'_> {
    fn name(&self, key: &str) -> String {
        self.words.get(&format!("key-{key}"))
    }

    /// Shows a row for each key that `table` has, and a button to add each key that it lacks.
    pub fn table(&mut self, ui: &mut Ui, key_path: &KeyPath, table: &Item, fields: &[&Field]) {
        for field in fields {
            if let Some(item) = table.get(field.key) {
                self.row(ui, &key_path.key(field.key), (&self.name(field.key), field), item);
            }
        }
        let is_strength =
            |field: &Field| GRAVITY_STRENGTHS.iter().any(|strength| strength.1 == field.key);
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
                if small_button(ui, format!("+ {}", self.name(field.key)))
                    .on_hover_text(self.words.fixed(field.description))
                    .clicked()
                {
                    self.changes.push(Change::Set(key_path.key(field.key), self.example(field)));
                }
            }
        });
    }

    fn row(&mut self, ui: &mut Ui, key_path: &KeyPath, (name, field): (&str, &Field), item: &Item) {
        let (form, outer) = (matching_form(field.form, item), self.dimension);
        self.dimension = field.dimension.or(outer);
        let is_block = fits(form, item)
            && matches!(
                form,
                ValueType::Table(_) | ValueType::List(_) | ValueType::Map(_) | ValueType::Text
            );
        // The id depends on the key path alone, so fields keep the focus when a message appears
        // above them.
        ui.scope_builder(UiBuilder::new().scope_id(Id::unique(key_path)), |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                let width = if name.chars().count() > 3 || !name.is_ascii() || field.key == name {
                    NAME_WIDTH
                } else {
                    26.0
                };
                let label = ui.allocate_ui(vec2(width, 20.0), |ui| {
                    ui.set_min_width(width);
                    ui.add(Label::new(RichText::new(name).size(14.0).color(MUTED)).truncate())
                });
                self.label = label.inner.on_hover_text(self.words.fixed(field.description)).id;
                if !is_block {
                    self.value(ui, key_path, (field.key, form), item);
                }
                if let ValueType::OneOf(forms) = field.form
                    && small_button(ui, "↔").on_hover_text(self.words.get("other-form")).clicked()
                {
                    let next = forms
                        .iter()
                        .position(|one| one.0 == form)
                        .map_or(0, |index| (index + 1) % forms.len());
                    self.changes.push(Change::Set(key_path.clone(), parse_literal(forms[next].1)));
                }
                if !field.is_required
                    && small_button(ui, "×").on_hover_text(self.words.get("delete")).clicked()
                {
                    self.changes.push(Change::Remove(key_path.clone()));
                }
            });
            if is_block {
                ui.indent("block", |ui| self.block(ui, key_path, (field, form), item));
            }
        });
        self.dimension = outer;
    }

    fn block(
        &mut self,
        ui: &mut Ui,
        key_path: &KeyPath,
        (field, form): (&Field, ValueType),
        item: &Item,
    ) {
        let mut entry = *field;
        entry.is_required = false;
        match form {
            ValueType::Table(groups) => self.table(
                ui,
                key_path,
                item,
                &groups.iter().copied().flatten().collect::<Vec<_>>(),
            ),
            ValueType::List(&inner) => {
                entry.form = inner;
                for (index, item) in items(Some(item)).enumerate().take(MAX_ENTRIES) {
                    self.row(ui, &key_path.index(index), (&(index + 1).to_string(), &entry), item);
                }
                let last = items(Some(item)).last().and_then(|last| last.clone().into_value().ok());
                let more = match field.key {
                    "motion" => {
                        STEPS.map(|(key, step)| (self.name(key), parse_literal(step))).to_vec()
                    }
                    _ => vec![(
                        String::new(),
                        last.unwrap_or_else(|| self.first_entry(field.key, inner))
                            .decorated("", ""),
                    )],
                };
                ui.horizontal(|ui| {
                    let picked = more
                        .into_iter()
                        .filter(|(name, _)| small_button(ui, format!("+ {name}")).clicked());
                    self.changes.extend(
                        picked
                            .map(|(_, value)| Change::Insert(key_path.clone(), usize::MAX, value)),
                    );
                });
            }
            ValueType::Map(&inner) => {
                entry.form = inner;
                for (name, item) in
                    item.as_table_like().into_iter().flat_map(|map| map.iter()).take(MAX_ENTRIES)
                {
                    self.row(ui, &key_path.key(name), (name, &entry), item);
                }
                let free =
                    (1..).map(|number| format!("p{number}")).find(|name| item.get(name).is_none());
                self.changes.extend(
                    free.filter(|_| small_button(ui, "+").clicked())
                        .map(|name| Change::Set(key_path.key(&name), parse_literal("[0, 1]"))),
                );
            }
            _ => self.text(ui, key_path, item),
        }
    }

    /// The ids that a reference under this key can name.
    pub fn candidates(&self, key: &str) -> &[String] {
        match key {
            "from" | "to" if !self.points.is_empty() => &self.points,
            _ if super::renaming::EVENT_KEYS.contains(&key) => &self.events,
            _ => &self.ids,
        }
    }

    /// The value with which a key is added. A reference starts on something that is there.
    fn example(&self, field: &Field) -> Value {
        let example = parse_literal(field.example);
        let is_blank = field.form == ValueType::Reference
            && example.as_str() == Some("")
            && field.key != "input";
        if is_blank { self.first_entry(field.key, field.form) } else { example }
    }

    fn first_entry(&self, key: &str, form: ValueType) -> Value {
        match form {
            ValueType::Reference => self.candidates(key).first().map_or("", String::as_str).into(),
            ValueType::OneOf(forms) => parse_literal(forms[0].1),
            ValueType::Table(groups) => {
                let needed = groups.iter().copied().flatten().filter(|field| field.is_required);
                needed.map(|field| (field.key, self.example(field))).collect::<InlineTable>().into()
            }
            ValueType::Keyword(words) => words[0].into(),
            ValueType::Vector => parse_literal("[0, 0]"),
            _ => "".into(),
        }
    }
}
