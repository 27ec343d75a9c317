//! A queue of timestamped entries with stable sequence numbers.

use prefetch_index::prefetch_index;
use propertime::Event;
use std::collections::VecDeque;

/// Entries in order of time, each with its event. Dropping old ones does not renumber the rest.
#[derive(Clone, Debug)]
pub struct EventLog<T> {
    pub entries: VecDeque<(Event, T)>,
    /// The sequence number of the oldest entry that is kept.
    pub first: u64,
}

impl<T> EventLog<T> {
    pub fn new() -> Self {
        Self { entries: VecDeque::new(), first: 0 }
    }

    pub fn push(&mut self, event: Event, entry: T) {
        self.entries.push_back((event, entry));
    }

    pub fn get(&self, number: u64) -> Option<&(Event, T)> {
        self.entries.get(number.checked_sub(self.first)? as usize)
    }

    pub fn prefetch(&self, number: u64) {
        if let Some(entry) = &self.get(number) {
            prefetch_index(std::slice::from_ref(*entry), 0);
        }
    }

    pub fn next_number(&self) -> u64 {
        self.first + self.entries.len() as u64
    }

    pub fn last(&self) -> Option<&(Event, T)> {
        self.entries.back()
    }

    /// The number of the last entry whose event satisfies `holds`, or else of the oldest entry. The
    /// match is usually recent, so the search starts with the newest.
    pub fn latest(&self, holds: impl Fn(Event) -> bool) -> u64 {
        self.first + self.entries.iter().rposition(|entry| holds(entry.0)).unwrap_or(0) as u64
    }

    /// Keeps the entry that held at `time`, and all since.
    pub fn forget_before(&mut self, time: f64) {
        while self.entries.get(1).is_some_and(|next| next.0.time < time) {
            self.entries.pop_front();
            self.first += 1;
        }
    }
}
