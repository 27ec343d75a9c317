//! Elastic bodies: particles that springs hold together, and a centre that follows them.

use super::end::End;
use super::state::Link;
use super::{LinkId, Links};
use crate::DVec2;
use crate::body::{Bodies, Body, BodyId, Join, Role};
use crate::spacetime::{FourVector, FourVelocity, Moment};
use std::ops::Range;
use std::sync::Arc;

/// The hidden parts of an elastic body.
#[derive(Clone, Debug)]
pub struct Elastic {
    /// The particles' ids, one for each point of the graph.
    pub particles: Range<BodyId>,
    /// The ids of the particles, and then of the struts.
    pub parts: Range<BodyId>,
    /// The springs, one for each edge of the graph.
    pub springs: Arc<[LinkId]>,
    /// The particles' momentum over `c`, when the centre was last placed.
    momentum: DVec2,
}

/// The total four-momentum of the bodies `ids`, divided by `c`.
fn four_momentum(bodies: &Bodies, ids: Range<BodyId>) -> FourVector {
    ids.fold(FourVector::ZERO, |sum, id| {
        sum + bodies.moment(id).frame.velocity.vector() * bodies[id].mass
    })
}

impl Links {
    /// The parts of `body`, if it is elastic.
    pub fn elastic(&self, body: &Body) -> Option<&Elastic> {
        self.elastics.get(&body.family).filter(|_| body.role == Role::Elastic)
    }

    /// The particles and struts of `body`; none unless it is elastic.
    pub fn parts_of(&self, body: &Body) -> Range<BodyId> {
        self.elastic(body).map_or(0..0, |elastic| elastic.parts.clone())
    }

    /// Where a body's centre, and then each of its points, is at a world time. An elastic body's points
    /// are its particles.
    pub fn outline(&self, bodies: &Bodies, id: BodyId, time: f64) -> Vec<DVec2> {
        let Moment { frame, tau } = bodies[id].at(time, bodies.c());
        let paths = bodies[id].graph.iter().flat_map(|graph| (0..).zip(&graph.points));
        let ends = paths.map(|(index, path)| match self.elastic(&bodies[id]) {
            Some(elastic) => End::centre(elastic.particles.start + index),
            None => End::On(id, path.at(tau).0),
        });
        [frame.origin.position].into_iter().chain(ends.map(|end| end.at(bodies, time).0)).collect()
    }

    /// A body's energy over `c^2` at a world time, with each part weighed by the lapse where it is.
    pub fn energy_with_potential(&self, bodies: &Bodies, id: BodyId, time: f64) -> f64 {
        let lapse = |place| bodies.spacetime().chart(place).lapse;
        let of_body = |id: BodyId| {
            let Moment { frame, tau } = bodies[id].at(time, bodies.c());
            bodies[id].rest_mass(tau) * frame.velocity.gamma() * lapse(frame.origin.position)
        };
        let Some(elastic) = self.elastic(&bodies[id]) else { return of_body(id) };
        let of_spring = |&spring: &LinkId| {
            let Link { ends, energy, .. } = self.all[spring];
            let [from, to] = ends.map(|end| end.at(bodies, time).0);
            energy / bodies.c().powi(2) * lapse(from.midpoint(to))
        };
        elastic.particles.clone().map(of_body).chain(elastic.springs.iter().map(of_spring)).sum()
    }

    /// Adds an elastic body, and its `parts` in the slots after it: `particles` of them, then struts.
    pub fn add_elastic(
        &mut self,
        bodies: &mut Bodies,
        centre: Body,
        (parts, particles): (Vec<Body>, usize),
        springs: Vec<Link>,
    ) {
        let (id, first) = (centre.family, centre.family + 1);
        let (particles, slots) =
            (first..first + particles as BodyId, first..first + parts.len() as BodyId);
        bodies.insert(id, Body { role: Role::Elastic, radius: 0.0, ..centre });
        slots.clone().zip(parts).for_each(|(slot, part)| bodies.insert(slot, part));
        let springs = springs.into_iter().map(|spring| self.tie(bodies, spring)).collect();
        self.elastics
            .insert(id, Elastic { particles, parts: slots, springs, momentum: DVec2::ZERO });
        let (start, mass) = self.measure_centre(bodies, id);
        let worldline = bodies.spacetime().worldline(start.frame, false);
        bodies.overwrite(id, |centre| (centre.worldline, centre.mass) = (worldline, mass));
    }

    /// Moves the centre of each elastic body that has been pushed. One that is left alone just coasts.
    #[inline]
    pub fn follow_elastics(&mut self, bodies: &mut Bodies) {
        if self.elastics.is_empty() {
            return;
        }
        let centre = |&id: &BodyId| {
            matches!(bodies[id].role, Role::Particle { .. }).then_some(bodies[id].family)
        };
        let mut changed: Vec<_> = bodies.changed().iter().filter_map(centre).collect();
        changed.sort_unstable();
        changed.dedup();
        for centre in changed {
            let Elastic { ref particles, momentum, .. } = self.elastics[&centre];
            let total = four_momentum(bodies, particles.clone());
            let scale: f64 =
                particles.clone().map(|id| four_momentum(bodies, id..id + 1).space.length()).sum();
            let is_pushed = total.space.distance(momentum) > 1e-10 * scale
                || (scale > 0.0 && !bodies.spacetime().is_flat());
            if bodies[centre].ended().is_none()
                && (is_pushed
                    || particles.clone().any(|id| bodies[id].bounces.time == bodies.now()))
            {
                let (start, mass) = self.measure_centre(bodies, centre);
                bodies.set_mass(centre, mass);
                // It takes the step of its first particle.
                bodies.add_piece(centre, bodies.glide(centre + 1, start), Join::Smooth);
            }
        }
    }

    /// The body's centre of energy in its own frame, moving with its total four-momentum, and
    /// its rest mass. That mass holds the energy of the springs and of all inner motion.
    fn measure_centre(&mut self, bodies: &Bodies, centre: BodyId) -> (Moment, f64) {
        let elastic =
            self.elastics.get_mut(&centre).expect("an elastic body is listed until it is freed");
        let Moment { mut frame, tau } = bodies.moment(centre);
        let mut total = four_momentum(bodies, elastic.particles.clone());
        elastic.momentum = total.space;
        // The energy of a spring sits half way along it.
        let springs = elastic.springs.iter().map(|&spring| {
            let Link { ends, energy, .. } = self.all[spring];
            let middle = ends[0].now(bodies).0.midpoint(ends[1].now(bodies).0);
            (middle, FourVector::new(energy / bodies.c().powi(2), DVec2::ZERO))
        });
        total = springs.clone().fold(total, |sum, spring| sum + spring.1);
        let particles = (elastic.particles.clone())
            .map(|id| (bodies.moment(id).frame.origin.position, four_momentum(bodies, id..id + 1)));
        let offset =
            |(place, part): (DVec2, FourVector)| (place - frame.origin.position) * part.dot(total);
        frame.origin.position +=
            particles.chain(springs).map(offset).sum::<DVec2>() / total.interval();
        let frame = frame.boosted_to(FourVelocity::along(total));
        (Moment { frame, tau }, total.ct / frame.velocity.gamma())
    }
}
