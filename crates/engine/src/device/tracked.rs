//! The bodies that zones watch for: a speed limit for each, and an index of their positions.

use crate::body::{Bodies, BodyId, Collider};
use crate::common::effort;
use crate::prediction::Predictor;
use crate::shape::Bvh;
use crate::{DVec2, Event, Gravity};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A speed limit leaves room for a body to get this many times faster.
const HEADROOM: f64 = 4.0;
/// A speed limit is lowered when it is this many times what it need be.
const MAX_LIMIT_RATIO: f64 = 16.0;
/// Up to this many bodies that are far faster than the rest stay out of the index, which they would
/// soon put out of date.
const MAX_FAST_BODIES: usize = 16;
/// The index is rebuilt once the zones have tested this many times as many bodies as it holds.
const TESTS_PER_INDEX: usize = 12;

#[derive(Clone, Debug, Default)]
pub struct TrackedBodies {
    /// For each body, a speed that the zones assume it will not pass, and its event when that was last confirmed.
    speed_limits: BTreeMap<BodyId, (f64, Event)>,
    /// The middle speed of those that move. No limit is below it, since impacts pass speed around.
    usual_speed: f64,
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
    /// The bodies and their positions.
    pub places: Vec<(BodyId, DVec2)>,
    pub bvh: Bvh,
    /// The greatest of their speed limits.
    pub speed_limit: f64,
}

impl PositionIndex {
    /// How far any indexed body can have moved by the world time `time`.
    pub fn drift(&self, time: f64) -> f64 {
        self.speed_limit * (time - self.time)
    }
}

impl TrackedBodies {
    pub fn speed_limit(&self, id: BodyId) -> Option<f64> {
        self.speed_limits.get(&id).map(|limit| limit.0)
    }

    /// Starts on a body that has been logged as changed, and so gets its limit from `update`.
    pub fn track(&mut self, bodies: &Bodies, id: BodyId) {
        let speed = bodies.pace(id, bodies.now()).speed;
        self.speed_limits
            .insert(id, (with_headroom(bodies, speed, 0.0), bodies.moment(id).frame.origin));
        self.unindexed.push(id);
    }

    pub fn forget(&mut self, freed: &BTreeSet<BodyId>) {
        self.speed_limits.retain(|id, _| !freed.contains(id));
        self.unindexed.retain(|id| !freed.contains(id));
        self.position_index = None;
    }

    /// Takes note of a body's change of course. Returns its speed limit, if the zones could not count on
    /// the old one.
    pub fn update(&mut self, bodies: &Bodies, predictor: &Predictor, id: BodyId) -> Option<f64> {
        let (limit, last) =
            self.speed_limits.get_mut(&id).filter(|_| bodies[id].ended().is_none())?;
        let (speed, origin) = (speed_bound(bodies, predictor, id), bodies.moment(id).frame.origin);
        // A body that is gripped, or eased out of an overlap, moves at once.
        let Event { time, position } = std::mem::replace(last, origin);
        let has_strayed =
            position.distance(origin.position) > 1.001 * *limit * (origin.time - time);
        let (is_faster, fitted) = (speed > *limit, with_headroom(bodies, speed, self.usual_speed));
        if is_faster || *limit > MAX_LIMIT_RATIO * fitted {
            *limit = fitted;
        }
        let counted_on = self.position_index.as_ref().map_or(0.0, |index| index.speed_limit);
        if has_strayed || (is_faster && fitted > counted_on) {
            self.unindexed.push(id);
        }
        (is_faster || has_strayed).then_some(*limit)
    }

    /// The index of positions, rebuilt first if it has become too inefficient.
    pub fn position_index(&mut self, bodies: &Bodies, predictor: &Predictor) -> Arc<PositionIndex> {
        let size = self.speed_limits.len();
        if let Some(position_index) = &self.position_index
            && self.test_count <= TESTS_PER_INDEX * size
            && self.unindexed.len() <= MAX_FAST_BODIES + size.isqrt()
        {
            return position_index.clone();
        }
        bodies.effort().spend(effort::PAIR * size as u64);
        self.speed_limits.retain(|&id, _| bodies[id].ended().is_none());
        let speeds: Vec<_> =
            self.speed_limits.keys().map(|&id| speed_bound(bodies, predictor, id)).collect();
        let mut moving: Vec<_> = speeds.iter().copied().filter(|&speed| speed > 0.0).collect();
        let middle = moving.len() / 2;
        self.usual_speed = if 2 * moving.len() > speeds.len() {
            *moving.select_nth_unstable_by(middle, f64::total_cmp).1
        } else {
            0.0
        };
        let mut living = Vec::new();
        for ((&id, (limit, _)), speed) in self.speed_limits.iter_mut().zip(speeds) {
            let fitted = with_headroom(bodies, speed, self.usual_speed);
            if *limit > MAX_LIMIT_RATIO * fitted {
                *limit = fitted;
            }
            living.push((id, *limit));
        }
        living.sort_by(|a, b| a.1.total_cmp(&b.1));
        let crowd =
            living.get(living.len().saturating_sub(MAX_FAST_BODIES + 1)).map_or(0.0, |one| one.1);
        let fastest = living.split_off(living.partition_point(|one| one.1 <= 2.0 * crowd));
        let place = |&(id, _): &(BodyId, f64)| (id, bodies.moment(id).frame.origin.position);
        let places: Vec<_> = living.iter().map(place).collect();
        let position_index = Arc::new(PositionIndex {
            time: bodies.now(),
            bvh: Bvh::new(places.len(), |index| [places[index].1; 2]),
            speed_limit: living.last().map_or(0.0, |last| last.1),
            places,
        });
        self.unindexed = fastest.into_iter().map(|entry| entry.0).collect();
        (self.position_index, self.test_count) = (Some(position_index.clone()), 0);
        position_index
    }
}

/// A speed in world coordinates that a body's centre will not pass before it is next logged as changed.
pub fn speed_bound(bodies: &Bodies, predictor: &Predictor, id: BodyId) -> f64 {
    let (body, c, now) = (&bodies[id], bodies.c(), bodies.now());
    let piece = body.worldline.piece_at_time(now);
    match body.script() {
        Some(script) => {
            let chart = bodies.spacetime().chart(bodies.moment(id).frame.origin.position);
            // Under gravity, twice what holds at its present place.
            let widening = if bodies.spacetime().is_flat() {
                1.0
            } else {
                2.0 * chart.lapse.max(1.0) * chart.distortion()
            };
            widening * c * script.top_speed / libm::hypot(1.0, script.top_speed)
        }
        None if piece.steady_velocity(c).is_some() || !bodies.spacetime().is_flat() => {
            piece.top_speed(now, now, c)
        }
        None if body.is_solid() => {
            piece.top_speed(now, predictor.bounded_until(Collider::Body(id)), c)
        }
        None => c,
    }
}

/// The limit for a body of this `speed`, among others of the `usual` one.
fn with_headroom(bodies: &Bodies, speed: f64, usual: f64) -> f64 {
    let is_below_light =
        matches!(bodies.spacetime().gravity(), Gravity::None | Gravity::Star { .. });
    (HEADROOM * speed.max(usual)).min(if is_below_light {
        bodies.c().max(speed)
    } else {
        f64::INFINITY
    })
}
