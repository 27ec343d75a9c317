use prefetch_index::prefetch_index;
use propertime::Event;
use std::collections::VecDeque;

/// A list that forgets its oldest entries, while each keeps its number.
#[derive(Clone, Debug)]
pub struct Log<T> {
    pub entries: VecDeque<(Event, T)>,
    pub first: u64,
}

impl<T> Log<T> {
    pub fn new() -> Self {
        Self { entries: VecDeque::new(), first: 0 }
    }

    pub fn push(&mut self, event: Event, entry: T) {
        self.entries.push_back((event, entry));
    }

    pub fn get(&self, number: u64) -> Option<&(Event, T)> {
        self.entries.get(number.checked_sub(self.first)? as usize)
    }

    pub fn warm(&self, number: u64) {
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

    /// The number of the last entry for which `holds`, or of the first if there is none. It is usually
    /// among the newest, so the search starts there.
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
