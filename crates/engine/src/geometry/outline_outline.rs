//! The geometry of two outlines: the corners of each against the sides of the other.

use super::disc_disc::Pairing;
use super::manifold::ManifoldBuilder;
use super::outline::Outline;
use super::pair_frame::PairFrame;
use super::point::{CENTRES, ContactPoint, LocalContact, SUNK_CORNERS, TIPS};
use super::vertex_edge::{OVERHANG, SHIFTED, VertexEdge};
use crate::DVec2;
use crate::common::effort;
use crate::shape::{Aabb, Bvh, nearest_share, segment_distance};
use std::cell::OnceCell;

/// A tip is tried against this many of the other's, the nearest.
const NEAR_TIPS: usize = 12;

impl PairFrame<'_> {
    /// `size` is that of the smaller body.
    pub fn outlines(&self, a: &Outline, b: &Outline, size: f64, out: &mut ManifoldBuilder) {
        self.corners_and_sides(a, b, size, out);
        out.flipped(|out| self.corners_and_sides(b, a, size, out));
        self.centre_and_sides(a, b, size, out);
        out.flipped(|out| self.centre_and_sides(b, a, size, out));
        self.tips(a, b, size, out);
    }

    /// Two rods in one line would meet no side of each other.
    fn tips(&self, a: &Outline, b: &Outline, size: f64, out: &mut ManifoldBuilder) {
        let others: Vec<_> = b.tips().collect();
        let boxes = Bvh::new(others.len(), |tip| [others[tip].at; 2]);
        let mut near: Vec<(f64, usize)> = Vec::new();
        for (index, ours) in a.tips().enumerate() {
            let mut walk = boxes.traverse(ours.at);
            while let Some(tips) = walk.next(|cluster| {
                let distance = cluster.bounds.distance_to(ours.at);
                out.is_near(distance - 2e-6 * size)
                    && near.get(NEAR_TIPS - 1).is_none_or(|last| distance <= last.0)
            }) {
                near.extend(tips.iter().map(|&tip| (ours.at.distance(others[tip].at), tip)));
                near.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
                near.truncate(NEAR_TIPS);
            }
            for (distance, tip) in near.drain(..) {
                if !out.is_near(distance - 2e-6 * size) {
                    continue;
                }
                let theirs = others[tip];
                let touch = Pairing::new(&ours.round(1e-6 * size), &theirs.round(1e-6 * size))
                    .touch(self.c);
                if ours.leads_to(touch.normal) && theirs.leads_to(-touch.normal) {
                    let feature = TIPS + (index * others.len() + tip) as u32;
                    out.add(ContactPoint { feature, ..touch });
                }
            }
        }
    }

    /// A corner that has been shifted through one wall can miss the next. The centre never jumps, so it
    /// is the last guard: against any side for a rod, and else against those too long to lie in a hollow
    /// of the body. It also says on which side a body belongs that has sunk into one.
    fn centre_and_sides(
        &self,
        ours: &Outline,
        theirs: &Outline,
        size: f64,
        out: &mut ManifoldBuilder,
    ) {
        let Some(centre) = ours.centre else { return };
        let is_rod = matches!(ours.sides[..], [[from, to]]
            if segment_distance(centre, ours.corners[from].at, ours.corners[to].at) < 0.01 * size);
        for (index, side) in (0..).zip(&theirs.sides) {
            let [from, to] = side.map(|end| &theirs.corners[end]);
            let (share, distance) =
                (nearest_share(centre, from.at, to.at), segment_distance(centre, from.at, to.at));
            let is_guarded = is_rod || from.at.distance(to.at) > 2.0 * ours.reach;
            let is_near = is_guarded && out.is_near(distance);
            if !(0.0 < share && share < 1.0 && (is_near || distance < ours.reach)) {
                continue;
            }
            let left = (to.at - from.at).perp().normalize();
            let (normal, place_velocity) =
                (left * left.dot(centre - from.at).signum(), from.velocity_toward(to, share));
            let touch = |at: DVec2, velocity, thickness: f64, skin: f64| {
                let gap = normal.dot(at - from.at) - skin;
                LocalContact { gap, thickness, normal, place_velocity, angle: None, bend: 0.0 }
                    .at(at, velocity, self.c)
            };
            if is_near {
                out.add(ContactPoint {
                    feature: CENTRES + index,
                    ..touch(centre, ours.velocity, 0.5e-6 * size, 0.5e-6 * size)
                });
            }
            self.bodies.effort().spend(ours.corners.len() as u64);
            if let Some(corner) = ours.sunk_corner([from.at, to.at], normal, SHIFTED * size) {
                let sunk = touch(corner.at, corner.velocity, 2.0 * SHIFTED * size, 0.0);
                out.is_near(0.0);
                out.add(ContactPoint { feature: SUNK_CORNERS + index, ..sunk });
            }
        }
    }

    fn corners_and_sides(
        &self,
        ours: &Outline,
        theirs: &Outline,
        size: f64,
        out: &mut ManifoldBuilder,
    ) {
        let (boxes, mut near, crossed) = (theirs.boxes(), Vec::new(), OnceCell::new());
        let may_cross = || *crossed.get_or_init(|| ours.may_cross(theirs));
        for (index, corner) in ours.corners.iter().enumerate() {
            // Many edges that meet at a point can cost too much within a single event.
            if self.bodies.is_effort_exhausted() {
                return;
            }
            let own = Aabb::of(corner.neighbours.iter().copied().chain([corner.at]));
            let mut walk = boxes.traverse(corner.at);
            while let Some(sides) = walk.next(|cluster| {
                let distance = cluster.bounds.distance(own);
                out.is_near(distance)
                    && (distance == 0.0 || cluster.may_face(corner.at, 2.0 * OVERHANG * size))
            }) {
                near.extend_from_slice(sides);
            }
            near.sort_unstable();
            for side in near.drain(..) {
                let ends = theirs.sides[side].iter().map(|&end| &theirs.corners[end]);
                let spokes: usize = ends.chain([corner]).map(|end| end.neighbours.len()).sum();
                self.bodies.effort().spend(effort::NEIGHBOUR * spokes.saturating_sub(4) as u64);
                let feature = (index * theirs.sides.len() + side) as u32;
                let vertex_edge = VertexEdge::new((ours, corner), (theirs, side), size);
                if out.is_near(vertex_edge.distance())
                    && let Some(touch) = vertex_edge.touch(may_cross, self.c)
                {
                    out.add(ContactPoint { feature, ..touch });
                }
            }
        }
    }
}
