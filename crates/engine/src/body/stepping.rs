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

/// A contact that carries no force for this many ticks stops counting as a resting contact.
const PRESSED_TICKS: u8 = 3;

#[derive(Clone, Debug)]
pub struct Stepping {
    /// Whether a force, such as the floor's drag, acts on every free body.
    steps_all: bool,
    /// A link needs ticks even if neither end yields, since it can snap.
    has_links: bool,

    /// Holds every stepped body, and perhaps some that no longer are.
    pub(super) stepped: Vec<BodyId>,
    pub(super) heap_due: f64,
    /// Whether something has changed the course of a body in a heap.
    pub(super) is_heap_disturbed: bool,
}

impl Stepping {
    pub fn new(steps_all: bool) -> Self {
        Self {
            steps_all,
            has_links: false,
            stepped: Vec::new(),
            heap_due: 0.0,
            is_heap_disturbed: false,
        }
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
        self.wake_island_of(id);
        self.body_mut(id).is_calm = false;
        self.stepping.is_heap_disturbed |= self.leave_heap(id);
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

    /// Adds to a velocity `sign` times the fall that the ticks owe a stepped body in flight. Between ticks
    /// it coasts with the velocity that it truly has half way between them. An impact that took that for its
    /// true velocity would make or lose energy.
    #[inline]
    pub fn with_owed_fall(&self, id: BodyId, velocity: FourVelocity, sign: f64) -> FourVelocity {
        let next = self.next_tick_of(id);
        if self.spacetime.is_flat()
            || !self[id].stepped
            || self[id].pressed > 0
            || next.is_infinite()
        {
            return velocity;
        }
        let owed = self.now - next + 0.5 * self.tick_level(id).step();
        self.spacetime.fall(self.moment(id).frame.origin.position, velocity, sign * owed)
    }

    /// Whether heaps of this many `members` leave nothing for a tick to do.
    pub fn are_all_in_heaps(&self, members: usize) -> bool {
        members > 0
            && members == self.stepping.stepped.len()
            && !self.stepping.has_links
            && self.lagging.is_empty()
    }

    pub(super) fn needs_ticks(&self) -> bool {
        self.stepping.has_links || !self.stepping.stepped.is_empty() || !self.lagging.is_empty()
    }

    /// The stepped bodies of one level, that are awake, in order of id.
    pub fn take_stepped(&mut self, level: TickLevel) -> SolverBodies {
        let Self { stepping: Stepping { stepped, .. }, list, .. } = self;
        stepped.retain(|&id| list[id as usize].stepped);
        stepped.sort_unstable();
        stepped.dedup();
        let mut solver_bodies = SolverBodies::new(FourVelocity::REST);
        for &id in &self.stepping.stepped {
            // Leave out a lifted body: its pilot moves it.
            if self.tick_level(id) == level
                && self[id].role != Role::Lifted
                && !self[id].is_asleep()
                && !self[id].is_in_heap
            {
                solver_bodies.slot(self, id);
            }
        }
        solver_bodies
    }

    /// Notes that the tick has seen to all of a body's contacts. Its next change of course undoes that.
    #[inline]
    pub fn set_calm(&mut self, id: BodyId, is_calm: bool) {
        self.body_mut(id).is_calm = is_calm;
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
    }

    pub fn count_link(&mut self, id: BodyId) {
        self.body_mut(id).link_count += 1;
        self.stepping.has_links = true;
        self.wake();
    }

    pub fn uncount_link(&mut self, id: BodyId) {
        let body = self.body_mut(id);
        (body.link_count, body.link_acceleration) = (body.link_count - 1, DVec2::ZERO);
    }

    pub fn set_link_acceleration(&mut self, id: BodyId, acceleration: DVec2) {
        self.body_mut(id).link_acceleration = acceleration;
    }
}
