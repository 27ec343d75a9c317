//! The loop that goes from event to event.

use crate::body::BodyId;
use crate::error::At;
use crate::{ObjectId, Who, World, WorldError};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Until {
    Time(f64),
    Clock(BodyId, f64),
}

/// The kinds of event, in the order that breaks a tie. The pilots' inputs come last, so that one
/// given live, after the world has reached its time, acts as it does in a replay.
#[derive(Clone, Copy)]
enum Due {
    Tick,
    Body(BodyId),
    Filter,
    Devices,
    Watch(Who),
    Pilot(Who),
}

impl World {
    /// Advances to world time `time`. A time that has passed changes nothing.
    pub fn advance_to(&mut self, time: f64) -> Result<(), WorldError> {
        self.run(Until::Time(At::root("time").finite(time)?), &mut { u64::MAX }).map(drop)
    }

    /// Like [`advance_to`](Self::advance_to), but stops after about `work` events and says whether it
    /// got there.
    pub fn advance_to_within(&mut self, time: f64, mut work: u64) -> Result<bool, WorldError> {
        self.run(Until::Time(At::root("time").finite(time)?), &mut work)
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
        if self.known(id)?.role == crate::body::Role::Light {
            return Err(WorldError::NoFrame(self.name(id).into_owned()));
        }
        self.run(Until::Clock(id.0, At::root("tau").finite(tau)?), &mut work)
    }

    pub(crate) fn run(&mut self, until: Until, work: &mut u64) -> Result<bool, WorldError> {
        loop {
            if let Some(failure) = &self.failure {
                return Err(failure.clone());
            }
            let limit = match until {
                Until::Time(time) => time,
                Until::Clock(id, tau) => {
                    if self.body(id).ended().is_none_or(|end| end < tau) {
                        self.living(ObjectId(id))?;
                    }
                    let worldline = &self.body(id).worldline;
                    worldline
                        .piece(worldline.latest_index(|piece| piece.start_tau() <= tau))
                        .time_at(tau, self.c())
                }
            };
            let (time, due) = self.next_due();
            if time > limit || time == f64::INFINITY {
                self.time = self.time.max(At::root("time").finite(limit)?);
                return Ok(true);
            }
            if *work == 0 {
                return Ok(false);
            }
            self.now = self.now.max(time);
            self.time = self.time.max(self.now);
            self.effort.begin();
            let mut cost = 1;
            match due {
                Due::Tick => cost = self.tick(),
                Due::Body(id) => self.attend(id),
                Due::Filter => self.review_filter(),
                Due::Devices => self.attend_devices(),
                Due::Watch(who) => self.check_watch(who),
                Due::Pilot(who) => self.attend_pilot(who),
            }
            self.settle();
            if let Due::Body(id) = due {
                self.prefetch_upcoming(id);
            }
            *work = work.saturating_sub(cost);
            self.effort.spend(super::effort::EVENT);
            self.is_within_effort();
        }
    }

    /// If not, the world has failed.
    #[inline]
    pub(crate) fn is_within_effort(&mut self) -> bool {
        let is_within = self.effort.account(self.now, self.bodies.len());
        if !is_within {
            self.failure = Some(WorldError::TooBusy(self.now));
        }
        is_within
    }

    #[inline]
    fn next_due(&self) -> (f64, Due) {
        let mut next = (self.forces.next_tick, Due::Tick);
        let mut offer = |time: f64, due| {
            if time < next.0 {
                next = (time, due);
            }
        };
        let (time, id) = self.contacts.agenda.first();
        offer(time, Due::Body(id));
        offer(self.contacts.filter.due, Due::Filter);
        offer(self.network.schedule.due, Due::Devices);
        self.pilots.iter().for_each(|pilot| offer(pilot.watch_due, Due::Watch(pilot.who)));
        self.pilots.iter().for_each(|pilot| offer(pilot.due, Due::Pilot(pilot.who)));
        next
    }

    /// Sets every body going at time 0.
    pub(crate) fn start(&mut self) {
        self.network.schedule.make_room(self.network.devices.len());
        self.admit_bodies(0);
        self.start_devices();
        self.settle();
    }

    /// Brings the bodies from `first` on into the running world.
    pub(crate) fn admit_bodies(&mut self, first: BodyId) {
        self.contacts.make_room(&self.bodies, &self.scenery.edges, self.now, self.c());
        for id in first..self.next_id() {
            if self.wants_steps(id) {
                self.relaunch(id);
            }
            self.contacts.mark(id);
        }
        let singles = self.roster.singles_from(first).map(|id| id.0).collect::<Vec<_>>();
        self.admit_to_zones(singles);
        self.settle();
        self.is_within_effort();
    }

    /// Renews every prediction that the last event made stale.
    #[inline]
    pub(crate) fn settle(&mut self) {
        if !self.contacts.marked().is_empty() {
            let mut has_moved = Who::ALL.map(|_| false);
            for pilot in self.pilots.iter() {
                has_moved[pilot.who as usize] = self.contacts.is_marked(pilot.body);
            }
            let has_devices = !self.network.devices.is_empty();
            if has_devices {
                self.note_moved_devices();
            }
            self.predict_marked();
            for who in self.pilots.each().filter(|&who| has_moved[who as usize]) {
                self.schedule_pilot(who);
                self.schedule_watch(who);
            }
            if has_devices {
                self.schedule_devices();
            }
            self.sweep_history_if_due();
        }
    }
}
