//! Crushing. A script never tires, so it could feed energy without end to what it rattles or squeezes.
//! It gives way instead: it passes over the body until they have come apart.

use super::{ContactSolver, Touch};
use crate::body::{Bodies, Collider, SolverBody};
use crate::spacetime::FourVelocity;

/// The most energy that a script may give a body, in the script's frame and as a multiple of the body's
/// rest energy. It is the gamma up to which the engine keeps its precision.
const MOST_ENERGY: f64 = 1e6;

impl Touch {
    /// Whether a script moves either side of it.
    pub fn is_driven(&self, bodies: &Bodies) -> bool {
        bodies[self.pair.0].has_scripted_parts()
            || matches!(self.pair.1, Collider::Body(id) if bodies[id].has_scripted_parts()
                || (!bodies[id].yields() && self.point.velocities[1] != FourVelocity::REST))
    }

    /// Whether it is driven, and a body of this velocity and mass has too much energy against it.
    fn crushes(&self, bodies: &Bodies, velocity: FourVelocity, mass: f64) -> bool {
        // Heat counts as energy once it has made a body heavier than any that the world was given.
        let heating = (mass / bodies.greatest_free_mass()).max(1.0);
        let energy = velocity.relative_to(self.point.velocities[1]).gamma() * heating;
        // A wedge that would drive it out faster than light leaves it no number at all.
        self.is_driven(bodies) && (energy > MOST_ENERGY || energy.is_nan())
    }

    /// Whether it closes with too much energy.
    pub fn is_crushing(&self, bodies: &Bodies) -> bool {
        let mut movers = bodies.movers_of(self.pair);
        movers.any(|id| self.crushes(bodies, self.point.velocities[0], bodies[id].mass))
    }

    /// Whether it would leave any of `solved`, whose velocities are in `frame`, with too much energy.
    pub fn would_crush<'a>(
        &self,
        bodies: &Bodies,
        mut solved: impl Iterator<Item = &'a SolverBody>,
        frame: FourVelocity,
    ) -> bool {
        self.is_driven(bodies)
            && solved
                .any(|body| self.crushes(bodies, frame.compose(body.velocity), body.rest_mass()))
    }
}

impl ContactSolver<'_> {
    /// Has the two sides of a contact pass over each other. Returns false if one is a wall, which holds.
    pub fn give_way(&mut self, touch: &Touch) -> bool {
        let (id, Collider::Body(other)) = touch.pair else { return false };
        self.predictor.filter_mut().ignore(self.bodies, [id, other], 0.0);
        self.bodies.log_change(id);
        true
    }

    /// Has each of `touches` that `crushes` give way, and returns whether any did.
    pub fn give_way_where<'a>(
        &mut self,
        touches: impl IntoIterator<Item = &'a Touch>,
        crushes: impl Fn(&Touch, &Bodies) -> bool,
    ) -> bool {
        let mut has_given_way = false;
        for touch in touches {
            has_given_way |= crushes(touch, self.bodies) && self.give_way(touch);
        }
        has_given_way
    }
}
