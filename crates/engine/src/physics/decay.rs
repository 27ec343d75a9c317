//! Decays: a body is replaced by two, with the same four-momentum.

use super::Physics;
use crate::DVec2;
use crate::body::{Bodies, Body, BodyId, EndCause, Role};
use crate::common::{Agenda, Happening};
use crate::spacetime::{FourVector, FourVelocity, Frame};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone, Copy, Debug)]
pub struct PlannedDecay {
    /// The reading of the parent's clock.
    pub tau: f64,
    /// A unit vector along the parent's own axes, for the first product.
    pub direction: DVec2,
    /// Bodies that are still unborn.
    pub products: [BodyId; 2],
}

#[derive(Clone, Debug, Default)]
pub struct Decays {
    by_parent: Arc<BTreeMap<BodyId, PlannedDecay>>,
    /// Has an entry for each body up to the last parent.
    agenda: Agenda,
}

impl Decays {
    pub fn add(&mut self, parent: BodyId, decay: PlannedDecay) {
        Arc::make_mut(&mut self.by_parent).insert(parent, decay);
        self.agenda.grow(self.by_parent.keys().next_back().map_or(0, |&last| last as usize + 1));
    }

    /// Drops the decays of bodies that have been freed.
    pub fn forget(&mut self, freed: &BTreeSet<BodyId>) {
        if freed.iter().any(|id| self.by_parent.contains_key(id)) {
            Arc::make_mut(&mut self.by_parent).retain(|parent, _| !freed.contains(parent));
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.by_parent.is_empty()
    }

    /// The world time of the next decay, and its parent.
    #[inline]
    pub fn next_due(&self) -> (f64, BodyId) {
        self.agenda.first()
    }

    pub fn refresh(&mut self, bodies: &Bodies, changed: &[BodyId]) {
        for (&id, decay) in changed.iter().filter_map(|id| Some((id, self.by_parent.get(id)?))) {
            let due = match bodies[id].ended() {
                Some(_) => f64::INFINITY,
                None => bodies[id].time_at_clock(decay.tau, bodies.c()).max(bodies.now()),
            };
            self.agenda.set(id, due);
        }
    }
}

/// The momentum over c with which two products of these masses leave a parent at rest.
fn recoil(parent: f64, [a, b]: [f64; 2]) -> f64 {
    let [sum, difference] = [(a + b) / parent, (a - b) / parent];
    0.5 * parent
        * ((1.0 - sum).max(0.0) * (1.0 + sum) * (1.0 - difference) * (1.0 + difference)).sqrt()
}

impl Physics {
    /// Replaces a body by its products, and returns those. They have yet to be admitted.
    pub fn decay(&mut self, parent: BodyId) -> [BodyId; 2] {
        let PlannedDecay { direction, products, .. } = self.decays.by_parent[&parent];
        let (frame, spacetime) = (self.bodies.moment(parent).frame, *self.bodies.spacetime());
        let masses = products.map(|id| self.bodies[id].mass);
        let momentum = direction * recoil(self.bodies.rest_mass(parent), masses);
        self.end(parent, EndCause::Removed);
        for (id, momentum) in products.into_iter().zip([momentum, -momentum]) {
            let unborn = &self.bodies[id];
            let mut body = if unborn.role == Role::Light {
                let light = frame.to_world(FourVector::new(momentum.length(), momentum)).space;
                self.photons.add(id);
                Body::light(id, &spacetime, (frame.origin, light.normalize()), light.length())
            } else {
                let start: Frame = frame.boosted(FourVelocity::from_proper(momentum / unborn.mass));
                unborn.copied_as(id, spacetime.worldline(start, false))
            };
            body.extras = unborn.extras.clone();
            (body.extras_mut().parent, body.extras_mut().ended) = (None, None);
            self.bodies.insert(id, body);
        }
        // They start in one place, so they pass through each other until they are clear.
        let clear = products.iter().map(|&id| self.bodies[id].reach()).sum();
        if products.iter().all(|&id| self.bodies[id].is_solid()) {
            self.predictor.filter_mut().ignore(&self.bodies, products, clear);
        }
        self.happenings.push(Happening::Decayed {
            parent: self.bodies.handle(parent),
            event: frame.origin,
            products: products.map(|id| self.bodies.handle(id)),
        });
        products
    }
}
