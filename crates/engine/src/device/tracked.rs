//! The bodies that zones look out for: how fast each may go, and roughly where they all are.

use crate::body::BodyId;
use crate::shape::Boxes;
use crate::{DVec2, World};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Anybody may reach this speed, in m/s, without the zones having to look again.
const ORDINARY_SPEED: f64 = 20.0;
/// A speed limit is lowered when it is this many times what it need be.
const WASTEFUL: f64 = 64.0;
/// Up to this many bodies that are far faster than the rest stay out of the index, which they would
/// soon put out of date.
const FASTEST: usize = 16;
/// The index is rebuilt once the zones have tested this many times as many bodies as it holds.
const LOOKS_PER_INDEX: usize = 12;

#[derive(Clone, Debug, Default)]
pub struct TrackedBodies {
    /// For each body, a speed that the zones assume it will not pass.
    speed_limits: BTreeMap<BodyId, f64>,
    position_index: Option<Arc<PositionIndex>>,
    /// Bodies that the index lacks, or that have outrun the speed limit that it assumed.
    pub unindexed: Vec<BodyId>,
    /// How many bodies the zones have tested since the index was built.
    pub looks: usize,
}

/// Where the tracked bodies were at one world time, in a bounding-volume tree.
#[derive(Debug)]
pub struct PositionIndex {
    time: f64,
    /// In order of body.
    pub places: Vec<(BodyId, DVec2)>,
    pub boxes: Boxes,
    /// The greatest of their speed limits, and the most speed on the map that those come to.
    pub speed_limit: f64,
    map_speed: f64,
}

impl PositionIndex {
    /// How far any of them can have gone by `time`.
    pub fn drift(&self, time: f64) -> f64 {
        self.map_speed * (time - self.time)
    }
}

impl TrackedBodies {
    pub fn speed_limit(&self, id: BodyId) -> Option<f64> {
        self.speed_limits.get(&id).copied()
    }
}

impl World {
    /// A speed that a body will not pass before its course is next marked as changed.
    pub(super) fn speed_bound(&self, id: BodyId) -> f64 {
        let (body, c) = (self.body(id), self.c());
        match body.script() {
            Some(script) => c * script.top_speed / libm::hypot(1.0, script.top_speed),
            None => {
                let piece = body.worldline.piece_at_time(self.now);
                let ahead = (self.now + 1.0).min(piece.end_time());
                let speed = |time| piece.moment_at(time, c).frame.velocity.beta().length() * c;
                // A long burn is marked each time that it has lasted a quarter longer.
                let growth = if piece.steady_velocity(c).is_some() { 1.0 } else { 2.0 };
                (growth * speed(self.now).max(speed(ahead))).min(c)
            }
        }
    }

    pub(super) fn fit_speed_limit(&self, id: BodyId) -> f64 {
        (2.0 * self.speed_bound(id)).max(ORDINARY_SPEED).min(self.c())
    }

    pub(super) fn track(&mut self, id: BodyId) {
        let speed_limit = self.fit_speed_limit(id);
        self.network.tracked.speed_limits.insert(id, speed_limit);
        self.network.tracked.unindexed.push(id);
    }

    /// Takes note of a change of course. Returns its new speed limit, if the zones had counted on less.
    pub(super) fn update_tracked(&mut self, id: BodyId) -> Option<f64> {
        let tracked = &self.network.tracked;
        let speed_limit = tracked.speed_limit(id).filter(|_| self.body(id).ended().is_none())?;
        let is_faster = self.speed_bound(id) > speed_limit;
        // What is picked up or put down jumps.
        let has_strayed = tracked.position_index.as_ref().is_some_and(|position_index| {
            position_index.places.binary_search_by_key(&id, |place| place.0).is_ok_and(|index| {
                let position = self.moment(id).frame.origin.position;
                position.distance(position_index.places[index].1) > position_index.drift(self.now)
            })
        });
        let device_state = self.fit_speed_limit(id);
        let tracked = &mut self.network.tracked;
        if is_faster || speed_limit > WASTEFUL * device_state {
            tracked.speed_limits.insert(id, device_state);
        }
        let counted_on = tracked
            .position_index
            .as_ref()
            .map_or(0.0, |position_index| position_index.speed_limit);
        if has_strayed || (is_faster && device_state > counted_on) {
            tracked.unindexed.push(id);
        }
        is_faster.then_some(device_state)
    }

    pub(super) fn position_index(&mut self) -> Arc<PositionIndex> {
        let tracked = &self.network.tracked;
        let size = tracked.speed_limits.len();
        if let Some(position_index) = &tracked.position_index
            && tracked.looks <= LOOKS_PER_INDEX * size
            && tracked.unindexed.len() <= FASTEST + size.isqrt()
        {
            return position_index.clone();
        }
        self.effort.spend(crate::world::effort::PAIR * size as u64);
        let mut living: Vec<_> = (tracked.speed_limits.iter())
            .filter(|&(&id, _)| self.body(id).ended().is_none())
            .map(|(&id, &speed_limit)| (id, speed_limit))
            .collect();
        living.sort_by(|a, b| a.1.total_cmp(&b.1));
        let crowd = living.get(living.len().saturating_sub(FASTEST + 1)).map_or(0.0, |one| one.1);
        let fastest = living.split_off(living.partition_point(|one| one.1 <= 2.0 * crowd));
        let speed_limit = living.last().map_or(0.0, |last| last.1);
        living.sort_by_key(|wanderer| wanderer.0);
        let place = |&(id, _): &(BodyId, f64)| (id, self.moment(id).frame.origin.position);
        let places: Vec<_> = living.iter().map(place).collect();
        let widening = |place: &(BodyId, DVec2)| {
            let chart = self.spacetime.chart(place.1);
            chart.lapse * chart.distortion()
        };
        let position_index = Arc::new(PositionIndex {
            time: self.now,
            boxes: Boxes::around(places.len(), |index| [places[index].1; 2]),
            speed_limit,
            map_speed: speed_limit * places.iter().map(widening).fold(1.0, f64::max),
            places,
        });
        let tracked = &mut self.network.tracked;
        tracked.unindexed = fastest.into_iter().map(|wanderer| wanderer.0).collect();
        (tracked.position_index, tracked.looks) = (Some(position_index.clone()), 0);
        position_index
    }
}
