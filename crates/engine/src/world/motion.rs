//! The one place where a free body's worldline takes a new course, or ends.

use crate::body::{BodyId, Role};
use crate::spacetime::{Ending, FourVelocity, Frame, Moment, Piece};
use crate::{Fate, History, ObjectId, World, WorldError};

/// How a new piece of worldline joins the last.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Join {
    Smooth,
    Kick,
}

impl World {
    /// Whether a body is under a force that has no closed form.
    #[inline]
    pub(crate) fn wants_steps(&self, id: BodyId) -> bool {
        let body = self.body(id);
        let forced = match body.role {
            Role::Free | Role::Particle { .. } => {
                body.pressed > 0
                    || body.ties > 0
                    || (self.forces.drag > 0.0 && !self.is_side_view())
            }
            Role::Lifted => true,
            _ => false,
        };
        forced && body.ended().is_none() && !self.is_on_autopilot(id)
    }

    /// A stepped body's piece from one tick to the next.
    #[inline]
    pub(crate) fn glide(&self, start: Frame, tau: f64) -> Piece {
        self.spacetime.glide(start, tau, self.forces.tick)
    }

    /// Integrates the next piece of a worldline under gravity.
    pub(crate) fn carry_on(&mut self, id: BodyId) {
        match self.spacetime.carry_on(self.body(id).worldline.last()) {
            Ok(piece) => self.add_piece(id, piece, Join::Smooth),
            Err(Ending::Swallowed) => self.swallow(id),
            Err(_) => self.fail_on(id),
        }
    }

    /// Stops the world, because a body's motion has no answer that can be trusted.
    #[cold]
    fn fail_on(&mut self, id: BodyId) {
        let name = self.name(ObjectId(self.body(id).family)).into_owned();
        self.failure = Some(WorldError::Inaccurate { name, time: self.now });
    }

    /// Ends a body that has reached a horizon or the cone's tip. An elastic one goes as a whole.
    pub(crate) fn swallow(&mut self, id: BodyId) {
        match self.body(id).role {
            _ if self.is_piloted(id) => self.decide(id, Fate::Swallowed),
            Role::Particle { .. } => self.end(self.body(id).family),
            _ => self.end(id),
        }
    }

    /// Goes on from the present under whatever now drives the body.
    pub(crate) fn relaunch(&mut self, id: BodyId) {
        self.set_course(id, self.moment(id), Join::Smooth);
    }

    /// Changes a body's velocity at once, by a pure boost.
    #[inline]
    pub(crate) fn kick(&mut self, id: BodyId, velocity: FourVelocity) {
        let Moment { frame, tau } = self.moment(id);
        self.set_course(id, Moment { frame: frame.boosted_to(velocity), tau }, Join::Kick);
    }

    #[inline]
    pub(crate) fn set_course(&mut self, id: BodyId, start: Moment, join: Join) {
        let stepped = self.wants_steps(id);
        if stepped {
            self.forces.enlist(id, self.bodies[id as usize].stepped, self.now);
        }
        self.body_mut(id).stepped = stepped;
        let pilot = self.pilots.of(id).map(|pilot| pilot.who);
        if let Some(who) = pilot {
            self.steer(who, start);
        }
        let piece = if stepped {
            self.glide(start.frame, start.tau)
        } else {
            self.spacetime.launch(start.frame, start.tau, self.body(id).drive)
        };
        self.add_piece(id, piece, join);
        if let Some(who) = pilot {
            self.lead_load(who, join);
        }
    }

    #[inline(always)]
    pub(crate) fn add_piece(&mut self, id: BodyId, piece: Piece, join: Join) {
        let Frame { origin, velocity, .. } = piece.start();
        if !(velocity.gamma() + origin.position.element_sum()).is_finite() {
            return self.fail_on(id);
        }
        if piece.end_time() < f64::INFINITY {
            self.effort.spend(super::effort::CURVE);
        }
        let body = &mut self.bodies[id as usize];
        self.contacts.mark(id);
        if self.history == History::Present
            && body.graph.is_none()
            && body.yields()
            && self.network.devices.is_empty()
        {
            return body.worldline.restart(piece);
        }
        match join {
            Join::Smooth => body.worldline.extend(piece),
            Join::Kick => body.worldline.kick(piece),
        }
        self.pieces_since_sweep += 1;
    }

    #[inline]
    pub(crate) fn set_mass(&mut self, id: BodyId, mass: f64) {
        if mass == self.body(id).mass {
            return;
        } else if !mass.is_finite() {
            return self.fail_on(id);
        }
        if self.history != History::Present {
            let change = (self.moment(id).tau, self.body(id).mass);
            self.body_mut(id).rare_mut().earlier_masses.push(change);
        }
        let body = self.body_mut(id);
        let before = std::mem::replace(&mut body.mass, mass);
        if mass > 1.01 * before {
            body.rare_mut().cold_mass.get_or_insert(before);
        }
    }

    /// Ends a body's worldline, with its parts and whatever is tied to it.
    pub(crate) fn end(&mut self, id: BodyId) {
        if self.body(id).ended().is_some() {
            return;
        }
        self.let_go_of(id);
        self.untie_all(id);
        let tau = self.moment(id).tau;
        let body = self.body_mut(id);
        body.rare_mut().ended = Some(tau);
        body.stepped = false;
        if let Role::Elastic(index) = body.role {
            self.forces.elastics[index as usize].parts.clone().for_each(|part| self.end(part));
        }
        self.contacts.mark(id);
        // Something may have been resting on it.
        if !self.body(id).is_probe() {
            self.forces.wake(self.now);
        }
    }
}
