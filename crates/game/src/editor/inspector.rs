//! The panel beside the canvas: the keys of what is selected, or else of the level.

use super::Editor;
use super::draft::{Change, KeyPath};
use super::entities::{self, Entity};
use super::form::FormUi;
use super::opening::PendingOpen;
use super::recovery::OtherDraft;
use crate::input_field;
use crate::profile::Profile;
use crate::screen::Navigate;
use crate::theme::{self, GREEN, MUTED, RED};
use crate::words::Words;
use eframe::egui::{Id, RichText, Ui};
use propertime_level::fields::LEVEL;
use toml_edit::{InlineTable, Table, Value};

impl Editor {
    pub(super) fn title_of(&self, entity: Entity, words: &Words) -> String {
        let kind = words.get(&format!("kind-{}", entity.kind));
        match entity.id(&self.draft) {
            _ if entity.is_pilot() => kind,
            Some(id) => format!("{kind}: {id}"),
            None => format!("{kind} {}", entity.index + 1),
        }
    }

    pub(super) fn inspector(&mut self, ui: &mut Ui, profile: &Profile) -> Option<Navigate> {
        let words = &profile.words;
        ui.spacing_mut().button_padding = [6.0, 2.0].into();
        let heading = match self.selection[..] {
            [] => words.get("kind-level"),
            [entity] => self.title_of(entity, words),
            _ => words.with("selected", &[("count", &self.selection.len())]),
        };
        ui.label(RichText::new(heading).size(20.0));
        if let Some(error) = self
            .preview
            .as_ref()
            .err()
            .filter(|error| error.entity == self.selection.first().copied())
        {
            ui.colored_label(RED, words.phrase(error.file_error.cause.clone()));
        }
        let buttons =
            |ui: &mut Ui| ["duplicate", "delete"].map(|key| ui.button(words.get(key)).clicked());
        let [duplicates, deletes] =
            if self.selection.is_empty() { [false; 2] } else { ui.horizontal(buttons).inner };
        match self.selection[..] {
            [] => {
                self.key_rows(ui, None, words);
                self.lesson_additions(ui, words);
                let go = self.solution(ui, words);
                self.search(ui, words);
                self.contents(ui, words);
                self.other_work(ui, words);
                return go;
            }
            [entity] => {
                self.id_field(ui, entity, words);
                self.key_rows(ui, Some(entity), words);
                self.additions(ui, entity, words);
            }
            _ => {}
        }
        // Done last, because the click may have made a field commit its value to the selection.
        if duplicates {
            self.paste(&entities::copy(&self.draft, &self.selection));
        }
        if deletes {
            self.delete();
        }
        None
    }

    fn id_field(&mut self, ui: &mut Ui, entity: Entity, words: &Words) {
        let Some(id) = entity.id(&self.draft).filter(|_| !entity.is_pilot()).map(str::to_owned)
        else {
            return;
        };
        ui.horizontal(|ui| {
            let name = ui.label(RichText::new(words.get("key-id")).size(14.0).color(MUTED));
            let (field, typed) = input_field::text_line(
                ui,
                Id::unique(("id", entity.key_path())),
                &id,
                f32::INFINITY,
            );
            field.labelled_by(name.id);
            match typed {
                Some(typed) if typed.is_empty() || Entity::named(&self.draft, &typed).is_some() => {
                    self.input_error = Some(words.with("id-refused", &[("id", &typed)]))
                }
                Some(typed) => entities::rename(&mut self.draft, entity, &typed),
                None => {}
            }
        });
    }

    fn key_rows(&mut self, ui: &mut Ui, entity: Option<Entity>, words: &Words) {
        let (draft, key_path) = (&self.draft, entity.map_or(KeyPath::default(), Entity::key_path));
        let Some(table) = draft.get(&key_path).filter(|_| draft.is_toml) else { return };
        let groups = entity.map_or(vec![LEVEL], |entity| entity.fields(draft));
        let is_offered =
            |key| key != "id" && key != "format" && (entity.is_some() || !Entity::is_kind(key));
        let fields: Vec<_> =
            groups.into_iter().flatten().filter(|field| is_offered(field.key)).collect();
        let points = table
            .get("points")
            .and_then(|points| points.as_table_like())
            .into_iter()
            .flat_map(|points| points.iter());
        let mut forms = FormUi {
            words,
            events: Entity::all(draft.root())
                .filter(|entity| entity.kind == "event")
                .filter_map(|event| event.id(draft))
                .map(str::to_owned)
                .collect(),
            ids: Entity::all(draft.root())
                .filter(|entity| !matches!(entity.kind, "event" | "parameter"))
                .flat_map(|entity| entity.id(draft).into_iter().chain(entity.products(draft)))
                .map(str::to_owned)
                .collect(),
            points: points.map(|point| point.0.to_owned()).collect(),
            c: draft.c(),
            changes: Vec::new(),
            input_error: None,
            label: Id::NULL,
            dimension: None,
        };
        // A shape's points and edges are long, and are easier dragged than typed.
        let is_shape = |key| matches!(key, "points" | "edges" | "path") && table.get(key).is_some();
        let (shape, rest): (Vec<_>, Vec<_>) =
            fields.into_iter().partition(|field| is_shape(field.key));
        forms.table(ui, &key_path, table, &rest);
        if !shape.is_empty() {
            ui.collapsing(words.get("coordinates"), |ui| forms.table(ui, &key_path, table, &shape));
        }
        self.input_error = forms.input_error.or(self.input_error.take());
        self.draft.apply(forms.changes);
    }

    /// Buttons that add a parameter, an event at fixed coordinates and a step.
    fn lesson_additions(&mut self, ui: &mut Ui, words: &Words) {
        theme::section(ui, &words.get("lab"));
        let buttons = |ui: &mut Ui| {
            ["parameter", "event", "step"]
                .into_iter()
                .filter(|kind| ui.button(words.get(&format!("add-{kind}"))).clicked())
                .last()
        };
        let Some(kind) = ui.horizontal_wrapped(buttons).inner else { return };
        let keys = match kind {
            "parameter" => format!(
                "id = {:?}\nvalue = \"0.6c\"\nmin = 0.1\nmax = 0.99",
                entities::free_parameter_id(&self.draft, "speed")
            ),
            "event" => format!(
                "id = {:?}\ntime = {:?}\nposition = [0, 0]",
                entities::free_id(&self.draft, "event"),
                0.5 * self.horizon
            ),
            _ => format!(
                "text = {}\nview = [{{}}]\ndiagram = [{{}}]",
                Value::from(words.get("first-step-text"))
            ),
        };
        if kind == "step" && self.draft.root().get("duration").is_none() {
            self.draft.apply([Change::Set(
                KeyPath::default().key("duration"),
                super::values::number(self.horizon),
            )]);
        }
        let table =
            keys.parse::<toml_edit::DocumentMut>().map(|keys| entities::detached(keys.as_item()));
        self.selection = vec![entities::add(&mut self.draft, kind, table.unwrap_or_default())];
    }

    /// Buttons that name an event on an object's clock, and make the object decay.
    fn additions(&mut self, ui: &mut Ui, entity: Entity, words: &Words) {
        let has_clock = entity.kind == "object" || entity.is_pilot();
        let Some(id) = entity.id(&self.draft).filter(|_| has_clock).map(str::to_owned) else {
            return;
        };
        let button = |ui: &mut Ui, key| ui.button(words.get(key)).clicked();
        let (names, decays) = ui
            .horizontal(|ui| {
                (button(ui, "add-event"), !entity.is_pilot() && button(ui, "add-decay"))
            })
            .inner;
        let mut table = Table::new();
        table.extend(names.then(|| ("id", entities::free_id(&self.draft, "event"))));
        table.extend([("object", Value::from(&id)), ("tau", 1.into())]);
        if decays {
            let photon = |stem: &str| {
                InlineTable::from_iter([
                    ("id", Value::from(entities::free_id(&self.draft, stem))),
                    ("mass", 0.into()),
                ])
            };
            let products = ["a", "b"].map(|letter| photon(&format!("{id}-{letter}")));
            table.extend([
                ("direction", Value::from_iter([1, 0])),
                ("into", Value::from_iter(products)),
            ]);
        }
        if names || decays {
            self.selection =
                vec![entities::add(&mut self.draft, if names { "event" } else { "decay" }, table)];
        }
    }

    fn solution(&mut self, ui: &mut Ui, words: &Words) -> Option<Navigate> {
        let preview = self
            .preview
            .as_mut()
            .ok()
            .filter(|preview| !preview.level.world().goals().is_empty())?;
        theme::section(ui, &words.get("solution"));
        if self.draft.solution().is_none() {
            ui.small(words.get("solution-none"));
            return None;
        }
        let is_checked = preview.step_solution_check();
        match is_checked.then(|| preview.ending()?.win()).flatten() {
            _ if !is_checked => {
                ui.ctx().request_repaint();
                ui.colored_label(MUTED, words.get("solution-judging"))
            }
            Some(win) => ui.colored_label(
                GREEN,
                words.with("solution-wins", &[("own", &format!("{:.1}", win.tau))]),
            ),
            None => ui.colored_label(RED, words.get("solution-loses")),
        };
        let buttons = |ui: &mut Ui| {
            let go =
                ui.button(words.get("watch")).clicked().then_some(Navigate::Try { watches: true });
            if ui.button(words.get("forget")).clicked() {
                self.draft.set_solution(None);
            }
            go
        };
        ui.horizontal(buttons).inner
    }

    /// Lists the unsaved work of other windows, and opens the one that is clicked.
    fn other_work(&mut self, ui: &mut Ui, words: &Words) {
        if !self.recovery.others.is_empty() {
            theme::section(ui, &words.get("other-work"));
        }
        let is_clicked = |other: &&OtherDraft| {
            let title =
                other.title.as_ref().map_or(other.name.as_str(), |title| title.get(words.language));
            ui.small_button(title).clicked()
        };
        if let Some(OtherDraft { name, work, .. }) =
            self.recovery.others.iter().filter(is_clicked).last().cloned()
        {
            self.open_or_confirm(PendingOpen { work, parse_error: None, recovered: Some(name) });
        }
    }

    fn contents(&mut self, ui: &mut Ui, words: &Words) {
        theme::section(ui, &words.get("contents"));
        let all: Vec<_> = Entity::all(self.draft.root()).collect();
        ui.horizontal_wrapped(|ui| {
            for &entity in all.iter().rev().take(200) {
                if ui.small_button(self.title_of(entity, words)).clicked() {
                    self.selection = vec![entity];
                }
            }
        });
    }
}
