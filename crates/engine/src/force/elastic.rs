//! Elastic bodies: particles that springs hold together.

use crate::body::{BodyId, Role};
use crate::spacetime::{FourVector, FourVelocity, Moment};
use crate::world::Join;
use crate::{DVec2, World};
use std::ops::Range;
use std::sync::Arc;

/// The hidden parts of an elastic body.
#[derive(Clone, Debug)]
pub struct Elastic {
    pub centre: BodyId,
    /// One for each point.
    pub particles: Range<BodyId>,
    /// The particles, and then the struts.
    pub parts: Range<BodyId>,
    /// The struts that end at each particle.
    pub struts: Arc<[Vec<BodyId>]>,
    /// One for each edge.
    pub links: Range<usize>,
    /// Of the particles, over `c`, when the centre was last placed.
    pub momentum: DVec2,
}

impl World {
    /// None, unless `id` is a particle of a solid elastic body.
    pub(crate) fn struts_at(&self, id: BodyId) -> &[BodyId] {
        let body = self.body(id);
        match (body.role, self.body(body.family).role) {
            (Role::Particle { .. }, Role::Elastic(index)) => {
                let elastic = &self.forces.elastics[index as usize];
                &elastic.struts[(id - elastic.particles.start) as usize]
            }
            _ => &[],
        }
    }

    /// The centre of a body that is left alone just coasts.
    pub(super) fn follow_elastics(&mut self) {
        for index in 0..self.forces.elastics.len() {
            let Elastic { centre, particles, momentum, .. } = self.forces.elastics[index].clone();
            let (since, total) = (
                self.body(centre).worldline.last().start_time(),
                self.four_momentum(particles.clone()),
            );
            let scale: f64 =
                particles.clone().map(|id| self.four_momentum(id..id + 1).space.length()).sum();
            let is_pushed = total.space.distance(momentum) > 1e-10 * scale
                || (scale > 0.0 && !self.spacetime.is_flat());
            if self.body(centre).ended().is_none()
                && (is_pushed || particles.into_iter().any(|id| self.body(id).last_bounce > since))
            {
                self.place_elastic_centre(index, false);
            }
        }
    }

    /// Over `c`.
    fn four_momentum(&self, bodies: Range<BodyId>) -> FourVector {
        bodies.fold(FourVector::ZERO, |sum, id| {
            sum + self.moment(id).frame.velocity.vector() * self.body(id).mass
        })
    }

    /// Puts the centre at the particles' centre of energy in their own frame, with their total
    /// four-momentum. So its rest mass holds the energy of the springs and of all inner motion.
    pub(crate) fn place_elastic_centre(&mut self, index: usize, is_first: bool) {
        let Elastic { centre, particles, links, .. } = self.forces.elastics[index].clone();
        let Moment { mut frame, tau } = self.moment(centre);
        let mut total = self.four_momentum(particles.clone());
        self.forces.elastics[index].momentum = total.space;
        let offset = |id| {
            (self.moment(id).frame.origin.position - frame.origin.position)
                * self.four_momentum(id..id + 1).dot(total)
        };
        frame.origin.position += particles.map(offset).sum::<DVec2>() / total.interval();
        let frame = frame.boosted_to(FourVelocity::along(total));
        let springs: f64 = self.forces.links[links].iter().map(|link| link.energy()).sum();
        total.ct += springs * frame.velocity.gamma() / (self.c() * self.c());
        if is_first {
            self.body_mut(centre).worldline = self.spacetime.worldline(frame, false);
            self.body_mut(centre).mass = total.ct / frame.velocity.gamma();
        } else {
            self.set_mass(centre, total.ct / frame.velocity.gamma());
            self.add_piece(centre, self.glide(frame, tau), Join::Smooth);
        }
    }
}
