//! The layers below pilots and devices, held together, and the few steps that span several of them.

mod decay;
mod query;
mod sensors;
mod step_control;
mod tick;

pub(crate) use decay::PlannedDecay;
pub use query::{QueryFilter, Shape, ShapeHit};

use crate::DVec2;
use crate::body::{Bodies, Body, BodyId, Collider, EndCause, History, Role, Walls};
use crate::common::Happening;
use crate::contact::{ContactSolver, Contacts, ProbeHit};

use crate::link::Links;
use crate::photon::Photons;
use crate::prediction::{DueEvent, Predictor, RayHit};
use crate::spacetime::Spacetime;
use decay::Decays;
use sensors::Sensors;
use std::collections::BTreeSet;

/// All that pilots and devices may touch.
#[derive(Clone, Debug)]
pub struct Physics {
    pub bodies: Bodies,
    pub predictor: Predictor,
    pub links: Links,
    pub contacts: Contacts,
    pub photons: Photons,
    pub decays: Decays,
    pub sensors: Sensors,
    /// What any layer has to report to the world's user, oldest first.
    pub happenings: Vec<Happening>,
}

impl Physics {
    pub fn new(
        spacetime: Spacetime,
        walls: std::sync::Arc<Walls>,
        history: History,
        contacts: Contacts,
        drag: f64,
    ) -> Self {
        Self {
            bodies: Bodies::new(spacetime, walls, history, drag),
            predictor: Predictor::default(),
            links: Links::default(),
            contacts,
            photons: Photons::default(),
            decays: Decays::default(),
            sensors: Sensors::default(),
            happenings: Vec::new(),
        }
    }

    /// A copy to run ahead, which reports no contacts and needs no sensors.
    /// It takes over the storage of a `spare` one.
    pub fn fork(&self, spare: Option<Self>) -> Self {
        let (bodies, predictor) = spare.map(|spare| (spare.bodies, spare.predictor)).unzip();
        let mut contacts = self.contacts.clone();
        contacts.is_reporting = false;
        Self {
            bodies: self.bodies.fork(bodies),
            predictor: self.predictor.fork(predictor),
            links: self.links.clone(),
            contacts,
            photons: self.photons.clone(),
            decays: self.decays.clone(),
            sensors: Sensors::default(),
            happenings: Vec::new(),
        }
    }

    /// Starts simulating bodies that have just been inserted.
    pub fn admit(&mut self, ids: impl IntoIterator<Item = BodyId>) {
        if self.predictor.make_room(&self.bodies) {
            (0..self.bodies.next_id()).for_each(|id| self.bodies.log_change(id));
        }
        for id in ids {
            if self.bodies.wants_steps(id) {
                self.bodies.relaunch(id);
            }
            self.bodies.log_change(id);
        }
    }

    /// Has bodies in the simulation take on a change of what they are tied to or collide with.
    pub fn readmit(&mut self, ids: impl IntoIterator<Item = BodyId>) {
        for id in ids {
            let root = self.bodies.root(id);
            match self.bodies[root].role {
                _ if self.bodies[root].ended().is_some() => {}
                Role::Free | Role::Particle { .. } => self.bodies.relaunch(root),
                Role::Scripted => self.bodies.wake_all_islands(),
                _ => {}
            }
            self.bodies.log_change(id);
        }
    }

    /// Looks at what overlaps the bodies that the world is built with. Those with an inside find all that matters.
    pub fn sort_out_start(&mut self) {
        for id in 0..self.bodies.next_id() {
            if self.bodies[id].is_filled() {
                self.contact_solver().sort_out_start(id);
            }
        }
    }

    /// Looks at what overlaps bodies that have just come, or may now collide with more. They must have been predicted.
    pub fn sort_out_arrivals(&mut self, ids: impl IntoIterator<Item = BodyId>) {
        for id in ids {
            if self.bodies[id].is_solid() {
                self.contact_solver().sort_out_arrival(id);
            }
        }
    }

    /// Frees bodies that have ended, and all that the layers keep for them.
    pub fn free(&mut self, freed: &BTreeSet<BodyId>) {
        let is_freed = |(index, ends): (usize, [(BodyId, DVec2); 2])| {
            ends.iter().any(|end| freed.contains(&end.0)).then_some(index)
        };
        for index in self.contacts.hinge_ends().filter_map(is_freed).collect::<Vec<_>>() {
            self.contacts.remove_hinge(&mut self.bodies, index);
        }
        self.links.forget(freed);
        self.decays.forget(freed);
        self.predictor.forget(freed);
        self.bodies.free(freed);
    }

    /// Inserts and admits one body.
    pub fn spawn(&mut self, id: BodyId, body: Body) {
        self.bodies.insert(id, body);
        self.admit([id]);
    }

    /// Acts on a body's entry in the agenda. See [`ContactSolver::resolve_hit`] for what it returns.
    #[inline]
    pub fn handle_due(&mut self, id: BodyId) -> Option<ProbeHit> {
        match self.predictor.handle_due(&self.bodies, id) {
            DueEvent::Hit(collider) => {
                let hit = self.contact_solver().resolve_hit(id, collider);
                self.links.follow_elastics(&mut self.bodies);
                return hit;
            }
            DueEvent::Expired if !self.bodies.extend_course(id) => self.swallow(id),
            DueEvent::Expired | DueEvent::None => {}
        }
        None
    }

    /// Bounces the photon that is due, or has its way searched further.
    pub fn handle_photon(&mut self) {
        if let Some(contact) = self.photons.handle_due(&mut self.bodies) {
            self.links.follow_elastics(&mut self.bodies);
            self.contacts.count_impact();
            self.happenings
                .extend(self.contacts.is_reporting.then_some(Happening::Contact(contact)));
        }
    }

    /// Drops the contact filter's expired rules, and has their bodies predicted again.
    pub fn expire_filter_rules(&mut self) {
        for (pair, is_stuck) in self.predictor.filter_mut().expire_rules(&self.bodies) {
            self.bodies.log_change(pair.0);
            self.bodies
                .movers_of(pair)
                .filter(|_| is_stuck)
                .for_each(|id| self.bodies.ease_out(id));
        }
    }

    /// Ends a body's worldline, with its parts and whatever is tied to it.
    pub fn end(&mut self, id: BodyId, cause: EndCause) {
        if self.bodies[id].ended().is_some() {
            return;
        }
        self.links.untie_body(&mut self.bodies, id);
        self.bodies.end(id, cause);
        self.links.parts_of(&self.bodies[id]).for_each(|part| self.end(part, cause));
    }

    /// Ends a body that has reached a horizon or a cone's tip. An elastic one goes as a whole.
    fn swallow(&mut self, id: BodyId) {
        let is_particle = matches!(self.bodies[id].role, Role::Particle { .. });
        self.end(if is_particle { self.bodies[id].family } else { id }, EndCause::Swallowed);
    }

    /// The first collider that `blocks` on a segment, at a world time.
    pub fn raycast(
        &self,
        segment: (DVec2, DVec2),
        time: f64,
        blocks: impl Fn(Collider) -> bool,
    ) -> Option<RayHit> {
        self.predictor.raycast(&self.bodies, segment, time, blocks)
    }

    /// Whether no wall and no other scripted body lies between a place and the centre of `target`, at a world time.
    /// One that the centre is no more than `depth` behind does not count.
    pub fn can_reach(&self, from: DVec2, target: BodyId, depth: f64, time: f64) -> bool {
        let centre = self.bodies[target].at(time, self.bodies.c()).frame.origin.position;
        let is_in_the_way = |hit: RayHit| hit.point.distance(centre) > depth + 1e-9 * hit.distance;
        !self
            .raycast((from, centre), time, |collider| self.is_barrier(collider, target))
            .is_some_and(is_in_the_way)
    }

    /// Whether a wall, or a scripted body other than `mover`, lies across a segment at a world time.
    pub fn is_barred(&self, segment: (DVec2, DVec2), mover: BodyId, time: f64) -> bool {
        self.raycast(segment, time, |collider| self.is_barrier(collider, mover)).is_some()
    }

    fn is_barrier(&self, collider: Collider, except: BodyId) -> bool {
        collider != Collider::Body(except) && self.bodies.yielding(collider).is_none()
    }

    /// The first solid thing on a segment, at a world time, that is not of the family of `except`.
    pub fn raycast_excluding(
        &self,
        segment: (DVec2, DVec2),
        time: f64,
        except: Option<&Body>,
    ) -> Option<RayHit> {
        let family = except.map(|body| body.family);
        self.raycast(segment, time, |collider| {
            !matches!(collider, Collider::Body(id) if Some(self.bodies[id].family) == family)
        })
    }

    #[inline]
    fn contact_solver(&mut self) -> ContactSolver<'_> {
        let Self { contacts, bodies, predictor, happenings, .. } = self;
        ContactSolver { contacts, bodies, predictor, happenings }
    }
}
