//! A body's way over a few samples, and whether a player sees it in an area.

use super::TICK;
use super::track::{HISTORY, SAMPLING};
use crate::areas::Circle;
use crate::protocol::TrackId;
use propertime::{DVec2, Event};
use wide::f32x8;

/// Steps from sample to sample in a stride, and the seconds that they take.
pub const STRIDE_STEPS: u64 = 4;
pub const STRIDE_TIME: f64 = STRIDE_STEPS as f64 * SAMPLING;
/// A stride is filed at most this long after it began.
pub const SPAN: f64 = STRIDE_TIME + TICK;
const LANES: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Stride {
    pub id: TrackId,
    pub from: Event,
    pub to: Event,
    /// How far the samples between them lie from the straight way.
    pub bend: f64,
    pub reach: f64,
    /// Seconds for which it is drawn after its light has passed.
    pub lingers: f64,
}

/// What is seen from `eye` in either circle, between now and `ahead` seconds on?
#[derive(Clone, Copy, Debug)]
pub struct Question {
    pub eye: Event,
    pub c: f64,
    pub circles: [Circle; 2],
    pub ahead: f64,
    /// The width of the border.
    pub slack: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nearness {
    #[default]
    Far,
    /// Outside, but within the border.
    Border,
    /// It will be seen inside.
    Coming,
    /// It is.
    Seen,
}

/// Strides that are tested together. Places and times count from an origin nearby, so that `f32` holds
/// them.
#[derive(Debug)]
pub struct Bundle {
    from: [f32x8; 2],
    way: [f32x8; 2],
    times: [f32x8; 2],
    lingers: f32x8,
    /// With the bend.
    reach: f32x8,
    ids: [TrackId; LANES],
    count: usize,
}

fn splat(value: f64) -> f32x8 {
    f32x8::splat(value as f32)
}

impl Bundle {
    pub fn new() -> Self {
        let zero = f32x8::ZERO;
        Self {
            from: [zero; 2],
            way: [zero; 2],
            times: [zero; 2],
            lingers: zero,
            reach: zero,
            ids: [0; LANES],
            count: 0,
        }
    }

    pub fn is_full(&self) -> bool {
        self.count == LANES
    }

    /// When its last stride ends, from the origin.
    pub fn end(&self) -> f64 {
        self.times[1].as_array().iter().copied().fold(0.0, f32::max).into()
    }

    pub fn add(&mut self, stride: &Stride, origin: Event) {
        let (from, way) =
            (stride.from.position - origin.position, stride.to.position - stride.from.position);
        let set = |lanes: &mut f32x8, value: f64| lanes.as_mut_array()[self.count] = value as f32;
        for (axis, event) in [stride.from, stride.to].into_iter().enumerate() {
            set(&mut self.from[axis], from[axis]);
            set(&mut self.way[axis], way[axis]);
            set(&mut self.times[axis], event.time - origin.time);
        }
        set(&mut self.lingers, stride.lingers);
        set(&mut self.reach, stride.reach + stride.bend);
        self.ids[self.count] = stride.id;
        self.count += 1;
    }

    /// Tells `found` of each stride that is not far.
    #[inline]
    pub fn answer(
        &self,
        question: &Question,
        origin: Event,
        found: &mut impl FnMut(TrackId, Nearness),
    ) {
        let ([way_x, way_y], pace) = (self.way, splat(question.c.recip()));
        let start_from = |place: DVec2| {
            let place = place - origin.position;
            (self.from[0] - splat(place.x), self.from[1] - splat(place.y))
        };
        let unit = |share: f32x8| share.fast_max(f32x8::ZERO).fast_min(f32x8::ONE);
        let tiny = f32x8::splat(1e-30);

        // Seconds from now until the light of each end arrives. It is nearly linear in between.
        let ((x, y), now) = (start_from(question.eye.position), question.eye.time - origin.time);
        let wait =
            |time: f32x8, x: f32x8, y: f32x8| time - splat(now) + (x * x + y * y).sqrt() * pace;
        let (first, last) = (wait(self.times[0], x, y), wait(self.times[1], x + way_x, y + way_y));
        let across = self.reach * pace;
        let (since, until) = (-self.lingers - across, splat(question.ahead) + across);
        // A body that is very near is seen at a moment that has no stride yet.
        let may_be_newest = self.times[1].simd_gt(splat(now - SPAN));
        let is_timely = first.simd_le(until)
            & (last.simd_ge(since) | may_be_newest)
            & self.times[1].simd_ge(splat(now - HISTORY));
        let timely = is_timely.to_bitmask() & ((1 << self.count) - 1);
        if timely == 0 {
            return;
        }

        // The place nearest to each circle's centre, on the part of the stride that is seen in time.
        let rate = f32x8::ONE / (last - first).fast_max(tiny);
        let [least, most] = [since, until].map(|wait| unit((wait - first) * rate));
        let scale = f32x8::ONE / (way_x * way_x + way_y * way_y).fast_max(tiny);
        let [beyond_a, beyond_b] = question.circles.map(|circle| {
            let (x, y) = start_from(circle.centre);
            let share = (-(x * way_x + y * way_y) * scale).fast_max(least).fast_min(most);
            let (x, y) = (x + way_x * share, y + way_y * share);
            (x * x + y * y).sqrt() - splat(circle.radius)
        });
        let beyond = beyond_a.fast_min(beyond_b) - self.reach;
        let inside = beyond.simd_le(f32x8::ZERO).to_bitmask();
        let seen = inside & first.simd_le(f32x8::ZERO).to_bitmask();
        let mut near = timely & beyond.simd_le(splat(question.slack)).to_bitmask();
        while near != 0 {
            let lane = near.trailing_zeros();
            let degree = (inside >> lane & 1) + (seen >> lane & 1);
            let nearness = [Nearness::Border, Nearness::Coming, Nearness::Seen][degree as usize];
            found(self.ids[lane as usize], nearness);
            near &= near - 1;
        }
    }
}
