//! Stores every [`Track`] of a room, and keeps the interest index up to date with them.

use super::index::InterestIndex;
use super::sweep::Sweep;
use super::track::Track;
use crate::keyframe::{GREEN_GAMMA, Keyframe, Units};
use crate::protocol::{Millis, TrackId, TrackKind, millis};
use prefetch_index::prefetch_index;
use propertime::Event;
use propertime::multiplayer::{Authority, PartId};
use std::collections::{BTreeMap, VecDeque};

/// One of `count` equal shares of the tracks. Each tick handles one, which spreads periodic work.
#[derive(Clone, Copy, Debug)]
pub struct Batch {
    number: u32,
    count: u32,
}

impl Batch {
    pub fn at(tick: u64, count: u64) -> Self {
        Self { number: (tick % count) as u32, count: count as u32 }
    }

    fn contains(self, id: TrackId) -> bool {
        id % self.count == self.number
    }
}

#[derive(Debug)]
pub struct TrackStore {
    pub units: Units,
    slots: Vec<Option<Track>>,
    free: Vec<TrackId>,
    /// The tracks that are still sampled: those that have not ended, or whose end awaits its sample.
    active: Vec<TrackId>,
    pub index: InterestIndex,
    /// The tracks that are left out of the index: large bodies, and under gravity all.
    pub unindexed: Vec<TrackId>,
    /// The latest track of each body, and the world time at which that began.
    by_part: BTreeMap<PartId, (TrackId, f64)>,
    /// The tracks that began in the last second, each with its serial number and its first event.
    pub recent: VecDeque<(u64, TrackId, Event)>,
    /// The serial number of the newest track.
    pub last_serial: u64,
    /// Sweeps that have not yet been inserted in the index.
    sweeps: Vec<Sweep>,
}

impl TrackStore {
    pub fn new(authority: &Authority, units: Units, cell_width: f64) -> Self {
        let mut store = Self {
            units,
            slots: Vec::new(),
            free: Vec::new(),
            active: Vec::new(),
            index: InterestIndex::new(cell_width, units.spacetime.c(), units.history),
            unindexed: Vec::new(),
            by_part: BTreeMap::new(),
            recent: VecDeque::new(),
            last_serial: 0,
            sweeps: Vec::new(),
        };
        authority
            .level_parts()
            .for_each(|part| _ = store.start(authority, (part, 1.0), TrackKind::Part(part), 0.0));
        // The level's own bodies come with a past.
        store.sweeps.sort_by(|a, b| a.to.time.total_cmp(&b.to.time));
        for sweep in std::mem::take(&mut store.sweeps) {
            store.index.insert(&sweep, sweep.to.time);
        }
        store
    }

    pub fn get(&self, id: TrackId) -> Option<&Track> {
        self.slots.get(id as usize)?.as_ref()
    }

    /// Starts to load what a [`Cursor`](super::cursor::Cursor) reads of a track.
    #[inline]
    pub fn prefetch(&self, id: TrackId) {
        if let Some(track) = self.get(id) {
            prefetch_index(std::slice::from_ref(track), 0);
            prefetch_index(std::slice::from_ref(&track.changes), 0);
            prefetch_index(std::slice::from_ref(&track.present), 0);
        }
    }

    pub fn get_mut(&mut self, id: TrackId) -> Option<&mut Track> {
        self.slots.get_mut(id as usize)?.as_mut()
    }

    pub fn ids(&self) -> std::ops::Range<TrackId> {
        0..self.slots.len() as TrackId
    }

    pub fn active_count(&self) -> u32 {
        self.active.len() as u32
    }

    pub fn of_part(&self, part: PartId) -> Option<(TrackId, &Track)> {
        let id = self.by_part.get(&part)?.0;
        Some((
            id,
            self.get(id).filter(|track| track.source.is_some_and(|source| source.0 == part))?,
        ))
    }

    fn is_indexed(&self, track: &Track) -> bool {
        self.units.spacetime.is_flat() && self.index.accepts(track.reach)
    }

    pub fn add(&mut self, mut track: Track) -> TrackId {
        let id = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as TrackId - 1
        });
        self.last_serial += 1;
        track.serial = self.last_serial;
        if self.is_indexed(&track) {
            self.sweeps.extend(track.first_sweep(id));
            self.sweeps.extend(std::iter::from_fn(|| track.next_sweep(id)));
        } else {
            self.unindexed.push(id);
        }
        self.recent.push_back((self.last_serial, id, track.present.frame.origin));
        self.slots[id as usize] = Some(track);
        self.active.push(id);
        id
    }

    /// Starts a track for an engine body at the world time `since`. `source` is as in [`Track::source`].
    pub fn start(
        &mut self,
        authority: &Authority,
        source: (PartId, f64),
        kind: TrackKind,
        since: f64,
    ) -> Option<TrackId> {
        let part = authority.part(source.0)?;
        let (moment, drive) = Track::truth(&part, source.1, millis(since), &self.units);
        let keyframe = Keyframe::new(millis(since), moment, drive, &self.units)
            .with_spin(part.spin_at(moment.tau));
        let mut track = Track::new(kind, keyframe, part.reach, &self.units);
        track.source = Some(source);
        let id = self.add(track);
        self.by_part.insert(source.0, (id, since));
        Some(id)
    }

    /// Updates every track from the engine, up to `time`. Only those in `batch` are checked for drift.
    pub fn follow(&mut self, authority: &Authority, time: Millis, batch: Batch) {
        for (part, sent, frequency) in authority.flashes() {
            if self.by_part.get(&part).is_none_or(|latest| latest.1 != sent) {
                self.start(authority, (part, frequency * GREEN_GAMMA), TrackKind::Flash, sent);
            }
        }
        for (hook, ship, thrown) in authority.hooks() {
            if let Some((ship, _)) =
                self.of_part(ship).filter(|_| !self.by_part.contains_key(&hook))
            {
                self.start(authority, (hook, 1.0), TrackKind::Hook(ship), thrown);
            }
        }
        for &id in &self.active {
            if let Some(track) =
                self.slots[id as usize].as_mut().filter(|track| track.ended.is_none())
                && let Some((source, _)) = track.source
                && let Some(part) = authority.part(source)
            {
                track.follow(&part, time, batch.contains(id), &self.units);
                if matches!(track.kind, TrackKind::Ship(_)) && track.ended.is_none() {
                    track.strike(authority.pose(source));
                }
            }
        }
        for (link, part) in authority.snapped() {
            let track = self.of_part(part).map(|found| found.0).and_then(|id| self.get_mut(id));
            if let Some(track) =
                track.filter(|track| track.snapped.iter().all(|known| known.1 != link))
            {
                track.snapped.push((track.present.frame.origin, link));
            }
        }
    }

    /// Samples the tracks in `batch`, and inserts all finished sweeps in the index.
    pub fn sample(&mut self, now: f64, batch: Batch) {
        let mut active = std::mem::take(&mut self.active);
        active.retain(|&id| !batch.contains(id) || self.sample_one(id));
        self.active = active;
        self.sweeps.drain(..).for_each(|sweep| self.index.insert(&sweep, now));
    }

    /// Samples one track. Returns false if it has ended.
    fn sample_one(&mut self, id: TrackId) -> bool {
        let is_indexed = self.get(id).is_some_and(|track| self.is_indexed(track));
        let Some(track) = &mut self.slots[id as usize] else { return false };
        track.sample();
        if is_indexed {
            self.sweeps.extend(track.next_sweep(id));
        }
        track.ended.is_none()
    }

    /// Drops old history from the tracks in `batch`, and frees those that ended long ago.
    pub fn forget(&mut self, now: f64, batch: Batch) {
        if batch.number == 0 {
            self.index.forget(now);
        }
        while self.recent.pop_front_if(|recent| recent.2.time < now - 1.0).is_some() {}
        for (id, slot) in
            (0..).zip(&mut self.slots).skip(batch.number as usize).step_by(batch.count as usize)
        {
            if let Some(track) = slot {
                track.forget_before(now - self.units.history);
            }
            let is_over = |track: &mut Track| {
                track.ended.is_some_and(|end| end < now - self.units.history - 2.0)
            };
            if let Some(track) = slot.take_if(is_over) {
                self.free.push(id);
                // No later hook has the same number.
                if let (TrackKind::Hook(_), Some((part, _))) = (track.kind, track.source) {
                    self.by_part.remove(&part);
                }
            }
        }
        self.unindexed.retain(|&id| self.slots[id as usize].is_some());
    }
}
