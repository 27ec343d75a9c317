//! A beam is a train of flashes, each a body that no clock could tell from light. So it has a front
//! and a tail, bends under gravity, and takes its colour from a moving mirror, by the engine's own
//! rules of motion and collision.

use super::behaviour::Stimulus;
use super::{Devices, Laser};
use crate::DVec2;
use crate::body::{Body, BodyId, Collider, EndCause, Role};
use crate::common::{Agenda, DeviceMessage, Fate, ObjectId};
use crate::contact::{ProbeHit, reflect};
use crate::physics::Physics;
use crate::spacetime::{FourVelocity, Frame};
use std::collections::VecDeque;

/// A flash's `gamma v / c` in the frame that sends it. Its frequency in any other frame is in
/// proportion to its gamma there.
pub const SENT_GAMMA: f64 = 1e5;
/// Seconds of the sender's clock between two flashes.
pub const FLASH_INTERVAL: f64 = 1.0 / 30.0;
/// Nothing that crosses a beam at up to 10 m/s can slip between two flashes of this radius.
const FLASH_RADIUS: f64 = 0.17;
/// A spent flash's body is used again once light could have gone this far since, in metres.
const REUSE_DISTANCE: f64 = 120.0;

/// One flash of a beam.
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
    /// The flash's frequency for an observer who measures its velocity as `velocity`.
    pub fn frequency_at(&self, velocity: FourVelocity) -> f64 {
        self.frequency * velocity.gamma() / SENT_GAMMA
    }
}

/// Every flash that is lit or lately spent.
#[derive(Clone, Debug, Default)]
pub struct Photons {
    /// The flashes, in order of body. The other fields hold indices into this list.
    list: Vec<Photon>,
    /// The world time at which each lit flash will have flown its range.
    ends: Agenda,
    /// The flashes that have ended, earliest first. Their bodies are used again.
    spent: VecDeque<usize>,
}

impl Photons {
    pub fn iter(&self) -> impl Iterator<Item = &Photon> {
        self.list.iter()
    }

    pub(super) fn next_end(&self) -> f64 {
        self.ends.first().0
    }
}

impl Devices {
    /// Sends one flash from the device with this index, along `direction` in `frame`.
    pub(super) fn emit(
        &mut self,
        physics: &mut Physics,
        index: usize,
        frame: Frame,
        direction: DVec2,
        beam: &Laser,
    ) {
        let Some(direction) = direction.try_normalize() else { return };
        let (bodies, sender) = (&physics.bodies, &mut self.list[index]);
        let (Photons { list, ends, spent }, now, c) = (&mut self.photons, bodies.now(), bodies.c());
        sender.flashes += 1;
        let reused = spent.pop_front_if(|place| list[*place].ends + REUSE_DISTANCE / c < now);
        let id = reused.map_or(bodies.next_id(), |place| list[place].body);
        let photon = Photon {
            body: id,
            sender: sender.body,
            serial: sender.flashes,
            sent: now,
            frequency: beam.frequency,
            deadly: beam.deadly,
            ends: now + beam.range / c,
            has_hit: false,
        };
        let place = reused.unwrap_or(list.len());
        ends.grow(place + 1);
        ends.set(place as u32, photon.ends);
        match reused {
            Some(place) => list[place] = photon,
            None => list.push(photon),
        }
        let velocity = frame.world_velocity(FourVelocity::from_proper(direction * SENT_GAMMA));
        let worldline = bodies.spacetime().worldline(Frame::new(frame.origin, velocity), false);
        let body = Body {
            radius: FLASH_RADIUS,
            family: sender.body,
            height: beam.height.unwrap_or(f64::INFINITY),
            ..Body::new(id, Role::Photon, worldline, 1.0)
        };
        physics.spawn(id, body.spawned());
    }

    pub(super) fn end_spent_photons(&mut self, physics: &mut Physics) {
        while let Some(place) = self.photons.ends.take_due(physics.bodies.now()) {
            self.photons.spent.push_back(place as usize);
            physics.end(self.photons.list[place as usize].body, EndCause::Removed);
        }
    }

    /// Reflects a flash that has hit a mirror. Anything else stops it, and is lit by it.
    pub fn illuminate(
        &mut self,
        physics: &mut Physics,
        ProbeHit { probe, target, point }: ProbeHit,
    ) {
        let bodies = &mut physics.bodies;
        let (target, is_mirror) = match target {
            Collider::Wall(edge) => (None, bodies.walls().edge(edge).mirror),
            Collider::Body(target) => (Some(target), bodies[target].mirror),
        };
        if is_mirror {
            return bodies.kick(probe, reflect(&point));
        }
        let Photons { list, ends, spent } = &mut self.photons;
        let Ok(place) = list.binary_search_by_key(&probe, |photon| photon.body) else { return };
        ends.set(place as u32, f64::INFINITY);
        spent.push_back(place);
        (list[place].ends, list[place].has_hit) = (bodies.now(), true);
        let photon = list[place];
        physics.end(probe, EndCause::Removed);
        let Some(target) = target else { return };
        if let Some(index) = self.index_of(target) {
            let frequency =
                photon.frequency_at(point.velocities[0].relative_to(point.velocities[1]));
            self.stimulate(physics, index, Stimulus::Light(frequency));
        } else if photon.deadly && physics.bodies.is_piloted(target) {
            self.outbox.push_back(DeviceMessage::Defeat(ObjectId(target), Fate::Hit));
        }
    }
}
