//! One body's search for its earliest hit, among the neighbours that the broad phase offers.

use super::closed_form::Verdict;
use super::proxy::{NextEvent, Proxy};
use super::{Predictor, closed_form};
use crate::DVec2;
use crate::body::{Bodies, BodyId, Collider};
use crate::common::effort;
use crate::geometry::{in_order, pair_size};
use crate::shape::circle_entry;

/// Two hits are at one instant if their times differ by less than this part.
pub const SAME_TIME: f64 = 1e-12;
/// A tick looks at all contacts within this part of a pair's size.
pub const TICK_MARGIN: f64 = 0.05;

pub struct HitQuery<'w> {
    predictor: &'w Predictor,
    bodies: &'w Bodies,
    id: BodyId,
    proxy: Proxy,
    position: DVec2,
    expected: NextEvent,
    /// The number of broad-phase tests so far, for counting effort. A closer look counts as several.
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
        if self.proxy.is_in_heap() && proxy.is_in_heap() {
            return;
        }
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
        // A heap sees to all that stays in its place.
        let stays = |id: BodyId, proxy: &Proxy| {
            !bodies[id].yields() && bodies[id].script().is_none() && proxy.velocity == DVec2::ZERO
        };
        if (self.proxy.is_in_heap() && stays(other, proxy))
            || (proxy.is_in_heap() && stays(self.id, &self.proxy))
        {
            return;
        }
        self.tried += 5;
        let plain = self.proxy.is_plain()
            && proxy.is_plain()
            && !predictor.filter.ignores(self.id, Collider::Body(other));
        if bodies.are_filtered(self.id, Collider::Body(other)) {
            return;
        }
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
            last.partner == partner && last.time == proxy.time && !last.is_jammed
        };
        self.proxy.time == proxy.time && parted_from(self.id, other) && parted_from(other, self.id)
    }

    /// Tries the walls along its way, the nearest first.
    pub fn try_walls(&mut self) {
        let (index, speed) = (&self.bodies.walls().index, self.proxy.velocity.length());
        let (mut traversal, radius) =
            (index.traverse(self.position), self.proxy.radius * (1.0 + 1e-9));
        let mut farthest = None;
        while let Some(near) = traversal.next(|node| {
            let farthest =
                *farthest.get_or_insert_with(|| index.root().farthest_from(self.position));
            // A hit that ties with the earliest so far must be found too.
            let way = (speed * (self.expected.time * (1.0 + SAME_TIME) - self.bodies.now()))
                .min(farthest);
            let end = self.position + self.proxy.velocity.normalize_or_zero() * way;
            node.distance_to_segment([self.position, end])
                <= radius + 8.0 * f64::EPSILON * end.abs().element_sum()
        }) {
            near.iter().for_each(|&edge| self.try_wall(edge as u32));
        }
    }

    #[inline(never)]
    pub fn try_wall(&mut self, edge: u32) {
        if self.proxy.is_in_heap() || self.bodies.are_filtered(self.id, Collider::Wall(edge)) {
            return;
        }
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

    /// Whether the last tick has seen to everything that a pair which closes no faster than `speed` can
    /// do before the next.
    #[inline]
    fn is_left_to_ticks(&self, other: Collider, speed: f64) -> bool {
        let (bodies, pair) = (self.bodies, in_order(self.bodies, self.id, other));
        bodies.movers_of(pair).all(|id| bodies[id].is_calm)
            && speed * bodies.step_of_pair(pair) < TICK_MARGIN * pair_size(bodies, pair)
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
            Verdict::Unsure if !self.predictor.may_collide(self.bodies, self.id, hit.0) => None,
            Verdict::Unsure => span()
                .filter(|span| span.0 < self.expected.time && span.0 <= span.1)
                .and_then(|(from, to, speed)| {
                    let speed = speed + self.predictor.predictions[self.id as usize].slip_speed;
                    if self.is_left_to_ticks(hit.0, speed) {
                        return None;
                    }
                    self.predictor.time_of_impact(
                        self.bodies,
                        self.id,
                        hit.0,
                        (from, to.min(self.expected.time)),
                        speed,
                    )
                }),
        };
        if let Some((time, is_hit)) = found {
            let earliest = self.expected;
            let is_tied = (time - earliest.time).abs() <= SAME_TIME * time
                && earliest.hit.is_some_and(|known| known.0 != hit.0);
            if time < earliest.time {
                self.expected = NextEvent { time, hit: is_hit.then_some(hit), is_tied };
            } else {
                self.expected.is_tied |= is_tied;
            }
        }
    }
}
