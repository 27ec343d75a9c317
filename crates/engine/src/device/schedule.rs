//! When each device next needs attention: for a signal, an alarm or a look at its zone.
//!
//! A device's time is worked out again only when it has acted, has been sent something or has changed
//! course, so an event costs the same however many devices there are.

use super::Devices;
use super::behaviour::Stimulus;
use super::host::REACTION_TIME;
use super::state::DeviceState;
use crate::body::{Bodies, BodyId};
use crate::common::{Agenda, effort};
use crate::physics::Physics;
use crate::spacetime::find_root;
use crate::{DVec2, Event, Gravity};

/// At time 0, signals go through at most this many devices in a row. A loop would never settle.
const SETTLING_ROUNDS: usize = 64;

#[derive(Clone, Debug)]
pub struct Schedule {
    /// The world time at which a device or a flash next needs attention.
    due: f64,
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

    pub fn mark_stale(&mut self, device: usize) {
        self.stale.push(device);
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

impl Devices {
    pub(super) fn send(&mut self, (device, port): (usize, usize), sent: Event, on: bool) {
        self.schedule.signals_sent += 1;
        let serial = self.schedule.signals_sent;
        let signal = Signal { serial, sent, on, arrives: f64::INFINITY, course: None };
        self.list[device].awaited[port].push_back(signal);
        self.schedule.mark_stale(device);
    }

    /// The world time at which `attend` must be called.
    #[inline]
    pub fn next_due(&self) -> f64 {
        self.schedule.due
    }
    /// What the devices settle to at time 0 has been so for ever, so those signals have arrived.
    pub fn start(&mut self, physics: &mut Physics) {
        let all: Vec<_> = (0..self.list.len()).collect();
        all.iter().for_each(|&index| self.stimulate(physics, index, Stimulus::Start));
        for _ in 0..all.len().min(SETTLING_ROUNDS) {
            self.deliver(physics, &all, f64::INFINITY);
        }
    }

    /// Hands these devices the signals that arrive by `time`.
    fn deliver(&mut self, physics: &mut Physics, devices: &[usize], time: f64) {
        let mut arrived = Vec::new();
        for &index in devices {
            for (port, queue) in self.list[index].awaited.iter_mut().enumerate() {
                while let Some(signal) = queue.pop_front_if(|signal| signal.arrives <= time) {
                    arrived.push((signal.serial, index, port, signal.on));
                }
            }
        }
        arrived.sort_unstable();
        for (_, index, port, on) in arrived {
            self.list[index].heard[port] = on;
            self.stimulate(physics, index, Stimulus::Signal);
        }
    }

    fn next_arrival(&mut self, bodies: &Bodies, index: usize) -> f64 {
        let receiver = self.list[index].body;
        let course = Some(bodies[receiver].worldline.last().start_time());
        let mut awaited = std::mem::take(&mut self.list[index].awaited);
        bodies.effort().spend(effort::DEVICE + effort::NEIGHBOUR * awaited.len() as u64);
        let mut next = f64::INFINITY;
        for signal in awaited.iter_mut().filter_map(|queue| queue.front_mut()) {
            if signal.course != course {
                (signal.arrives, signal.course) = (arrival(bodies, signal.sent, receiver), course);
            }
            next = next.min(signal.arrives);
        }
        self.list[index].awaited = awaited;
        next
    }

    /// Schedules anew the devices that have acted or been sent something, and those that counted on
    /// the old course of one of the bodies that have `changed`.
    pub fn renew(&mut self, bodies: &Bodies, changed: &[BodyId]) {
        for &id in changed {
            if bodies[id].has_device
                && let Some(index) = self.index_of(id)
            {
                self.schedule.mark_stale(index);
            }
            self.warn_zones(bodies, id);
        }
        let mut stale = std::mem::take(&mut self.schedule.stale);
        stale.sort_unstable();
        stale.dedup();
        for index in stale.drain(..) {
            let arrival = self.next_arrival(bodies, index);
            let state = &self.list[index];
            let due = arrival.min(state.next_look).min(alarm_time(bodies, state));
            self.schedule.agenda.set(index as u32, due.max(0.0));
        }
        let Self { schedule, photons, .. } = self;
        (schedule.stale, schedule.due) = (stale, schedule.agenda.first().0.min(photons.next_end()));
    }

    /// Hands out the signals, rings the alarms and looks at the zones that are due.
    pub fn attend(&mut self, physics: &mut Physics) {
        let now = physics.bodies.now();
        self.end_spent_photons(physics);
        let mut due = Vec::new();
        while let Some(index) = self.schedule.agenda.take_due(now) {
            self.schedule.mark_stale(index as usize);
            due.push(index as usize);
        }
        due.sort_unstable();
        self.deliver(physics, &due, now);
        for index in due {
            if alarm_time(&physics.bodies, &self.list[index]) <= now {
                self.list[index].alarm = f64::INFINITY;
                self.stimulate(physics, index, Stimulus::Alarm);
            }
            if self.list[index].next_look <= now {
                self.look_at_zone(physics, index);
            }
        }
    }
}

/// When a receiver that keeps its course meets the light from `sent`.
fn arrival(bodies: &Bodies, sent: Event, receiver: BodyId) -> f64 {
    let (c, body) = (bodies.c(), &bodies[receiver]);
    let is_traced = matches!(bodies.spacetime().gravity(), Gravity::Star { .. });
    let lateness = |time: f64| {
        bodies.effort().spend(if is_traced { effort::CURVE } else { effort::PAIR });
        let frame = body.at(time, c).frame;
        let away = (frame.origin.position - sent.position).try_normalize().unwrap_or(DVec2::ZERO);
        (
            time - sent.time - bodies.spacetime().light_time(sent.position, frame.origin.position),
            1.0 - away.dot(frame.velocity.beta()),
        )
    };
    let earliest = (sent.time + REACTION_TIME).max(bodies.now());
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

fn alarm_time(bodies: &Bodies, state: &DeviceState) -> f64 {
    let (body, tau) = (&bodies[state.body], state.alarm);
    if tau == f64::INFINITY || body.ended().is_some() {
        return f64::INFINITY;
    }
    body.time_at_clock(tau, bodies.c())
}
