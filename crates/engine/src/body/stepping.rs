//! Which bodies are stepped.
//!
//! A body under a force with no closed form coasts between ticks and is kicked at them, which is
//! leapfrog. So its collisions are still found exactly, and bodies that are not stepped pay nothing.

use super::solver_body::SolverBodies;
use super::state::Role;
use super::ticks::TickLevel;
use super::{Bodies, BodyId};
use crate::DVec2;
use crate::spacetime::{FourVelocity, Moment, Piece};
use std::collections::BTreeMap;

/// A contact that carries no force for this many ticks stops counting as a resting contact.
const PRESSED_TICKS: u8 = 3;

#[derive(Clone, Debug)]
pub struct Stepping {
    /// Whether a force, such as the floor's drag, acts on every free body.
    steps_all: bool,
    /// A link needs ticks even if neither end yields, since it can snap.
    has_links: bool,

    /// Holds every stepped body, and perhaps some that no longer are.
    stepped: Vec<BodyId>,
    /// Proper velocity that the last tick added, for one tick, to clear an overlap.
    biases: BTreeMap<BodyId, DVec2>,
}

impl Stepping {
    pub fn new(steps_all: bool) -> Self {
        Self { steps_all, has_links: false, stepped: Vec::new(), biases: BTreeMap::new() }
    }
}

impl Bodies {
    /// Whether a body is under a force that has no closed form. A manoeuvre overrides such forces.
    #[inline]
    pub fn wants_steps(&self, id: BodyId) -> bool {
        let body = &self[id];
        let forced = match body.role {
            Role::Free | Role::Particle { .. } => {
                body.pressed > 0 || body.link_count > 0 || self.stepping.steps_all
            }
            Role::Lifted => true,
            _ => false,
        };
        forced && body.ended().is_none() && !self.is_manoeuvring(id)
    }

    #[inline]
    pub(super) fn update_stepped(&mut self, id: BodyId) {
        let stepped = self.wants_steps(id);
        let was_stepped = std::mem::replace(&mut self.body_mut(id).stepped, stepped);
        if stepped {
            self.stepping.stepped.extend((!was_stepped).then_some(id));
            self.wake();
        }
    }

    /// A stepped body's piece from one tick to the next.
    #[inline]
    pub fn glide(&self, id: BodyId, start: Moment) -> Piece {
        self.spacetime.glide(start.frame, start.tau, self.tick_level(id).step())
    }

    pub(super) fn needs_ticks(&self) -> bool {
        self.stepping.has_links || !self.stepping.stepped.is_empty()
    }

    /// The stepped bodies of one level, in order of id, with their biases taken out of their velocities.
    pub fn take_stepped(&mut self, level: TickLevel) -> SolverBodies {
        let Self { stepping: Stepping { stepped, biases, .. }, list, .. } = self;
        stepped.retain(|&id| list[id as usize].stepped);
        stepped.sort_unstable();
        stepped.dedup();
        let (mut solver_bodies, mut biases) = (SolverBodies::default(), std::mem::take(biases));
        // Leave out a lifted body: its pilot moves it.
        let is_due = |&&id: &&BodyId| self.tick_level(id) == level && self[id].role != Role::Lifted;
        for &id in self.stepping.stepped.iter().filter(is_due) {
            let slot = solver_bodies.slot(self, id);
            if let Some(&bias) = biases.get(&id) {
                let velocity = &mut solver_bodies.list[slot].velocity;
                *velocity = FourVelocity::from_proper(velocity.proper() - bias);
            }
        }
        biases.retain(|&id, _| self.tick_level(id) != level);
        self.stepping.biases = biases;
        solver_bodies
    }

    #[inline]
    pub fn bias(&self, id: BodyId) -> Option<DVec2> {
        self.stepping.biases.get(&id).copied()
    }

    /// Records that `bias` is part of the proper velocity of a body's next piece.
    pub fn set_bias(&mut self, id: BodyId, bias: DVec2) {
        self.stepping.biases.insert(id, bias);
    }

    #[inline]
    pub fn forget_bias(&mut self, id: BodyId) {
        if !self.stepping.biases.is_empty() {
            self.stepping.biases.remove(&id);
        }
    }

    /// Marks the bodies behind a collider as in resting contact, so that the ticks solve their slow
    /// contacts. This takes effect with their next change of course.
    pub fn press(&mut self, id: BodyId) {
        for (carrier, _) in self.carriers(id, 0.5).into_iter().flatten() {
            self.body_mut(carrier).pressed = PRESSED_TICKS;
        }
    }

    /// Counts one tick in which a body's contacts did, or did not, carry a force.
    pub fn count_pressed_tick(&mut self, id: BodyId, is_loaded: bool) {
        let pressed = &mut self.body_mut(id).pressed;
        *pressed = if is_loaded { PRESSED_TICKS } else { pressed.saturating_sub(1) };
    }

    /// Ends a body's resting contacts, as when it jumps or starts a manoeuvre.
    pub fn unpress(&mut self, id: BodyId) {
        self.body_mut(id).pressed = 0;
        self.forget_bias(id);
    }

    pub fn count_link(&mut self, id: BodyId) {
        self.body_mut(id).link_count += 1;
        self.stepping.has_links = true;
        self.wake();
    }

    pub fn uncount_link(&mut self, id: BodyId) {
        let body = self.body_mut(id);
        (body.link_count, body.link_acceleration) = (body.link_count - 1, 0.0);
    }

    pub fn set_link_acceleration(&mut self, id: BodyId, acceleration: f64) {
        self.body_mut(id).link_acceleration = acceleration;
    }
}
