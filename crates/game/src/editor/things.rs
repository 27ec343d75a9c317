//! The things in a level, and what can be done to several at once.

use super::draft::{Change, Draft, Place};
use super::values::{items, read_text, read_vector, vector};
use propertime::DVec2;
use propertime_level::fields::{self, Field, Form};
use std::collections::{BTreeMap, BTreeSet};
use toml_edit::{DocumentMut, Item, Table, Value};

/// The keys under which things stand, from the back of the picture to the front.
const KINDS: [&str; 9] =
    ["pit", "wall", "swarm", "goal", "rope", "pulse", "object", "twin", "player"];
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
            if (Self { kind, index: 0 }).is_pilot() {
                root.get(kind).iter().count()
            } else {
                items(root.get(kind)).count()
            }
        };
        KINDS
            .into_iter()
            .flat_map(move |kind| (0..count(kind)).map(move |index| Self { kind, index }))
    }

    /// The player and the twin each stand alone in a table that is named after their id.
    pub fn is_pilot(self) -> bool {
        matches!(self.kind, "player" | "twin")
    }

    pub fn is_kind(key: &str) -> bool {
        KINDS.contains(&key)
    }

    pub fn place(self) -> Place {
        let list = Place::default().key(self.kind);
        if self.is_pilot() { list } else { list.index(self.index) }
    }

    pub fn get<'d>(self, draft: &'d Draft, key: &str) -> Option<&'d Item> {
        draft.get(&self.place())?.get(key)
    }

    pub fn id(self, draft: &Draft) -> Option<&str> {
        if self.is_pilot() { Some(self.kind) } else { read_text(self.get(draft, "id")) }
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

    /// The ways to read `name`: as an id, or for a rope as an id and the rest, which names a point.
    fn readings(self, name: &str) -> impl Iterator<Item = (&str, &str)> {
        let dots = name.rmatch_indices('.').filter(move |_| self.kind == "rope");
        [(name, "")].into_iter().chain(dots.map(|(dot, _)| name.split_at(dot)))
    }

    /// Has it name each new id wherever it named the old one.
    fn redirect(self, draft: &Draft, renamed: &BTreeMap<String, String>) -> Vec<Change> {
        let change = |(place, name)| {
            let mut new =
                self.readings(name).filter_map(|(id, rest)| Some(renamed.get(id)?.clone() + rest));
            Some(Change::Set(place, new.next()?.into()))
        };
        self.references(draft).into_iter().filter_map(change).collect()
    }
}

/// The ids in use, and for each stem the lowest number that may be free.
struct Ids(BTreeSet<String>, BTreeMap<String, u32>);

impl Ids {
    fn of(draft: &Draft) -> Self {
        let ids = Thing::all(draft.root()).filter_map(|thing| thing.id(draft));
        Self(ids.map(str::to_owned).collect(), BTreeMap::new())
    }

    /// `stem`, or that with the lowest number that is free.
    fn take(&mut self, stem: &str) -> String {
        let numbered = stem.rsplit_once('-').filter(|parts| parts.1.parse::<u32>().is_ok());
        let (bare, mut id) = (numbered.map_or(stem, |parts| parts.0), stem.to_owned());
        let number = self.1.entry(bare.to_owned()).or_insert(2);
        while !self.0.insert(id.clone()) {
            (id, *number) = (format!("{bare}-{number}"), *number + 1);
        }
        id
    }
}

/// `stem`, or that with the lowest number that makes it no other thing's id.
pub fn free_id(draft: &Draft, stem: &str) -> String {
    Ids::of(draft).take(stem)
}

/// Changes an id, and with it the wires, the ropes and the proof that name it.
pub fn rename(draft: &mut Draft, thing: Thing, new: &str) {
    let old = thing.id(draft).unwrap_or_default().to_owned();
    let renamed = BTreeMap::from([(old.clone(), new.to_owned())]);
    let mut changes: Vec<_> =
        Thing::all(draft.root()).flat_map(|other| other.redirect(draft, &renamed)).collect();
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
    let ids: BTreeSet<_> = things.iter().filter_map(|thing| thing.id(draft)).collect();
    for other in Thing::all(draft.root()) {
        for (place, name) in other.references(draft).into_iter().rev() {
            if other.readings(name).any(|(id, _)| ids.contains(id)) {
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
    let (mut ids, mut renamed) = (Ids::of(draft), BTreeMap::new());
    let (mut added, mut additions) = (Vec::new(), Vec::new());
    let counts = BTreeMap::from(KINDS.map(|kind| (kind, items(draft.root().get(kind)).count())));
    let is_new = |thing: &Thing| !thing.is_pilot() || draft.root().get(thing.kind).is_none();
    for thing in Thing::all(source.as_item()).filter(is_new) {
        let mut table = thing.place().find(source.as_item()).map(detached).unwrap_or_default();
        if let Some(old) =
            read_text(table.get("id")).filter(|_| !thing.is_pilot()).map(str::to_owned)
        {
            let new = ids.take(&old);
            table["id"] = Value::from(&new).into();
            renamed.insert(old, new);
        }
        added.push(Thing { index: counts[thing.kind] + thing.index, ..thing });
        additions.push(Change::Add(thing.kind, table));
    }
    draft.apply(additions);
    draft.apply(added.iter().flat_map(|thing| thing.redirect(draft, &renamed)).collect::<Vec<_>>());
    shift(draft, &added, offset);
    added
}

pub fn add(draft: &mut Draft, kind: &'static str, table: Table) -> Thing {
    let index = items(draft.root().get(kind)).count();
    draft.apply([Change::Add(kind, table)]);
    Thing { kind, index }
}
