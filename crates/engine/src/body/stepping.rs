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
    /// The rate at which a body loses momentum to the floor, per second of world time.
    drag: f64,
    pub(super) heap_due: f64,
    /// Whether something has changed the course of a body in a heap.
    pub(super) is_heap_disturbed: bool,
}

impl Stepping {
    pub fn new(drag: f64) -> Self {
        Self { drag, heap_due: 0.0, is_heap_disturbed: false }
    }
}

impl Bodies {
    #[inline]
    pub fn drag(&self) -> f64 {
        self.stepping.drag
    }

    /// Whether a body is under a force that has no closed form. A manoeuvre overrides such forces.
    #[inline]
    pub fn wants_steps(&self, id: BodyId) -> bool {
        let body = &self[id];
        let forced = match body.role {
            Role::Free | Role::Particle { .. } => {
                // Seen from the side, there is a floor to drag on only where something is touched.
                body.pressed > 0
                    || body.link_count > 0
                    || (self.drag() > 0.0 && !self.is_side_view())
            }
            Role::Lifted => true,
            _ => false,
        };
        forced && body.ended().is_none() && !self.is_manoeuvring(id)
    }

    /// Starts or stops stepping a body that is about to go on with `velocity`. If it `is_disturbed` by
    /// anything but its own tick, it may need shorter steps.
    #[inline]
    pub(super) fn update_stepped(
        &mut self,
        id: BodyId,
        velocity: FourVelocity,
        is_disturbed: bool,
    ) {
        self.wake_island_of(id);
        self.body_mut(id).is_calm = false;
        self.stepping.is_heap_disturbed |= self.leave_heap(id);
        let stepped = self.wants_steps(id);
        let was_stepped = std::mem::replace(&mut self.body_mut(id).stepped, stepped);
        if was_stepped || self[id].link_count > 0 {
            self.wake_ticks_of(id);
        }
        let is_ticked = stepped || self[id].solid_graph().is_some();
        if is_ticked && (is_disturbed || (stepped && !was_stepped)) {
            let speeds = [velocity, self.moment(id).frame.velocity].map(|own| own.beta().length());
            let is_fresh = !was_stepped && !self.lagging.contains(&id);
            self.fit_steps(id, self.c() * speeds[0].max(speeds[1]), is_fresh);
            if !was_stepped {
                self.enrol(id);
            }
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
        let steps = if self[id].skips_a_tick { -0.5 } else { 0.5 };
        let owed = self.now - next + steps * self.tick_level(id).step();
        self.spacetime.fall(self.moment(id).frame.origin.position, velocity, sign * owed)
    }

    /// Whether heaps of this many `members` leave nothing for a tick of their `level` to do.
    pub fn are_all_in_heaps(&self, members: usize, level: TickLevel) -> bool {
        members > 0 && members == self.most_members_of(level) && self.lagging.is_empty()
    }

    /// The bodies that a tick of this level kicks, in order of id, and whether it leaves any to the next.
    pub fn take_stepped(&mut self, level: TickLevel) -> (SolverBodies, bool) {
        let (mut solver_bodies, mut has_skipped) = (SolverBodies::new(FourVelocity::REST), false);
        for id in self.members_of(level).to_vec() {
            if std::mem::take(&mut self.body_mut(id).skips_a_tick) {
                self.log_change_of_colliders(id);
                has_skipped = true;
            // A lifted body is moved by its pilot.
            } else if self[id].role != Role::Lifted && !self[id].is_asleep() && !self[id].is_in_heap
            {
                solver_bodies.slot(self, id);
            }
        }
        (solver_bodies, has_skipped)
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
            let was_free =
                std::mem::replace(&mut self.body_mut(carrier).pressed, PRESSED_TICKS) == 0;
            if was_free && self[carrier].stepped {
                let speed = self.c() * self.moment(carrier).frame.velocity.beta().length();
                self.fit_steps(carrier, speed, false);
            }
        }
    }

    /// Counts one tick in which a body's contacts did, or did not, carry a force.
    pub fn count_pressed_tick(&mut self, id: BodyId, is_loaded: bool) {
        let pressed = &mut self.body_mut(id).pressed;
        *pressed = if is_loaded { PRESSED_TICKS } else { pressed.saturating_sub(1) };
        if *pressed == 0 && self[id].is_parting() {
            self.body_mut(id).extras_mut().is_parting = false;
        }
    }

    /// Has the ticks ease a body out of what it overlaps, without giving it speed.
    pub fn ease_out(&mut self, id: BodyId) {
        self.body_mut(id).extras_mut().is_parting = true;
        self.press(id);
        self.relaunch(id);
    }

    /// Ends a body's resting contacts and its part in a jam, as when it jumps or starts a manoeuvre.
    pub fn unpress(&mut self, id: BodyId) {
        self.body_mut(id).pressed = 0;
        self.bounces_mut(id).is_jammed = false;
    }

    pub fn count_link(&mut self, id: BodyId) {
        self.body_mut(id).link_count += 1;
    }

    pub fn uncount_link(&mut self, id: BodyId) {
        let body = self.body_mut(id);
        (body.link_count, body.link_acceleration) = (body.link_count - 1, DVec2::ZERO);
        if body.link_count == 0 {
            body.link_level = TickLevel::LOWEST;
        }
    }

    pub fn set_link_acceleration(&mut self, id: BodyId, acceleration: DVec2) {
        self.body_mut(id).link_acceleration = acceleration;
    }
}
