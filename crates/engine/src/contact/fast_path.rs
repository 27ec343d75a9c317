//! A fast path for the commonest hit: two coasting discs that lose nothing and have nothing else
//! on them. It needs no [`ContactPoint`](super::ContactPoint), since it can neither rest nor jam.

use super::Collider;
use super::bounce::bounce;
use super::closed_form::angle_of_hit;
use super::disc_disc::Pairing;
use super::pair_frame::PairFrame;
use super::point::Rebound;
use crate::World;
use crate::body::BodyId;
use crate::force::TICK;
use crate::spacetime::{Moment, Piece};
use crate::world::{Join, effort};

impl World {
    #[inline(always)]
    fn bounces_plainly(&self, id: BodyId) -> bool {
        let body = self.body(id);
        self.contacts.proxies[id as usize].is_plain()
            && body.restitution == 1.0
            && !body.stepped
            && self.now - body.last_bounce >= TICK
            && !self.is_piloted(id)
    }

    /// Returns false, having done nothing, if it is not such a hit.
    #[inline]
    pub(super) fn bounce_plainly(&mut self, ids @ [a, b]: [BodyId; 2]) -> bool {
        let may_touch =
            !self.contacts.filter.covers_pair(a, b) && self.body(a).family != self.body(b).family;
        if !(may_touch && self.bounces_plainly(a) && self.bounces_plainly(b)) {
            return false;
        }
        let proxies = &self.contacts.proxies;
        let Some(angle) =
            angle_of_hit(&proxies[a as usize], &proxies[b as usize], self.now, self.c())
        else {
            return false;
        };
        let (masses, before) = (ids.map(|id| self.body(id).mass), [self.moment(a), self.moment(b)]);
        let velocities = before.map(|moment| moment.frame.velocity);
        let after = bounce(masses, velocities, Rebound::Angle(angle), 1.0).velocities;
        if self.report_contacts {
            let pair_frame = PairFrame::new(self, self.now);
            let [ours, theirs] = ids.map(|id| pair_frame.round(self.body(id)));
            let touch = Pairing::new(&ours, &theirs).touch(self.c());
            let impulse = (after[0].proper() - velocities[0].proper()) * (masses[0] * self.c());
            self.report((a, Collider::Body(b)), &touch, impulse);
        }
        for (side, Moment { frame, tau }) in before.into_iter().enumerate() {
            let (id, now) = (ids[side], self.now);
            let body = self.body_mut(id);
            (body.last_partner, body.last_bounce, body.burst, body.jams) =
                (ids[1 - side], now, 0, 0);
            self.add_piece(id, Piece::coasting(frame.boosted_to(after[side]), tau), Join::Kick);
        }
        self.collisions += 1;
        self.effort.spend(effort::PAIR);
        true
    }
}
