//! When each device is next due: for a signal, an alarm or a check of its zone.
//!
//! A device's time is worked out again only when it has acted, has been sent something or has changed
//! course, so an event costs the same however many devices there are.

use super::Devices;
use super::behaviour::Stimulus;
use super::state::DeviceState;
use crate::body::{Bodies, BodyId};
use crate::common::{Agenda, UnionFind, effort};
use crate::physics::Physics;
use crate::prediction::Predictor;
use crate::spacetime::find_root;
use crate::{DVec2, Event, Gravity};

#[derive(Clone, Debug)]
pub struct Schedule {
    /// The world time at which a device or a beam next needs attention.
    due: f64,
    /// When each device is next due, by its index.
    agenda: Agenda,
    /// The devices whose entries are out of date, perhaps more than once.
    stale: Vec<usize>,
    signals_sent: u64,
    /// How many devices the signal that is being heard has passed at this instant.
    hops: u32,
    /// Whether the devices are settling at time 0, where signals take no time.
    is_settling: bool,
}

impl Default for Schedule {
    fn default() -> Self {
        let (agenda, stale) = Default::default();
        Self { due: f64::INFINITY, agenda, stale, signals_sent: 0, hops: 0, is_settling: false }
    }
}

impl Schedule {
    pub fn make_room(&mut self, devices: usize) {
        self.agenda.grow(devices);
    }

    pub fn mark_stale(&mut self, device: usize) {
        self.stale.push(device);
    }

    /// Takes a freed device off the agenda.
    pub fn cancel(&mut self, device: usize) {
        self.stale.retain(|&stale| stale != device);
        self.agenda.set(device as u32, f64::INFINITY);
    }
}

/// A change of output on its way to one input of a device.
#[derive(Clone, Copy, Debug)]
pub struct Signal {
    /// Signals that arrive together are heard in this order.
    serial: u64,
    sent: Event,
    on: bool,
    /// How many devices it had passed, at the instant at which it was sent.
    hops: u32,
}

impl Devices {
    pub(super) fn send(
        &mut self,
        bodies: &Bodies,
        (device, port): (usize, usize),
        sent: Event,
        on: bool,
    ) {
        self.schedule.signals_sent += 1;
        let signal =
            Signal { serial: self.schedule.signals_sent, sent, on, hops: self.schedule.hops + 1 };
        self.list[device].in_flight[port].push_back(signal);
        if self.list[device].in_flight[port].len() == 1 {
            self.await_next(bodies, device, port);
        }
    }

    /// Works out when the first signal on its way to an input arrives, if there is one.
    fn await_next(&mut self, bodies: &Bodies, index: usize, port: usize) {
        let state = &mut self.list[index];
        let Some(signal) = state.in_flight[port].front() else { return };
        let is_at_once = self.schedule.is_settling && signal.hops <= state.circuit_size;
        let time =
            if is_at_once { 0.0 } else { arrival(bodies, signal.sent, state.body, bodies.now()) };
        state.arrivals.insert((time.to_bits(), port));
        self.schedule.mark_stale(index);
    }

    /// The world time at which `handle_due` must be called.
    #[inline]
    pub fn next_due(&self) -> f64 {
        self.schedule.due
    }

    /// Starts every device, and delivers the resulting signals at once: the state that devices settle
    /// to at time 0 counts as having held for ever. A signal that goes round a loop travels on from there.
    pub fn start(&mut self, physics: &mut Physics) {
        self.measure_circuits();
        self.survey_anew(&physics.bodies);
        self.schedule.is_settling = true;
        for index in self.sources_first() {
            // It starts with its inputs settled. Each passing state would otherwise run down the whole circuit.
            let state = &mut self.list[index];
            state.arrivals.clear();
            for (input, queue) in state.inputs.iter_mut().zip(&mut state.in_flight) {
                *input = queue.drain(..).next_back().is_some_and(|signal| signal.on);
            }
            self.start_with_inputs(physics, index);
        }
        let mut due: Vec<_> = (0..self.list.len()).collect();
        while !due.is_empty() && !physics.bodies.is_effort_exhausted() {
            self.schedule.stale.clear();
            self.deliver(physics, &due);
            due = std::mem::take(&mut self.schedule.stale);
        }
        self.schedule.is_settling = false;
        self.schedule.stale = (0..self.list.len()).collect();
    }

    /// The indices of all devices, each before those that listen to it unless they are in a loop.
    fn sources_first(&self) -> Vec<usize> {
        let (mut order, mut is_seen, mut stack) =
            (Vec::new(), vec![false; self.list.len()], Vec::new());
        for first in 0..self.list.len() {
            stack.extend((!std::mem::replace(&mut is_seen[first], true)).then_some((first, 0)));
            while let Some((index, port)) = stack.pop() {
                let Some(&source) = self.list[index].sources.get(port) else {
                    order.push(index);
                    continue;
                };
                stack.push((index, port + 1));
                stack.extend(
                    self.index_of(source)
                        .filter(|&source| !std::mem::replace(&mut is_seen[source], true))
                        .map(|source| (source, 0)),
                );
            }
        }
        order
    }

    pub(super) fn measure_circuits(&mut self) {
        let mut circuits = UnionFind::new(self.list.len());
        for (index, state) in self.list.iter().enumerate() {
            state.listeners.iter().for_each(|listener| circuits.join(index, listener.0));
        }
        for circuit in circuits.into_sets() {
            circuit.iter().for_each(|&index| self.list[index].circuit_size = circuit.len() as u32);
        }
    }

    /// Hands these devices the signals that have arrived.
    fn deliver(&mut self, physics: &mut Physics, devices: &[usize]) {
        let (now, mut arrived) = (physics.bodies.now(), Vec::new());
        for &index in devices {
            while let Some(&(_, port)) =
                self.list[index].arrivals.first().filter(|first| f64::from_bits(first.0) <= now)
            {
                self.list[index].arrivals.pop_first();
                arrived.extend(
                    self.list[index].in_flight[port]
                        .pop_front()
                        .map(|signal| (signal, index, port)),
                );
                self.await_next(&physics.bodies, index, port);
            }
        }
        physics.bodies.effort().spend(effort::DEVICE * arrived.len() as u64);
        arrived.sort_unstable_by_key(|(signal, ..)| signal.serial);
        for (signal, index, port) in arrived {
            let state = &mut self.list[index];
            state.count_on += usize::from(signal.on);
            state.count_on -= usize::from(std::mem::replace(&mut state.inputs[port], signal.on));
            // Only by going round a loop can a signal pass more devices than there are. At one place it
            // would do so for ever, so it stops.
            self.schedule.hops = if signal.sent.time < now { 0 } else { signal.hops };
            if self.schedule.hops <= state.circuit_size {
                self.stimulate(physics, index, Stimulus::Signal);
            }
        }
        self.schedule.hops = 0;
    }

    /// The world time at which the next signal reaches the device with this index.
    fn next_arrival(&mut self, bodies: &Bodies, index: usize) -> f64 {
        let state = &mut self.list[index];
        let course = bodies[state.body].changed_in;
        if std::mem::replace(&mut state.course, course) != course {
            for (_, port) in std::mem::take(&mut state.arrivals) {
                self.await_next(bodies, index, port);
            }
        }
        self.list[index].arrivals.first().map_or(f64::INFINITY, |first| f64::from_bits(first.0))
    }

    /// Has each device that follows a body look again at once.
    pub(super) fn wake_followers(&mut self, id: BodyId, now: f64) {
        for (_, index) in self.followers.extract_if((id, 0)..=(id, usize::MAX), |_| true) {
            self.list[index].wakes = now;
            self.schedule.mark_stale(index);
        }
    }

    /// Schedules anew the devices that have acted or been sent something, and those that counted on
    /// the old course of one of the bodies that have `changed`.
    pub fn refresh(&mut self, bodies: &Bodies, predictor: &Predictor, changed: &[BodyId]) {
        for &id in changed {
            if bodies[id].has_device
                && let Some(index) = self.index_of(id)
            {
                self.schedule.mark_stale(index);
            }
            if !self.followers.is_empty() {
                self.wake_followers(id, bodies.now());
            }
            self.reschedule_zones(bodies, predictor, id);
        }
        self.beams.refresh(bodies, predictor, changed);
        let mut stale = std::mem::take(&mut self.schedule.stale);
        stale.sort_unstable();
        stale.dedup();
        for index in stale.drain(..) {
            bodies.effort().spend(effort::DEVICE);
            let arrival = self.next_arrival(bodies, index);
            let state = &self.list[index];
            let due = arrival.min(state.next_zone_check).min(alarm_time(bodies, state));
            self.schedule.agenda.set(index as u32, due.max(0.0));
        }
        let Self { schedule, beams, .. } = self;
        (schedule.stale, schedule.due) = (stale, schedule.agenda.first().0.min(beams.next_due()));
    }

    /// Moves the beams on, delivers the signals, rings the alarms and checks the zones that are due.
    pub fn handle_due(&mut self, physics: &mut Physics) {
        let now = physics.bodies.now();
        if self.beams.next_due() <= now {
            return self.advance_beams(physics);
        }
        let mut due = Vec::new();
        while let Some(index) = self.schedule.agenda.take_due(now) {
            self.schedule.mark_stale(index as usize);
            due.push(index as usize);
        }
        due.sort_unstable();
        self.deliver(physics, &due);
        for index in due {
            if self.list[index].next_zone_check <= now {
                self.check_zone(physics, index);
            }
            let state = &mut self.list[index];
            if alarm_time(&physics.bodies, state) <= now {
                (state.alarm, state.wakes) = (f64::INFINITY, f64::INFINITY);
                self.stimulate(physics, index, Stimulus::Alarm);
            }
        }
    }
}

/// When a receiver that keeps its course meets the light from `sent`, but no sooner than `earliest`.
pub(super) fn arrival(bodies: &Bodies, sent: Event, receiver: BodyId, earliest: f64) -> f64 {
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
    // Under gravity the receiver's path is known only up to here. This is called again when it is
    // extended.
    let known = body.worldline.last().end_time();
    if body.ended().is_some()
        || (known.is_finite() && (known < earliest || lateness(known).0 < 0.0))
    {
        return f64::INFINITY;
    }
    match lateness(earliest).0 {
        0.0.. => earliest,
        early => find_root(lateness, (earliest, known), earliest, -1e-13 * early)
            .unwrap_or(f64::INFINITY),
    }
}

fn alarm_time(bodies: &Bodies, state: &DeviceState) -> f64 {
    match &bodies[state.body] {
        body if body.ended().is_some() => f64::INFINITY,
        _ if state.alarm == f64::INFINITY => state.wakes,
        body => body.time_at_clock(state.alarm, bodies.c()).min(state.wakes),
    }
}
