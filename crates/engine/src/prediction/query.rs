//! What touches what at the latest event.

use super::Predictor;
use crate::body::{Bodies, BodyId, Collider, Pair};
use crate::geometry::{ContactPoint, PairFrame, may_touch, pair_size};
use crate::shape::segment_distance;

impl Predictor {
    /// Calls `found` with each pair that `id` is part of and each of its contact points whose gap
    /// is within `margin` times the pair's size.
    pub fn visit_contacts(
        &self,
        bodies: &Bodies,
        id: BodyId,
        margin: f64,
        mut found: impl FnMut(Pair, &ContactPoint),
    ) {
        let (own, mut touches) = (self.proxies[id as usize], Vec::new());
        self.visit_neighbours(bodies, id, bodies.now(), |collider, proxy| {
            let margin = margin * pair_size(bodies, (id, collider));
            let clearance = match collider {
                Collider::Body(_) => {
                    proxy.at(bodies.now()).distance(own.at(bodies.now())) - proxy.radius
                }
                Collider::Wall(edge) => {
                    let [from, to] = bodies.walls().edge(edge).ends;
                    segment_distance(own.at(bodies.now()), from, to)
                }
            };
            let is_probe = matches!(collider, Collider::Body(other) if bodies[other].is_probe());
            if clearance <= own.radius + margin && !is_probe && may_touch(bodies, id, collider) {
                self.filter.find_contacts(
                    bodies,
                    (id, collider),
                    bodies.now(),
                    margin,
                    &mut touches,
                );
                touches
                    .iter()
                    .filter(|touch| touch.gap <= margin)
                    .for_each(|touch| found((id, collider), touch));
            }
        });
    }

    /// Whether two bodies overlap at the latest event.
    pub fn overlap(&self, bodies: &Bodies, a: BodyId, b: BodyId) -> bool {
        let mut touches = Vec::new();
        self.filter.find_contacts(bodies, (a, Collider::Body(b)), bodies.now(), 0.0, &mut touches);
        // Two sides that cross may have no corner near enough to count as a touch.
        let pair_frame = PairFrame::new(bodies, bodies.now()).around(&bodies[b]);
        let [ours, theirs] = [a, b]
            .map(|id| bodies[id].solid_graph().map(|graph| pair_frame.outline(&bodies[id], graph)));
        touches.iter().any(|touch| touch.gap < 0.0)
            || ours.zip(theirs).is_some_and(|(ours, theirs)| ours.crosses(&theirs))
    }
}
