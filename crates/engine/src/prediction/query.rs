//! What touches what at the latest event.

use super::hit_query::SAME_TIME;
use super::{Predictor, Proxy};
use crate::DVec2;
use crate::body::{Bodies, BodyId, Collider, Pair};
use crate::geometry::{ContactPoint, find_all_contacts, in_order, may_touch, pair_size};
use crate::shape::segment_distance;

impl Predictor {
    /// Replaces `points` by the contact points of a pair that is in order, within `margin`.
    #[inline]
    pub fn find_contacts(
        &self,
        bodies: &Bodies,
        pair: Pair,
        margin: f64,
        points: &mut Vec<ContactPoint>,
    ) {
        points.clear();
        if self.may_collide(bodies, pair.0, pair.1) {
            let known = self.known_sides(bodies.now(), pair);
            find_all_contacts(bodies, pair, (bodies.now(), margin), &known, points);
            points.retain(|point| point.gap <= margin);
        }
    }

    #[inline]
    pub(super) fn may_collide(&self, bodies: &Bodies, a: BodyId, b: Collider) -> bool {
        may_touch(bodies, a, b) && !self.filter.ignores(a, b)
    }

    /// Calls `found` with each pair that `id` is part of, in order, and its contact points. `margin` says
    /// for each other collider how far to look, or that it is to be passed over. So are probes.
    #[inline]
    pub fn visit_manifolds(
        &self,
        bodies: &Bodies,
        id: BodyId,
        points: &mut Vec<ContactPoint>,
        margin: impl Fn(Collider) -> Option<f64>,
        mut found: impl FnMut(Pair, &[ContactPoint]),
    ) {
        let (own, now) = (self.proxies[id as usize], bodies.now());
        let place = own.at(now);
        let mut visit = |collider, proxy: &Proxy| {
            let clearance = match collider {
                Collider::Body(_) => proxy.at(now).distance(place) - proxy.radius,
                Collider::Wall(edge) => {
                    let [from, to] = bodies.walls().edge(edge).ends;
                    segment_distance(place, from, to)
                }
            } - own.radius;
            // No margin is wider than the body.
            if clearance <= own.radius.max(bodies[id].size())
                && !matches!(collider, Collider::Body(other) if other == id || bodies[other].is_probe())
                && let Some(margin) = margin(collider).filter(|&margin| clearance <= margin)
            {
                let pair = in_order(bodies, id, collider);
                self.find_contacts(bodies, pair, margin, points);
                if !points.is_empty() {
                    found(pair, points);
                }
            }
        };
        if !self.visit_neighbours(bodies, id, now, &mut visit) {
            let reach = own.radius + own.radius.max(pair_size(bodies, (id, Collider::Body(id))));
            bodies.walls().visit_near([place; 2], reach, |edge| visit(Collider::Wall(edge), &own));
        }
    }

    /// Calls `found` with each contact point of `id` whose gap is within `margin` times the pair's size,
    /// with `id` as its first collider.
    pub fn visit_contacts(
        &self,
        bodies: &Bodies,
        id: BodyId,
        margin: f64,
        mut found: impl FnMut(Collider, &ContactPoint),
    ) {
        let margin = |other| Some(margin * pair_size(bodies, (id, other)));
        self.visit_manifolds(bodies, id, &mut Vec::new(), margin, |(a, b), points| {
            points.iter().for_each(|point| match a == id {
                true => found(b, point),
                false => found(Collider::Body(a), &point.flipped()),
            });
        });
    }

    /// Replaces `found` by the colliders that may come within `radius` of a place.
    #[inline]
    pub fn gather_near(
        &self,
        bodies: &Bodies,
        place: DVec2,
        radius: f64,
        found: &mut Vec<Collider>,
    ) {
        found.clear();
        let Some(grid) = &self.grid else { return };
        let margin = radius + 0.5 * grid.width;
        let Some((low, high)) = grid.cell_at(place - margin).zip(grid.cell_at(place + margin))
        else {
            return;
        };
        bodies.walls().visit_near([place; 2], radius, |edge| {
            let [from, to] = bodies.walls().edge(edge).ends;
            found.extend(
                (segment_distance(place, from, to) <= radius).then_some(Collider::Wall(edge)),
            );
        });
        grid.visit_box(&self.proxies, low, high, &mut |id, _| found.push(Collider::Body(id)));
        found.extend(self.oversized.iter().map(|&id| Collider::Body(id)));
    }

    /// A bound on the speed of any solid place of a collider.
    pub fn top_speed(&self, collider: Collider) -> f64 {
        let Collider::Body(id) = collider else { return 0.0 };
        self.proxy(id).velocity.length() + self.predictions[id as usize].slip_speed
    }

    /// The world time up to which that bound, and the collider's course, hold unless it is logged as changed.
    pub fn bounded_until(&self, collider: Collider) -> f64 {
        let Collider::Body(id) = collider else { return f64::INFINITY };
        self.predictions[id as usize].until
    }

    /// Whether there are enough solid bodies for a grid.
    pub fn has_grid(&self) -> bool {
        self.grid.is_some()
    }

    /// Whether nothing that a body can collide with is within `distance` of it.
    pub fn is_clear(&self, bodies: &Bodies, id: BodyId, distance: f64) -> bool {
        let mut is_clear = true;
        self.visit_manifolds(
            bodies,
            id,
            &mut Vec::new(),
            |_| Some(distance),
            |_, _| is_clear = false,
        );
        is_clear
    }

    /// Whether two bodies overlap at the latest event.
    pub fn overlap(&self, bodies: &Bodies, a: BodyId, b: BodyId) -> bool {
        let mut points = Vec::new();
        self.find_contacts(bodies, in_order(bodies, a, Collider::Body(b)), 0.0, &mut points);
        points.iter().any(|point| point.gap < 0.0)
    }

    /// Whether the hit that has come due for the first of these bodies, which may be the same, is the only one at this instant.
    #[inline]
    pub fn is_only_hit(&self, ids: [BodyId; 2], now: f64) -> bool {
        let mut is_only = !ids.iter().any(|&id| self.predictions[id as usize].expected.is_tied);
        if !self.agenda.is_alone(ids[0], now * (1.0 + SAME_TIME)) {
            self.visit_hits_now(now, |(a, b)| {
                is_only &= a == ids[0] || (a == ids[1] && b == Collider::Body(ids[0]))
            });
        }
        is_only
    }

    /// Calls `found` with each pair whose hit is predicted for the latest event, to within rounding.
    #[inline]
    pub fn visit_hits_now(&self, now: f64, mut found: impl FnMut(Pair)) {
        self.agenda.visit_due(now * (1.0 + SAME_TIME), &mut |id| {
            if let Some((other, _)) = self.predictions[id as usize].expected.hit {
                found((id, other));
            }
        });
    }
}
