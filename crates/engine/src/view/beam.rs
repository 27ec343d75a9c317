//! The flashes of beams in a view.

use super::View;
use crate::Sight;
use crate::device::Photon;
use crate::eye::Sighting;
use crate::spacetime::FourVelocity;
use crate::world::World;

/// One flash of a beam in a [`View`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flash {
    /// Where it is; for one that has just hit something, where it did.
    pub at: Sighting,
    /// Its frequency as the observer would measure it, as a multiple of green's.
    pub frequency: f64,
    /// Whether it follows the one before it in the same beam.
    pub is_joined: bool,
    /// Whether a jump can clear it.
    pub is_low: bool,
}

impl View<'_> {
    /// The flashes of all beams, each beam from its front to its tail.
    pub fn flashes(&self) -> Vec<Flash> {
        // Flashes that are yet to be sent exist only in a copy that has run ahead.
        let world = self.futures.first().filter(|_| self.sight == Sight::Now).unwrap_or(self.world);
        let mut photons: Vec<_> = world.layers().devices.photons().collect();
        photons.sort_by_key(|photon| (photon.sender, photon.serial));
        let (mut flashes, mut last, mut impact) = (Vec::new(), None, None);
        for photon in photons {
            let follows = |earlier: &Photon| {
                earlier.sender == photon.sender && earlier.serial + 1 == photon.serial
            };
            let Some((flash, is_spent)) = self.flash(world, photon) else { continue };
            if is_spent {
                impact = Some((photon, flash));
                continue;
            }
            if let Some((earlier, flash)) = impact.take().filter(|impact| follows(impact.0)) {
                flashes.push(flash);
                last = Some(earlier);
            }
            let near = |earlier: &Photon| {
                (world.bodies()[earlier.body].worldline.piece(0).start_time()
                    - world.bodies()[photon.body].worldline.piece(0).start_time())
                .abs()
                    < 0.2
            };
            flashes.push(Flash {
                is_joined: last.is_some_and(|last| follows(last) && (near(last) || last.has_hit)),
                ..flash
            });
            last = Some(photon);
        }
        flashes
    }

    /// A photon as a flash in this view, and whether it has already hit something.
    fn flash(&self, world: &World, photon: &Photon) -> Option<(Flash, bool)> {
        let body = &world.bodies()[photon.body];
        let crossing = self.cross(world, photon.body).filter(|crossing| crossing.tau >= 0.0)?;
        let flash = |at, velocity: FourVelocity| Flash {
            at,
            frequency: photon.frequency_at(velocity),
            is_joined: false,
            is_low: body.height.is_finite(),
        };
        let sighting = self.eye.sighting(crossing);
        if sighting.time <= photon.ends.min(world.time() + 1e-9) {
            return Some((flash(sighting, crossing.velocity), false));
        }
        let has_just_hit = photon.has_hit && sighting.time < photon.ends + 0.1;
        let place = self
            .place(body.at(photon.ends, world.c()).frame.origin.position)
            .filter(|_| has_just_hit)?;
        Some((flash(place, crossing.velocity), true))
    }
}
