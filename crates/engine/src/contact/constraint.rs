//! Impulses along a contact's normal in the world frame, shared among the bodies that carry it.

use super::ContactSolver;
use crate::DVec2;
use crate::body::{Bodies, BodyId, Collider, Pair, SolverBodies, SolverBody};
use crate::geometry::ContactPoint;
use crate::spacetime::FourVelocity;

/// Names a contact from tick to tick.
pub type ContactKey = (BodyId, Collider, u32);

/// Speeds are in units of `c`.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub key: ContactKey,
    pub touch: ContactPoint,
    /// Slots of solver bodies, and the part of the impulse that each takes.
    pub shares: Vec<(usize, f64)>,
    /// The part of the closing speed that no impulse changes.
    imposed: f64,
    pub impulse: f64,
    /// The impulse of friction, along the normal turned to the left.
    pub grip: f64,
}

impl Constraint {
    pub fn new(
        bodies: &Bodies,
        solver_bodies: &mut SolverBodies,
        (a, b): Pair,
        touch: &ContactPoint,
    ) -> Self {
        let sides = [(Some(a), 1.0), (bodies.yielding(b), -1.0)];
        let mut shares = Vec::new();
        for (id, sign) in sides.into_iter().filter_map(|(id, sign)| Some((id?, sign))) {
            for (carrier, part) in bodies.carriers(id, touch.share).into_iter().flatten() {
                shares.push((solver_bodies.slot(bodies, carrier), sign * part));
            }
        }
        let parting = |&(slot, part): &(usize, f64)| {
            part * touch.normal.dot(solver_bodies.list[slot].start.frame.velocity.beta())
        };
        let imposed =
            touch.closing / (bodies.c() * touch.lapse) + shares.iter().map(parting).sum::<f64>();
        Self { key: (a, b, touch.feature), touch: *touch, shares, imposed, impulse: 0.0, grip: 0.0 }
    }

    #[inline]
    pub fn closing(&self, solver_bodies: &[SolverBody]) -> f64 {
        let parting = |&(slot, part): &(usize, f64)| {
            part * self.touch.normal.dot(solver_bodies[slot].velocity.beta())
        };
        self.imposed - self.shares.iter().map(parting).sum::<f64>()
    }

    #[inline]
    pub fn apply(&self, solver_bodies: &mut [SolverBody], impulse: f64) {
        for &(slot, part) in &self.shares {
            solver_bodies[slot].push(self.touch.normal * (part * impulse));
        }
    }

    /// One Newton step toward the impulse that leaves the closing speed at `allowed`, never a pull.
    /// Returns the change in closing speed that it was meant to make.
    #[inline]
    pub fn relax(&mut self, solver_bodies: &mut [SolverBody], allowed: f64) -> f64 {
        let (mut softness, mut largest) = (0.0, f64::INFINITY);
        for &(slot, part) in &self.shares {
            let SolverBody { mass, velocity, .. } = solver_bodies[slot];
            let across = self.touch.normal.perp_dot(velocity.proper());
            softness += part * part * (1.0 + across * across) / (mass * velocity.gamma().powi(3));
            largest = largest.min(0.5 * mass * velocity.gamma());
        }
        let step = ((self.closing(solver_bodies) - allowed) / softness)
            .clamp(-largest, largest)
            .max(-self.impulse);
        self.impulse += step;
        self.apply(solver_bodies, step);
        step.abs() * softness
    }

    pub fn apply_grip(&self, solver_bodies: &mut [SolverBody], impulse: f64) {
        self.shares.iter().for_each(|&(slot, part)| {
            solver_bodies[slot].push(self.touch.normal.perp() * (part * impulse))
        });
    }

    /// Like [`relax`](Self::relax), toward no sliding, with at most `friction` times the impulse.
    pub fn relax_grip(&mut self, solver_bodies: &mut [SolverBody], friction: f64) -> f64 {
        let along = self.touch.normal.perp();
        let (mut sliding, mut softness) =
            (along.dot(self.touch.velocities[1].beta() - self.touch.velocities[0].beta()), 0.0);
        for &(slot, part) in &self.shares {
            let SolverBody { mass, velocity, start, .. } = solver_bodies[slot];
            sliding -= part * along.dot(velocity.beta() - start.frame.velocity.beta());
            softness += part * part / (mass * velocity.gamma());
        }
        let step = (self.grip + sliding / softness)
            .clamp(-friction * self.impulse, friction * self.impulse)
            - self.grip;
        self.grip += step;
        self.apply_grip(solver_bodies, step);
        step.abs() * softness
    }

    /// The kinetic energy after `impulse`, less the work that the imposed motion has done.
    fn energy(&self, solver_bodies: &[SolverBody], impulse: f64) -> f64 {
        let kinetic = |&(slot, part): &(usize, f64)| {
            let mut solver_body = solver_bodies[slot];
            solver_body.push(self.touch.normal * (part * impulse));
            solver_body.mass * solver_body.velocity.gamma_minus_one()
        };
        self.shares.iter().map(kinetic).sum::<f64>() - self.imposed * impulse
    }
}

/// Turns `energy` (over `c^2`) into rest mass, by one factor for all and at unchanged momenta.
pub fn absorb(solver_bodies: &mut [SolverBody], slots: &[usize], energy: f64) {
    let mut left = energy;
    for _ in 0..4 {
        let rate: f64 = slots
            .iter()
            .map(|&slot| solver_bodies[slot].mass / solver_bodies[slot].velocity.gamma())
            .sum();
        let factor = 1.0 + left / rate;
        for &slot in slots {
            let solver_body = &mut solver_bodies[slot];
            let before = solver_body.mass * solver_body.velocity.gamma();
            solver_body.mass *= factor;
            solver_body.velocity =
                FourVelocity::from_proper(solver_body.velocity.proper() / factor);
            left -= solver_body.mass * solver_body.velocity.gamma() - before;
        }
    }
}

impl ContactSolver<'_> {
    /// Three bodies have no one centre-of-momentum rule, so this finds the impulse that would keep
    /// their energy, and scales its rebound by the restitution. Returns the first collider's impulse.
    pub(super) fn bounce_on_strut(
        &mut self,
        pair: Pair,
        touch: &ContactPoint,
        restitution: f64,
    ) -> DVec2 {
        let mut solver_bodies = SolverBodies::default();
        let constraint = Constraint::new(self.bodies, &mut solver_bodies, pair, touch);
        let (mut stopping, mut stopped) = (constraint.clone(), solver_bodies.list.clone());
        for _ in 0..100 {
            stopping.relax(&mut stopped, 0.0);
        }
        // The energy is convex in the impulse, and least where the approach stops.
        let list = &mut solver_bodies.list;
        let gained = |impulse| constraint.energy(list, impulse) - constraint.energy(list, 0.0);
        // Near c, rounding can make the approach seem unstoppable. No mirror gives more than this.
        let energy: f64 =
            list.iter().map(|solver_body| solver_body.mass * solver_body.velocity.gamma()).sum();
        let most = 8.0 * energy * touch.velocities[1].gamma().powi(2);
        let (mut low, mut high) = (stopping.impulse, 2.0 * stopping.impulse);
        for _ in 0..100 {
            let middle = low.midpoint(high);
            if gained(high) < 0.0 {
                (low, high) = (high, 2.0 * high);
            } else {
                *(if gained(middle) < 0.0 { &mut low } else { &mut high }) = middle;
            }
        }
        let impulse = (stopping.impulse + restitution * (low - stopping.impulse)).min(most);
        let lost = -gained(impulse);
        constraint.apply(list, impulse);
        if restitution < 1.0 && self.bodies.yielding(pair.1).is_some() {
            let slots: Vec<_> = (0..list.len()).collect();
            absorb(list, &slots, lost);
        }
        for solver_body in solver_bodies.list {
            self.bodies.scale_mass(
                solver_body.id,
                solver_body.mass / self.bodies.mass_with_load(solver_body.id),
            );
            self.bodies.apply_impact(solver_body.id, solver_body.velocity);
        }
        touch.normal * (impulse * self.bodies.c())
    }
}
