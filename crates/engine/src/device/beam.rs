//! A beam is a train of flashes, each a body that no clock could tell from light. So it has a front
//! and a tail, bends under gravity, and takes its colour from a moving mirror, by the engine's own
//! rules of motion and collision.

use super::{Laser, Stimulus};
use crate::agenda::Agenda;
use crate::body::{Body, BodyId, Role};
use crate::contact::{Collider, ContactPoint};
use crate::spacetime::{FourVelocity, Frame};
use crate::{DVec2, Fate, World};
use std::collections::VecDeque;

/// A flash's `gamma v / c` in the frame that sends it. Its frequency in any other frame is in
/// proportion to its gamma there.
pub const SENT_GAMMA: f64 = 1e5;
/// Seconds of the sender's clock between two flashes.
pub const FLASH_INTERVAL: f64 = 1.0 / 30.0;
/// Nothing that crosses a beam at up to 10 m/s can slip between two flashes of this radius.
const FLASH_RADIUS: f64 = 0.17;
/// A spent flash's body is used again once light could have gone this far since, in metres.
const REMEMBERED_FOR: f64 = 120.0;

#[derive(Clone, Copy, Debug)]
pub struct Photon {
    pub body: BodyId,
    pub sender: BodyId,
    /// Counts the sender's flashes.
    pub serial: u64,
    /// The world time at which it was sent.
    pub sent: f64,
    frequency: f64,
    deadly: bool,
    /// The world time at which it has flown its range, or at which it ended.
    pub ends: f64,
    /// Whether it ended by hitting something.
    pub has_hit: bool,
}

impl Photon {
    /// As measured by someone who finds it moving with `velocity`.
    pub fn frequency_at(&self, velocity: FourVelocity) -> f64 {
        self.frequency * velocity.gamma() / SENT_GAMMA
    }
}

/// Every flash that is lit or lately spent.
#[derive(Clone, Debug, Default)]
pub struct Photons {
    /// In order of body. The other fields hold places in this list.
    list: Vec<Photon>,
    /// When each one that is lit will have flown its range.
    ends: Agenda,
    /// The earliest first.
    spent: VecDeque<usize>,
}

impl Photons {
    pub fn iter(&self) -> impl Iterator<Item = &Photon> {
        self.list.iter()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub(super) fn next_end(&self) -> f64 {
        self.ends.first().0
    }
}

impl World {
    pub(super) fn emit(&mut self, sender: BodyId, frame: Frame, direction: DVec2, beam: &Laser) {
        let (Some(direction), c) = (direction.try_normalize(), self.c()) else { return };
        let Some(index) = self.network.index_of(sender) else { return };
        self.network.devices[index].flashes += 1;
        let Photons { list, spent, .. } = &mut self.network.photons;
        let spent = spent.pop_front_if(|place| list[*place].ends + REMEMBERED_FOR / c < self.now);
        let id = spent.map_or(self.next_id(), |place| self.network.photons.list[place].body);
        let velocity = frame.world_velocity(FourVelocity::from_proper(direction * SENT_GAMMA));
        let worldline = self.spacetime.worldline(Frame::new(frame.origin, velocity), false);
        let mut body = Body {
            radius: FLASH_RADIUS,
            family: sender,
            height: beam.height.unwrap_or(f64::INFINITY),
            ..Body::new(id, Role::Photon, worldline, 1.0)
        };
        body.rare_mut().spawned = true;
        let (serial, ends) = (self.network.devices[index].flashes, self.now + beam.range / c);
        let photon = Photon {
            body: id,
            sender,
            serial,
            sent: self.now,
            frequency: beam.frequency,
            deadly: beam.deadly,
            ends,
            has_hit: false,
        };
        let photons = &mut self.network.photons;
        let place = spent.unwrap_or(photons.list.len());
        photons.ends.grow(place + 1);
        photons.ends.set(place as u32, ends);
        if spent.is_some() {
            photons.list[place] = photon;
            *self.body_mut(id) = body;
        } else {
            photons.list.push(photon);
            self.bodies.push(body);
            self.contacts.make_room(&self.bodies, &self.scenery.edges, self.now, c);
        }
        self.contacts.mark(id);
    }

    pub(super) fn end_spent_photons(&mut self) {
        while let Some(place) = self.network.photons.ends.take_due(self.now) {
            self.network.photons.spent.push_back(place as usize);
            self.end(self.network.photons.list[place as usize].body);
        }
    }

    /// The flash `id` has touched `collider`.
    pub(crate) fn illuminate(&mut self, id: BodyId, collider: Collider, touch: &ContactPoint) {
        let (target, is_mirror) = match collider {
            Collider::Wall(edge) => {
                (None, self.scenery.walls[self.scenery.edges.edge(edge).wall].mirror)
            }
            Collider::Body(target) => (Some(target), self.body(target).mirror),
        };
        self.disturbances +=
            u64::from(target.is_some_and(|target| self.is_piloted(self.body(target).family)));
        if is_mirror {
            return self.kick(id, touch.mirrored());
        }
        let Photons { list, ends, spent } = &mut self.network.photons;
        let Ok(place) = list.binary_search_by_key(&id, |photon| photon.body) else { return };
        ends.set(place as u32, f64::INFINITY);
        spent.push_back(place);
        let photon = &mut list[place];
        (photon.ends, photon.has_hit) = (self.now, true);
        let (frequency, is_deadly) = (
            photon.frequency_at(touch.velocities[0].relative_to(touch.velocities[1])),
            photon.deadly,
        );
        self.end(id);
        let Some(target) = target else { return };
        if let Some(index) = self.network.index_of(target) {
            self.stimulate(index, Stimulus::Light(frequency));
        } else if is_deadly && self.is_piloted(target) {
            self.decide(target, Fate::Hit);
        }
    }
}
