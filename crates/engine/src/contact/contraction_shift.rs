//! A bounce changes the contraction of both colliders, which shifts their edges at once. That can carry
//! two edges through each other, and they must not then catch each other from behind.

use super::{Collider, ContactPoint, Ignore};
use crate::body::BodyId;
use crate::spacetime::Frame;
use crate::{DVec2, Event, World};

/// Edges that bounce lie within this part of the smaller body's size of one plane.
const FLATNESS: f64 = 0.2;
/// Colliders that would need more seconds than this to come clear are not taken to be parting.
const LONGEST: f64 = 5.0;

#[derive(Clone, Copy, Debug)]
pub struct ContractionShift {
    /// The bounce's normal, toward the first collider.
    normal: DVec2,
    at: Event,
    /// The velocity of the first collider's contact point after the bounce.
    velocity: DVec2,
    /// No edge was shifted farther along the normal than this, and they part at this speed.
    depth: f64,
    parting: f64,
    /// How far from the plane of the bounce its edges may lie.
    spread: f64,
    /// If the second collider kept its shape, the first one's centre has not been shifted through it.
    spares_centre: bool,
}

impl ContractionShift {
    fn depth_at(&self, time: f64) -> f64 {
        self.depth - self.parting * (time - self.at.time)
    }

    /// Takes on the remaining depth of an `earlier` shift along the same normal. Returns true if that
    /// one can now be dropped, because it was merged or is over.
    pub fn absorb(&mut self, earlier: &Self) -> bool {
        let (left, is_alike) =
            (earlier.depth_at(self.at.time), earlier.normal.dot(self.normal) > 0.9);
        if is_alike {
            self.depth = self.depth.max(left);
        }
        is_alike || left <= 0.0
    }

    pub fn is_clearing(&self, time: f64) -> bool {
        self.depth < self.parting * LONGEST && self.depth_at(time) > 0.0
    }

    /// Whether `touch` is between the backs of edges that it may have carried through each other.
    pub fn covers(&self, touch: &ContactPoint, time: f64) -> bool {
        let plane = self.at.position + self.velocity * (time - self.at.time);
        self.normal.dot(touch.normal) < -0.5
            && !(self.spares_centre && touch.is_centre())
            && touch.gap.max(0.0) < self.depth_at(time)
            && self.normal.dot(touch.point - plane).abs() <= self.spread
    }
}

impl World {
    /// The frames of those of a pair that yield, if both have edges that can shift.
    #[inline]
    pub(super) fn frames_if_edged(&self, (a, b): (BodyId, Collider)) -> Option<[Option<Frame>; 2]> {
        let has_edges = |id| self.body(id).solid_graph().is_some();
        (has_edges(a) && !matches!(b, Collider::Body(b) if !has_edges(b)))
            .then(|| [Some(a), self.yielding(b)].map(|id| Some(self.moment(id?).frame)))
    }

    /// After a bounce at `touch`, filters out contacts with the backs of edges that the change of
    /// contraction may have carried through each other. `before` holds the frames before the bounce.
    pub(super) fn ignore_shifted_edges(
        &mut self,
        pair: (BodyId, Collider),
        touch: &ContactPoint,
        before: [Option<Frame>; 2],
    ) {
        let (ids, normal) = ([Some(pair.0), self.yielding(pair.1)], touch.normal);
        let (mut depth, mut betas) = (0.0, touch.velocities.map(|velocity| velocity.beta()));
        for (side, (id, before)) in ids.into_iter().zip(before).enumerate() {
            let Some((id, before)) = id.zip(before) else { continue };
            let after = self.moment(id).frame;
            let height =
                |frame: Frame, axis| normal.dot(frame.velocity.contract(frame.turn.rotate(axis)));
            let shift = |axis| height(after, axis) - height(before, axis);
            depth += DVec2::new(shift(DVec2::X), shift(DVec2::Y)).length() * self.body(id).reach();
            betas[side] += after.velocity.beta() - before.velocity.beta();
        }
        let [ours, theirs] = betas.map(|beta| beta * (self.c() * touch.lapse));
        let shift = ContractionShift {
            normal,
            at: Event::new(self.now, touch.point),
            velocity: ours,
            depth,
            parting: normal.dot(ours - theirs).max(0.0),
            spares_centre: ids[1].is_none(),
            spread: depth + FLATNESS * self.pair_size(pair),
        };
        // An edge that already touched from that side is the far wall of a slot, and must keep colliding.
        let is_slot = |touch: &ContactPoint| touch.gap > 0.0 && shift.covers(touch, self.now);
        if !self.contacts.latest_manifold.iter().any(is_slot) {
            self.ignore_pair(pair.0, pair.1, Ignore::ContractionShift(shift));
        }
    }
}
