//! A bounce changes the contraction of both parties, which shifts their edges at once. That can throw
//! two edges through each other, and they must not then catch each other from behind.

use super::{Ignore, Party, Touch};
use crate::body::BodyId;
use crate::spacetime::Frame;
use crate::{DVec2, Event, World};

/// Edges that bounce lie within this part of the smaller body's size of one plane.
const FLATNESS: f64 = 0.2;
/// Parties that would need more seconds than this to come clear are not taken to be parting.
const LONGEST: f64 = 5.0;

#[derive(Clone, Copy, Debug)]
pub struct Throw {
    /// Of the bounce, toward the first party.
    normal: DVec2,
    at: Event,
    /// Of the first party's place, after it.
    velocity: DVec2,
    /// No edge was shifted farther along the normal than this, and they part at this speed.
    depth: f64,
    parting: f64,
    /// How far from the plane of the bounce its edges may lie.
    spread: f64,
    /// If the second party kept its shape, the first one's centre has not been thrown through it.
    spares_centre: bool,
}

impl Throw {
    fn depth_at(&self, time: f64) -> f64 {
        self.depth - self.parting * (time - self.at.time)
    }

    /// Takes the place of an earlier throw that is over or went the same way, and says whether it has.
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

    /// Whether `touch` is between the backs of edges that it may have thrown through each other.
    pub fn covers(&self, touch: &Touch, time: f64) -> bool {
        let plane = self.at.position + self.velocity * (time - self.at.time);
        self.normal.dot(touch.normal) < -0.5
            && !(self.spares_centre && touch.is_centre())
            && touch.gap.max(0.0) < self.depth_at(time)
            && self.normal.dot(touch.point - plane).abs() <= self.spread
    }
}

impl World {
    /// The frames of those of a pair that yield, if both have edges that can be thrown.
    #[inline]
    pub(super) fn frames_if_edged(&self, (a, b): (BodyId, Party)) -> Option<[Option<Frame>; 2]> {
        let has_edges = |id| self.body(id).solid_graph().is_some();
        (has_edges(a) && !matches!(b, Party::Body(b) if !has_edges(b)))
            .then(|| [Some(a), self.yielding(b)].map(|id| Some(self.moment(id?).frame)))
    }

    /// After a bounce at `touch`, out of the frames `before`.
    pub(super) fn part_if_thrown(
        &mut self,
        pair: (BodyId, Party),
        touch: &Touch,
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
        let throw = Throw {
            normal,
            at: Event::new(self.now, touch.point),
            velocity: ours,
            depth,
            parting: normal.dot(ours - theirs).max(0.0),
            spares_centre: ids[1].is_none(),
            spread: depth + FLATNESS * self.pair_size(pair),
        };
        // What touched from that side already is no back, but the other wall of a slot.
        let is_slot = |touch: &Touch| touch.gap > 0.0 && throw.covers(touch, self.now);
        if !self.contacts.latest_touches.iter().any(is_slot) {
            self.part(pair.0, pair.1, Ignore::Throw(throw));
        }
    }
}
