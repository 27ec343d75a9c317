//! A fast path for the hits of a gas: coasting discs that lose nothing and have nothing else on them.
//! It needs no `ContactPoint`, since it can neither rest nor jam, and nothing turns.

use super::ContactSolver;
use super::bounce::bounce;
use super::cluster::SIMULTANEOUS;
use super::impact::report;
use super::jam::continues_burst;
use crate::body::{BodyId, BounceRecord, Collider, Join};
use crate::common::effort;
use crate::geometry::{PairFrame, Pairing, Rebound, rim_direction};
use crate::prediction::{angle_of_hit, materials};
use crate::spacetime::{FourVelocity, Moment, Piece};

impl ContactSolver<'_> {
    #[inline(always)]
    fn bounces_plainly(&self, id: BodyId) -> bool {
        let body = &self.bodies[id];
        self.predictor.proxy(id).is_plain()
            && body.restitution == 1.0
            && !body.stepped
            && !self.bodies.is_piloted(id)
    }

    /// Returns false, having done nothing, unless such a disc hits the face of a wall.
    pub(super) fn bounce_plainly_off_wall(&mut self, id: BodyId, edge: u32) -> bool {
        let (bodies, now) = (&*self.bodies, self.bodies.now());
        let ((restitution, friction), body) =
            (materials(bodies, (id, Collider::Wall(edge))), &bodies[id]);
        let is_plain =
            self.bounces_plainly(id) && restitution == 1.0 && !(friction > 0.0 && body.turns());
        if !is_plain || !self.predictor.is_only_hit([id; 2], now) {
            return false;
        }
        let (Moment { frame, tau }, [from, to]) =
            (bodies.moment(id), bodies.walls().edge(edge).ends);
        let ((along, length), offset) =
            ((to - from).normalize_and_length(), frame.origin.position - from);
        let (normal, proper) =
            (along.perp() * along.perp_dot(offset).signum(), frame.velocity.proper());
        let gap = normal.dot(offset) - body.radius * frame.velocity.contract(normal).length();
        if !(body.radius..length - body.radius).contains(&along.dot(offset))
            || normal.dot(proper) >= 0.0
            || gap > SIMULTANEOUS * body.radius
            || continues_burst(
                now - body.bounces.time,
                -bodies.c() * normal.dot(frame.velocity.beta()),
                body.radius,
            )
        {
            return false;
        }
        let after = FourVelocity::from_proper(proper - normal * (2.0 * normal.dot(proper)));
        if self.contacts.is_reporting {
            let place = frame.origin.position
                + frame.velocity.contract(rim_direction(frame.velocity, -normal)) * body.radius;
            let impulse = (after.proper() - proper) * (bodies.rest_mass(id) * bodies.c());
            self.happenings.push(report(
                bodies,
                (id, Collider::Wall(edge)),
                (place, normal),
                impulse,
            ));
        }
        *self.bodies.bounces_mut(id) = BounceRecord::new(now, id);
        self.bodies.add_piece(id, Piece::coasting(frame.boosted_to(after), tau), Join::Kick);
        self.contacts.impacts += 1;
        true
    }

    /// Returns false, having done nothing, unless two such discs hit.
    #[inline]
    pub(super) fn bounce_plainly(&mut self, ids @ [a, b]: [BodyId; 2]) -> bool {
        let (ours, theirs) = (&self.bodies[a], &self.bodies[b]);
        let grips =
            ours.friction > 0.0 && theirs.friction > 0.0 && (ours.turns() || theirs.turns());
        let may_touch =
            !self.predictor.filter().ignores(a, Collider::Body(b)) && ours.family != theirs.family;
        if !(may_touch
            && !grips
            && self.bounces_plainly(a)
            && self.bounces_plainly(b)
            && self.predictor.is_only_hit(ids, self.bodies.now()))
        {
            return false;
        }
        let [ours, theirs] = ids.map(|id| self.predictor.proxy(id));
        let Some(angle) = angle_of_hit(ours, theirs, self.bodies.now(), self.bodies.c()) else {
            return false;
        };
        let closing = -angle.x * ours.velocity.distance_squared(theirs.velocity).sqrt();
        let since =
            self.bodies.now() - self.bodies[a].bounces.time.max(self.bodies[b].bounces.time);
        if continues_burst(since, closing, ours.radius.min(theirs.radius)) {
            return false;
        }
        let (masses, before) = (
            ids.map(|id| self.bodies.rest_mass(id)),
            [self.bodies.moment(a), self.bodies.moment(b)],
        );
        let velocities = before.map(|moment| moment.frame.velocity);
        let after = bounce(masses, velocities, Rebound::Angle(angle), 1.0).velocities;
        if self.contacts.is_reporting {
            let pair_frame = PairFrame::new(self.bodies, self.bodies.now());
            let [ours, theirs] = ids.map(|id| pair_frame.round(&self.bodies[id]));
            let touch = Pairing::new(&ours, &theirs).touch(self.bodies.c());
            let impulse =
                (after[0].proper() - velocities[0].proper()) * (masses[0] * self.bodies.c());
            self.happenings.push(report(
                self.bodies,
                (a, Collider::Body(b)),
                (touch.point, touch.normal),
                impulse,
            ));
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
