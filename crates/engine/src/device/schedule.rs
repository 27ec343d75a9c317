//! When each device is next due: for a signal, an alarm or a check of its zone.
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
    /// When each device is next due, by its index.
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

/// A change of output on its way to one input of a device.
#[derive(Clone, Copy, Debug)]
pub struct Signal {
    /// Signals that arrive together are heard in this order.
    serial: u64,
    sent: Event,
    on: bool,
    /// The world time at which it arrives, if the receiver keeps its course.
    arrives: f64,
    /// The start time of the receiver's last piece when `arrives` was computed. If that has changed,
    /// `arrives` is stale.
    course: Option<f64>,
}

impl Devices {
    pub(super) fn send(&mut self, (device, port): (usize, usize), sent: Event, on: bool) {
        self.schedule.signals_sent += 1;
        let serial = self.schedule.signals_sent;
        let signal = Signal { serial, sent, on, arrives: f64::INFINITY, course: None };
        self.list[device].in_flight[port].push_back(signal);
        self.schedule.mark_stale(device);
    }

    /// The world time at which `handle_due` must be called.
    #[inline]
    pub fn next_due(&self) -> f64 {
        self.schedule.due
    }

    /// Starts every device, and delivers the resulting signals at once: the state that devices settle
    /// to at time 0 counts as having held for ever.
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
            for (port, queue) in self.list[index].in_flight.iter_mut().enumerate() {
                while let Some(signal) = queue.pop_front_if(|signal| signal.arrives <= time) {
                    arrived.push((signal.serial, index, port, signal.on));
                }
            }
        }
        arrived.sort_unstable();
        for (_, index, port, on) in arrived {
            self.list[index].inputs[port] = on;
            self.stimulate(physics, index, Stimulus::Signal);
        }
    }

    /// The world time at which the next signal reaches the device with this index.
    fn next_arrival(&mut self, bodies: &Bodies, index: usize) -> f64 {
        let receiver = self.list[index].body;
        let course = Some(bodies[receiver].worldline.last().start_time());
        let mut in_flight = std::mem::take(&mut self.list[index].in_flight);
        bodies.effort().spend(effort::DEVICE + effort::NEIGHBOUR * in_flight.len() as u64);
        let mut next = f64::INFINITY;
        for signal in in_flight.iter_mut().filter_map(|queue| queue.front_mut()) {
            if signal.course != course {
                (signal.arrives, signal.course) = (arrival(bodies, signal.sent, receiver), course);
            }
            next = next.min(signal.arrives);
        }
        self.list[index].in_flight = in_flight;
        next
    }

    /// Schedules anew the devices that have acted or been sent something, and those that counted on
    /// the old course of one of the bodies that have `changed`.
    pub fn refresh(&mut self, bodies: &Bodies, changed: &[BodyId]) {
        for &id in changed {
            if bodies[id].has_device
                && let Some(index) = self.index_of(id)
            {
                self.schedule.mark_stale(index);
            }
            self.reschedule_zones(bodies, id);
        }
        let mut stale = std::mem::take(&mut self.schedule.stale);
        stale.sort_unstable();
        stale.dedup();
        for index in stale.drain(..) {
            let arrival = self.next_arrival(bodies, index);
            let state = &self.list[index];
            let due = arrival.min(state.next_zone_check).min(alarm_time(bodies, state));
            self.schedule.agenda.set(index as u32, due.max(0.0));
        }
        let Self { schedule, photons, .. } = self;
        (schedule.stale, schedule.due) = (stale, schedule.agenda.first().0.min(photons.next_end()));
    }

    /// Delivers the signals, rings the alarms and checks the zones that are due.
    pub fn handle_due(&mut self, physics: &mut Physics) {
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
            if self.list[index].next_zone_check <= now {
                self.check_zone(physics, index);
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
    // Under gravity the receiver's path is known only up to here. This is called again when it is
    // extended.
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
