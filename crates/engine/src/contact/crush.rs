//! Crushing. A script never tires, so it could feed energy without end to what it rattles or squeezes.
//! It gives way instead: it passes over the body until they have come apart, and a hinge between them breaks.

use super::row::{Limit, Row};
use super::solver::error_of;
use super::{ContactSolver, Touch};
use crate::Event;
use crate::body::{Bodies, Collider, SolverBody};
use crate::common::Happening;
use crate::spacetime::FourVelocity;

/// The most energy that a script may give a body, in the script's frame and as a multiple of the body's
/// rest energy. It is the gamma up to which the engine keeps its precision.
const MOST_ENERGY: f64 = 1e6;

/// What some rows ask of their bodies, before they are solved.
#[derive(Clone, Copy)]
pub struct Demand {
    /// The most by which a row misses its target.
    error: f64,
    /// The impulse that would give all the bodies the greatest speed that any row asks for.
    impulse: f64,
}

impl Demand {
    pub fn new(rows: &[Row], bodies: &[SolverBody], slots: impl Iterator<Item = usize>) -> Self {
        let error = error_of(rows, bodies);
        let hinges = rows.iter().filter(|row| row.limit == Limit::None);
        let speed = hinges.map(|row| row.target.abs()).fold(error, f64::max);
        Self { error, impulse: speed * slots.map(|slot| bodies[slot].energy()).sum::<f64>() }
    }

    /// Whether `row` works against others of `rows`, which have been solved. Rows that contradict each other
    /// stay unmet, while their impulses grow far beyond any that would move all the bodies, even past all numbers.
    pub fn is_refused(self, row: &Row, rows: &[Row], bodies: &[SolverBody]) -> bool {
        row.speed(|slot| bodies[slot].rates()).is_nan()
            || (row.impulse.abs() > 10.0 * self.impulse
                && error_of(rows, bodies) > 0.1 * self.error)
    }
}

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

    /// Breaks the hinge with this index, of which `touch` is one axis.
    pub fn break_hinge(&mut self, index: usize, touch: &Touch) {
        self.contacts.remove_hinge(self.bodies, index);
        self.give_way(touch);
        self.happenings.push(Happening::Snapped(Event::new(self.bodies.now(), touch.point.point)));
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
