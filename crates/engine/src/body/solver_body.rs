//! Working copies of the bodies whose velocities a tick or an impact is solving for.
//!
//! A body's energy over c^2 is E = sqrt(p^2 + M^2), with p its momentum over c and M = mass + the mass of
//! its spin s. An impulse is a change of (p, s), and the rates of motion are the gradient of E: the
//! velocity over c, and the speed of the rim over c, in world time.

use super::course::Join;
use super::spin::spin_mass;
use super::{Bodies, BodyId};
use crate::spacetime::{FourVelocity, Moment};
use glam::DVec3;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug)]
pub struct SolverBody {
    pub id: BodyId,
    /// Its rest mass with that of its load, but without the energy of its spin.
    pub mass: f64,
    /// Where it starts its next piece of worldline, with the velocity that it came with.
    pub start: Moment,
    /// In the frame of its `SolverBodies`.
    pub velocity: FourVelocity,
    /// The mass of its hoop; 0 unless it turns.
    pub hoop: f64,
    /// Its `S / (R c)`.
    pub spin: f64,
    /// An angle by which it is turned at once, out of an overlap.
    pub nudge: f64,
    /// Whether a force, a link or a collider that does not yield has acted on the body. If none has,
    /// the motion that a resting contact takes from it becomes rest mass.
    pub forced: bool,
}

impl SolverBody {
    /// A body as it is at the latest event, in the world's frame.
    #[inline]
    pub fn new(bodies: &Bodies, id: BodyId) -> Self {
        let (body, start) = (&bodies[id], bodies.moment(id));
        let (mass, spin) = (bodies.spinless_mass(id), bodies.spin_momentum(id));
        Self {
            id,
            mass,
            start,
            velocity: start.frame.velocity,
            hoop: body.hoop,
            spin,
            nudge: 0.0,
            forced: false,
        }
    }

    #[inline]
    pub fn rest_mass(&self) -> f64 {
        self.mass + spin_mass(self.hoop, self.spin)
    }

    /// Over `c^2`.
    #[inline]
    pub fn energy(&self) -> f64 {
        self.rest_mass() * self.velocity.gamma()
    }

    /// The mass of its hoop as it spins.
    #[inline]
    pub fn spinning_hoop(&self) -> f64 {
        (self.hoop * self.hoop + self.spin * self.spin).sqrt()
    }

    /// The speed of its rim over `c`, in its own frame.
    #[inline]
    pub fn rim_speed(&self) -> f64 {
        if self.spin == 0.0 { 0.0 } else { self.spin / self.spinning_hoop() }
    }

    #[inline]
    pub fn rates(&self) -> DVec3 {
        self.velocity.proper().extend(self.rim_speed()) / self.velocity.gamma()
    }

    #[inline]
    pub fn push(&mut self, impulse: DVec3) {
        let before = self.rest_mass();
        self.spin += impulse.z;
        let after = if impulse.z == 0.0 { before } else { self.rest_mass() };
        let proper = self.velocity.proper() * (before / after) + impulse.truncate() / after;
        self.velocity = FourVelocity::from_proper(proper);
    }

    /// The change of its rates for each unit of a small impulse: the Hessian of its energy times that.
    #[inline]
    pub fn response(&self, impulse: DVec3) -> DVec3 {
        let (gamma, mass, rim) = (self.velocity.gamma(), self.rest_mass(), self.rim_speed());
        let (beta, linear) = (self.velocity.proper() / gamma, impulse.truncate());
        // This is  linear - beta (beta . linear),  written so that nothing cancels near c.
        let mut velocity = linear / (gamma * gamma) + beta.perp() * beta.perp_dot(linear);
        let mut spin = 0.0;
        if self.hoop > 0.0 {
            let stiffness = mass * self.hoop * self.hoop / self.spinning_hoop().powi(3);
            velocity -= beta * (rim / gamma * impulse.z);
            spin = (stiffness + rim * rim * beta.length_squared()) * impulse.z
                - rim / gamma * beta.dot(linear);
        }
        velocity.extend(spin) / (mass * gamma)
    }

    /// The rates that, times the impulse which has brought it to `after`, give exactly its gain of energy.
    #[inline]
    pub fn mean_rates(&self, after: &Self) -> DVec3 {
        let (ours, theirs) = (self.rest_mass(), after.rest_mass());
        let rim = match self.spin + after.spin {
            0.0 => 0.0,
            spins => spins / (self.spinning_hoop() + after.spinning_hoop()),
        };
        (self.velocity.proper() * ours + after.velocity.proper() * theirs)
            .extend(rim * (ours + theirs))
            / (ours * self.velocity.gamma() + theirs * after.velocity.gamma())
    }

    /// The energy that an impulse would give it, with all its digits however small that is.
    pub fn energy_gain(&self, impulse: DVec3) -> f64 {
        let mut after = *self;
        after.push(impulse);
        self.mean_rates(&after).dot(impulse)
    }

    /// The same motion, with all its masses multiplied by `factor`.
    pub fn scaled(self, factor: f64) -> Self {
        Self {
            mass: self.mass * factor,
            hoop: self.hoop * factor,
            spin: self.spin * factor,
            ..self
        }
    }

    /// Multiplies its rest mass at an unchanged momentum.
    #[inline]
    pub fn heat(&mut self, factor: f64) {
        self.mass += (factor - 1.0) * self.rest_mass();
        self.velocity = FourVelocity::from_proper(self.velocity.proper() / factor);
    }
}

/// Turns `energy`, over `c^2`, into rest mass: by one factor for all, and at unchanged momenta.
pub fn absorb(bodies: &mut [SolverBody], slots: &[usize], energy: f64) {
    let mut left = energy;
    for _ in 0..if energy > 0.0 { 60 } else { 0 } {
        let rate: f64 = slots
            .iter()
            .map(|&slot| bodies[slot].rest_mass() / bodies[slot].velocity.gamma())
            .sum();
        let factor = 1.0 + left / rate;
        if (factor - 1.0).abs() < f64::EPSILON {
            break;
        }
        for &slot in slots {
            let body = &mut bodies[slot];
            let (mass, before) = (body.rest_mass(), body.energy());
            body.heat(factor);
            left -= mass * mass * (factor - 1.0) * (factor + 1.0) / (before + body.energy());
        }
    }
}

#[derive(Clone, Debug)]
pub struct SolverBodies {
    pub list: Vec<SolverBody>,
    slots: FxHashMap<BodyId, usize>,
    /// The velocity of the frame in which they are solved.
    pub frame: FourVelocity,
}

impl SolverBodies {
    pub fn new(frame: FourVelocity) -> Self {
        Self { list: Vec::new(), slots: FxHashMap::default(), frame }
    }

    /// A velocity in the world, as their frame measures it.
    #[inline]
    pub fn measure(&self, velocity: FourVelocity) -> FourVelocity {
        if self.frame == FourVelocity::REST { velocity } else { velocity.relative_to(self.frame) }
    }

    /// A body's index in `list`, to which it is added if need be.
    #[inline]
    pub fn slot(&mut self, bodies: &Bodies, id: BodyId) -> usize {
        if let Some(slot) = self.find(id) {
            return slot;
        }
        let body = SolverBody::new(bodies, id);
        self.slots.insert(id, self.list.len());
        self.list.push(SolverBody { velocity: self.measure(body.velocity), ..body });
        self.list.len() - 1
    }

    #[inline]
    pub fn find(&self, id: BodyId) -> Option<usize> {
        self.slots.get(&id).copied()
    }
}

impl Bodies {
    /// Gives a body the mass, spin and course that were solved for. Its velocity must be the world's.
    pub fn commit(&mut self, solved: &SolverBody, join: Join) {
        let (id, Moment { frame, tau }) = (solved.id, solved.start);
        if join == Join::Kick && self[id].link_count > 0 {
            self.log_impulse(
                id,
                (solved.velocity.vector() - frame.velocity.vector()) * self[id].mass,
            );
        }
        self.scale_mass(id, solved.mass / self.spinless_mass(id));
        self.set_spin(id, tau, solved.spin, solved.nudge);
        self.set_course(id, Moment { frame: frame.boosted_to(solved.velocity), tau }, join);
    }
}
