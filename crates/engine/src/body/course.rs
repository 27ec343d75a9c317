//! Changes of a body's worldline and mass.

use super::change_log::EndCause;
use super::history::History;
use super::state::Body;
use super::{Bodies, BodyId};
use crate::common::effort;
use crate::spacetime::{Drive, Ending, FourVelocity, Frame, Moment, Piece};

/// How a new piece of worldline joins the last.
#[derive(Clone, Copy, PartialEq)]
pub enum Join {
    Smooth,
    Kick,
}

impl Bodies {
    /// Starts a new piece of worldline at the present, under whatever now drives the body.
    pub fn relaunch(&mut self, id: BodyId) {
        self.set_course(id, self.moment(id), Join::Smooth);
    }

    /// Changes a body's velocity at once, by a pure boost.
    #[inline]
    pub fn kick(&mut self, id: BodyId, velocity: FourVelocity) {
        let Moment { frame, tau } = self.moment(id);
        self.set_course(id, Moment { frame: frame.boosted_to(velocity), tau }, Join::Kick);
    }

    /// Kicks a body to `velocity` because of an impact. If the body has links, the impulse is logged
    /// for them.
    #[inline]
    pub fn apply_impact(&mut self, id: BodyId, velocity: FourVelocity) {
        if self[id].link_count > 0 {
            let before = self.moment(id).frame.velocity;
            self.log_impulse(id, (velocity.vector() - before.vector()) * self[id].mass);
        }
        self.kick(id, velocity);
    }

    /// Starts a new piece of worldline at `start`, for a body and for what it carries.
    #[inline]
    pub fn set_course(&mut self, id: BodyId, start: Moment, join: Join) {
        self.update_stepped(id, start.frame.velocity, join == Join::Kick);
        if join == Join::Kick {
            self.keep_shape(id, &start.frame);
        }
        self.run_motor(id, start);
        self.run_torque(id, start.tau);
        self.add_piece(id, self.piece_like(id, start, self[id].drive), join);
        self.sync_load(id, join);
    }

    /// A piece that is stepped if `leader` is, and otherwise follows `drive` in closed form.
    #[inline]
    pub(super) fn piece_like(&self, leader: BodyId, start: Moment, drive: Drive) -> Piece {
        if self[leader].stepped {
            self.glide(leader, start)
        } else {
            self.spacetime.launch(start.frame, start.tau, drive)
        }
    }

    /// Appends `piece` to one body's worldline. A piece that is not finite is refused, and marks the
    /// body as inaccurate.
    #[inline(always)]
    pub fn add_piece(&mut self, id: BodyId, piece: Piece, join: Join) {
        let Frame { origin, velocity, .. } = piece.start();
        if !(velocity.gamma() + origin.position.element_sum()).is_finite() {
            return self.mark_inaccurate(id);
        }
        if piece.end_time() < f64::INFINITY {
            self.effort.spend(effort::CURVE);
        }
        self.log_change(id);
        let (keeps_past, history, c) = (self.keeps_past_of(id), self.history, self.c());
        let body = self.body_mut(id);
        if !keeps_past {
            return body.worldline.restart(piece);
        }
        match join {
            Join::Smooth => body.worldline.extend(piece),
            // A past that is kept whole is kept to be looked at.
            Join::Kick if history == History::All => body.worldline.kick(piece),
            Join::Kick => body.worldline.kick_compactly(piece, c),
        }
        self.pieces_since_sweep += 1;
    }

    #[inline(always)]
    pub(super) fn keeps_past_of(&self, id: BodyId) -> bool {
        self.history != History::Present
            || self.has_devices
            || self[id].graph.is_some()
            || !self[id].yields()
            || self[id].is_recorded()
    }

    /// Appends the next round of a script, the next piece of a spin or the next piece under gravity, if any is
    /// due. Returns false if the body has reached a horizon or a cone's tip, and must be ended.
    #[must_use]
    pub fn extend_course(&mut self, id: BodyId) -> bool {
        self.log_change(id);
        if self.spin_due(id) <= self.now {
            self.run_torque(id, self.moment(id).tau.max(self[id].spin_expiry()));
        }
        let body = &mut self.list[id as usize];
        if let Some(script) = body.extras.as_mut().and_then(|extras| extras.script.as_mut())
            && script.due() <= self.now
        {
            let before = body.worldline.piece_count();
            script.append_round(&mut body.worldline, &self.spacetime);
            self.pieces_since_sweep += body.worldline.piece_count() - before;
        }
        if body.worldline.last().end_time() <= self.now {
            match self.spacetime.carry_on(body.worldline.last()) {
                Ok(piece) => self.add_piece(id, piece, Join::Smooth),
                Err(Ending::Swallowed) => return false,
                Err(_) => self.mark_inaccurate(id),
            }
        }
        true
    }

    /// The world time at which a body's spin needs a new piece.
    #[inline]
    pub fn spin_due(&self, id: BodyId) -> f64 {
        let tau = self[id].spin_expiry();
        if tau.is_finite() { self[id].time_at_clock(tau, self.c()) } else { tau }
    }

    /// Starts a script that has been held back.
    pub fn release_script(&mut self, id: BodyId, start: Moment) {
        let body = &mut self.list[id as usize];
        if let Some(script) = body.extras.as_mut().and_then(|extras| extras.script.as_mut()) {
            script.release(start, &mut body.worldline, &self.spacetime);
            self.log_change(id);
            self.wake_all_islands();
        }
    }

    #[inline]
    pub fn set_mass(&mut self, id: BodyId, mass: f64) {
        if mass == self[id].mass {
            return;
        } else if !mass.is_finite() {
            return self.mark_inaccurate(id);
        }
        if self.history != History::Present {
            let change = (self.moment(id).tau, self[id].mass);
            self.body_mut(id).extras_mut().earlier_masses.push(change);
        }
        self.body_mut(id).mass = mass;
    }

    /// Ends one body's worldline. `Physics::end` also ends its parts and unties it.
    pub fn end(&mut self, id: BodyId, cause: EndCause) {
        let tau = self.moment(id).tau;
        self.end_manoeuvre(id);
        let body = self.body_mut(id);
        (body.extras_mut().ended, body.stepped) = (Some(tau), false);
        self.log_end(id, cause);
        self.lagging.remove(&id);
        // Something may have been resting on it.
        if !self[id].yields() {
            self.wake_all_islands();
        } else if !self[id].is_probe() {
            self.wake_island_of(id);
            self.wake();
        }
    }

    /// Changes a body and logs nothing. It is only for bodies that are not being simulated: those of
    /// a replica, and those that have yet to be admitted.
    pub fn overwrite(&mut self, id: BodyId, change: impl FnOnce(&mut Body)) {
        change(self.body_mut(id));
    }

    /// Records that a body's motion cannot be trusted, which stops the world at the end of the event.
    #[cold]
    fn mark_inaccurate(&mut self, id: BodyId) {
        self.inaccurate = Some(self[id].family);
    }
}
