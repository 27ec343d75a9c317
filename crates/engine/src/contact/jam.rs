//! The last resort for a burst of bounces that will not end: the bodies go on as one lump.

use super::ContactSolver;
use super::bounce::bounce;
use crate::body::{BodyId, Collider, Pair};
use crate::geometry::{ContactPoint, Rebound};
use crate::prediction::Ignore;
use crate::spacetime::{FourVector, FourVelocity};
use std::collections::BTreeSet;

/// Jams in a row after which a contact is given up.
const HOPELESS: u8 = 12;
/// A body that rattles at more than this gamma is gaining energy without end, if anything can give it.
const RUNAWAY_GAMMA: f64 = 1e5;
/// So is one that still closes at this part of c after many lossy bounces; it gains mass instead.
const LOSSY_RUNAWAY: f64 = 0.5;
/// By way of other bodies a script can multiply a mass again and again, until it has grown by this factor.
const MOST_HEATING: f64 = 1e12;

impl ContactSolver<'_> {
    /// True once crushing by the scripted body `b` has multiplied the mass of `a` by the most that is
    /// allowed. The pair then stops colliding.
    pub(super) fn is_overheated(&self, (a, b): Pair) -> bool {
        let is_hot = |(id, _): (BodyId, f64)| {
            let body = &self.bodies[id];
            body.extras
                .as_ref()
                .and_then(|extras| extras.mass_before_heating)
                .is_some_and(|cold| body.mass > MOST_HEATING * cold)
        };
        self.is_scripted(b) && self.bodies.carriers(a, 0.5).into_iter().flatten().any(is_hot)
    }

    fn is_scripted(&self, collider: Collider) -> bool {
        matches!(collider, Collider::Body(id) if !self.bodies[id].yields())
    }

    /// Whether a script or a spin, neither of which ever tires, has driven one of a pair to a runaway.
    pub(super) fn is_pumped(
        &self,
        (a, b): Pair,
        touch: &ContactPoint,
        should_be_calm: bool,
    ) -> bool {
        let mut free = [Some(a), self.bodies.yielding(b)].into_iter().flatten();
        let spins = |id| self.bodies[id].solid_graph().is_some_and(|graph| !graph.is_still());
        let is_too_fast = |id| {
            let mut carriers = self.bodies.carriers(id, 0.5).into_iter().flatten();
            carriers
                .any(|carrier| self.bodies.moment(carrier.0).frame.velocity.gamma() > RUNAWAY_GAMMA)
        };
        let is_too_hard = should_be_calm && touch.own_closing() > LOSSY_RUNAWAY * self.bodies.c();
        (self.is_scripted(b) || free.clone().any(spins)) && (is_too_hard || free.any(is_too_fast))
    }

    /// Gives everything that is wedged together with `first` one velocity. That conserves
    /// four-momentum among free bodies, and leaves no pair of them closing. If it `is_pumped`, it
    /// takes the velocity of the slower of the touching places, and the pump gets its energy back.
    pub(super) fn clear_jam(&mut self, pair: Pair, touch: &ContactPoint, is_pumped: bool) {
        // A lump that has grown by slowing down may jam again at once; each try then takes in more.
        let first = pair.0;
        let tries = self.bodies[first].bounces.jams;
        self.bodies.bounces_mut(first).jams = tries.saturating_add(1);
        let margin = (4e-3 * libm::exp2(f64::from(tries))).min(4.0);
        // Only a body that spins, changes its shape or is in a scripted vice can have no way at all to fit.
        let is_hopeless = tries > HOPELESS || (is_pumped && tries > 0 && self.is_scripted(pair.1));
        if is_hopeless && (self.solid_graph_in(pair) || self.is_scripted(pair.1)) {
            self.ignore(pair, Ignore::Push(touch.normal));
        }

        let mut waiting: Vec<_> = self
            .bodies
            .carriers(first, 0.5)
            .into_iter()
            .flatten()
            .map(|carrier| carrier.0)
            .collect();
        let (mut lump, mut bounds) = (BTreeSet::new(), Vec::new());
        while let Some(id) = waiting.pop() {
            if !lump.insert(id) {
                continue;
            }
            for collider in self.bodies.colliders(id) {
                self.bodies.bounces_mut(collider).burst = 0;
                self.predictor.visit_contacts(self.bodies, collider, margin, |pair, touch| {
                    match self.bodies.yielding(pair.1) {
                        Some(other) => waiting.extend(
                            self.bodies
                                .carriers(other, 0.5)
                                .into_iter()
                                .flatten()
                                .map(|carrier| carrier.0),
                        ),
                        None => bounds.push((pair, *touch)),
                    }
                });
            }
        }

        // In the frame of the member with most energy, where their sum keeps its digits at any speed.
        let velocity_of = |id: BodyId| self.bodies.moment(id).frame.velocity;
        let energy = |id: &BodyId| velocity_of(*id).gamma() * self.bodies.mass_with_load(*id);
        let leader = lump.iter().copied().max_by(|a, b| energy(a).total_cmp(&energy(b)));
        let frame = velocity_of(leader.unwrap_or(first));
        let momentum = |&id: &BodyId| {
            velocity_of(id).relative_to(frame).vector() * self.bodies.mass_with_load(id)
        };
        let total =
            lump.iter().map(momentum).fold(FourVector::ZERO, |sum, momentum| sum + momentum);
        let drift = FourVelocity::along(total);
        let heating = total.ct
            / drift.gamma()
            / lump.iter().map(|&id| self.bodies.mass_with_load(id)).sum::<f64>();
        let slower = touch.velocities
            [usize::from(touch.velocities[1].gamma() < touch.velocities[0].gamma())];
        let (free, heating) =
            if is_pumped { (slower, 1.0) } else { (frame.compose(drift), heating) };
        let velocity = self.held_velocity(free, &bounds);
        for id in lump {
            self.bodies.end_manoeuvre(id);

            self.bodies.scale_mass(id, heating.max(1.0));
            self.bodies.apply_impact(id, velocity);
        }
    }

    /// The lump's velocity once walls and scripted bodies have had their say.
    fn held_velocity(
        &mut self,
        mut velocity: FourVelocity,
        bounds: &[(Pair, ContactPoint)],
    ) -> FourVelocity {
        let closes = |velocity: FourVelocity, touch: &ContactPoint| {
            let closing = touch.normal.dot(touch.velocities[1].beta() - velocity.beta());
            ContactPoint { closing, velocities: [velocity, touch.velocities[1]], ..*touch }
                .is_closing(1.0)
        };
        for _ in 0..16 {
            let Some((_, touch)) = bounds.iter().find(|bound| closes(velocity, &bound.1)) else {
                return velocity;
            };
            let face = FourVector::new(touch.normal.dot(touch.velocities[1].beta()), touch.normal);
            let rebound = Rebound::Face(face);
            velocity = bounce([1.0, f64::INFINITY], [velocity, touch.velocities[1]], rebound, 0.0)
                .velocities[0];
        }
        // There is no way out. Walls hold, and a scripted body that still closes passes over.
        let wall = bounds.iter().find(|bound| matches!(bound.0.1, Collider::Wall(_)));
        velocity = wall.or(bounds.first()).map_or(velocity, |bound| bound.1.velocities[1]);
        for &((crushed, press), touch) in bounds {
            if closes(velocity, &touch) {
                self.ignore((crushed, press), Ignore::Push(touch.normal));
            }
        }
        velocity
    }
}
