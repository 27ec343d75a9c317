//! The loop that goes from event to event.

use super::World;
use super::journal::Journal;
use crate::body::{BodyId, EndCause, Role, TickLevel};
use crate::build::Layers;
use crate::common::{KeyPath, ObjectId, PilotMessage, WorldError, effort};
use crate::physics::Physics;
use crate::pilot::Pilot;

#[derive(Clone, Copy, Debug)]
enum Until {
    Time(f64),
    Clock(ObjectId, f64),
}

/// The kinds of event, in the order that breaks a tie. The pilots' inputs come last, so that one
/// given live, after the world has reached its time, acts as it does in a replay.
#[derive(Clone, Copy)]
enum Due {
    Tick(TickLevel),
    Body(BodyId),
    Photon,
    Decay(BodyId),
    Filter,
    Overstrain,
    Sensors,
    Reclaim,
    Devices,
    PilotCheck(BodyId),
    PilotAction(BodyId),
}

impl World {
    /// Advances to world time `time`. A time that has passed changes nothing.
    pub fn advance_to(&mut self, time: f64) -> Result<(), WorldError> {
        self.run(Until::Time(KeyPath::root("time").finite(time)?), &mut { u64::MAX }).map(drop)
    }

    /// Like [`advance_to`](Self::advance_to), but stops after about `work` events and says whether it
    /// got there.
    pub fn advance_to_within(&mut self, time: f64, mut work: u64) -> Result<bool, WorldError> {
        self.run(Until::Time(KeyPath::root("time").finite(time)?), &mut work)
    }

    /// Advances until the clock of the object `id` reads `tau`.
    pub fn advance_to_clock(&mut self, id: ObjectId, tau: f64) -> Result<(), WorldError> {
        self.advance_to_clock_within(id, tau, u64::MAX).map(drop)
    }

    /// Like [`advance_to_clock`](Self::advance_to_clock), but stops after about `work` events and
    /// says whether it got there. At a high gamma, one frame of play is a long time for the world.
    pub fn advance_to_clock_within(
        &mut self,
        id: ObjectId,
        tau: f64,
        mut work: u64,
    ) -> Result<bool, WorldError> {
        if self.checked_body(id)?.role == Role::Light {
            return Err(WorldError::NoFrame(self.label(id)));
        }
        self.run(Until::Clock(id, KeyPath::root("tau").finite(tau)?), &mut work)
    }

    /// Runs a fork toward `time`, and takes the events that it has run off `work`.
    pub(crate) fn run_ahead(&mut self, time: f64, work: &mut u64) -> Result<bool, WorldError> {
        let result = self.run(Until::Time(time), work);
        self.layers.physics.happenings.clear();
        result
    }

    /// Runs events up to `until`, and takes them off `work`. Returns false if `work` ran out first.
    fn run(&mut self, until: Until, work: &mut u64) -> Result<bool, WorldError> {
        self.journal.iter_mut().for_each(Journal::note_advance);
        loop {
            if let Some(failure) = &self.failure {
                return Err(failure.clone());
            }
            let limit = match until {
                Until::Time(time) => time,
                // Its clock starts at its birth, so whatever is due until then comes first.
                Until::Clock(id, _) if self.bodies().living_forebear(id.0).is_some() => {
                    f64::INFINITY
                }
                Until::Clock(id, tau) => {
                    let body = self.checked_body(id)?;
                    if body.ended().is_none_or(|end| end < tau) || body.parent().is_some() {
                        self.living_body(id)?;
                    }
                    body.time_at_clock(tau, self.c())
                }
            };
            let (time, due) = self.next_due();
            if time > limit || time == f64::INFINITY {
                self.time = self.time.max(KeyPath::root("time").finite(limit)?);
                return Ok(true);
            }
            if *work == 0 {
                return Ok(false);
            }
            let now = self.bodies().now().max(time);
            self.time = self.time.max(now);
            self.layers.physics.bodies.begin_event(now);
            let (before, count) = (self.effort(), self.dispatch(due));
            self.bodies().effort().spend(effort::EVENT);
            self.end_event();
            *work = work.saturating_sub(count.max((self.effort() - before) / effort::PLAIN_EVENT));
            if let Due::Body(id) = due {
                self.layers.physics.predictor.prefetch_upcoming(self.bodies(), id);
            }
        }
    }

    /// Whether events of the present instant have yet to be run.
    pub(super) fn is_unsettled(&self) -> bool {
        self.next_due().0 <= self.time && self.failure.is_none()
    }

    #[inline]
    fn next_due(&self) -> (f64, Due) {
        let Layers { physics, pilots, devices, .. } = &self.layers;
        let tick = physics.bodies.next_tick();
        let mut next = (tick.0, Due::Tick(tick.1));
        let mut offer = |time: f64, due| {
            if time < next.0 {
                next = (time, due);
            }
        };
        let (body, check, action) =
            (physics.predictor.next_due(), pilots.next_check(), pilots.next_action());
        offer(body.0, Due::Body(body.1));
        offer(physics.photons.next_due(), Due::Photon);
        if !physics.decays.is_empty() {
            let (time, parent) = physics.decays.next_due();
            offer(time, Due::Decay(parent));
        }
        offer(physics.predictor.filter().due(), Due::Filter);
        offer(physics.links.next_snap(), Due::Overstrain);
        offer(physics.sensors.next_due(), Due::Sensors);
        offer(self.reclaimer.due(), Due::Reclaim);
        offer(devices.next_due(), Due::Devices);
        offer(check.0, Due::PilotCheck(check.1));
        offer(action.0, Due::PilotAction(action.1));
        next
    }

    /// Hands an event to the layer that it belongs to. Returns how many plain events it counts as at least.
    #[inline]
    fn dispatch(&mut self, due: Due) -> u64 {
        let Layers { physics, pilots, devices, .. } = &mut self.layers;
        match due {
            Due::Tick(level) => return self.tick(level),
            Due::Body(id) => {
                if let Some(hit) = physics.handle_due(id) {
                    let thrower = physics.bodies[hit.probe].family;
                    pilots.update(physics, thrower, |pilot, physics| pilot.catch(physics, hit));
                    physics.bodies.log_change(id);
                }
            }
            Due::Photon => physics.handle_photon(),
            Due::Decay(parent) => {
                let products = physics.decay(parent);
                physics.admit(products);
                devices.admit_to_zones(&physics.bodies, products);
            }
            Due::Filter => physics.expire_filter_rules(),
            Due::Overstrain => {
                physics.links.snap_overstrained(&mut physics.bodies, &mut physics.happenings)
            }
            Due::Sensors => {
                physics.sensors.handle_due(&physics.bodies, &physics.links, &mut physics.happenings)
            }
            Due::Reclaim => self.reclaimer.handle_due(&mut self.layers),
            Due::Devices => devices.handle_due(physics),
            Due::PilotCheck(id) => pilots.check(physics, id),
            Due::PilotAction(id) => {
                let message = pilots.update(physics, id, Pilot::act);
                self.deliver(message.flatten());
            }
        }
        1
    }

    fn tick(&mut self, level: TickLevel) -> u64 {
        let Layers { physics, pilots, .. } = &mut self.layers;
        physics.bodies.begin_tick(level);
        let keep_awake = pilots.tick(physics, level);
        // The step looks for contacts, so the proxies must fit what the pilots have just done.
        self.propagate_changes();
        1 + 4 * self.layers.physics.step(level, keep_awake) as u64
    }

    /// Carries a pilot's message to the devices.
    pub(super) fn deliver(&mut self, message: Option<PilotMessage>) {
        let Layers { physics, pilots, devices, .. } = &mut self.layers;
        if let Some(PilotMessage::Use(user)) = message
            && !devices.operate(physics, user.0)
        {
            pilots.update(physics, user.0, Pilot::toggle_carry);
        }
    }

    /// Sets every body and device going at time 0.
    pub(super) fn start(&mut self) {
        self.layers.admit(0..self.bodies().next_id());
        self.end_event();
        self.layers.physics.sort_out_start();
        // A crowd that starts at rest on something is a heap at once.
        self.layers.physics.step_heaps(|bodies| Some((0..bodies.next_id()).collect()));
        self.layers.devices.start(&mut self.layers.physics);
        self.end_event();
    }

    /// Makes `change` as an event at the present world time, so that every layer learns of it.
    pub(super) fn as_event<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        self.layers.physics.bodies.begin_event(self.time);
        let result = change(self);
        self.end_event();
        result
    }

    /// A copy to run ahead, without the pilots whose inputs are still open. It takes over the
    /// storage of a `spare` one.
    pub(crate) fn fork(&self, spare: Option<Self>) -> Self {
        let Layers { roster, scenery, defaults, events, physics, pilots, devices } = &self.layers;
        let layers = Layers {
            roster: roster.clone(),
            scenery: scenery.clone(),
            defaults: *defaults,
            events: events.clone(),
            physics: physics.fork(spare.map(|spare| spare.layers.physics)),
            pilots: pilots.clone(),
            devices: devices.fork(),
        };
        let mut fork = Self { failure: self.failure.clone(), ..Self::of_layers(layers, self.time) };
        for pilot in pilots.main_pilots().filter(|pilot| !pilot.inputs_are_closed) {
            for id in pilot.held.into_iter().chain([pilot.body]) {
                fork.as_event(|fork| fork.layers.physics.end(id, EndCause::Removed));
            }
        }
        fork
    }

    /// Settles what an event has changed, and stops the world if it can no longer be trusted.
    #[inline]
    pub(super) fn end_event(&mut self) {
        self.propagate_changes();
        let time = self.bodies().now();
        if !self.layers.physics.bodies.end_event() {
            self.failure = Some(WorldError::TooBusy(time));
        } else if let Some(id) = self.bodies().inaccurate().filter(|_| self.failure.is_none()) {
            let name = self.label(self.bodies().handle(id));
            self.failure = Some(WorldError::Inaccurate { name, time });
        }
    }

    /// Carries the devices' messages to the pilots, and shows the change log to each layer that keeps
    /// a schedule.
    #[inline]
    fn propagate_changes(&mut self) {
        let Layers { physics, pilots, devices, scenery, .. } = &mut self.layers;
        while let Some(message) = devices.next_message() {
            pilots.receive(physics, message);
        }
        while let Some((id, cause)) = physics.bodies.pop_ended() {
            pilots.note_end(physics, id, cause);
            // What the world was built with stays on record, unless its user removes it.
            if physics.bodies[id].generation > 0 {
                self.reclaimer.add(&physics.bodies, id);
            }
        }
        let Physics { bodies, predictor, links, photons, decays, sensors, happenings, .. } =
            physics;
        links.regroup(bodies);
        if !bodies.has_changes() && devices.is_empty() {
            return;
        }
        bodies.close_batch(|bodies, changed| {
            predictor.refresh(bodies, changed);
            links.refresh(bodies, changed);
            pilots.refresh((bodies, predictor, links), changed);
            if !photons.is_empty() {
                photons.refresh(bodies, predictor, changed);
            }
            if !decays.is_empty() {
                decays.refresh(bodies, changed);
            }
            if !sensors.is_empty() {
                sensors.refresh(bodies, links, changed, happenings);
            }
            if !devices.is_empty() {
                devices.refresh(bodies, predictor, changed);
            }
        });
        if bodies.is_sweep_due() {
            let with_goals =
                scenery.goals.iter().fold(bodies.sweep_history(), |(low, high), goal| {
                    (low.min(goal.position), high.max(goal.position))
                });
            devices.drop_old_changes(bodies, with_goals);
        }
    }
}
