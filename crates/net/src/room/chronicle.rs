//! Every track of a room, and the index over them.

use super::index::Index;
use super::stride::Stride;
use super::track::{HISTORY, Track};
use crate::course::{Course, GREEN_GAMMA, Units};
use crate::protocol::{Kind, Millis, TrackId, millis};
use prefetch_index::prefetch_index;
use propertime::Event;
use propertime::shared::{Authority, PartId};
use std::collections::{BTreeMap, VecDeque};

/// One of several equal shares of the tracks. Work is done in turns, so that no tick has it all.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    number: u32,
    of: u32,
}

impl Turn {
    pub fn at(tick: u64, turns: u64) -> Self {
        Self { number: (tick % turns) as u32, of: turns as u32 }
    }

    fn has(self, id: TrackId) -> bool {
        id % self.of == self.number
    }
}

#[derive(Debug)]
pub struct Chronicle {
    pub units: Units,
    tracks: Vec<Option<Track>>,
    free: Vec<TrackId>,
    /// Those whose end, if any, has not been sampled yet.
    moving: Vec<TrackId>,
    pub index: Index,
    /// Those that the index does not take: the large, and under gravity all.
    pub unindexed: Vec<TrackId>,
    /// The latest track of each body, and the world time at which that began.
    by_part: BTreeMap<PartId, (TrackId, f64)>,
    /// Those that began in the last second, each with its serial number and its first event.
    pub fresh: VecDeque<(u64, TrackId, Event)>,
    pub serials: u64,
    /// Strides that are yet to be filed.
    strides: Vec<Stride>,
}

impl Chronicle {
    pub fn new(authority: &Authority, units: Units, cell: f64) -> Self {
        let mut chronicle = Self {
            units,
            tracks: Vec::new(),
            free: Vec::new(),
            moving: Vec::new(),
            index: Index::new(cell, units.spacetime.c()),
            unindexed: Vec::new(),
            by_part: BTreeMap::new(),
            fresh: VecDeque::new(),
            serials: 0,
            strides: Vec::new(),
        };
        authority
            .level_parts()
            .for_each(|part| _ = chronicle.start(authority, (part, 1.0), Kind::Part(part), 0.0));
        // The level's own bodies come with a past.
        chronicle.strides.sort_by(|a, b| a.to.time.total_cmp(&b.to.time));
        for stride in std::mem::take(&mut chronicle.strides) {
            chronicle.index.file(&stride, stride.to.time);
        }
        chronicle
    }

    pub fn get(&self, id: TrackId) -> Option<&Track> {
        self.tracks.get(id as usize)?.as_ref()
    }

    /// Starts to load what a [`Cursor`](super::cursor::Cursor) reads of a track.
    #[inline]
    pub fn warm(&self, id: TrackId) {
        if let Some(track) = self.get(id) {
            prefetch_index(std::slice::from_ref(track), 0);
            prefetch_index(std::slice::from_ref(&track.notes), 0);
            prefetch_index(std::slice::from_ref(&track.present), 0);
        }
    }

    pub fn get_mut(&mut self, id: TrackId) -> Option<&mut Track> {
        self.tracks.get_mut(id as usize)?.as_mut()
    }

    pub fn ids(&self) -> std::ops::Range<TrackId> {
        0..self.tracks.len() as TrackId
    }

    pub fn living(&self) -> u32 {
        self.moving.len() as u32
    }

    pub fn of_part(&self, part: PartId) -> Option<(TrackId, &Track)> {
        let id = self.by_part.get(&part)?.0;
        Some((
            id,
            self.get(id).filter(|track| track.source.is_some_and(|source| source.0 == part))?,
        ))
    }

    fn is_indexed(&self, track: &Track) -> bool {
        self.units.spacetime.is_flat() && self.index.takes(track.reach)
    }

    pub fn add(&mut self, mut track: Track) -> TrackId {
        let id = self.free.pop().unwrap_or_else(|| {
            self.tracks.push(None);
            self.tracks.len() as TrackId - 1
        });
        self.serials += 1;
        track.serial = self.serials;
        if self.is_indexed(&track) {
            self.strides.extend(track.first_stride(id));
            self.strides.extend(std::iter::from_fn(|| track.next_stride(id)));
        } else {
            self.unindexed.push(id);
        }
        self.fresh.push_back((self.serials, id, track.present.frame.origin));
        self.tracks[id as usize] = Some(track);
        self.moving.push(id);
        id
    }

    /// Begins to follow a body of the engine's from a world time.
    pub fn start(
        &mut self,
        authority: &Authority,
        source: (PartId, f64),
        kind: Kind,
        since: f64,
    ) -> Option<TrackId> {
        let part = authority.part(source.0)?;
        let (moment, drive) = Track::truth(&part, source.1, millis(since), &self.units);
        let course = Course::new(millis(since), moment, drive, &self.units);
        let mut track = Track::new(kind, course, part.reach, &self.units);
        track.source = Some(source);
        let id = self.add(track);
        self.by_part.insert(source.0, (id, since));
        Some(id)
    }

    /// Publishes what the engine has done up to `time`.
    pub fn follow(&mut self, authority: &Authority, time: Millis, turn: Turn) {
        for (part, sent, frequency) in authority.flashes() {
            if self.by_part.get(&part).is_none_or(|latest| latest.1 != sent) {
                self.start(authority, (part, frequency * GREEN_GAMMA), Kind::Flash, sent);
            }
        }
        for &id in &self.moving {
            if let Some(track) =
                self.tracks[id as usize].as_mut().filter(|track| track.ended.is_none())
                && let Some(part) = track.source.and_then(|source| authority.part(source.0))
            {
                track.follow(&part, time, turn.has(id), &self.units);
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

    pub fn sample(&mut self, now: f64, turn: Turn) {
        let mut moving = std::mem::take(&mut self.moving);
        moving.retain(|&id| !turn.has(id) || self.sample_one(id));
        self.moving = moving;
        self.strides.drain(..).for_each(|stride| self.index.file(&stride, now));
    }

    /// Returns whether it goes on.
    fn sample_one(&mut self, id: TrackId) -> bool {
        let is_indexed = self.get(id).is_some_and(|track| self.is_indexed(track));
        let Some(track) = &mut self.tracks[id as usize] else { return false };
        track.sample();
        if is_indexed {
            self.strides.extend(track.next_stride(id));
        }
        track.ended.is_none()
    }

    pub fn forget(&mut self, now: f64, turn: Turn) {
        if turn.number == 0 {
            self.index.forget(now);
        }
        while self.fresh.pop_front_if(|fresh| fresh.2.time < now - 1.0).is_some() {}
        for (id, slot) in
            (0..).zip(&mut self.tracks).skip(turn.number as usize).step_by(turn.of as usize)
        {
            if let Some(track) = slot {
                track.forget_before(now - HISTORY);
            }
            self.free.extend(
                slot.take_if(|track| track.ended.is_some_and(|end| end < now - HISTORY - 2.0))
                    .map(|_| id),
            );
        }
        self.unindexed.retain(|&id| self.tracks[id as usize].is_some());
    }
}
