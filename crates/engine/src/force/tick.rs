//! One step of the bodies that are under a force with no closed form.

use crate::body::Role;
use crate::contact::SolverBodies;
use crate::spacetime::{FourVelocity, Moment};
use crate::world::{Join, effort};
use crate::{DVec2, World};

/// A body that something slows comes to rest below this speed, in its own sizes per second.
const STANDSTILL: f64 = 1e-6;

impl World {
    /// Kicks every stepped body, and returns a measure of the work.
    pub(crate) fn tick(&mut self) -> u64 {
        let tick = self.forces.tick;
        self.forces.next_tick = self.forces.tick_after(self.now);
        let mut restless = self.tend_pilots(tick);

        let mut solver_bodies = self.stepped_solver_bodies();
        if self.forces.groups_are_stale {
            self.regroup();
        }
        self.reframe(&solver_bodies);
        // Half before the links and half after, so that the step reads the same backward.
        self.push_alone(&mut solver_bodies, 0.5 * tick);
        restless |= self.pull_links(&mut solver_bodies, tick);
        self.push_alone(&mut solver_bodies, 0.5 * tick);
        self.keep_course(&mut solver_bodies, tick);
        let rested = self.rest(&mut solver_bodies, tick);
        restless |= rested.restless;

        for (slot, solver_body) in solver_bodies.list.iter().enumerate() {
            let (id, Moment { frame, tau }) = (solver_body.id, solver_body.start);
            let mut proper = solver_body.velocity.proper();
            let body = self.body(id);
            let is_slowed = rested.loaded[slot]
                || (self.forces.drag > 0.0 && body.drive.thrust == DVec2::ZERO && body.pull == 0.0);
            if is_slowed
                && solver_body.forced
                && proper.length() * self.c() < STANDSTILL * body.size()
            {
                proper = DVec2::ZERO;
            }
            if rested.biases[slot] != DVec2::ZERO {
                self.forces.biases.insert(id, rested.biases[slot]);
                proper += rested.biases[slot];
            }
            let changes = proper != frame.velocity.proper();
            if changes {
                self.stop_autopilot(id);
                self.heat(id, solver_body.mass / self.mass_with_load(id));
            }
            restless |= changes || rested.biases[slot] != DVec2::ZERO;
            // Under gravity even a steady velocity changes its pace on the map.
            let drifts = proper != DVec2::ZERO && !self.spacetime.is_flat();
            restless |= drifts;
            if changes || drifts || self.wants_steps(id) != self.body(id).stepped {
                self.set_course(
                    id,
                    Moment { frame: frame.boosted_to(FourVelocity::from_proper(proper)), tau },
                    Join::Smooth,
                );
            } else if proper != DVec2::ZERO {
                // Its prediction reached only as far as this tick.
                self.colliders(id).into_iter().for_each(|collider| self.contacts.mark(collider));
            }
        }
        for solver_body in &solver_bodies.list {
            if self.spacetime.is_beyond_reach(solver_body.start.frame.origin.position) {
                self.swallow(solver_body.id);
            }
        }
        self.follow_elastics();
        if !restless && self.forces.impacts.is_empty() {
            self.forces.next_tick = f64::INFINITY;
        }
        self.effort
            .spend(effort::STEP * (solver_bodies.list.len() + self.forces.links.len()) as u64);
        1 + 4 * solver_bodies.list.len() as u64
    }

    /// The forces that act on each body by itself: thrust, drag and gravity.
    fn push_alone(&self, solver_bodies: &mut SolverBodies, duration: f64) {
        let slowing = libm::exp(-self.forces.drag * duration);
        for solver_body in
            solver_bodies.list.iter_mut().filter(|solver_body| self.body(solver_body.id).stepped)
        {
            let (unforced, position) =
                (solver_body.velocity, solver_body.start.frame.origin.position);
            if self.is_piloted(solver_body.id) || self.body(solver_body.id).is_ship {
                solver_body.velocity = self.thrust_for(
                    solver_body.id,
                    solver_body.start.frame,
                    solver_body.velocity,
                    duration * self.spacetime.chart(position).lapse,
                );
            }
            if !self.is_side_view() || self.body(solver_body.id).pressed > 0 {
                solver_body.velocity =
                    FourVelocity::from_proper(solver_body.velocity.proper() * slowing);
            }
            solver_body.velocity = self.spacetime.fall(position, solver_body.velocity, duration);
            solver_body.forced |= solver_body.velocity != unforced;
        }
    }

    fn stepped_solver_bodies(&mut self) -> SolverBodies {
        let mut stepped = std::mem::take(&mut self.forces.stepped);
        stepped.retain(|&id| self.body(id).stepped);
        stepped.sort_unstable();
        stepped.dedup();
        let (mut solver_bodies, biases) =
            (SolverBodies::default(), std::mem::take(&mut self.forces.biases));
        for &id in stepped.iter().filter(|&&id| self.body(id).role != Role::Lifted) {
            let slot = solver_bodies.slot(self, id);
            if let Some(&bias) = biases.get(&id) {
                let velocity = &mut solver_bodies.list[slot].velocity;
                *velocity = FourVelocity::from_proper(velocity.proper() - bias);
            }
        }
        self.forces.stepped = stepped;
        solver_bodies
    }
}
