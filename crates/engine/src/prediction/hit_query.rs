//! One body's search for its earliest hit, among the neighbours that the broad phase offers.

use super::closed_form::Verdict;
use super::proxy::{NextEvent, Proxy};
use super::{Predictor, closed_form};
use crate::DVec2;
use crate::body::{Bodies, BodyId, Collider};
use crate::common::effort;
use crate::geometry::may_touch;
use crate::shape::circle_entry;

pub struct HitQuery<'w> {
    predictor: &'w Predictor,
    bodies: &'w Bodies,
    id: BodyId,
    proxy: Proxy,
    position: DVec2,
    expected: NextEvent,
    /// The number of broad-phase tests so far, for counting effort. A wall counts twice.
    tried: u64,
}

impl<'w> HitQuery<'w> {
    #[inline]
    pub fn new(
        predictor: &'w Predictor,
        bodies: &'w Bodies,
        id: BodyId,
        expected: NextEvent,
    ) -> Self {
        let proxy = predictor.proxies[id as usize];
        Self { predictor, bodies, id, proxy, position: proxy.at(bodies.now()), expected, tried: 0 }
    }

    #[inline]
    pub fn finish(self) -> NextEvent {
        self.bodies.effort().spend(self.tried * effort::NEIGHBOUR);
        self.expected
    }

    /// Tests one neighbour. A contracted disc lies inside its rest circle, so if the proxies' circles
    /// stay apart there is no hit.
    #[inline(always)]
    pub fn try_body(&mut self, other: BodyId, proxy: &Proxy) {
        self.tried += 1;
        let (offset, velocity) =
            (self.position - proxy.at(self.bodies.now()), self.proxy.velocity - proxy.velocity);
        let radius = (self.proxy.radius + proxy.radius) * (1.0 + 1e-9);
        let (outside, receding) = (offset.length_squared() - radius * radius, offset.dot(velocity));
        let misses =
            (receding >= 0.0) | (receding * receding < outside * velocity.length_squared());
        if !((outside > 0.0) & misses) & (other != self.id) {
            self.try_near_body(other, proxy, (offset, velocity, radius));
        }
    }

    #[inline(never)]
    fn try_near_body(
        &mut self,
        other: BodyId,
        proxy: &Proxy,
        (offset, velocity, radius): (DVec2, DVec2, f64),
    ) {
        let (predictor, bodies, now) = (self.predictor, self.bodies, self.bodies.now());
        let plain = self.proxy.is_plain()
            && proxy.is_plain()
            && !predictor.filter.covers_pair(self.id, other);
        let verdict = match plain {
            true if self.has_just_bounced_off(other, proxy) => Verdict::Miss,
            true => closed_form::discs(&self.proxy, proxy, now, bodies.c()),
            false => Verdict::Unsure,
        };
        self.consider(verdict, (Collider::Body(other), proxy.generation), || {
            // A body that is yet to be predicted in this round will try this pair itself.
            let theirs = &predictor.predictions[other as usize];
            let enters = now + circle_entry(offset, velocity, radius).unwrap_or(0.0).max(0.0);
            let leaves = circle_entry(offset, -velocity, radius)
                .map_or(f64::INFINITY, |before| now - before);
            (!theirs.is_pending).then(|| {
                (enters, leaves.max(now).min(theirs.until), velocity.length() + theirs.slip_speed)
            })
        });
    }

    /// Whether both discs' present courses began with a bounce off each other. They must not bounce
    /// again, even if their change of shape has left them overlapping.
    #[inline]
    fn has_just_bounced_off(&self, other: BodyId, proxy: &Proxy) -> bool {
        let parted_from = |id, partner| {
            let last = self.bodies[id].bounces;
            last.partner == partner && last.time == proxy.time && last.jams == 0
        };
        self.proxy.time == proxy.time && parted_from(self.id, other) && parted_from(other, self.id)
    }

    #[inline(never)]
    pub fn try_wall(&mut self, edge: u32) {
        self.tried += 2;
        let (now, c, proxy) = (self.bodies.now(), self.bodies.c(), self.proxy);
        let wall = self.bodies.walls().edge(edge);
        let (verdict, enters) = if proxy.is_plain() {
            (closed_form::disc_and_wall(&proxy, wall.ends, now, c), now)
        } else {
            match closed_form::circle_and_wall(&proxy, wall.ends, now) {
                Some(enters) => (Verdict::Unsure, enters),
                None => return,
            }
        };
        self.consider(verdict, (Collider::Wall(edge), 0), || {
            let speed = proxy.velocity.length();
            let across = wall.ends[0].distance(wall.ends[1]) + 2.0 * proxy.radius;
            Some((enters, enters + across / speed, speed))
        });
    }

    /// Keeps a closed form's hit if it is the earliest so far. If the verdict is unsure, searches
    /// instead: `span` gives the first and last times at which the two can touch, and their greatest
    /// closing speed.
    #[inline]
    fn consider(
        &mut self,
        verdict: Verdict,
        hit: (Collider, u32),
        span: impl FnOnce() -> Option<(f64, f64, f64)>,
    ) {
        let found = match verdict {
            Verdict::Miss => None,
            Verdict::Hit(time) => Some((time, true)),
            Verdict::Unsure if !may_touch(self.bodies, self.id, hit.0) => None,
            Verdict::Unsure => span()
                .filter(|span| span.0 < self.expected.time && span.0 <= span.1)
                .and_then(|(from, to, speed)| {
                    let speed = speed + self.predictor.predictions[self.id as usize].slip_speed;
                    self.predictor.time_of_impact(
                        self.bodies,
                        self.id,
                        hit.0,
                        (from, to.min(self.expected.time)),
                        speed,
                    )
                }),
        };
        if let Some((time, is_hit)) = found.filter(|found| found.0 < self.expected.time) {
            self.expected = NextEvent { time, hit: is_hit.then_some(hit) };
        }
    }
}
