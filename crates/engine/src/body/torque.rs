//! A torque that holds until it is changed. In flight it is a closed form in the spin's pieces; for a
//! stepped body it is a kick at each tick, like any other force.

use super::{Bodies, Body, BodyId};
use crate::DVec2;

impl Body {
    /// How fast its `S / (R c)` is to grow, by its own clock.
    #[inline]
    pub fn torque(&self) -> f64 {
        self.extras.as_ref().map_or(0.0, |extras| extras.torque)
    }

    /// The acceleration that its torque gives to its rim from rest, in m/s².
    #[inline]
    pub fn rim_acceleration(&self, c: f64) -> f64 {
        if self.torque() == 0.0 { 0.0 } else { c * self.torque() / self.hoop }
    }
}

impl Bodies {
    /// Holds a torque, in newton metres, on a body that turns.
    pub fn hold_torque(&mut self, id: BodyId, torque: f64) {
        let torque = torque / (self[id].hoop_radius() * self.c());
        if std::mem::replace(&mut self.body_mut(id).extras_mut().torque, torque) != torque {
            self.update_stepped(id, self.moment(id).frame.velocity, true);
            self.relaunch(id);
        }
    }

    /// Starts a new piece of spin at the reading `tau`, if the body is under a torque or has just been.
    #[inline]
    pub(super) fn run_torque(&mut self, id: BodyId, tau: f64) {
        let body = &self[id];
        let torque =
            if body.stepped || body.role != super::Role::Free { 0.0 } else { body.torque() };
        if torque != 0.0 || body.spin_expiry().is_finite() {
            self.add_spin_piece(id, tau, (body.spin_momentum(tau), torque), 0.0);
        }
    }

    /// The acceleration that a body's torque gives to its place at `point`.
    #[inline]
    pub fn acceleration_by_torque(&self, id: BodyId, point: DVec2) -> DVec2 {
        match self[id].rim_acceleration(self.c()) {
            0.0 => DVec2::ZERO,
            rim => {
                (point - self.moment(id).frame.origin.position).perp()
                    * (rim / self[id].hoop_radius())
            }
        }
    }
}
