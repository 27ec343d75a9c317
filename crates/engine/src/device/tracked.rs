//! The bodies that zones watch for: a speed limit for each, and an index of their positions.

use crate::DVec2;
use crate::body::{Bodies, BodyId};
use crate::common::effort;
use crate::shape::Bvh;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The lowest speed limit, in m/s. Any body may reach it without the zones being checked again.
const MIN_SPEED_LIMIT: f64 = 20.0;
/// A speed limit is lowered when it is this many times what it need be.
const MAX_LIMIT_RATIO: f64 = 64.0;
/// Up to this many bodies that are far faster than the rest stay out of the index, which they would
/// soon put out of date.
const MAX_FAST_BODIES: usize = 16;
/// The index is rebuilt once the zones have tested this many times as many bodies as it holds.
const TESTS_PER_INDEX: usize = 12;

#[derive(Clone, Debug, Default)]
pub struct TrackedBodies {
    /// For each body, a speed that the zones assume it will not pass.
    speed_limits: BTreeMap<BodyId, f64>,
    position_index: Option<Arc<PositionIndex>>,
    /// Bodies that the index lacks, or that have outrun the speed limit that it assumed.
    pub unindexed: Vec<BodyId>,
    /// How many bodies the zones have tested since the index was built.
    pub test_count: usize,
}

/// Where the tracked bodies were at one world time, in a bounding-volume tree.
#[derive(Debug)]
pub struct PositionIndex {
    time: f64,
    /// The bodies and their positions, in order of body.
    pub places: Vec<(BodyId, DVec2)>,
    pub bvh: Bvh,
    /// The greatest of their speed limits.
    pub speed_limit: f64,
    /// The greatest speed in world coordinates that `speed_limit` allows.
    map_speed: f64,
}

impl PositionIndex {
    /// How far any indexed body can have moved by the world time `time`.
    pub fn drift(&self, time: f64) -> f64 {
        self.map_speed * (time - self.time)
    }
}

impl TrackedBodies {
    pub fn speed_limit(&self, id: BodyId) -> Option<f64> {
        self.speed_limits.get(&id).copied()
    }

    pub fn track(&mut self, bodies: &Bodies, id: BodyId) {
        let speed_limit = fit_speed_limit(bodies, id);
        self.speed_limits.insert(id, speed_limit);
        self.unindexed.push(id);
    }

    /// Takes note of a body's change of course. Returns its new speed limit, if it may pass the old
    /// one.
    pub fn update(&mut self, bodies: &Bodies, id: BodyId) -> Option<f64> {
        let speed_limit = self.speed_limit(id).filter(|_| bodies[id].ended().is_none())?;
        let is_faster = speed_bound(bodies, id) > speed_limit;
        // A body that is picked up or put down moves at once, and can be farther off than the index
        // allows.
        let has_strayed = self.position_index.as_ref().is_some_and(|position_index| {
            position_index.places.binary_search_by_key(&id, |place| place.0).is_ok_and(|index| {
                let position = bodies.moment(id).frame.origin.position;
                position.distance(position_index.places[index].1)
                    > position_index.drift(bodies.now())
            })
        });
        let fitted = fit_speed_limit(bodies, id);

        if is_faster || speed_limit > MAX_LIMIT_RATIO * fitted {
            self.speed_limits.insert(id, fitted);
        }
        let counted_on =
            self.position_index.as_ref().map_or(0.0, |position_index| position_index.speed_limit);
        if has_strayed || (is_faster && fitted > counted_on) {
            self.unindexed.push(id);
        }
        is_faster.then_some(fitted)
    }

    /// The index of positions, rebuilt first if it has become too inefficient.
    pub fn position_index(&mut self, bodies: &Bodies) -> Arc<PositionIndex> {
        let size = self.speed_limits.len();
        if let Some(position_index) = &self.position_index
            && self.test_count <= TESTS_PER_INDEX * size
            && self.unindexed.len() <= MAX_FAST_BODIES + size.isqrt()
        {
            return position_index.clone();
        }
        bodies.effort().spend(effort::PAIR * size as u64);
        let mut living: Vec<_> = (self.speed_limits.iter())
            .filter(|&(&id, _)| bodies[id].ended().is_none())
            .map(|(&id, &speed_limit)| (id, speed_limit))
            .collect();
        living.sort_by(|a, b| a.1.total_cmp(&b.1));
        let crowd =
            living.get(living.len().saturating_sub(MAX_FAST_BODIES + 1)).map_or(0.0, |one| one.1);
        let fastest = living.split_off(living.partition_point(|one| one.1 <= 2.0 * crowd));
        let speed_limit = living.last().map_or(0.0, |last| last.1);
        living.sort_by_key(|entry| entry.0);
        let place = |&(id, _): &(BodyId, f64)| (id, bodies.moment(id).frame.origin.position);
        let places: Vec<_> = living.iter().map(place).collect();
        let widening = |place: &(BodyId, DVec2)| {
            let chart = bodies.spacetime().chart(place.1);
            chart.lapse * chart.distortion()
        };
        let position_index = Arc::new(PositionIndex {
            time: bodies.now(),
            bvh: Bvh::new(places.len(), |index| [places[index].1; 2]),
            speed_limit,
            map_speed: speed_limit * places.iter().map(widening).fold(1.0, f64::max),
            places,
        });

        self.unindexed = fastest.into_iter().map(|entry| entry.0).collect();
        (self.position_index, self.test_count) = (Some(position_index.clone()), 0);
        position_index
    }
}

/// A speed that a body will not pass before its course is next logged as changed.
pub fn speed_bound(bodies: &Bodies, id: BodyId) -> f64 {
    let (body, c) = (&bodies[id], bodies.c());
    match body.script() {
        Some(script) => c * script.top_speed / libm::hypot(1.0, script.top_speed),
        None => {
            let piece = body.worldline.piece_at_time(bodies.now());
            let ahead = (bodies.now() + 1.0).min(piece.end_time());
            let speed = |time| piece.moment_at(time, c).frame.velocity.beta().length() * c;
            // A long burn is logged as changed each time that it has lasted a quarter longer.
            let growth = if piece.steady_velocity(c).is_some() { 1.0 } else { 2.0 };
            (growth * speed(bodies.now()).max(speed(ahead))).min(c)
        }
    }
}

/// A speed limit for a body, with room for it to speed up.
pub fn fit_speed_limit(bodies: &Bodies, id: BodyId) -> f64 {
    (2.0 * speed_bound(bodies, id)).max(MIN_SPEED_LIMIT).min(bodies.c())
}
