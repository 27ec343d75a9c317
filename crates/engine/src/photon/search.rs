//! Finds what a photon hits next.
//!
//! In a short time a photon goes nearly straight in the coordinates of any disc or side. A step whose chord crosses
//! one is halved until the chord is exact.

use crate::body::{Bodies, BodyId, Collider};
use crate::common::{effort, time_after};
use crate::geometry::{Feature, extent, visit_features};
use crate::prediction::Predictor;
use crate::shape::circle_entry;
use crate::{DVec2, Gravity};

/// Near a body, a photon moves against it by this part of its size in a step.
const STRIDE: f64 = 0.1;
/// The chord of this part of a step is exact, since its error falls with the square.
const EXACT_PART: f64 = 1e-6;
/// Under gravity, a search goes this part of the distance in which light is bent by a radian.
const BEND: f64 = 0.01;
/// A photon turns this part of its coordinates short of a side, so that rounding cannot put it behind.
const SKIN: f64 = 1e-13;
/// A kick can shift a side by a hair, over the photon that gave it. So that side is passed over while light crosses this
/// part of its body.
const PARTING: f64 = 1e-4;
/// A side counts as longer by this part, so that none slips through a corner.
const OVERLAP: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub collider: Collider,
    pub feature: u32,
}

/// A photon's last hit.
#[derive(Clone, Copy, Debug)]
pub struct Parting {
    pub hit: Hit,
    pub time: f64,
    /// If not, the feature is passed over until it changes course.
    pub may_hit_again: bool,
}

/// Where a photon is at a world time, in the coordinates of one feature.
#[derive(Clone, Copy)]
struct Sample {
    time: f64,
    /// From a disc's centre in its own frame; or along and across a side, from its start.
    place: DVec2,
    feature: Feature,
}

impl Sample {
    fn new(time: f64, position: DVec2, feature: Feature) -> Self {
        let place = match feature {
            Feature::Disc { centre, to_rest, .. } => to_rest * (position - centre),
            Feature::Side([from, to]) => {
                let (along, offset) =
                    ((to.at - from.at).normalize_or(DVec2::X), position - from.at);
                DVec2::new(along.dot(offset), along.perp_dot(offset))
            }
        };
        Self { time, place, feature }
    }

    /// The part of the way to `later` at which the chord meets the feature. A side is taken as longer by `slack` metres.
    fn crossing(&self, later: &Self, slack: f64, c: f64) -> Option<f64> {
        let way = later.place - self.place;
        match self.feature {
            Feature::Disc { radius, .. } => {
                let is_coming =
                    self.place.length() > radius * (1.0 - OVERLAP) && self.place.dot(way) < 0.0;
                let share = circle_entry(self.place, way, radius)
                    .filter(|&share| is_coming && share <= 1.0);
                share.map(|share| share.max(0.0))
            }
            Feature::Side([from, to]) => {
                let length = from.at.distance(to.at);
                let skin = SKIN * (from.at.length() + length + c * self.time);
                let [before, after] = [self, later].map(|end| end.place.y * self.place.y.signum());
                let share = ((before - skin) / (before - after)).max(0.0);
                let beyond = (self.place.x + way.x * share - 0.5 * length).abs() - 0.5 * length;
                (after < skin.min(before) && beyond <= slack + OVERLAP * length).then_some(share)
            }
        }
    }
}

pub struct Search<'w> {
    bodies: &'w Bodies,
    predictor: &'w Predictor,
    photon: BodyId,
    /// A feature that cannot be hit before a world time.
    passed: Option<(Hit, f64)>,
    /// Up to the world time `until`, the photon stays within `sag` of the line from `start` with this `velocity`.
    start: DVec2,
    velocity: DVec2,
    sag: f64,
    until: f64,
    /// The world time of `hit`, or else that at which to search again.
    pub due: f64,
    pub hit: Option<Hit>,
}

impl<'w> Search<'w> {
    pub fn new(
        bodies: &'w Bodies,
        predictor: &'w Predictor,
        photon: BodyId,
        left: Option<Parting>,
    ) -> Self {
        bodies.effort().spend(effort::PAIR);
        let (spacetime, now, c) = (bodies.spacetime(), bodies.now(), bodies.c());
        let frame = bodies.moment(photon).frame;
        let (start, chart) = (frame.origin.position, spacetime.chart(frame.origin.position));
        let bending = match spacetime.gravity() {
            Gravity::Uniform { g } => chart.lapse * c * c / g,
            _ if spacetime.is_flat() => f64::INFINITY,
            _ => start.length(),
        };
        let due = time_after(now, BEND * bending / (c * chart.lapse));
        let until = due.min(bodies[photon].worldline.last().end_time());
        let velocity = chart.to_map(frame.velocity.beta()) * (c * chart.lapse);
        let sag =
            if due.is_finite() { 4.0 * BEND * velocity.length() * (until - now) } else { 0.0 };
        let has_kept_course = |Parting { hit, time, .. }| match hit.collider {
            Collider::Body(id) => bodies[id].worldline.piece_at_time(now).start_time() <= time,
            Collider::Wall(_) => spacetime.is_flat(),
        };
        let passed = left.map(|left| match left.may_hit_again || !has_kept_course(left) {
            true => (left.hit, left.time + PARTING * extent(bodies, left.hit.collider) / c),
            false => (left.hit, f64::INFINITY),
        });
        Self { bodies, predictor, photon, passed, start, velocity, sag, until, due, hit: None }
    }

    pub fn try_walls(&mut self) {
        let (bodies, now) = (self.bodies, self.bodies.now());
        if bodies.walls().edges.is_empty() {
            return;
        }
        let farthest = bodies.walls().index.root().farthest_from(self.start);
        let until = self.until.min(now + 2.0 * farthest / self.velocity.length());
        let way = [self.start, self.start + self.velocity * (until - now)];
        let step = if self.sag > 0.0 { until - now } else { f64::INFINITY };
        bodies.walls().visit_near(way, self.sag + OVERLAP * farthest, |edge| {
            self.try_collider(Collider::Wall(edge), (now, until), (step, self.velocity.length()))
        });
    }

    pub fn try_body(&mut self, id: BodyId) {
        let (bodies, now, collider) = (self.bodies, self.bodies.now(), Collider::Body(id));
        bodies.effort().spend(effort::NEIGHBOUR);
        if !bodies[id].is_solid() || bodies[id].is_probe() {
            return;
        }
        let proxy = self.predictor.proxy(id);
        let (offset, velocity) = (self.start - proxy.at(now), self.velocity - proxy.velocity);
        let radius = 1.01 * proxy.radius + self.sag;
        let Some((enters, left)) =
            circle_entry(offset, velocity, radius).zip(circle_entry(offset, -velocity, radius))
        else {
            return;
        };
        let until = (now - left).min(self.until).min(self.predictor.bounded_until(collider));
        let speed =
            velocity.length() + self.predictor.top_speed(collider) - proxy.velocity.length();
        self.try_collider(
            collider,
            (now + enters.max(0.0), until),
            (STRIDE * extent(bodies, collider) / speed, speed),
        );
    }

    fn samples(&self, collider: Collider, time: f64, wanted: Option<u32>) -> Vec<(u32, Sample)> {
        let (position, mut samples) = (self.position(time), Vec::new());
        visit_features(self.bodies, collider, (time, wanted), |number, feature| {
            samples.push((number, Sample::new(time, position, feature)))
        });
        samples
    }

    fn position(&self, time: f64) -> DVec2 {
        self.bodies[self.photon].at(time, self.bodies.c()).frame.origin.position
    }

    /// Steps through a span of world time. No place of the collider nears the photon faster than `speed`.
    fn try_collider(
        &mut self,
        collider: Collider,
        (mut time, until): (f64, f64),
        (step, speed): (f64, f64),
    ) {
        let mut before = Vec::new();
        while time < until.min(self.due) && !self.bodies.is_effort_exhausted() {
            if before.is_empty() {
                before = self.samples(collider, time, None);
            }
            let distance =
                |sample: &(u32, Sample)| sample.1.feature.distance_to([self.position(time); 2]);
            let clear = before.iter().map(distance).fold(f64::INFINITY, f64::min) / speed;
            time = time_after(time, step.max(0.5 * clear)).min(until);
            let after = self.samples(collider, time, None);
            for (&(feature, from), &(_, to)) in before.iter().zip(&after) {
                let hit = Hit { collider, feature };
                let is_passed =
                    |found| self.passed.is_some_and(|passed| passed.0 == hit && found <= passed.1);
                let found = self.narrow(hit, [from, to], EXACT_PART * step);
                if let Some(found) = found.filter(|&found| found < self.due && !is_passed(found)) {
                    (self.due, self.hit) = (found, Some(hit));
                }
            }
            before = after;
        }
    }

    /// The world time of a hit between two samples. A chord of the duration `exact` has no error.
    fn narrow(&self, hit: Hit, [from, to]: [Sample; 2], exact: f64) -> Option<f64> {
        let (duration, middle, c) =
            (to.time - from.time, from.time.midpoint(to.time), self.bodies.c());
        if duration <= exact || middle <= from.time || middle >= to.time {
            return Some(from.time + duration * from.crossing(&to, 0.0, c)?);
        }
        from.crossing(&to, c * duration, c)?;
        let (_, between) = self.samples(hit.collider, middle, Some(hit.feature)).pop()?;
        self.narrow(hit, [from, between], exact).or_else(|| self.narrow(hit, [between, to], exact))
    }
}
