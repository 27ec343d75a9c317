//! The names of objects.

use std::borrow::Cow;
use std::collections::BTreeMap;

/// Names an object of one world, and of that world's clones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub(crate) u32);

/// The names of the objects. A swarm is one entry, however many discs it has.
#[derive(Clone, Debug, Default)]
pub struct Roster {
    /// In order of first id.
    entries: Vec<Entry>,
    by_name: BTreeMap<String, usize>,
}

#[derive(Clone, Debug)]
struct Entry {
    name: String,
    first: u32,
    swarm_size: Option<u32>,
}

impl Roster {
    /// Whether an object, or a swarm of that size, can still take `name`.
    pub fn is_free(&self, name: &str, swarm_size: Option<u32>) -> bool {
        let prefix = format!("{name}.");
        let mut dotted = self.by_name.range(prefix.clone()..).map(|(taken, _)| taken);
        let clashes = swarm_size.is_some_and(|size| {
            (dotted.by_ref().map_while(|taken| taken.strip_prefix(&prefix)))
                .any(|suffix| member_number(suffix).is_some_and(|number| number < size))
        });
        !clashes && !self.by_name.contains_key(name) && self.id(name).is_none()
    }

    pub fn add(&mut self, name: &str, first: u32, swarm_size: Option<u32>) {
        self.by_name.insert(name.to_owned(), self.entries.len());
        self.entries.push(Entry { name: name.to_owned(), first, swarm_size });
    }

    pub fn id(&self, name: &str) -> Option<ObjectId> {
        let entry = |name: &str| self.by_name.get(name).map(|&index| &self.entries[index]);
        if let Some(single) = entry(name).filter(|entry| entry.swarm_size.is_none()) {
            return Some(ObjectId(single.first));
        }
        let (swarm, number) = name.rsplit_once('.')?;
        let (swarm, number) = (entry(swarm)?, member_number(number)?);
        (number < swarm.swarm_size?).then(|| ObjectId(swarm.first + number))
    }

    fn entry(&self, id: ObjectId) -> Option<&Entry> {
        let after = self.entries.partition_point(|entry| entry.first <= id.0);
        let entry = &self.entries[after.checked_sub(1)?];
        (id.0 - entry.first < entry.swarm_size.unwrap_or(1)).then_some(entry)
    }

    pub fn name(&self, id: ObjectId) -> Option<Cow<'_, str>> {
        self.entry(id).map(|entry| match entry.swarm_size {
            Some(_) => Cow::Owned(format!("{}.{}", entry.name, id.0 - entry.first)),
            None => Cow::Borrowed(entry.name.as_str()),
        })
    }

    pub fn swarm(&self, id: ObjectId) -> Option<&str> {
        self.entry(id).filter(|entry| entry.swarm_size.is_some()).map(|entry| entry.name.as_str())
    }

    /// The objects that are in no swarm and whose ids are `first` or higher.
    pub fn non_swarm_ids_from(&self, first: u32) -> impl Iterator<Item = ObjectId> + '_ {
        self.entries[self.entries.partition_point(|entry| entry.first < first)..]
            .iter()
            .filter(|entry| entry.swarm_size.is_none())
            .map(|entry| ObjectId(entry.first))
    }

    pub fn ids(&self) -> impl Iterator<Item = ObjectId> + '_ {
        (self.entries.iter())
            .flat_map(|entry| entry.first..entry.first + entry.swarm_size.unwrap_or(1))
            .map(ObjectId)
    }
}

/// Parses a swarm member's number. Only the plain spelling counts, so that `gas.07` is not `gas.7`.
fn member_number(text: &str) -> Option<u32> {
    text.parse().ok().filter(|number: &u32| number.to_string() == text)
}
