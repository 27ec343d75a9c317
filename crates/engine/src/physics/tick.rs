//! One step of the bodies that are under a force with no closed form.

use super::Physics;
use crate::DVec2;
use crate::body::{Join, SolverBody, TickLevel};
use crate::common::effort;
use crate::spacetime::{FourVelocity, Moment};

/// A body that something slows comes to rest below this speed, in its own sizes per second.
const STANDSTILL: f64 = 1e-6;

impl Physics {
    /// Kicks the stepped bodies of one level by a step, and returns how many there were. That level's
    /// ticks then sleep, unless something has changed or the caller passes `keep_awake`.
    pub fn step(&mut self, level: TickLevel, mut keep_awake: bool) -> usize {
        self.links.update_groups(&mut self.bodies);
        let (mut solver_bodies, tick) = (self.bodies.take_stepped(level), level.step());
        self.links.update_frames(&mut self.bodies, &solver_bodies, level);
        // Half before the links and half after, so that the step is symmetric in time.
        self.forces.apply(&self.bodies, &mut solver_bodies, 0.5 * tick);
        keep_awake |= self.links.apply_forces(
            &mut self.bodies,
            &mut self.happenings,
            &mut solver_bodies,
            level,
        );
        self.forces.apply(&self.bodies, &mut solver_bodies, 0.5 * tick);
        self.links.correct_drift(&self.bodies, &mut solver_bodies, level);
        let rested = self.contact_solver().solve_resting(&mut solver_bodies, level);
        keep_awake |= rested.keep_awake;

        for (slot, solver_body) in solver_bodies.list.iter().enumerate() {
            keep_awake |= self.write_back(solver_body, rested.loaded[slot], rested.biases[slot]);
        }
        for solver_body in &solver_bodies.list {
            if self.bodies.spacetime().is_beyond_reach(solver_body.start.frame.origin.position) {
                self.swallow(solver_body.id);
            }
        }
        self.links.follow_elastics(&mut self.bodies);
        if !keep_awake && !self.links.has_pending_impulses() {
            self.bodies.sleep(level);
        }
        let count = solver_bodies.list.len();
        self.bodies.effort().spend(effort::STEP * (count + self.links.iter().len()) as u64);
        count
    }

    /// Gives a body the velocity and mass that were solved for, and returns whether it needs more
    /// ticks. `is_loaded` says whether a resting contact pressed on the body.
    fn write_back(&mut self, solver_body: &SolverBody, is_loaded: bool, bias: DVec2) -> bool {
        let (bodies, id, Moment { frame, tau }) =
            (&mut self.bodies, solver_body.id, solver_body.start);
        let mut proper = solver_body.velocity.proper();
        let is_slowed = solver_body.forced && (is_loaded || self.forces.bring_to_rest(&bodies[id]));
        if is_slowed && proper.length() * bodies.c() < STANDSTILL * bodies[id].size() {
            proper = DVec2::ZERO;
        }
        if bias != DVec2::ZERO {
            bodies.set_bias(id, bias);
            proper += bias;
        }
        let changes = proper != frame.velocity.proper();
        if changes {
            bodies.end_manoeuvre(id);
            bodies.scale_mass(id, solver_body.mass / bodies.mass_with_load(id));
        }
        // Under gravity even a constant local velocity changes in world coordinates.
        let drifts = proper != DVec2::ZERO && !bodies.spacetime().is_flat();
        if changes || drifts || bodies.wants_steps(id) != bodies[id].stepped {
            let frame = frame.boosted_to(FourVelocity::from_proper(proper));
            bodies.set_course(id, Moment { frame, tau }, Join::Smooth);
        } else if proper != DVec2::ZERO {
            // Its prediction reached only as far as this tick.
            bodies.log_change_of_colliders(id);
        }
        changes || drifts || bias != DVec2::ZERO
    }
}
