//! When each device next needs attention: for a signal, an alarm or a look at its zone.
//!
//! A device's time is worked out again only when it has acted, has been sent something or has changed
//! course, so an event costs the same however many devices there are.

use super::host::REACTION_TIME;
use super::{DeviceState, Network, Stimulus};
use crate::agenda::Agenda;
use crate::body::BodyId;
use crate::spacetime::find_root;
use crate::world::effort;
use crate::{DVec2, Event, Gravity, World};

/// At time 0, signals go through at most this many devices in a row. A loop would never settle.
const SETTLING_ROUNDS: usize = 64;

#[derive(Clone, Debug)]
pub struct Schedule {
    /// The world time at which a device or a flash next needs attention.
    pub due: f64,
    /// By index of device.
    agenda: Agenda,
    /// The devices whose entries are out of date, perhaps more than once.
    stale: Vec<usize>,
    signals_sent: u64,
}

impl Default for Schedule {
    fn default() -> Self {
        Self { due: f64::INFINITY, agenda: Agenda::default(), stale: Vec::new(), signals_sent: 0 }
    }
}

impl Schedule {
    pub fn make_room(&mut self, devices: usize) {
        self.agenda.grow(devices);
    }

    pub fn renew(&mut self, device_state: usize) {
        self.stale.push(device_state);
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Signal {
    /// Signals that arrive together are heard in this order.
    serial: u64,
    sent: Event,
    on: bool,
    arrives: f64,
    /// The start of the receiver's last piece of worldline when that was worked out.
    course: Option<f64>,
}

impl Network {
    pub(super) fn send(&mut self, (device_state, port): (usize, usize), sent: Event, on: bool) {
        self.schedule.signals_sent += 1;
        let serial = self.schedule.signals_sent;
        let signal = Signal { serial, sent, on, arrives: f64::INFINITY, course: None };
        self.devices[device_state].awaited[port].push_back(signal);
        self.schedule.renew(device_state);
    }
}

impl World {
    /// What the devices settle to at time 0 has been so for ever, so those signals have arrived.
    pub(crate) fn start_devices(&mut self) {
        let all: Vec<_> = (0..self.network.devices.len()).collect();
        all.iter().for_each(|&index| self.stimulate(index, Stimulus::Start));
        for _ in 0..all.len().min(SETTLING_ROUNDS) {
            self.deliver(&all, f64::INFINITY);
        }
        self.schedule_devices();
    }

    /// Hands these devices the signals that arrive by `time`.
    fn deliver(&mut self, devices: &[usize], time: f64) {
        let mut arrived = Vec::new();
        for &index in devices {
            for (port, queue) in self.network.devices[index].awaited.iter_mut().enumerate() {
                while let Some(signal) = queue.pop_front_if(|signal| signal.arrives <= time) {
                    arrived.push((signal.serial, index, port, signal.on));
                }
            }
        }
        arrived.sort_unstable();
        for (_, index, port, on) in arrived {
            self.network.devices[index].heard[port] = on;
            self.stimulate(index, Stimulus::Signal);
        }
    }

    /// When a receiver that keeps its course meets the light from `sent`.
    fn arrival(&self, sent: Event, receiver: BodyId) -> f64 {
        let (c, body) = (self.c(), self.body(receiver));
        let is_traced = matches!(self.spacetime.gravity(), Gravity::Star { .. });
        let lateness = |time: f64| {
            self.effort.spend(if is_traced { effort::CURVE } else { effort::PAIR });
            let frame = body.at(time, c).frame;
            let away =
                (frame.origin.position - sent.position).try_normalize().unwrap_or(DVec2::ZERO);
            (
                time - sent.time - self.spacetime.light_time(sent.position, frame.origin.position),
                1.0 - away.dot(frame.velocity.beta()),
            )
        };
        let earliest = (sent.time + REACTION_TIME).max(self.now);
        // Under gravity its path is known only so far, and this is asked again when it has gone on.
        let known = body.worldline.last().end_time();
        if body.ended().is_some()
            || (known.is_finite() && (known < earliest || lateness(known).0 < 0.0))
        {
            f64::INFINITY
        } else if lateness(earliest).0 >= 0.0 {
            earliest
        } else {
            find_root(lateness, (earliest, known), earliest, 1e-12).unwrap_or(f64::INFINITY)
        }
    }

    fn next_arrival(&mut self, index: usize) -> f64 {
        let receiver = self.network.devices[index].body;
        let course = Some(self.body(receiver).worldline.last().start_time());
        let mut awaited = std::mem::take(&mut self.network.devices[index].awaited);
        self.effort.spend(effort::DEVICE + effort::NEIGHBOUR * awaited.len() as u64);
        let mut next = f64::INFINITY;
        for signal in awaited.iter_mut().filter_map(|queue| queue.front_mut()) {
            if signal.course != course {
                (signal.arrives, signal.course) = (self.arrival(signal.sent, receiver), course);
            }
            next = next.min(signal.arrives);
        }
        self.network.devices[index].awaited = awaited;
        next
    }

    fn alarm_time(&self, device_state: &DeviceState) -> f64 {
        let (body, tau) = (self.body(device_state.body), device_state.alarm);
        if tau == f64::INFINITY || body.ended().is_some() {
            return f64::INFINITY;
        }
        body.worldline
            .piece(body.worldline.latest_index(|piece| piece.start_tau() <= tau))
            .time_at(tau, self.c())
    }

    /// Must be called while the bodies that have changed course are still marked.
    pub(crate) fn note_moved_devices(&mut self) {
        for place in 0..self.contacts.marked().len() {
            let id = self.contacts.marked()[place];
            if self.body(id).has_device
                && let Some(index) = self.network.index_of(id)
            {
                self.network.schedule.renew(index);
            }
            self.warn_zones(id);
        }
    }

    pub(crate) fn schedule_devices(&mut self) {
        let mut stale = std::mem::take(&mut self.network.schedule.stale);
        stale.sort_unstable();
        stale.dedup();
        for index in stale.drain(..) {
            let arrival = self.next_arrival(index);
            let device_state = &self.network.devices[index];
            let due = arrival.min(device_state.next_look).min(self.alarm_time(device_state));
            self.network.schedule.agenda.set(index as u32, due.max(0.0));
        }
        let Network { schedule, photons, .. } = &mut self.network;
        (schedule.stale, schedule.due) = (stale, schedule.agenda.first().0.min(photons.next_end()));
    }

    pub(crate) fn attend_devices(&mut self) {
        let now = self.now;
        self.end_spent_photons();
        let mut due = Vec::new();
        while let Some(index) = self.network.schedule.agenda.take_due(now) {
            self.network.schedule.renew(index as usize);
            due.push(index as usize);
        }
        due.sort_unstable();
        self.deliver(&due, now);
        for index in due {
            if self.alarm_time(&self.network.devices[index]) <= now {
                self.network.devices[index].alarm = f64::INFINITY;
                self.stimulate(index, Stimulus::Alarm);
            }
            if self.network.devices[index].next_look <= now {
                self.look_at_zone(index);
            }
        }
        self.schedule_devices();
        self.sweep_history_if_due();
    }
}
