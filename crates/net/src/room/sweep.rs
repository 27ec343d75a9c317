//! Sweeps, the straight approximations to a body's path that the interest index stores, and the SIMD
//! test of whether a player sees one in an area.

use super::track::SAMPLE_INTERVAL;
use crate::areas::Circle;
use crate::host::TICK;
use crate::protocol::TrackId;
use propertime::{DVec2, Event};
use wide::f32x8;

/// The sample intervals in one sweep.
pub const SWEEP_STEPS: u64 = 4;
/// The seconds that one sweep covers.
pub const SWEEP_TIME: f64 = SWEEP_STEPS as f64 * SAMPLE_INTERVAL;
/// A sweep is inserted in the index at most this many seconds after it began.
pub const MAX_INSERT_DELAY: f64 = SWEEP_TIME + TICK;
const LANES: usize = 8;

/// A body's motion between two of its samples.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub id: TrackId,
    pub from: Event,
    pub to: Event,
    /// The greatest distance of the samples in between from uniform straight motion, in metres.
    pub deviation: f64,
    /// The body's bounding radius.
    pub reach: f64,
    /// Seconds for which the body is still drawn after its light has passed.
    pub afterglow: f64,
}

/// Asks which bodies `observer` sees in either circle, between now and `ahead` seconds from now.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    pub observer: Event,
    pub c: f64,
    pub circles: [Circle; 2],
    pub ahead: f64,
    /// The width in metres of the hysteresis band around the circles.
    pub slack: f64,
    /// Seconds of the past that are kept.
    pub history: f64,
}

/// How a body relates to a query's circles, in rising order of relevance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relevance {
    #[default]
    Far,
    /// Outside the circles, but within the hysteresis band.
    Border,
    /// Will be seen inside a circle within the query's time.
    Approaching,
    /// Seen inside a circle now.
    Seen,
}

/// Up to eight sweeps, one per SIMD lane. Positions and times are relative to a nearby origin, so that
/// `f32` is precise enough.
#[derive(Debug)]
pub struct SweepPack {
    from: [f32x8; 2],
    delta: [f32x8; 2],
    times: [f32x8; 2],
    afterglow: f32x8,
    /// Each body's bounding radius plus its sweep's deviation.
    reach: f32x8,
    ids: [TrackId; LANES],
    count: usize,
}

fn splat(value: f64) -> f32x8 {
    f32x8::splat(value as f32)
}

impl SweepPack {
    pub fn new() -> Self {
        let zero = f32x8::ZERO;
        Self {
            from: [zero; 2],
            delta: [zero; 2],
            times: [zero; 2],
            afterglow: zero,
            reach: zero,
            ids: [0; LANES],
            count: 0,
        }
    }

    pub fn is_full(&self) -> bool {
        self.count == LANES
    }

    /// The time at which the pack's last sweep ends, relative to the origin.
    pub fn end(&self) -> f64 {
        self.times[1].as_array().iter().copied().fold(0.0, f32::max).into()
    }

    pub fn add(&mut self, sweep: &Sweep, origin: Event) {
        let (from, delta) =
            (sweep.from.position - origin.position, sweep.to.position - sweep.from.position);
        let set = |lanes: &mut f32x8, value: f64| lanes.as_mut_array()[self.count] = value as f32;
        for (axis, event) in [sweep.from, sweep.to].into_iter().enumerate() {
            set(&mut self.from[axis], from[axis]);
            set(&mut self.delta[axis], delta[axis]);
            set(&mut self.times[axis], event.time - origin.time);
        }
        set(&mut self.afterglow, sweep.afterglow);
        set(&mut self.reach, sweep.reach + sweep.deviation);
        self.ids[self.count] = sweep.id;
        self.count += 1;
    }

    /// Calls `found` for each sweep that is not `Far` from the query's circles.
    #[inline]
    pub fn test(&self, query: &Query, origin: Event, found: &mut impl FnMut(TrackId, Relevance)) {
        let ([delta_x, delta_y], inverse_c) = (self.delta, splat(query.c.recip()));
        let start_from = |place: DVec2| {
            let place = place - origin.position;
            (self.from[0] - splat(place.x), self.from[1] - splat(place.y))
        };
        let unit = |fraction: f32x8| fraction.fast_max(f32x8::ZERO).fast_min(f32x8::ONE);
        let tiny = f32x8::splat(1e-30);

        // Seconds from now until the light of each end arrives. It is nearly linear in between.
        let ((x, y), now) =
            (start_from(query.observer.position), query.observer.time - origin.time);
        let wait = |time: f32x8, x: f32x8, y: f32x8| {
            time - splat(now) + (x * x + y * y).sqrt() * inverse_c
        };
        let (first, last) =
            (wait(self.times[0], x, y), wait(self.times[1], x + delta_x, y + delta_y));
        let crossing_time = self.reach * inverse_c;
        let (since, until) = (-self.afterglow - crossing_time, splat(query.ahead) + crossing_time);
        // A body that is very near is seen at a moment that has no sweep yet.
        let may_be_newest = self.times[1].simd_gt(splat(now - MAX_INSERT_DELAY));
        let is_timely = first.simd_le(until)
            & (last.simd_ge(since) | may_be_newest)
            & self.times[1].simd_ge(splat(now - query.history));
        let timely = is_timely.to_bitmask() & ((1 << self.count) - 1);
        if timely == 0 {
            return;
        }

        // Find the point nearest each circle's centre, on the part of the sweep that is seen in time.
        let rate = f32x8::ONE / (last - first).fast_max(tiny);
        let [earliest, latest] = [since, until].map(|wait| unit((wait - first) * rate));
        let scale = f32x8::ONE / (delta_x * delta_x + delta_y * delta_y).fast_max(tiny);
        let [beyond_a, beyond_b] = query.circles.map(|circle| {
            let (x, y) = start_from(circle.centre);
            let fraction =
                (-(x * delta_x + y * delta_y) * scale).fast_max(earliest).fast_min(latest);
            let (x, y) = (x + delta_x * fraction, y + delta_y * fraction);
            (x * x + y * y).sqrt() - splat(circle.radius)
        });
        let beyond = beyond_a.fast_min(beyond_b) - self.reach;
        let inside = beyond.simd_le(f32x8::ZERO).to_bitmask();
        let seen = inside & first.simd_le(f32x8::ZERO).to_bitmask();
        let mut near = timely & beyond.simd_le(splat(query.slack)).to_bitmask();
        while near != 0 {
            let lane = near.trailing_zeros();
            let degree = (inside >> lane & 1) + (seen >> lane & 1);
            let relevance =
                [Relevance::Border, Relevance::Approaching, Relevance::Seen][degree as usize];
            found(self.ids[lane as usize], relevance);
            near &= near - 1;
        }
    }
}
