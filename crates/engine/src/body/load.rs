//! A carried body. It is held by its centre, at the carrier's own, so it shares the carrier's worldline.

use super::course::Join;
use super::state::Role;
use super::{Bodies, BodyId};
use crate::DVec2;
use crate::shape::inverse_rotation;
use crate::spacetime::{Drive, Frame, Moment};

/// How a carrier holds its load.
#[derive(Clone, Copy, Debug)]
pub struct Grip {
    load: BodyId,
    /// The rotation from the carrier's axes to the load's.
    turn: DVec2,
    /// How far the load's clock is ahead of the carrier's.
    clock_offset: f64,
}

impl Bodies {
    #[inline]
    fn grip(&self, carrier: BodyId) -> Option<Grip> {
        self[carrier].extras.as_ref()?.grip
    }

    /// The body that shares the frame of `id`.
    #[inline]
    pub fn load_of(&self, id: BodyId) -> Option<BodyId> {
        self.grip(id).map(|grip| grip.load)
    }

    /// The body whose motion `id` shares: its carrier if it is carried, and otherwise `id` itself.
    #[inline]
    pub fn root(&self, id: BodyId) -> BodyId {
        let body = &self[id];
        if body.role == Role::Carried { body.family } else { id }
    }

    /// A body's rest mass with that of its load.
    #[inline]
    pub fn mass_with_load(&self, id: BodyId) -> f64 {
        self.rest_mass(id) + self.load_of(id).map_or(0.0, |load| self[load].mass)
    }

    /// The same without the energy of spin.
    #[inline]
    pub fn spinless_mass(&self, id: BodyId) -> f64 {
        self[id].mass + self.load_of(id).map_or(0.0, |load| self[load].mass)
    }

    /// Multiplies the mass of a body and of its load.
    #[inline]
    pub fn scale_mass(&mut self, id: BodyId, factor: f64) {
        for id in [Some(id), self.load_of(id)].into_iter().flatten().filter(|_| factor != 1.0) {
            self.set_mass(id, self[id].mass * factor);
        }
    }

    /// Takes a body off the floor, and stops its free spin. It collides with nothing until it is gripped or dropped.
    pub fn lift(&mut self, carrier: BodyId, id: BodyId) {
        let body = self.body_mut(id);
        (body.role, body.family) = (Role::Lifted, carrier);
        self.set_spin(id, self.moment(id).tau, 0.0, 0.0);
        self.set_lag(id, glam::DMat2::IDENTITY);
        self.unpress(id);
        self.update_stepped(id, self.moment(id).frame.velocity, true);
        self.relaunch(id);
    }

    /// Fixes a lifted body to its carrier, with the axes and the clock that it has now.
    pub fn attach(&mut self, carrier: BodyId, load: BodyId) {
        let (holder, lifted) = (self.moment(carrier), self.moment(load));
        let turn = inverse_rotation(holder.frame.turn).rotate(lifted.frame.turn);
        self.body_mut(carrier).extras_mut().grip =
            Some(Grip { load, turn, clock_offset: lifted.tau - holder.tau });
        let body = self.body_mut(load);
        (body.role, body.stepped) = (Role::Carried, false);
        self.relaunch(carrier);
    }

    /// Makes a lifted or carried body free again.
    pub fn detach(&mut self, id: BodyId) {
        self.body_mut(self[id].family).extras_mut().grip = None;
        let body = self.body_mut(id);
        (body.role, body.family, body.drive) = (Role::Free, id, Drive::default());

        self.relaunch(id);
    }

    /// Gives a carrier's load, if it has one, the piece of worldline that the carrier has just begun.
    #[inline]
    pub(super) fn sync_load(&mut self, carrier: BodyId, join: Join) {
        let Some(grip) = self.grip(carrier) else { return };
        let (leader, mut drive) = (self[carrier].worldline.last(), self[carrier].drive);
        let frame = Frame { turn: leader.start().turn.rotate(grip.turn), ..*leader.start() };
        let start = Moment { frame, tau: leader.start_tau() + grip.clock_offset };
        drive.thrust = inverse_rotation(grip.turn).rotate(drive.thrust);
        self.add_piece(grip.load, self.piece_like(carrier, start, drive), join);
    }
}
