//! Frees what has ended, once its last light has passed every observer.
//!
//! That is an event like any other, so a slot is taken again at the same instant in every run.

use crate::body::{Bodies, BodyId, History, Role};
use crate::build::Layers;
use crate::common::time_after;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A look at the whole world comes at most once in this part of the time that light needs to cross it.
const SPACING: f64 = 0.25;

#[derive(Clone, Debug)]
pub struct Reclaimer {
    /// Objects that have ended, and pasts that were left behind.
    waiting: BTreeSet<BodyId>,
    due: f64,
    /// The time that light needed to cross the world at the last look.
    crossing: f64,
}

impl Default for Reclaimer {
    fn default() -> Self {
        Self { waiting: BTreeSet::new(), due: f64::INFINITY, crossing: 0.0 }
    }
}

impl Reclaimer {
    #[inline]
    pub fn due(&self) -> f64 {
        self.due
    }

    /// Has a body that has ended freed in time. A part goes with its object.
    pub fn add(&mut self, bodies: &Bodies, id: BodyId) {
        if !bodies[id].is_part() && bodies.history() != History::All {
            self.waiting.insert(id);
            self.look_soon(bodies);
        }
    }

    /// Makes sure of another look, at which broken ropes go too.
    pub fn look_soon(&mut self, bodies: &Bodies) {
        if bodies.history() != History::All {
            self.due = self.due.min(time_after(bodies.now(), SPACING * self.crossing));
        }
    }

    pub fn handle_due(&mut self, layers: &mut Layers) {
        let (bodies, now) = (&layers.physics.bodies, layers.physics.bodies.now());
        let corners = bodies.observers_box();
        let is_watched = corners.0.is_finite();
        self.crossing =
            if is_watched { bodies.spacetime().longest_delay(corners.0, corners) } else { 0.0 };
        let last_seen = |id| if is_watched { bodies.last_seen(id, corners) } else { now };
        let (in_use, mut freed, mut next) = (bodies_in_use(layers), BTreeSet::new(), f64::INFINITY);
        let mut handled = 0..0;
        for &id in &self.waiting {
            if handled.contains(&id) {
                continue;
            }
            handled = layers.slots_with(id);
            // One that is held back waits for the end of what holds it, which brings another look.
            if handled.clone().any(|id| bodies[id].ended().is_none() || in_use.contains(&id)) {
                continue;
            }
            let time = handled
                .clone()
                .filter(|&id| !bodies[id].is_strut())
                .map(last_seen)
                .fold(0.0, f64::max);
            if time <= now { freed.extend(handled.clone()) } else { next = next.min(time) }
        }
        self.due = next.max(time_after(now, SPACING * self.crossing));
        if bodies.pasts().any(|(_, past)| freed.contains(&past)) {
            self.look_soon(bodies);
        }
        layers.physics.links.forget_broken_before(now - 2.0 * self.crossing);
        if !freed.is_empty() {
            add_dependants(&layers.physics.bodies, &mut freed);
            self.waiting.retain(|id| !freed.contains(id));
            free(layers, &freed);
        }
    }
}

/// The bodies that something still refers to.
fn bodies_in_use(Layers { physics, pilots, devices, .. }: &Layers) -> BTreeSet<BodyId> {
    let bodies = &physics.bodies;
    (devices.bodies_in_use(bodies))
        .chain(pilots.progress().sources().map(|id| id.0))
        .chain(pilots.main_pilots().map(|pilot| pilot.body))
        .chain(bodies.pasts().map(|(id, _)| id))
        .chain(bodies.iter().filter(|(_, body)| body.is_recorded()).map(|(id, _)| id))
        .collect()
}

/// Adds the hooks of pilots that go, and the products that will now never be born.
fn add_dependants(bodies: &Bodies, freed: &mut BTreeSet<BodyId>) {
    let goes = |id: BodyId| {
        let mut forebears = std::iter::successors(bodies[id].parent(), |&id| bodies[id].parent());
        forebears.any(|id| freed.contains(&id))
            || (bodies[id].role == Role::Hook && freed.contains(&bodies[id].family))
    };
    let dependants: Vec<_> = (0..bodies.next_id()).filter(|&id| goes(id)).collect();
    freed.extend(dependants);
}

fn free(Layers { roster, physics, pilots, devices, .. }: &mut Layers, freed: &BTreeSet<BodyId>) {
    freed.iter().for_each(|&id| Arc::make_mut(roster).remove(id));
    pilots.forget(freed);
    physics.free(freed);
    devices.forget(&physics.bodies, freed);
}
