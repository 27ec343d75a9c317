//! One step of the bodies that are under a force with no closed form.

use super::Physics;
use crate::DVec2;
use crate::body::{Bodies, BodyId, Join, SolverBody, TickLevel};
use crate::common::effort;
use crate::contact::Support;
use crate::force::apply_forces;
use crate::spacetime::FourVelocity;

/// A body that something slows comes to rest once it would move by less than this part of its size:
/// in the longest step that its forces allow if it is held, and in all the time to come under drag.
const STANDSTILL: f64 = 5e-9;

impl Physics {
    /// Kicks the stepped bodies of one level by a step, and returns how many there were. That level's
    /// ticks then sleep, unless something has changed or the caller passes `keep_awake`.
    pub fn step(&mut self, level: TickLevel, mut keep_awake: bool) -> usize {
        let in_heaps = self.step_heaps(Bodies::heap_seeds);
        if let Some(members) = self.contacts.heap_members_at(level) {
            if self.bodies.are_all_in_heaps(members, level) {
                return in_heaps;
            }
            keep_awake = true;
        }
        self.links.update_groups(&mut self.bodies, level);
        let ((mut solver_bodies, has_skipped), tick) =
            (self.bodies.take_stepped(level), level.step());
        self.links.update_frames(&mut self.bodies, &solver_bodies);
        // Half before the links and half after, so that the step is symmetric in time.
        apply_forces(&self.bodies, &mut solver_bodies, 0.5 * tick);
        let pulled = self.links.apply_forces(
            &mut self.bodies,
            &mut self.happenings,
            &mut solver_bodies,
            level,
        );
        apply_forces(&self.bodies, &mut solver_bodies, 0.5 * tick);
        self.links.correct_drift(&self.bodies, &self.predictor, &mut solver_bodies, level);
        let mut rested = self.contact_solver().solve_resting(&mut solver_bodies, level);
        self.links.settle(&pulled, &mut solver_bodies, self.bodies.c());
        keep_awake |= has_skipped || pulled.keep_awake || rested.keep_awake;
        let may_lengthen = level.ends_a_fourfold_step(self.bodies.now());
        if may_lengthen || rested.supports.iter().any(|support| support.level > Some(level)) {
            self.adapt_steps(&solver_bodies, &mut rested, level, may_lengthen);
        }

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
        if !keep_awake && !self.links.has_pending_impulses(&self.bodies, level) {
            self.bodies.sleep(level);
        }
        let count = solver_bodies.list.len();
        self.bodies.effort().spend(effort::STEP * (count + pulled.link_count()) as u64);
        count + in_heaps
    }

    /// Steps the heaps round the bodies that `seeds` gives, if it gives any, and returns how many are in them.
    pub fn step_heaps(&mut self, seeds: impl Fn(&Bodies) -> Option<Vec<BodyId>>) -> usize {
        let may_have_heaps = self.bodies.is_side_view() && self.predictor.has_grid();
        let Some(seeds) = may_have_heaps.then(|| seeds(&self.bodies)).flatten() else { return 0 };
        self.contact_solver().step_heaps(seeds, &apply_forces)
    }

    /// Gives a body the motion and mass that were solved for, and returns whether it needs more ticks.
    fn write_back(&mut self, mut solved: SolverBody, support: Support) -> bool {
        let (bodies, id) = (&mut self.bodies, solved.id);
        let body = &bodies[id];
        let is_dragged = body.drive.thrust == DVec2::ZERO
            && body.torque() == 0.0
            && body.link_acceleration == DVec2::ZERO;
        let rate = match support.is_loaded {
            true => bodies.longest_step(id).recip(),
            false => bodies.drag() * f64::from(is_dragged),
        };
        if solved.forced
            && solved.rates().abs().element_sum() * bodies.c() < STANDSTILL * body.size() * rate
        {
            (solved.velocity, solved.spin) = (FourVelocity::REST, 0.0);
        }
        // The kick has looked half a step ahead, but an exact course starts with the velocity of this instant.
        if body.stepped && !bodies.wants_steps(id) && !bodies.spacetime().is_flat() {
            let (place, step) = (solved.start.frame.origin.position, bodies.tick_level(id).step());
            solved.velocity = bodies.spacetime().fall(place, solved.velocity, -0.5 * step);
        }
        let changes = solved.velocity != solved.start.frame.velocity
            || solved.spin != bodies.spin_momentum(id)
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
