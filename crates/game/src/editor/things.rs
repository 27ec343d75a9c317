//! The things in a level, and what can be done to several at once.

use super::draft::{Change, Draft, Place};
use super::values::{items, read_text, read_vector, vector};
use propertime::DVec2;
use propertime_level::fields::{self, Field, Form};
use toml_edit::{DocumentMut, Item, Table, Value};

/// The keys under which things stand, from the back of the picture to the front.
const KINDS: [&str; 8] = ["pit", "wall", "swarm", "goal", "rope", "pulse", "object", "player"];
/// The keys that name another object.
const REFERENCES: [&str; 6] = ["input", "watch", "by", "key", "from", "to"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Thing {
    pub kind: &'static str,
    pub index: usize,
}

impl Thing {
    pub const PLAYER: Self = Self { kind: "player", index: 0 };

    pub fn all(root: &Item) -> impl Iterator<Item = Self> {
        let count = |kind| {
            if kind == "player" {
                root.get(kind).iter().count()
            } else {
                items(root.get(kind)).count()
            }
        };
        KINDS
            .into_iter()
            .flat_map(move |kind| (0..count(kind)).map(move |index| Self { kind, index }))
    }

    pub fn is_kind(key: &str) -> bool {
        KINDS.contains(&key)
    }

    pub fn place(self) -> Place {
        let list = Place::default().key(self.kind);
        if self == Self::PLAYER { list } else { list.index(self.index) }
    }

    pub fn get<'d>(self, draft: &'d Draft, key: &str) -> Option<&'d Item> {
        draft.get(&self.place())?.get(key)
    }

    pub fn id(self, draft: &Draft) -> Option<&str> {
        if self == Self::PLAYER { Some("player") } else { read_text(self.get(draft, "id")) }
    }

    pub fn named(draft: &Draft, id: &str) -> Option<Self> {
        Self::all(draft.root()).find(|thing| thing.id(draft) == Some(id))
    }

    pub fn fields(self, draft: &Draft) -> Vec<&'static [Field]> {
        match fields::LEVEL.iter().find(|field| field.key == self.kind).map(|field| field.form) {
            Some(Form::Table(groups) | Form::List(&Form::Table(groups))) => groups.to_vec(),
            _ => fields::object_fields(read_text(self.get(draft, "device"))).to_vec(),
        }
    }

    /// Each vector that says where it is, with its value.
    pub fn anchors(self, draft: &Draft) -> Vec<(Place, DVec2)> {
        let at = |place: Place| (place.clone(), read_vector(draft.get(&place)).unwrap_or_default());
        match self.kind {
            "wall" | "pit" => (0..items(self.get(draft, "path")).count())
                .map(|index| at(self.place().key("path").index(index)))
                .collect(),
            "rope" => Vec::new(),
            "swarm" => vec![at(self.place().key("origin"))],
            _ => vec![at(self.place().key("position"))],
        }
    }

    /// Each place at which it names another object, with that name.
    pub fn references(self, draft: &Draft) -> Vec<(Place, &str)> {
        let at_key = |key: &'static str| {
            let (place, item) = (self.place().key(key), self.get(draft, key));
            let single = read_text(item).map(|name| (place.clone(), name));
            single.into_iter().chain(
                items(item)
                    .enumerate()
                    .filter_map(move |(index, name)| Some((place.index(index), name.as_str()?))),
            )
        };
        REFERENCES.into_iter().flat_map(at_key).collect()
    }

    /// If `name` is `id`, or for a rope one of its points: what follows the id.
    fn rest_after<'n>(self, name: &'n str, id: &str) -> Option<&'n str> {
        name.strip_prefix(id)
            .filter(|rest| rest.is_empty() || (self.kind == "rope" && rest.starts_with('.')))
    }

    /// Has it name `new` wherever it named `old`.
    fn redirect(self, draft: &Draft, old: &str, new: &str) -> Vec<Change> {
        let change = |(place, name)| {
            Some(Change::Set(place, format!("{new}{}", self.rest_after(name, old)?).into()))
        };
        self.references(draft).into_iter().filter_map(change).collect()
    }
}

/// `stem`, or that with the lowest number that makes it no other thing's id.
pub fn free_id(draft: &Draft, stem: &str) -> String {
    let taken: std::collections::BTreeSet<_> =
        Thing::all(draft.root()).filter_map(|thing| thing.id(draft)).collect();
    let bare = stem
        .rsplit_once('-')
        .filter(|parts| parts.1.parse::<u32>().is_ok())
        .map_or(stem, |parts| parts.0);
    let numbered = (2..).map(|number| format!("{bare}-{number}"));
    [stem.to_owned()]
        .into_iter()
        .chain(numbered)
        .find(|id| !taken.contains(id.as_str()))
        .unwrap_or_default()
}

/// Changes an id, and with it the wires, the ropes and the proof that name it.
pub fn rename(draft: &mut Draft, thing: Thing, new: &str) {
    let old = thing.id(draft).unwrap_or_default().to_owned();
    let mut changes: Vec<_> =
        Thing::all(draft.root()).flat_map(|other| other.redirect(draft, &old, new)).collect();
    for place in ["less", "than"].map(|key| Place::default().key("proof").key(key)) {
        let [old, new] = [&*old, new].map(|id| format!("{{{}.{id}.", thing.kind));
        let formula = read_text(draft.get(&place)).filter(|formula| formula.contains(&old));
        changes
            .extend(formula.map(|formula| Change::Set(place, formula.replace(&old, &new).into())));
    }
    changes.push(Change::Set(thing.place().key("id"), new.into()));
    draft.apply(changes);
}

pub fn shift(draft: &mut Draft, things: &[Thing], by: DVec2) {
    let anchors: Vec<_> = things.iter().flat_map(|thing| thing.anchors(draft)).collect();
    draft.apply(anchors.into_iter().map(|(place, at)| Change::Set(place, vector(at + by))));
}

/// Removes things, with the wires from them and the ropes on them.
pub fn delete(draft: &mut Draft, things: &[Thing]) {
    let (mut doomed, mut changes) = (things.to_vec(), Vec::new());
    for other in Thing::all(draft.root()) {
        for (place, name) in other.references(draft).into_iter().rev() {
            if things
                .iter()
                .filter_map(|thing| thing.id(draft))
                .any(|id| other.rest_after(name, id).is_some())
            {
                doomed.extend((other.kind == "rope").then_some(other));
                changes.push(Change::Remove(place));
            }
        }
    }
    doomed.sort();
    doomed.dedup();
    draft.apply(
        changes.into_iter().chain(doomed.iter().rev().map(|thing| Change::Remove(thing.place()))),
    );
}

/// With every value on one line, and none of its place in a file.
fn detached(item: &Item) -> Table {
    let entries = item.as_table_like().into_iter().flat_map(|table| table.iter());
    entries
        .filter_map(|(key, item)| Some((key, item.clone().into_value().ok()?.decorated(" ", ""))))
        .collect()
}

/// As part of a level file, so that it can be pasted into a text editor too.
pub fn copy(draft: &Draft, things: &[Thing]) -> String {
    let mut copy = Draft::new("");
    copy.apply(
        things.iter().filter_map(|thing| {
            Some(Change::Add(thing.kind, detached(draft.get(&thing.place())?)))
        }),
    );
    copy.text().into()
}

/// Adds the things in `text` under free ids, still wired to each other, and returns them.
pub fn paste(draft: &mut Draft, text: &str, offset: DVec2) -> Vec<Thing> {
    let Ok(source) = text.parse::<DocumentMut>() else { return Vec::new() };
    let (mut added, mut renamed) = (Vec::new(), Vec::new());
    for thing in Thing::all(source.as_item()) {
        let mut table = thing.place().find(source.as_item()).map(detached).unwrap_or_default();
        if let Some(old) =
            read_text(table.get("id")).filter(|_| thing != Thing::PLAYER).map(str::to_owned)
        {
            let new = free_id(draft, &old);
            table["id"] = Value::from(&new).into();
            renamed.push((old, new));
        }
        if thing != Thing::PLAYER || Thing::named(draft, "player").is_none() {
            added.push(add(draft, thing.kind, table));
        }
    }
    let rewire = |thing: &Thing| {
        renamed.iter().flat_map(|(old, new)| thing.redirect(draft, old, new)).collect::<Vec<_>>()
    };
    draft.apply(added.iter().flat_map(rewire).collect::<Vec<_>>());
    shift(draft, &added, offset);
    added
}

pub fn add(draft: &mut Draft, kind: &'static str, table: Table) -> Thing {
    let index = items(draft.root().get(kind)).count();
    draft.apply([Change::Add(kind, table)]);
    Thing { kind, index }
}
