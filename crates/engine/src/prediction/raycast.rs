//! Ray casts at one world time.

use super::Predictor;
use crate::DVec2;
use crate::body::{Bodies, Collider};
use crate::common::Obstacle;
use crate::geometry::PairFrame;
use crate::shape::{circle_entry, segment_crossing, segment_distance};

/// The first solid thing along a line; see [`World::raycast`](crate::World::raycast).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// What was hit.
    pub obstacle: Obstacle,
    /// The position of the hit, in world coordinates.
    pub point: DVec2,
    /// The surface's unit normal there, on the side that the ray came from.
    pub normal: DVec2,
    /// The distance from the ray's start.
    pub distance: f64,
}

impl Predictor {
    /// The first collider that `blocks` on the segment `from`-`to`, at a world time.
    pub fn raycast(
        &self,
        bodies: &Bodies,
        (from, to): (DVec2, DVec2),
        time: f64,
        blocks: impl Fn(Collider) -> bool,
    ) -> Option<RayHit> {
        let pair_frame = PairFrame::new(bodies, time);
        let mut first: Option<(f64, DVec2, Collider)> = None;
        let mut offer = |collider, hit: Option<(f64, DVec2)>| {
            if let Some((share, normal)) =
                hit.filter(|hit| first.is_none_or(|first| hit.0 < first.0))
            {
                first = Some((share, normal, collider));
            }
        };
        let side = |a: DVec2, b: DVec2| {
            segment_crossing((from, to), (a, b)).map(|shares| (shares.0, (b - a).perp()))
        };
        bodies.walls().visit_near([from, to], 0.0, |edge| {
            if blocks(Collider::Wall(edge)) {
                let [a, b] = bodies.walls().edge(edge).ends;
                offer(Collider::Wall(edge), side(a, b));
            }
        });
        for ((id, body), proxy) in bodies.iter().zip(&self.proxies) {
            let collider = Collider::Body(id);
            let near = segment_distance(proxy.at(time), from, to) <= proxy.radius;
            if !near || !body.is_solid() || body.is_probe() || !blocks(collider) {
                continue;
            }
            if let Some([a, b]) = pair_frame.strut(body) {
                offer(collider, side(a.position, b.position));
            }
            let pair_frame = PairFrame::new(bodies, time).around(body);
            if let Some(disc) = pair_frame.disc(body) {
                let [start, end] = [from, to]
                    .map(|end| disc.velocity.stretch(pair_frame.local(end) - disc.position));
                let share = circle_entry(start, end - start, disc.radius)
                    .filter(|share| (0.0..=1.0).contains(share));
                offer(
                    collider,
                    share.map(|share| (share, disc.velocity.stretch(start.lerp(end, share)))),
                );
            }
            if let Some(outline) = pair_frame.outline(body, true) {
                for ends in outline.sides() {
                    let [a, b] = ends.map(|end| pair_frame.on_map(end));
                    offer(collider, side(a, b));
                }
            }
        }
        first.map(|(share, normal, collider)| RayHit {
            obstacle: bodies.obstacle(collider),
            point: from.lerp(to, share),
            normal: normal.normalize_or_zero() * -normal.dot(to - from).signum(),
            distance: share * from.distance(to),
        })
    }
}
