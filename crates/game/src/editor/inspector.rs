//! The panel beside the canvas: the keys of what is selected, or else of the level.

use super::Editor;
use super::draft::Place;
use super::form::Forms;
use super::opening::Opening;
use super::recovery::Other;
use super::things::{self, Thing};
use crate::entry;
use crate::profile::Profile;
use crate::screen::Go;
use crate::theme::{self, GREEN, QUIET, RED};
use crate::words::Words;
use eframe::egui::{Id, RichText, Ui};
use propertime_level::fields::LEVEL;

impl Editor {
    pub(super) fn title_of(&self, thing: Thing, words: &Words) -> String {
        let kind = words.get(&format!("kind-{}", thing.kind));
        match thing.id(&self.draft) {
            _ if thing.is_pilot() => kind,
            Some(id) => format!("{kind}: {id}"),
            None => format!("{kind} {}", thing.index + 1),
        }
    }

    pub(super) fn inspector(&mut self, ui: &mut Ui, profile: &Profile) -> Option<Go> {
        let words = &profile.words;
        ui.spacing_mut().button_padding = [6.0, 2.0].into();
        let heading = match self.selection[..] {
            [] => words.get("kind-level"),
            [thing] => self.title_of(thing, words),
            _ => words.with("selected", &[("count", &self.selection.len())]),
        };
        ui.label(RichText::new(heading).size(20.0));
        if let Some(fault) = self
            .preview
            .as_ref()
            .err()
            .filter(|fault| fault.thing == self.selection.first().copied())
        {
            ui.colored_label(RED, words.phrase(fault.error.cause.clone()));
        }
        let buttons =
            |ui: &mut Ui| ["duplicate", "delete"].map(|key| ui.button(words.get(key)).clicked());
        let [duplicates, deletes] =
            if self.selection.is_empty() { [false; 2] } else { ui.horizontal(buttons).inner };
        match self.selection[..] {
            [] => {
                self.keys(ui, None, words);
                let go = self.solution(ui, words);
                self.contents(ui, words);
                self.other_work(ui, words);
                return go;
            }
            [thing] => {
                self.id_field(ui, thing, words);
                self.keys(ui, Some(thing), words);
            }
            _ => {}
        }
        // After the fields, of which this click may have left one.
        if duplicates {
            self.paste(&things::copy(&self.draft, &self.selection));
        }
        if deletes {
            self.delete();
        }
        None
    }

    fn id_field(&mut self, ui: &mut Ui, thing: Thing, words: &Words) {
        let Some(id) = thing.id(&self.draft).filter(|_| !thing.is_pilot()).map(str::to_owned)
        else {
            return;
        };
        ui.horizontal(|ui| {
            let name = ui.label(RichText::new(words.get("key-id")).size(14.0).color(QUIET));
            let (field, typed) =
                entry::line(ui, Id::unique(("id", thing.place())), &id, f32::INFINITY);
            field.labelled_by(name.id);
            match typed {
                Some(typed) if typed.is_empty() || Thing::named(&self.draft, &typed).is_some() => {
                    self.complaint = Some(words.with("id-refused", &[("id", &typed)]))
                }
                Some(typed) => things::rename(&mut self.draft, thing, &typed),
                None => {}
            }
        });
    }

    fn keys(&mut self, ui: &mut Ui, thing: Option<Thing>, words: &Words) {
        let (draft, place) = (&self.draft, thing.map_or(Place::default(), Thing::place));
        let Some(table) = draft.get(&place).filter(|_| draft.is_toml) else { return };
        let groups = thing.map_or(vec![LEVEL], |thing| thing.fields(draft));
        let is_offered = |key| key != "id" && key != "format" && !Thing::is_kind(key);
        let fields: Vec<_> =
            groups.into_iter().flatten().filter(|field| is_offered(field.key)).collect();
        let points = table
            .get("points")
            .and_then(|points| points.as_table_like())
            .into_iter()
            .flat_map(|points| points.iter());
        let mut forms = Forms {
            words,
            ids: Thing::all(draft.root())
                .filter_map(|thing| thing.id(draft))
                .map(str::to_owned)
                .collect(),
            points: points.map(|point| point.0.to_owned()).collect(),
            c: super::values::read_number(draft.root().get("c")).unwrap_or(10.0),
            changes: Vec::new(),
            complaint: None,
            label: Id::NULL,
        };
        // A shape's points and edges are long, and are easier dragged than typed.
        let is_shape = |key| matches!(key, "points" | "edges" | "path") && table.get(key).is_some();
        let (shape, rest): (Vec<_>, Vec<_>) =
            fields.into_iter().partition(|field| is_shape(field.key));
        forms.table(ui, &place, table, &rest);
        if !shape.is_empty() {
            ui.collapsing(words.get("coordinates"), |ui| forms.table(ui, &place, table, &shape));
        }
        self.complaint = forms.complaint.or(self.complaint.take());
        self.draft.apply(forms.changes);
    }

    fn solution(&mut self, ui: &mut Ui, words: &Words) -> Option<Go> {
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
        let is_judged = preview.judge();
        match is_judged.then(|| preview.ending()?.win()).flatten() {
            _ if !is_judged => {
                ui.ctx().request_repaint();
                ui.colored_label(QUIET, words.get("solution-judging"))
            }
            Some(win) => ui.colored_label(
                GREEN,
                words.with("solution-wins", &[("own", &format!("{:.1}", win.tau))]),
            ),
            None => ui.colored_label(RED, words.get("solution-loses")),
        };
        let buttons = |ui: &mut Ui| {
            let go = ui.button(words.get("watch")).clicked().then_some(Go::Try { watches: true });
            if ui.button(words.get("forget")).clicked() {
                self.draft.set_solution(None);
            }
            go
        };
        ui.horizontal(buttons).inner
    }

    /// What other windows have left unsaved.
    fn other_work(&mut self, ui: &mut Ui, words: &Words) {
        if !self.recovery.others.is_empty() {
            theme::section(ui, &words.get("other-work"));
        }
        let is_clicked = |other: &&Other| {
            let title =
                other.title.as_ref().map_or(other.name.as_str(), |title| title.get(words.language));
            ui.small_button(title).clicked()
        };
        if let Some(Other { name, work, .. }) =
            self.recovery.others.iter().filter(is_clicked).last().cloned()
        {
            self.propose(Opening { work, fault: None, recovered: Some(name) });
        }
    }

    fn contents(&mut self, ui: &mut Ui, words: &Words) {
        theme::section(ui, &words.get("contents"));
        let all: Vec<_> = Thing::all(self.draft.root()).collect();
        ui.horizontal_wrapped(|ui| {
            for &thing in all.iter().rev().take(200) {
                if ui.small_button(self.title_of(thing, words)).clicked() {
                    self.selection = vec![thing];
                }
            }
        });
    }
}
