//! The entities of a level (objects, walls, goals, ropes and so on), and edits of several at once.

use super::draft::{Change, Draft, KeyPath};
use super::values::{items, read_text, vector};
use propertime::DVec2;
use propertime_level::fields::{self, Field, ValueType};
use std::collections::{BTreeMap, BTreeSet};
use toml_edit::{DocumentMut, Item, Table, Value};

/// The top-level keys that hold entities, in drawing order from back to front.
const KINDS: [&str; 15] = [
    "scenery",
    "pit",
    "wall",
    "swarm",
    "goal",
    "rope",
    "pulse",
    "object",
    "twin",
    "player",
    "hinge",
    "decay",
    "event",
    "parameter",
    "step",
];
/// The keys that name another object.
const REFERENCES: [&str; 10] =
    ["input", "watch", "by", "key", "with", "from", "to", "object", "sees", "meet"];

/// An entry of the level file, identified by its top-level key and its index in that list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity {
    pub kind: &'static str,
    pub index: usize,
}

impl Entity {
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

    /// Whether this is the player or the twin. Each is a single table, not a list, and its key is
    /// its id.
    pub fn is_pilot(self) -> bool {
        matches!(self.kind, "player" | "twin")
    }

    /// Whether this is a rope or a hinge, which has no place but that of its two ends.
    pub fn is_joint(self) -> bool {
        matches!(self.kind, "rope" | "hinge")
    }

    /// Whether it is only about others, and so has no place of its own and goes when they do.
    fn is_dependent(self) -> bool {
        self.is_joint() || matches!(self.kind, "decay" | "event" | "parameter" | "step")
    }

    /// The ids of a decay's products.
    pub fn products(self, draft: &Draft) -> impl Iterator<Item = &str> {
        items(self.get(draft, "into")).filter_map(|product| read_text(product.get("id")))
    }

    /// Whether it is placed by its corners, and not by a position.
    pub fn has_path(self, draft: &Draft) -> bool {
        matches!(self.kind, "wall" | "pit")
            || (self.kind == "scenery" && self.get(draft, "path").is_some())
    }

    pub fn is_kind(key: &str) -> bool {
        KINDS.contains(&key)
    }

    pub fn key_path(self) -> KeyPath {
        let list = KeyPath::default().key(self.kind);
        if self.is_pilot() { list } else { list.index(self.index) }
    }

    pub fn get<'d>(self, draft: &'d Draft, key: &str) -> Option<&'d Item> {
        draft.get(&self.key_path())?.get(key)
    }

    pub fn id(self, draft: &Draft) -> Option<&str> {
        if self.is_pilot() { Some(self.kind) } else { read_text(self.get(draft, "id")) }
    }

    pub fn named(draft: &Draft, id: &str) -> Option<Self> {
        Self::all(draft.root()).find(|entity| entity.id(draft) == Some(id))
    }

    pub fn fields(self, draft: &Draft) -> Vec<&'static [Field]> {
        match fields::LEVEL.iter().find(|field| field.key == self.kind).map(|field| field.form) {
            Some(ValueType::Table(groups) | ValueType::List(&ValueType::Table(groups))) => {
                groups.to_vec()
            }
            _ => fields::object_fields(read_text(self.get(draft, "device"))).to_vec(),
        }
    }

    /// The key path and value of each vector that positions the entity. Moving it changes all of them.
    pub fn anchors(self, draft: &Draft) -> Vec<(KeyPath, DVec2)> {
        let at = |key_path: KeyPath| {
            (key_path.clone(), draft.point(draft.get(&key_path)).unwrap_or_default())
        };
        match self.kind {
            _ if self.has_path(draft) => (0..items(self.get(draft, "path")).count())
                .map(|index| at(self.key_path().key("path").index(index)))
                .collect(),
            _ if self.is_dependent() => Vec::new(),
            "swarm" => vec![at(self.key_path().key("origin"))],
            _ => vec![at(self.key_path().key("position"))],
        }
    }

    /// The key path and the name of each reference that the entity makes to another object.
    pub fn references(self, draft: &Draft) -> Vec<(KeyPath, &str)> {
        let at_key = |key: &'static str| {
            let (key_path, item) = (self.key_path().key(key), self.get(draft, key));
            let single = read_text(item).map(|name| (key_path.clone(), name));
            single.into_iter().chain(
                items(item)
                    .enumerate()
                    .filter_map(move |(index, name)| Some((key_path.index(index), name.as_str()?))),
            )
        };
        REFERENCES.into_iter().flat_map(at_key).collect()
    }

    /// The ways to split a reference into (id, suffix). A joint's or an event's may end in `.point`, and ids may
    /// have dots.
    fn reference_splits(self, name: &str) -> impl Iterator<Item = (&str, &str)> {
        let dots = name.rmatch_indices('.').filter(move |_| self.is_dependent());
        [(name, "")].into_iter().chain(dots.map(|(dot, _)| name.split_at(dot)))
    }

    /// The changes that update this entity's references after ids are `renamed` from old to new.
    fn rename_references(self, draft: &Draft, renamed: &BTreeMap<String, String>) -> Vec<Change> {
        let change = |(key_path, name)| {
            let mut new = self
                .reference_splits(name)
                .filter_map(|(id, rest)| Some(renamed.get(id)?.clone() + rest));
            Some(Change::Set(key_path, new.next()?.into()))
        };
        self.references(draft).into_iter().filter_map(change).collect()
    }
}

/// The ids in use, and for each stem the lowest number that may be free.
struct Ids(BTreeSet<String>, BTreeMap<String, u32>);

impl Ids {
    fn of(draft: &Draft) -> Self {
        let ids = Entity::all(draft.root())
            .flat_map(|entity| entity.id(draft).into_iter().chain(entity.products(draft)));
        Self(ids.map(str::to_owned).collect(), BTreeMap::new())
    }

    /// Reserves and returns `stem`, or `stem-N` with the lowest free number.
    fn take(&mut self, stem: &str, kind: &str) -> String {
        // In a formula, a hyphen would be a minus sign.
        let separator = if kind == "parameter" { '_' } else { '-' };
        let numbered = stem.rsplit_once(separator).filter(|parts| parts.1.parse::<u32>().is_ok());
        let (bare, mut id) = (numbered.map_or(stem, |parts| parts.0), stem.to_owned());
        let number = self.1.entry(bare.to_owned()).or_insert(2);
        while !self.0.insert(id.clone()) {
            (id, *number) = (format!("{bare}{separator}{number}"), *number + 1);
        }
        id
    }
}

/// An unused id: `stem`, or `stem-N` with the lowest free number.
pub fn free_id(draft: &Draft, stem: &str) -> String {
    Ids::of(draft).take(stem, "object")
}

/// Likewise for a parameter.
pub fn free_parameter_id(draft: &Draft, stem: &str) -> String {
    Ids::of(draft).take(stem, "parameter")
}

/// Changes an id, and with it the wires, the joints, the formulas, the steps and the proof that name it.
pub fn rename(draft: &mut Draft, entity: Entity, new: &str) {
    let old = entity.id(draft).unwrap_or_default().to_owned();
    let renamed = BTreeMap::from([(old.clone(), new.to_owned())]);
    let mut changes: Vec<_> = Entity::all(draft.root())
        .filter(|_| entity.kind != "parameter")
        .flat_map(|other| other.rename_references(draft, &renamed))
        .collect();
    for key_path in ["less", "than"].map(|key| KeyPath::default().key("proof").key(key)) {
        let [old, new] = [&*old, new].map(|id| format!("{{{}.{id}.", entity.kind));
        let formula = read_text(draft.get(&key_path)).filter(|formula| formula.contains(&old));
        changes.extend(
            formula.map(|formula| Change::Set(key_path, formula.replace(&old, &new).into())),
        );
    }
    changes.extend(super::renaming::changes(draft.root(), entity, (&old, new)));
    changes.push(Change::Set(entity.key_path().key("id"), new.into()));
    draft.apply(changes);
}

pub fn translate(draft: &mut Draft, entities: &[Entity], by: DVec2) {
    let anchors: Vec<_> = entities.iter().flat_map(|entity| entity.anchors(draft)).collect();
    draft.apply_drag(
        anchors.into_iter().map(|(key_path, at)| Change::Set(key_path, vector(at + by))),
    );
}

/// Removes entities, with the wires from them and the joints, decays and events that name them.
pub fn delete(draft: &mut Draft, entities: &[Entity]) {
    let (mut removed, mut changes) = (entities.to_vec(), Vec::new());
    let ids: BTreeSet<_> = entities.iter().filter_map(|entity| entity.id(draft)).collect();
    for other in Entity::all(draft.root()) {
        for (key_path, name) in other.references(draft).into_iter().rev() {
            if other.reference_splits(name).any(|(id, _)| ids.contains(id)) {
                removed.extend(other.is_dependent().then_some(other));
                changes.push(Change::Remove(key_path));
            }
        }
    }
    removed.sort();
    removed.dedup();
    draft.apply(
        changes
            .into_iter()
            .chain(removed.iter().rev().map(|entity| Change::Remove(entity.key_path()))),
    );
}

/// A copy of a table with inline values, and without its position in the source file.
pub fn detached(item: &Item) -> Table {
    let entries = item.as_table_like().into_iter().flat_map(|table| table.iter());
    entries
        .filter_map(|(key, item)| Some((key, item.clone().into_value().ok()?.decorated(" ", ""))))
        .collect()
}

/// The entities as a fragment of a level file, which can also be pasted into a text editor.
pub fn copy(draft: &Draft, entities: &[Entity]) -> String {
    let mut copy = Draft::new("");
    copy.apply(entities.iter().filter_map(|entity| {
        Some(Change::Add(entity.kind, detached(draft.get(&entity.key_path())?)))
    }));
    copy.text().into()
}

/// Adds the entities in `text` under free ids, still wired to each other, and returns them.
pub fn paste(draft: &mut Draft, text: &str, offset: DVec2) -> Vec<Entity> {
    let Ok(source) = text.parse::<DocumentMut>() else { return Vec::new() };
    let (mut ids, mut renamed) = (Ids::of(draft), BTreeMap::new());
    let (mut added, mut additions) = (Vec::new(), Vec::new());
    let counts = BTreeMap::from(KINDS.map(|kind| (kind, items(draft.root().get(kind)).count())));
    let is_new = |entity: &Entity| !entity.is_pilot() || draft.root().get(entity.kind).is_none();
    for entity in Entity::all(source.as_item()).filter(is_new) {
        let mut table = entity.key_path().find(source.as_item()).map(detached).unwrap_or_default();
        if let Some(old) =
            read_text(table.get("id")).filter(|_| !entity.is_pilot()).map(str::to_owned)
        {
            let new = ids.take(&old, entity.kind);
            table["id"] = Value::from(&new).into();
            renamed.insert(old, new);
        }
        added.push(Entity { index: counts[entity.kind] + entity.index, ..entity });
        additions.push(Change::Add(entity.kind, table));
    }
    draft.apply(additions);
    draft.apply(
        added
            .iter()
            .flat_map(|entity| entity.rename_references(draft, &renamed))
            .collect::<Vec<_>>(),
    );
    translate(draft, &added, offset);
    added
}

pub fn add(draft: &mut Draft, kind: &'static str, table: Table) -> Entity {
    let index = items(draft.root().get(kind)).count();
    draft.apply([Change::Add(kind, table)]);
    Entity { kind, index }
}
