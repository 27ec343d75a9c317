//! The devices of a world, and the signals on their way between them.

use super::host::REACTION_TIME;
use super::{Device, Needs, Photon, Stimulus};
use crate::body::BodyId;
use crate::error::At;
use crate::spacetime::{Moment, find_root};
use crate::world::effort;
use crate::{BuildError, Cause, DVec2, Event, Happening, Object, ObjectId, World};

#[derive(Clone, Debug)]
pub struct Network {
    /// In order of body.
    pub fittings: Vec<Fitting>,
    signals: Vec<Signal>,
    pub photons: Vec<Photon>,
    /// The world time at which any of them next needs attention.
    pub due: f64,
}

impl Default for Network {
    fn default() -> Self {
        Self { fittings: Vec::new(), signals: Vec::new(), photons: Vec::new(), due: f64::INFINITY }
    }
}

/// A device with its state.
#[derive(Clone, Debug)]
pub struct Fitting {
    pub body: BodyId,
    /// Taken out while it reacts.
    pub device: Option<Box<dyn Device>>,
    pub needs: Needs,
    pub named: Vec<ObjectId>,
    pub sources: Vec<BodyId>,
    pub heard: Vec<bool>,
    /// Each change of its output, which starts off: its clock, and the event.
    pub changes: Vec<(f64, Event)>,
    /// How many earlier ones have been dropped; an even number.
    pub forgotten: u64,
    /// On its own clock.
    pub alarm: f64,
    pub countdown: Option<(f64, f64)>,
    pub frequency: Option<f64>,
    pub visitors: Vec<ObjectId>,
    /// The world time at which to look at its zone again.
    pub next_look: f64,
    pub flashes: u64,
}

#[derive(Clone, Copy, Debug)]
struct Signal {
    sent: Event,
    fitting: usize,
    port: usize,
    on: bool,
    arrives: f64,
    /// The start of the receiver's last piece of worldline when that was worked out.
    course: f64,
}

impl Fitting {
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
    pub fn fitting(&self, body: BodyId) -> Option<&Fitting> {
        Some(
            &self.fittings
                [self.fittings.binary_search_by_key(&body, |fitting| fitting.body).ok()?],
        )
    }
}

impl World {
    /// Whether an object has a device whose output is on at the present world time.
    pub fn is_on(&self, id: ObjectId) -> bool {
        self.network.fitting(id.0).is_some_and(Fitting::is_on)
    }

    /// A device's output as its light has brought it to an event that has been reached.
    pub fn is_heard_on(&self, id: ObjectId, at: Event) -> bool {
        let has_arrived = |(_, sent): &(f64, Event)| {
            sent.time <= 0.0
                || sent.time + self.spacetime.light_time(sent.position, at.position) <= at.time
        };
        self.network
            .fitting(id.0)
            .is_some_and(|fitting| fitting.changes.partition_point(has_arrived) % 2 == 1)
    }

    pub(crate) fn device_named(&self, name: &str, at: &At) -> Result<ObjectId, BuildError> {
        let id =
            self.roster.id(name).ok_or_else(|| at.error(Cause::UnknownObject(name.to_owned())))?;
        at.require(
            self.network.fitting(id.0).is_some(),
            "an input must be a device, and this is a plain object",
        )
        .map(|()| id)
    }

    pub(crate) fn fit_device(&mut self, body: BodyId, device: &dyn Device) {
        self.body_mut(body).has_device = true;
        let needs = device.needs();
        self.network.fittings.push(Fitting {
            body,
            device: Some(device.boxed()),
            next_look: if needs.zone.is_some() { self.now } else { f64::INFINITY },
            needs,
            named: Vec::new(),
            sources: Vec::new(),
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
        let Ok(index) = self.network.fittings.binary_search_by_key(&body, |fitting| fitting.body)
        else {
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
            self.network.fittings[index].needs.names.iter().map(named).collect::<Result<_, _>>()?;
        let fitting = &mut self.network.fittings[index];
        (fitting.heard, fitting.sources, fitting.named) =
            (vec![false; sources.len()], sources, named);
        Ok(())
    }

    /// What the devices settle to at time 0 has been so for ever, so those signals have arrived.
    pub(crate) fn start_devices(&mut self) {
        (0..self.network.fittings.len()).for_each(|index| self.stimulate(index, Stimulus::Start));
        for _ in 0..self.network.fittings.len().min(64) {
            for signal in std::mem::take(&mut self.network.signals) {
                self.deliver(signal);
            }
        }
        self.schedule_devices();
    }

    pub(super) fn set_output(&mut self, index: usize, on: bool, Moment { frame, tau }: Moment) {
        let fitting = &mut self.network.fittings[index];
        if fitting.is_on() == on {
            return;
        }
        fitting.changes.push((tau, frame.origin));
        self.pieces_since_sweep += 1;
        let source = fitting.body;
        for (listener, fitting) in self.network.fittings.iter().enumerate() {
            let ports = fitting.sources.iter().enumerate().filter(|port| *port.1 == source);
            let signal = |(port, _)| Signal {
                sent: frame.origin,
                fitting: listener,
                port,
                on,
                arrives: 0.0,
                course: f64::NAN,
            };
            self.network.signals.extend(ports.map(signal));
        }
        if self.now > 0.0 {
            self.happenings.push(Happening::Switched(ObjectId(source), on));
        }
        self.schedule_watch();
    }

    fn deliver(&mut self, signal: Signal) {
        self.network.fittings[signal.fitting].heard[signal.port] = signal.on;
        self.stimulate(signal.fitting, Stimulus::Signal);
    }

    /// When a receiver that keeps its course meets the light from `sent`.
    fn arrival(&self, sent: Event, receiver: BodyId) -> f64 {
        let (c, body) = (self.c(), self.body(receiver));
        let lateness = |time: f64| {
            let frame = body.at(time, c).frame;
            let away =
                (frame.origin.position - sent.position).try_normalize().unwrap_or(DVec2::ZERO);
            (
                time - sent.time - self.spacetime.light_time(sent.position, frame.origin.position),
                1.0 - away.dot(frame.velocity.beta()),
            )
        };
        let earliest = (sent.time + REACTION_TIME).max(self.now);
        if lateness(earliest).0 >= 0.0 {
            earliest
        } else {
            find_root(lateness, (earliest, f64::INFINITY), earliest, 1e-12).unwrap_or(f64::INFINITY)
        }
    }

    fn alarm_time(&self, fitting: &Fitting) -> f64 {
        let (body, tau) = (self.body(fitting.body), fitting.alarm);
        if tau == f64::INFINITY || body.ended().is_some() {
            return f64::INFINITY;
        }
        body.worldline
            .piece(body.worldline.latest_index(|piece| piece.start_tau() <= tau))
            .time_at(tau, self.c())
    }

    pub(crate) fn schedule_devices(&mut self) {
        let Network { fittings, signals, photons, .. } = &self.network;
        self.effort.spend(effort::DEVICE * (fittings.len() + signals.len() + photons.len()) as u64);
        let mut due = self.next_photon_end();
        for index in 0..self.network.signals.len() {
            let Signal { sent, fitting, course, .. } = self.network.signals[index];
            let receiver = self.network.fittings[fitting].body;
            let present = self.body(receiver).worldline.last().start_time();
            if course != present {
                let arrives = self.arrival(sent, receiver);
                (self.network.signals[index].arrives, self.network.signals[index].course) =
                    (arrives, present);
            }
            due = due.min(self.network.signals[index].arrives);
        }
        self.network.due = self
            .network
            .fittings
            .iter()
            .fold(due, |due, fitting| due.min(fitting.next_look).min(self.alarm_time(fitting)));
    }

    pub(crate) fn attend_devices(&mut self) {
        let now = self.now;
        self.end_spent_photons();
        for signal in
            self.network.signals.extract_if(.., |signal| signal.arrives <= now).collect::<Vec<_>>()
        {
            self.deliver(signal);
        }
        for index in 0..self.network.fittings.len() {
            if self.alarm_time(&self.network.fittings[index]) <= now {
                self.network.fittings[index].alarm = f64::INFINITY;
                self.stimulate(index, Stimulus::Alarm);
            }
            if self.network.fittings[index].next_look <= now {
                self.look_at_zone(index);
            }
        }
        self.schedule_devices();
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
