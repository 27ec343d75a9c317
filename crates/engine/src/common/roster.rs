//! The handles and the names of objects.

use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

/// Names an object of one world, of that world's clones, and of what is loaded from its saves.
///
/// It never comes to mean another object. Once its own has been freed, it is refused as unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ObjectId(
    /// The body's slot.
    pub(crate) u32,
    /// How many bodies have been spawned into that slot.
    pub(crate) u32,
);

/// Which bodies are objects, and their names. A swarm is one entry, however many discs it has.
#[derive(Clone, Debug, Default)]
pub struct Roster {
    /// In order of first slot.
    entries: Vec<Entry>,
    /// The first slot of each entry that has a name.
    by_name: BTreeMap<String, u32>,
}

#[derive(Clone, Debug)]
struct Entry {
    name: String,
    first: u32,
    swarm_size: Option<u32>,
}

impl Roster {
    /// Whether an object, or a swarm of that size, can take `name`. It can take that of one which `is_removed`.
    pub fn is_free(
        &self,
        name: &str,
        swarm_size: Option<u32>,
        is_removed: impl Fn(u32) -> bool,
    ) -> bool {
        let prefix = format!("{name}.");
        let mut dotted = self.by_name.range(prefix.clone()..).map(|(taken, _)| taken);
        let clashes = swarm_size.is_some_and(|size| {
            (dotted.by_ref().map_while(|taken| taken.strip_prefix(&prefix)))
                .any(|suffix| member_number(suffix).is_some_and(|number| number < size))
        });
        let is_swarm = self.by_name.get(name).is_some_and(|&first| self.swarm(first).is_some());
        !clashes && !is_swarm && self.slot(name).is_none_or(is_removed)
    }

    /// An empty `name` is none.
    pub fn add(&mut self, name: &str, first: u32, swarm_size: Option<u32>) {
        if !name.is_empty() {
            self.by_name.insert(name.to_owned(), first);
        }
        let place = self.entries.partition_point(|entry| entry.first < first);
        self.entries.insert(place, Entry { name: name.to_owned(), first, swarm_size });
    }

    /// Drops the entry that starts at a slot, if there is one.
    pub fn remove(&mut self, first: u32) {
        if let Ok(place) = self.entries.binary_search_by_key(&first, |entry| entry.first) {
            let name = self.entries.remove(place).name;
            if self.by_name.get(&name) == Some(&first) {
                self.by_name.remove(&name);
            }
        }
    }

    pub fn slot(&self, name: &str) -> Option<u32> {
        let entry = |name: &str| self.entry(*self.by_name.get(name)?);
        if let Some(single) = entry(name).filter(|entry| entry.swarm_size.is_none()) {
            return Some(single.first);
        }
        let (swarm, number) = name.rsplit_once('.')?;
        let (swarm, number) = (entry(swarm)?, member_number(number)?);
        (number < swarm.swarm_size?).then(|| swarm.first + number)
    }

    fn entry(&self, slot: u32) -> Option<&Entry> {
        let after = self.entries.partition_point(|entry| entry.first <= slot);
        let entry = &self.entries[after.checked_sub(1)?];
        entry.slots().contains(&slot).then_some(entry)
    }

    pub fn name(&self, slot: u32) -> Option<Cow<'_, str>> {
        self.entry(slot).map(|entry| match entry.swarm_size {
            Some(_) => Cow::Owned(format!("{}.{}", entry.name, slot - entry.first)),
            None => Cow::Borrowed(entry.name.as_str()),
        })
    }

    pub fn swarm(&self, slot: u32) -> Option<&str> {
        self.entry(slot).filter(|entry| entry.swarm_size.is_some()).map(|entry| entry.name.as_str())
    }

    /// The slots of the whole swarm that a body is in, or else its own.
    pub fn slots_with(&self, slot: u32) -> Range<u32> {
        self.entry(slot).map_or(slot..slot + 1, Entry::slots)
    }

    /// The objects among `slots` that are in no swarm.
    pub fn singles_in(&self, slots: Range<u32>) -> impl Iterator<Item = u32> + '_ {
        self.entries[self.entries.partition_point(|entry| entry.first < slots.start)..]
            .iter()
            .take_while(move |entry| entry.first < slots.end)
            .filter(|entry| entry.swarm_size.is_none())
            .map(|entry| entry.first)
    }

    pub fn slots(&self) -> impl Iterator<Item = u32> + '_ {
        self.entries.iter().flat_map(Entry::slots)
    }
}

impl Entry {
    fn slots(&self) -> Range<u32> {
        self.first..self.first + self.swarm_size.unwrap_or(1)
    }
}

/// Parses a swarm member's number. Only the plain spelling counts, so that `gas.07` is not `gas.7`.
fn member_number(text: &str) -> Option<u32> {
    text.parse().ok().filter(|number: &u32| number.to_string() == text)
}
