//! One step of the bodies that are under a force with no closed form.

use super::Physics;
use crate::body::{Bodies, BodyId, Join, SolverBody, TickLevel};
use crate::common::effort;
use crate::contact::Support;
use crate::spacetime::FourVelocity;

/// A body that something slows comes to rest below this speed, in its own sizes per second.
const STANDSTILL: f64 = 1e-6;

impl Physics {
    /// Kicks the stepped bodies of one level by a step, and returns how many there were. That level's
    /// ticks then sleep, unless something has changed or the caller passes `keep_awake`.
    pub fn step(&mut self, level: TickLevel, mut keep_awake: bool) -> usize {
        let mut in_heaps = 0;
        if level == self.bodies.lowest_tick_level() {
            in_heaps = self.step_heaps(Bodies::heap_seeds);
            keep_awake |= self.contacts.heap_members() > 0;
            if self.bodies.are_all_in_heaps(self.contacts.heap_members()) {
                return in_heaps;
            }
        }
        self.links.update_groups(&mut self.bodies);
        let (mut solver_bodies, tick) = (self.bodies.take_stepped(level), level.step());
        self.links.update_frames(&mut self.bodies, &solver_bodies, level);
        // Half before the links and half after, so that the step is symmetric in time.
        self.forces.apply(&self.bodies, &mut solver_bodies, 0.5 * tick);
        let pulled = self.links.apply_forces(
            &mut self.bodies,
            &mut self.happenings,
            &mut solver_bodies,
            level,
        );
        self.forces.apply(&self.bodies, &mut solver_bodies, 0.5 * tick);
        self.links.correct_drift(&self.bodies, &self.predictor, &mut solver_bodies, level);
        let rested = self.contact_solver().solve_resting(&mut solver_bodies, level);
        self.links.settle(&pulled, &mut solver_bodies, self.bodies.c());
        keep_awake |= pulled.keep_awake || rested.keep_awake;

        for (solver_body, &support) in solver_bodies.list.iter().zip(&rested.supports) {
            keep_awake |= self.write_back(*solver_body, support);
        }
        for island in rested.sleepers {
            island.iter().for_each(|&id| self.bodies.set_calm(id, false));
            island.iter().for_each(|&id| self.bodies.log_change_of_colliders(id));
            self.bodies.put_to_sleep(island);
        }
        keep_awake |= self.contact_solver().relax_shapes(level);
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
        count + in_heaps
    }

    /// Steps the heaps round the bodies that `seeds` gives, if it gives any, and returns how many are in them.
    pub fn step_heaps(&mut self, seeds: impl Fn(&Bodies) -> Option<Vec<BodyId>>) -> usize {
        let (forces, may_have_heaps) =
            (self.forces, self.bodies.is_side_view() && self.predictor.has_grid());
        let Some(seeds) = may_have_heaps.then(|| seeds(&self.bodies)).flatten() else { return 0 };
        self.contact_solver()
            .step_heaps(seeds, &|bodies, solver, duration| forces.apply(bodies, solver, duration))
    }

    /// Gives a body the motion and mass that were solved for, and returns whether it needs more ticks.
    fn write_back(&mut self, mut solved: SolverBody, support: Support) -> bool {
        let (bodies, id) = (&mut self.bodies, solved.id);
        let is_slowed =
            solved.forced && (support.is_loaded || self.forces.bring_to_rest(&bodies[id]));
        if is_slowed
            && solved.rates().abs().element_sum() * bodies.c() < STANDSTILL * bodies[id].size()
        {
            (solved.velocity, solved.spin) = (FourVelocity::REST, 0.0);
        }
        let changes = solved.velocity != solved.start.frame.velocity
            || solved.spin != bodies[id].spin_momentum(f64::INFINITY)
            || solved.mass != bodies.spinless_mass(id)
            || support.is_shifted;
        if changes {
            bodies.end_manoeuvre(id);
            bodies.keep_shape_in_a_jolt(id, solved.velocity);
        }
        let moves = solved.velocity != FourVelocity::REST;
        // Under gravity even a constant local velocity changes in world coordinates.
        let drifts = moves && !bodies.spacetime().is_flat();
        if changes || (drifts && bodies[id].stepped) || bodies.wants_steps(id) != bodies[id].stepped
        {
            bodies.commit(&solved, Join::Smooth);
        } else if moves || bodies[id].is_calm {
            // Its prediction reached only as far as this tick.
            bodies.log_change_of_colliders(id);
        }
        bodies.set_calm(
            id,
            support.is_calm && bodies[id].pressed > 0 && (moves || solved.spin != 0.0),
        );
        changes || drifts
    }
}
