//! Devices: what an object does, as against how it moves.
//!
//! A [`Device`] is fitted to an [`Object`](crate::Object), so it moves, ages and is seen like any
//! other. It has one output, on or off, which travels at the speed of light to each device that
//! lists it as an input. All that it learns and does goes through its [`Host`].

mod beam;
mod behaviour;
mod host;
mod kinds;
mod lifecycle;
mod schedule;
mod state;
mod stored;
mod tracked;
mod usable;
mod watch;
mod wiring;
mod zone;

pub(crate) use beam::{Beams, RAY_GAMMA, Ray, Ribbon, Strip};
pub use behaviour::{Device, Needs, Stimulus};
pub use host::Host;
pub(crate) use state::DeviceState;
pub use stored::Stored;
pub(crate) use stored::{Restore, field};

use crate::body::{Bodies, BodyId};
use crate::common::{DeviceMessage, ObjectId, Who};
use crate::physics::Physics;
use crate::spacetime::Moment;
use crate::{DVec2, Event};

use rustc_hash::FxHashMap;
use schedule::Schedule;
use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use tracked::TrackedBodies;
use usable::Usables;
use zone::Zone;

pub use kinds::{
    Clock, Delay, Door, Fuse, Gate, Judge, Lamp, Laser, Latch, Lock, Plate, Platform, Scale,
    Sensor, Switch, Trigger, Turret, When,
};

/// All the devices of a world. They act through the physics, and on pilots only by messages.
#[derive(Clone, Debug, Default)]
pub(crate) struct Devices {
    list: Vec<DeviceState>,
    /// The index of the device on each body that has one.
    by_body: FxHashMap<BodyId, usize>,
    /// The indices whose devices have been freed.
    vacant: Vec<usize>,
    beams: Beams,
    schedule: Schedule,
    /// The zones, in order of device.
    zones: Vec<Zone>,
    /// Each body with the index of each device whose zone it is in or near.
    zones_of: BTreeSet<(BodyId, usize)>,
    /// Each body with the index of each device that is to be told of its next change.
    followers: BTreeSet<(BodyId, usize)>,
    usables: Option<Arc<Usables>>,
    tracked: TrackedBodies,
    /// The player and then the twin.
    main_pilots: Vec<ObjectId>,
    /// The pilots that take their place in a shared world.
    ships: Vec<ObjectId>,
    outbox: VecDeque<DeviceMessage>,
    /// A copy that runs ahead lacks some pilots, and must not take them to have left a zone.
    is_forecast: bool,
    /// Whether a device just behind a wall counts as mounted on it.
    uses_behind_walls: bool,
}

impl Devices {
    pub fn new(uses_behind_walls: bool) -> Self {
        Self { uses_behind_walls, ..Self::default() }
    }

    /// Registers the player or the twin. Devices that name one whose place it takes now mean it.
    pub fn set_main_pilot(&mut self, who: Who, pilot: ObjectId) {
        let Some(old) = self.main_pilots.get_mut(who as usize) else {
            return self.main_pilots.push(pilot);
        };
        let old = std::mem::replace(old, pilot);
        self.list
            .iter_mut()
            .flat_map(|state| &mut state.named)
            .filter(|id| **id == old)
            .for_each(|id| *id = pilot);
    }

    /// Registers a ship, and has the devices that name the player or the twin take note of it.
    pub fn add_ship(&mut self, physics: &mut Physics, ship: ObjectId) {
        if !self.ships.contains(&ship) {
            self.ships.push(ship);
        }
        for index in 0..self.list.len() {
            if self.list[index].named.iter().any(|id| self.main_pilots.contains(id)) {
                self.stimulate(physics, index, Stimulus::Signal);
            }
        }
    }

    /// A copy to run ahead.
    pub fn fork(&self) -> Self {
        Self { is_forecast: true, ..self.clone() }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// The devices that have not been freed. Do not call it while one reacts.
    pub fn iter(&self) -> impl Iterator<Item = &DeviceState> {
        self.list.iter().filter(|state| state.device.is_some())
    }

    #[inline]
    fn index_of(&self, body: BodyId) -> Option<usize> {
        self.by_body.get(&body).copied()
    }

    /// The device that is fitted to a body.
    #[inline]
    pub fn of(&self, body: BodyId) -> Option<&DeviceState> {
        Some(&self.list[self.index_of(body)?])
    }

    pub fn beams(&self) -> &Beams {
        &self.beams
    }

    /// The oldest message that the pilots have yet to hear.
    #[inline]
    pub fn next_message(&mut self) -> Option<DeviceMessage> {
        self.outbox.pop_front()
    }

    /// Has the device with this index react, unless its object has ended.
    fn stimulate(&mut self, physics: &mut Physics, index: usize, stimulus: Stimulus) {
        let body = self.list[index].body;
        self.schedule.mark_stale(index);
        let Some(mut device) = self.list[index].device.take() else { return };
        if physics.bodies[body].ended().is_none() {
            let moment = physics.bodies.moment(body);
            device.react(stimulus, &mut Host { devices: self, physics, index, body, moment });
        }
        self.list[index].device = Some(device);
    }

    /// Drops the changes of output whose light has long passed the box with the low and high `corners`.
    pub fn drop_old_changes(&mut self, bodies: &Bodies, corners: (DVec2, DVec2)) {
        // A goal in the box hears a device, and is itself seen later still.
        let has_passed = |at: Event| {
            at.time + 3.0 * bodies.spacetime().longest_delay(at.position, corners) < bodies.now()
        };
        let is_stale = |(_, at): &&(f64, Event)| has_passed(*at);
        self.beams.forget(bodies.c(), has_passed);
        for state in &mut self.list {
            let stale = state.changes.iter().take_while(is_stale).count() / 2 * 2;
            state.changes.drain(..stale);
            state.dropped_changes += stale as u64;
        }
    }

    /// Forgets all beams, for a replica.
    pub fn clear_beams(&mut self) {
        self.beams = Beams::default();
    }

    /// Shows a device's output as having changed at these moments, for a replica.
    pub fn show_changes(&mut self, body: BodyId, moments: impl Iterator<Item = Moment>) {
        if let Some(index) = self.index_of(body) {
            self.list[index].changes =
                moments.map(|moment| (moment.tau, moment.frame.origin)).collect();
            self.list[index].countdown = None;
        }
    }
}
