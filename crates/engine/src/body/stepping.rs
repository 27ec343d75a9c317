//! Which bodies are stepped, and when.
//!
//! A body under a force with no closed form coasts between ticks and is kicked at them, which is
//! leapfrog. So its collisions are still found exactly, and other bodies pay nothing. The ticks sleep
//! while they would change nothing.

use super::solver_body::SolverBodies;
use super::state::Role;
use super::{Bodies, BodyId};
use crate::DVec2;
use crate::spacetime::{FourVelocity, Frame, Piece};
use std::collections::BTreeMap;

/// The longest time between ticks. Stiff springs halve it.
pub const TICK: f64 = 1.0 / 200.0;
pub const SHORTEST_TICK: f64 = 1e-6;
/// A contact that carries no force for this many ticks is let go.
const PRESSED_TICKS: u8 = 3;

#[derive(Clone, Debug)]
pub struct Stepping {
    /// Whether a force, such as the floor's drag, acts on every free body.
    steps_all: bool,
    /// A link needs ticks even if neither end yields, since it can snap.
    has_links: bool,
    tick: f64,
    /// Infinite while the ticks sleep.
    next_tick: f64,
    /// Holds every stepped body, and perhaps some that no longer are.
    stepped: Vec<BodyId>,
    /// Proper velocity that the last tick added, for one tick, to clear an overlap.
    biases: BTreeMap<BodyId, DVec2>,
}

impl Stepping {
    pub fn new(steps_all: bool) -> Self {
        Self {
            steps_all,
            has_links: false,
            tick: TICK,
            next_tick: f64::INFINITY,
            stepped: Vec::new(),
            biases: BTreeMap::new(),
        }
    }
}

/// Ticks fall in the middle of their steps, so a force that acts from time 0 is right to second
/// order, and so is the velocity at each whole step.
fn tick_after(now: f64, tick: f64) -> f64 {
    let step = (now / tick).floor();
    let middle = (step + 0.5) * tick;
    if middle > now { middle } else { ((step + 1.5) * tick).max(now.next_up()) }
}

impl Bodies {
    /// Whether a body is under a force that has no closed form. A manoeuvre overrides such forces.
    #[inline]
    pub fn wants_steps(&self, id: BodyId) -> bool {
        let body = &self[id];
        let forced = match body.role {
            Role::Free | Role::Particle { .. } => {
                body.pressed > 0 || body.ties > 0 || self.stepping.steps_all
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
    pub fn glide(&self, start: Frame, tau: f64) -> Piece {
        self.spacetime.glide(start, tau, self.stepping.tick)
    }

    #[inline]
    pub fn next_tick(&self) -> f64 {
        self.stepping.next_tick
    }

    /// Starts the ticks again, if anything is stepped or linked.
    pub fn wake(&mut self) {
        let stepping = &mut self.stepping;
        if stepping.next_tick == f64::INFINITY
            && (stepping.has_links || !stepping.stepped.is_empty())
        {
            stepping.next_tick = tick_after(self.now, stepping.tick);
        }
    }

    pub fn sleep(&mut self) {
        self.stepping.next_tick = f64::INFINITY;
    }

    /// Schedules the tick after the one that is due, and returns the length of its step.
    pub fn begin_tick(&mut self) -> f64 {
        self.stepping.next_tick = tick_after(self.now, self.stepping.tick);
        self.stepping.tick
    }

    /// Halves the tick until it is short enough. It never grows again, since a changing step would
    /// spoil leapfrog's hold on the energy.
    pub fn shorten_tick(&mut self, is_too_long: impl Fn(f64) -> bool) {
        let tick = &mut self.stepping.tick;
        while *tick > SHORTEST_TICK && is_too_long(*tick) {
            *tick /= 2.0;
        }
    }

    /// Notes that a link has been made, and has a tick follow within one step.
    pub fn wake_for_link(&mut self) {
        let stepping = &mut self.stepping;
        stepping.has_links = true;
        stepping.next_tick = stepping.next_tick.min(tick_after(self.now, stepping.tick));
    }

    /// The bodies that this tick moves, in order of id, with their biases taken out of their velocities.
    pub fn take_stepped(&mut self) -> SolverBodies {
        let Self { stepping: Stepping { stepped, biases, .. }, list, .. } = self;
        stepped.retain(|&id| list[id as usize].stepped);
        stepped.sort_unstable();
        stepped.dedup();
        let (mut solver_bodies, biases) = (SolverBodies::default(), std::mem::take(biases));
        // A pilot moves what it is lifting.
        for &id in self.stepping.stepped.iter().filter(|&&id| self[id].role != Role::Lifted) {
            let slot = solver_bodies.slot(self, id);
            if let Some(&bias) = biases.get(&id) {
                let velocity = &mut solver_bodies.list[slot].velocity;
                *velocity = FourVelocity::from_proper(velocity.proper() - bias);
            }
        }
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

    /// Hands a collider's slow contacts to the ticks. It takes effect with the next change of course.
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

    /// Ends a body's resting contacts, as it sets off.
    pub fn unpress(&mut self, id: BodyId) {
        self.body_mut(id).pressed = 0;
        self.forget_bias(id);
    }

    pub fn add_tie(&mut self, id: BodyId) {
        self.body_mut(id).ties += 1;
    }

    pub fn remove_tie(&mut self, id: BodyId) {
        let body = self.body_mut(id);
        (body.ties, body.pull) = (body.ties - 1, 0.0);
    }

    pub fn set_pull(&mut self, id: BodyId, acceleration: f64) {
        self.body_mut(id).pull = acceleration;
    }
}
