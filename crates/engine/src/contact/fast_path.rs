//! A fast path for the commonest hit: two coasting discs that lose nothing and have nothing else
//! on them. It needs no `ContactPoint`, since it can neither rest nor jam.

use super::ContactSolver;
use super::bounce::bounce;
use crate::body::{BodyId, BounceRecord, Collider, Join, TICK};
use crate::common::effort;
use crate::geometry::{PairFrame, Pairing, Rebound};
use crate::prediction::angle_of_hit;
use crate::spacetime::{Moment, Piece};

impl ContactSolver<'_> {
    #[inline(always)]
    fn bounces_plainly(&self, id: BodyId) -> bool {
        let body = &self.bodies[id];
        self.predictor.proxy(id).is_plain()
            && body.restitution == 1.0
            && !body.stepped
            && self.bodies.now() - body.bounces.time >= TICK
            && !self.bodies.is_piloted(id)
    }

    /// Returns false, having done nothing, if it is not such a hit.
    #[inline]
    pub(super) fn bounce_plainly(&mut self, ids @ [a, b]: [BodyId; 2]) -> bool {
        let may_touch = !self.predictor.filter().covers_pair(a, b)
            && self.bodies[a].family != self.bodies[b].family;
        if !(may_touch && self.bounces_plainly(a) && self.bounces_plainly(b)) {
            return false;
        }
        let [ours, theirs] = ids.map(|id| self.predictor.proxy(id));
        let Some(angle) = angle_of_hit(ours, theirs, self.bodies.now(), self.bodies.c()) else {
            return false;
        };
        let (masses, before) =
            (ids.map(|id| self.bodies[id].mass), [self.bodies.moment(a), self.bodies.moment(b)]);
        let velocities = before.map(|moment| moment.frame.velocity);
        let after = bounce(masses, velocities, Rebound::Angle(angle), 1.0).velocities;
        if self.contacts.is_reporting {
            let pair_frame = PairFrame::new(self.bodies, self.bodies.now());
            let [ours, theirs] = ids.map(|id| pair_frame.round(&self.bodies[id]));
            let touch = Pairing::new(&ours, &theirs).touch(self.bodies.c());
            let impulse =
                (after[0].proper() - velocities[0].proper()) * (masses[0] * self.bodies.c());
            self.report((a, Collider::Body(b)), &touch, impulse);
        }
        for (side, Moment { frame, tau }) in before.into_iter().enumerate() {
            let (id, now) = (ids[side], self.bodies.now());
            *self.bodies.bounces_mut(id) = BounceRecord::new(now, ids[1 - side]);
            self.bodies.add_piece(
                id,
                Piece::coasting(frame.boosted_to(after[side]), tau),
                Join::Kick,
            );
        }
        self.contacts.impacts += 1;
        self.bodies.effort().spend(effort::PAIR);
        true
    }
}
