//! Impulses along a contact's normal in the world frame, shared among the bodies that carry it.

use super::{Collider, ContactPoint};
use crate::body::{BodyId, Role};
use crate::spacetime::{FourVelocity, Moment};
use crate::{DVec2, World};
use std::collections::BTreeMap;

/// Names a contact from tick to tick.
pub type Key = (BodyId, Collider, u32);

/// A body whose velocity is being worked out.
#[derive(Clone, Copy, Debug)]
pub struct SolverBody {
    pub id: BodyId,
    /// With whatever it carries.
    pub mass: f64,
    pub start: Moment,
    pub velocity: FourVelocity,
    /// Whether anything but free bodies has acted on it.
    pub forced: bool,
}

impl SolverBody {
    /// Adds momentum, in units of `c`.
    #[inline]
    pub fn push(&mut self, momentum: DVec2) {
        self.velocity = FourVelocity::from_proper(self.velocity.proper() + momentum / self.mass);
    }
}

#[derive(Clone, Debug, Default)]
pub struct SolverBodies {
    pub list: Vec<SolverBody>,
    slots: BTreeMap<BodyId, usize>,
}

impl SolverBodies {
    pub fn slot(&mut self, world: &World, id: BodyId) -> usize {
        *self.slots.entry(id).or_insert_with(|| {
            let start = world.moment(id);
            self.list.push(SolverBody {
                id,
                mass: world.mass_with_load(id),
                start,
                velocity: start.frame.velocity,
                forced: false,
            });
            self.list.len() - 1
        })
    }

    pub fn find(&self, id: BodyId) -> Option<usize> {
        self.slots.get(&id).copied()
    }
}

/// Speeds are in units of `c`.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub key: Key,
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
        world: &World,
        solver_bodies: &mut SolverBodies,
        (a, b): (BodyId, Collider),
        touch: &ContactPoint,
    ) -> Self {
        let sides = [(Some(a), 1.0), (world.yielding(b), -1.0)];
        let mut shares = Vec::new();
        for (id, sign) in sides.into_iter().filter_map(|(id, sign)| Some((id?, sign))) {
            for (carrier, part) in world.carriers(id, touch.share).into_iter().flatten() {
                shares.push((solver_bodies.slot(world, carrier), sign * part));
            }
        }
        let parting = |&(slot, part): &(usize, f64)| {
            part * touch.normal.dot(solver_bodies.list[slot].start.frame.velocity.beta())
        };
        let imposed =
            touch.closing / (world.c() * touch.lapse) + shares.iter().map(parting).sum::<f64>();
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

impl World {
    /// The bodies that take an impulse on `id`, and their parts of it: a strut's two particles, the
    /// player for its load, or else the body itself.
    #[inline]
    pub(crate) fn carriers(&self, id: BodyId, share: f64) -> [Option<(BodyId, f64)>; 2] {
        match self.body(id).role {
            Role::Strut { ends } => [Some((ends[0], 1.0 - share)), Some((ends[1], share))],
            _ => [Some((self.root(id), 1.0)), None],
        }
    }

    /// Three bodies have no one centre-of-momentum rule, so this finds the impulse that would keep
    /// their energy, and scales its rebound by the restitution. Returns the first collider's impulse.
    pub(super) fn bounce_on_strut(
        &mut self,
        pair: (BodyId, Collider),
        touch: &ContactPoint,
        restitution: f64,
    ) -> DVec2 {
        let mut solver_bodies = SolverBodies::default();
        let constraint = Constraint::new(self, &mut solver_bodies, pair, touch);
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
        if restitution < 1.0 && self.yielding(pair.1).is_some() {
            let slots: Vec<_> = (0..list.len()).collect();
            absorb(list, &slots, lost);
        }
        for solver_body in solver_bodies.list {
            self.heat(solver_body.id, solver_body.mass / self.mass_with_load(solver_body.id));
            self.strike(solver_body.id, solver_body.velocity);
        }
        touch.normal * (impulse * self.c())
    }
}
