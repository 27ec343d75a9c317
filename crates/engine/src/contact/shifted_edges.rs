//! Keeps edges that a bounce has shifted through something from catching it from behind.

use super::ContactSolver;
use crate::body::{BodyId, Collider, Pair};
use crate::geometry::{ContactPoint, pair_size};
use crate::prediction::{ContractionShift, Ignore};
use crate::spacetime::Frame;
use crate::{DVec2, Event};

/// Edges that bounce lie within this part of the smaller body's size of one plane.
const FLATNESS: f64 = 0.2;

impl ContactSolver<'_> {
    /// The frames of those of a pair that yield, if both have edges that can shift.
    #[inline]
    pub(super) fn frames_if_edged(&self, (a, b): Pair) -> Option<[Option<Frame>; 2]> {
        let has_edges = |id| self.bodies[id].solid_graph().is_some();
        (has_edges(a) && !matches!(b, Collider::Body(b) if !has_edges(b))).then(|| {
            [Some(a), self.bodies.yielding(b)].map(|id| Some(self.bodies.moment(id?).frame))
        })
    }

    /// After a bounce at `touch`, filters out contacts with the backs of edges that the change of
    /// contraction may have carried through each other. `before` holds the frames before the bounce.
    pub(super) fn ignore_shifted_edges(
        &mut self,
        pair: Pair,
        touch: &ContactPoint,
        before: [Option<Frame>; 2],
    ) {
        let (ids, normal) = ([Some(pair.0), self.bodies.yielding(pair.1)], touch.normal);
        let (mut depth, mut betas) = (0.0, touch.velocities.map(|velocity| velocity.beta()));
        for (side, (id, before)) in ids.into_iter().zip(before).enumerate() {
            let Some((id, before)) = id.zip(before) else { continue };
            let after = self.bodies.moment(id).frame;
            let height =
                |frame: Frame, axis| normal.dot(frame.velocity.contract(frame.turn.rotate(axis)));
            let shift = |axis| height(after, axis) - height(before, axis);
            depth +=
                DVec2::new(shift(DVec2::X), shift(DVec2::Y)).length() * self.bodies[id].reach();
            betas[side] += after.velocity.beta() - before.velocity.beta();
        }
        let [ours, theirs] = betas.map(|beta| beta * (self.bodies.c() * touch.lapse));
        let shift = ContractionShift {
            normal,
            at: Event::new(self.bodies.now(), touch.point),
            velocity: ours,
            depth,
            parting: normal.dot(ours - theirs).max(0.0),
            spares_centre: ids[1].is_none(),
            spread: depth + FLATNESS * pair_size(self.bodies, pair),
        };
        // An edge that already touched from that side is the far wall of a slot, and must keep colliding.
        let is_slot =
            |touch: &ContactPoint| touch.gap > 0.0 && shift.covers(touch, self.bodies.now());
        if !self.contacts.latest_manifold.iter().any(is_slot) {
            self.ignore(pair, Ignore::ContractionShift(shift));
        }
    }

    /// A bounce changes a long body's contraction, which can carry its edge clean over the disc that
    /// hit it. They would then meet again from the wrong side, for ever.
    pub(super) fn ignore_edge_that_passed_over(
        &mut self,
        pair: Pair,
        touch: &ContactPoint,
        other: BodyId,
    ) {
        let (ignore, mut touches) = (Ignore::Side(-touch.normal, touch.feature), Vec::new());
        self.find_contacts(
            pair,
            self.bodies[pair.0].reach() + self.bodies[other].reach(),
            &mut touches,
        );
        if touches
            .iter()
            .any(|touch| ignore.covers(touch, self.bodies.now()) && touch.closing > 0.0)
        {
            self.ignore(pair, ignore);
        }
    }
}
