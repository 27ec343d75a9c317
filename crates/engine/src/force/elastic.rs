use crate::body::BodyId;
use crate::spacetime::{Drive, FourVector, FourVelocity, Moment};
use crate::world::Join;
use crate::{DVec2, World};
use std::ops::Range;

/// The hidden parts of an elastic body.
#[derive(Clone, Debug)]
pub struct Elastic {
    pub centre: BodyId,
    /// One for each point.
    pub particles: Range<BodyId>,
    /// The particles, and then the struts.
    pub parts: Range<BodyId>,
    /// One for each edge.
    pub links: Range<usize>,
}

impl World {
    pub(super) fn follow_elastics(&mut self) {
        for index in 0..self.forces.elastics.len() {
            let Elastic { centre, particles, .. } = self.forces.elastics[index].clone();
            let since = self.body(centre).worldline.last().start_time();
            let has_changed = |id| self.body(id).worldline.last().start_time() > since;
            if self.body(centre).ended().is_none() && particles.into_iter().any(has_changed) {
                self.place_elastic_centre(index, false);
            }
        }
    }

    /// Puts the centre at the particles' centre of energy, with their total four-momentum. So its
    /// rest mass holds the energy of the springs and of all inner motion.
    pub(crate) fn place_elastic_centre(&mut self, index: usize, is_first: bool) {
        let Elastic { centre, particles, links, .. } = self.forces.elastics[index].clone();
        let Moment { mut frame, tau } = self.moment(centre);
        let (mut total, mut moment) = (FourVector::ZERO, DVec2::ZERO);
        for id in particles {
            let particle = self.moment(id).frame;
            let momentum = particle.velocity.vector() * self.body(id).mass;
            total = total + momentum;
            moment += (particle.origin.position - frame.origin.position) * momentum.ct;
        }
        frame.origin.position += moment / total.ct;
        let springs: f64 = self.forces.links[links].iter().map(|link| link.energy()).sum();
        total.ct += springs / (self.c() * self.c() * frame.velocity.gamma());
        let frame = frame.boosted_to(FourVelocity::along(total));
        if is_first {
            let piece = self.spacetime.launch(frame, tau, Drive::default());
            self.body_mut(centre).worldline.restart(piece);
            self.body_mut(centre).mass = total.ct / frame.velocity.gamma();
        } else {
            self.set_mass(centre, total.ct / frame.velocity.gamma());
            self.add_piece(centre, self.spacetime.glide(frame, tau), Join::Smooth);
        }
    }
}
