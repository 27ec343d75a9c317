//! The devices of a world, and their wiring.

use super::schedule::{Schedule, Signal};
use super::tracked::TrackedBodies;
use super::zone::ZoneQuery;
use super::{Device, Needs, Photons};
use crate::body::BodyId;
use crate::error::At;
use crate::spacetime::Moment;
use crate::{BuildError, Cause, Event, Happening, Object, ObjectId, World};
use std::collections::VecDeque;

#[derive(Clone, Debug, Default)]
pub struct Network {
    /// In order of body.
    pub devices: Vec<DeviceState>,
    pub photons: Photons,
    pub schedule: Schedule,
    /// The devices that have a zone, in order, and how each stood at its last look.
    pub(super) zones: Vec<(usize, Option<ZoneQuery>)>,
    pub(super) tracked: TrackedBodies,
}

/// A device with its state.
#[derive(Clone, Debug)]
pub struct DeviceState {
    pub body: BodyId,
    /// Taken out while it reacts.
    pub device: Option<Box<dyn Device>>,
    pub needs: Needs,
    pub named: Vec<ObjectId>,
    pub sources: Vec<BodyId>,
    /// The devices that have it as an input, each with the number of that input.
    listeners: Vec<(usize, usize)>,
    /// For each input, the signals on their way. None can overtake another.
    pub(super) awaited: Vec<VecDeque<Signal>>,
    pub heard: Vec<bool>,
    /// Each change of its output, which starts off: its clock, and the event.
    pub changes: Vec<(f64, Event)>,
    /// How many earlier ones have been dropped; an even number.
    pub forgotten: u64,
    /// On its own clock.
    pub alarm: f64,
    pub countdown: Option<(f64, f64)>,
    pub frequency: Option<f64>,
    /// In order.
    pub visitors: Vec<ObjectId>,
    /// The world time at which to look at its zone again.
    pub next_look: f64,
    pub flashes: u64,
}

impl DeviceState {
    pub fn is_on(&self) -> bool {
        self.changes.len() % 2 == 1
    }

    /// What it is set to at the start, it has been for ever.
    pub fn was_on(&self, tau: f64) -> bool {
        self.changes.partition_point(|change| change.0 <= tau.max(0.0)) % 2 == 1
    }
}

impl Network {
    #[inline]
    pub fn index_of(&self, body: BodyId) -> Option<usize> {
        self.devices.binary_search_by_key(&body, |device_state| device_state.body).ok()
    }

    #[inline]
    pub fn device_state(&self, body: BodyId) -> Option<&DeviceState> {
        Some(&self.devices[self.index_of(body)?])
    }
}

impl World {
    /// Whether an object has a device whose output is on at the present world time.
    pub fn is_on(&self, id: ObjectId) -> bool {
        self.network.device_state(id.0).is_some_and(DeviceState::is_on)
    }

    /// A device's output as its light has brought it to an event that has been reached.
    pub fn is_heard_on(&self, id: ObjectId, at: Event) -> bool {
        let has_arrived = |(_, sent): &(f64, Event)| {
            sent.time <= 0.0
                || sent.time + self.spacetime.light_time(sent.position, at.position) <= at.time
        };
        self.network
            .device_state(id.0)
            .is_some_and(|device_state| device_state.changes.partition_point(has_arrived) % 2 == 1)
    }

    pub(crate) fn device_named(&self, name: &str, at: &At) -> Result<ObjectId, BuildError> {
        let id =
            self.roster.id(name).ok_or_else(|| at.error(Cause::UnknownObject(name.to_owned())))?;
        at.require(
            self.network.device_state(id.0).is_some(),
            "an input must be a device, and this is a plain object",
        )
        .map(|()| id)
    }

    pub(crate) fn fit_device(&mut self, body: BodyId, device: &(dyn Device + 'static)) {
        self.body_mut(body).has_device = true;
        let needs = device.needs();
        self.network.zones.extend(needs.zone.map(|_| (self.network.devices.len(), None)));
        self.network.devices.push(DeviceState {
            body,
            device: Some(dyn_clone::clone_box(device)),
            next_look: f64::INFINITY,
            needs,
            named: Vec::new(),
            sources: Vec::new(),
            listeners: Vec::new(),
            awaited: Vec::new(),
            heard: Vec::new(),
            changes: Vec::new(),
            forgotten: 0,
            alarm: f64::INFINITY,
            countdown: None,
            frequency: None,
            visitors: Vec::new(),
            flashes: 0,
        });
    }

    /// Joins the device of the object `body` to its inputs, once all objects exist.
    pub(crate) fn wire(
        &mut self,
        body: BodyId,
        object: &Object,
        at: &At,
    ) -> Result<(), BuildError> {
        let Some(index) = self.network.index_of(body) else {
            return at.key("input").require(object.inputs.is_empty(), "only a device has inputs");
        };
        let source = |(port, name): (usize, &String)| {
            self.device_named(name, &at.key("input").index(port)).map(|id| id.0)
        };
        let sources =
            object.inputs.iter().enumerate().map(source).collect::<Result<Vec<_>, _>>()?;
        let named = |(key, name): &(&str, String)| {
            self.roster
                .id(name)
                .ok_or_else(|| at.key(key).error(Cause::UnknownObject(name.clone())))
        };
        let named =
            self.network.devices[index].needs.names.iter().map(named).collect::<Result<_, _>>()?;
        let device_state = &mut self.network.devices[index];
        (device_state.heard, device_state.awaited, device_state.named) =
            (vec![false; sources.len()], vec![VecDeque::new(); sources.len()], named);
        for (port, source) in sources.iter().copied().enumerate() {
            if let Some(source) = self.network.index_of(source) {
                self.network.devices[source].listeners.push((index, port));
            }
        }
        self.network.devices[index].sources = sources;
        Ok(())
    }

    pub(super) fn set_output(&mut self, index: usize, on: bool, Moment { frame, tau }: Moment) {
        let device_state = &mut self.network.devices[index];
        if device_state.is_on() == on {
            return;
        }
        device_state.changes.push((tau, frame.origin));
        self.pieces_since_sweep += 1;
        let source = device_state.body;
        for place in 0..device_state.listeners.len() {
            let listener = self.network.devices[index].listeners[place];
            if self.body(self.network.devices[listener.0].body).ended().is_none() {
                self.network.send(listener, frame.origin, on);
            }
        }
        if self.now > 0.0 {
            self.happenings.push(Happening::Switched(ObjectId(source), on));
        }
        self.pilots.each().for_each(|who| self.schedule_watch(who));
    }

    pub(super) fn release_motion(&mut self, id: BodyId, start: Moment) {
        let body = &mut self.bodies[id as usize];
        if let Some(script) = body.rare.as_mut().and_then(|rare| rare.script.as_mut()) {
            script.release(start, &mut body.worldline, &self.spacetime);
            self.contacts.mark(id);
            self.forces.wake(self.now);
        }
    }
}
