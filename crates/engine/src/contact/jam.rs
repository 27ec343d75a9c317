//! The last resort for a burst of bounces that will not end: the bodies go on as one lump.

use super::bounce::bounce;
use super::{Ignore, Party, Touch};
use crate::World;
use crate::body::BodyId;
use crate::spacetime::{FourVector, FourVelocity};
use std::collections::BTreeSet;

/// Jams in a row after which a contact is given up.
const HOPELESS: u8 = 12;

impl World {
    /// Gives everything that is wedged together with `first` one velocity. That conserves
    /// four-momentum among free bodies, and leaves no pair of them closing.
    pub(super) fn clear_jam(&mut self, pair: (BodyId, Party), touch: &Touch) {
        // A lump that has grown by slowing down may jam again at once; each try then takes in more.
        let first = pair.0;
        let tries = self.body(first).jams;
        self.body_mut(first).jams = tries.saturating_add(1);
        let margin = (4e-3 * libm::exp2(f64::from(tries))).min(4.0);
        // Only a body that spins, or changes its shape, can have no way at all to fit.
        if tries > HOPELESS && self.solid_graph_in(pair) {
            self.part(first, pair.1, Ignore::Push(touch.normal));
        }

        let mut waiting: Vec<_> =
            self.carriers(first, 0.5).into_iter().flatten().map(|carrier| carrier.0).collect();
        let (mut lump, mut bounds) = (BTreeSet::new(), Vec::new());
        while let Some(id) = waiting.pop() {
            if !lump.insert(id) {
                continue;
            }
            for collider in self.colliders(id) {
                self.body_mut(collider).burst = 0;
                self.visit_touches(collider, margin, |pair, touch| match self.yielding(pair.1) {
                    Some(other) => waiting.extend(
                        self.carriers(other, 0.5).into_iter().flatten().map(|carrier| carrier.0),
                    ),
                    None => bounds.push((pair, *touch)),
                });
            }
        }

        let momentum = |&id: &BodyId| self.moment(id).frame.velocity.vector() * self.burden(id);
        let total =
            lump.iter().map(momentum).fold(FourVector::ZERO, |sum, momentum| sum + momentum);
        let free = FourVelocity::along(total);
        let heating = total.ct / free.gamma() / lump.iter().map(|&id| self.burden(id)).sum::<f64>();
        let velocity = self.held_velocity(free, &bounds);
        for id in lump {
            self.stop_autopilot(id);
            self.disturbances += u64::from(self.is_player(id));
            self.heat(id, heating.max(1.0));
            self.strike(id, velocity);
        }
    }

    /// The lump's velocity once walls and scripted bodies have had their say.
    fn held_velocity(
        &mut self,
        mut velocity: FourVelocity,
        bounds: &[((BodyId, Party), Touch)],
    ) -> FourVelocity {
        let closes = |velocity: FourVelocity, touch: &Touch| {
            let closing = touch.normal.dot(touch.velocities[1].beta() - velocity.beta());
            Touch { closing, velocities: [velocity, touch.velocities[1]], ..*touch }.is_closing(1.0)
        };
        for _ in 0..16 {
            let Some((_, touch)) = bounds.iter().find(|bound| closes(velocity, &bound.1)) else {
                return velocity;
            };
            let face = FourVector::new(touch.normal.dot(touch.velocities[1].beta()), touch.normal);
            let rebound = super::touch::Rebound::Face(face);
            velocity = bounce([1.0, f64::INFINITY], [velocity, touch.velocities[1]], rebound, 0.0)
                .velocities[0];
        }
        // There is no way out. Walls hold, and a scripted body that still closes passes over.
        let wall = bounds.iter().find(|bound| matches!(bound.0.1, Party::Wall(_)));
        velocity = wall.or(bounds.first()).map_or(velocity, |bound| bound.1.velocities[1]);
        for &((crushed, press), touch) in bounds {
            if closes(velocity, &touch) {
                self.part(crushed, press, Ignore::Push(touch.normal));
            }
        }
        velocity
    }
}
