//! Every track of a room, and the index over them.

use super::index::Index;
use super::track::{HISTORY, Track};
use crate::course::{GREEN_GAMMA, Units};
use crate::protocol::{Kind, Millis, TrackId, millis};
use propertime::Event;
use propertime::shared::{Authority, PartId};
use std::collections::{BTreeMap, VecDeque};

#[derive(Debug)]
pub struct Chronicle {
    pub units: Units,
    tracks: Vec<Option<Track>>,
    free: Vec<TrackId>,
    /// Those whose end, if any, has not been sampled yet.
    moving: Vec<TrackId>,
    pub index: Index,
    /// Those that the index does not take.
    pub large: Vec<TrackId>,
    /// The latest track of each body, and the world time at which that began.
    by_part: BTreeMap<PartId, (TrackId, f64)>,
    /// Those that began in the last second, each with its serial number and its first event.
    pub fresh: VecDeque<(u64, TrackId, Event)>,
    pub serials: u64,
}

impl Chronicle {
    pub fn new(authority: &Authority, units: Units, cell: f64) -> Self {
        let mut chronicle = Self {
            units,
            tracks: Vec::new(),
            free: Vec::new(),
            moving: Vec::new(),
            index: Index::new(cell, units.spacetime.c()),
            large: Vec::new(),
            by_part: BTreeMap::new(),
            fresh: VecDeque::new(),
            serials: 0,
        };
        authority
            .level_parts()
            .for_each(|part| _ = chronicle.start(authority, (part, 1.0), Kind::Part(part), 0.0));
        chronicle
    }

    pub fn get(&self, id: TrackId) -> Option<&Track> {
        self.tracks.get(id as usize)?.as_ref()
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

    pub fn add(&mut self, mut track: Track) -> TrackId {
        let id = self.free.pop().unwrap_or_else(|| {
            self.tracks.push(None);
            self.tracks.len() as TrackId - 1
        });
        self.serials += 1;
        track.serial = self.serials;
        for sample in (track.samples.first..).map_while(|number| track.samples.get(number)) {
            self.index.add(id, sample.0, track.reach, track.lingers());
        }
        self.large.extend((!self.index.takes(track.reach)).then_some(id));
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
        let course = Track::course_of(&part, source.1, millis(since), &self.units).0;
        let mut track = Track::new(kind, course, part.reach, &self.units);
        track.source = Some(source);
        let id = self.add(track);
        self.by_part.insert(source.0, (id, since));
        Some(id)
    }

    /// Publishes what the engine has done up to `time`.
    pub fn follow(&mut self, authority: &Authority, time: Millis) {
        for (part, sent, frequency) in authority.flashes() {
            if self.by_part.get(&part).is_none_or(|latest| latest.1 != sent) {
                self.start(authority, (part, frequency * GREEN_GAMMA), Kind::Flash, sent);
            }
        }
        for &id in &self.moving {
            if let Some(track) =
                self.tracks[id as usize].as_mut().filter(|track| track.ended.is_none())
            {
                track
                    .source
                    .and_then(|source| authority.part(source.0))
                    .inspect(|part| track.follow(part, time, &self.units));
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

    /// The index takes every second round of samples, and each track's last.
    pub fn sample(&mut self, is_indexed: bool) {
        self.moving.retain(|&id| {
            let Some(track) = &mut self.tracks[id as usize] else { return false };
            let has_ended = track.ended.is_some();
            if let Some(event) = track
                .sample()
                .or(has_ended.then_some(track.present.frame.origin))
                .filter(|_| is_indexed || has_ended)
            {
                self.index.add(id, event, track.reach, track.lingers());
            }
            !has_ended
        });
    }

    /// Does one of `turn.1` equal shares of the work, so that no tick has it all.
    pub fn forget(&mut self, now: f64, turn: (usize, usize)) {
        self.index.forget_before(now - HISTORY, turn);
        self.large.retain(|&id| self.tracks[id as usize].is_some());
        while self.fresh.pop_front_if(|fresh| fresh.2.time < now - 1.0).is_some() {}
        for (id, slot) in (0..).zip(&mut self.tracks).skip(turn.0).step_by(turn.1) {
            slot.iter_mut().for_each(|track| track.forget_before(now - HISTORY));
            self.free.extend(
                slot.take_if(|track| track.ended.is_some_and(|end| end < now - HISTORY - 2.0))
                    .map(|_| id),
            );
        }
    }
}
