//! When stepped bodies are kicked.
//!
//! Steps differ by powers of two, so that bodies with like needs share their ticks and a step can
//! change between two of them. Each [`TickLevel`] has ticks of its own, which sleep while they would
//! change nothing. `step_size` chooses a body's level.

use super::{Bodies, BodyId};
use std::collections::BTreeSet;

/// The step of level 0, in seconds. Any other would serve, but with this one round times fall between steps.
const UNIT: f64 = 1.0 / 200.0;
/// No step is halved or doubled more often than this, so that its square is a normal number.
const MOST_HALVINGS: i64 = 400;

/// How many times a step has been halved; negative if it has been doubled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TickLevel(i16);

impl TickLevel {
    pub const LOWEST: Self = Self(-MOST_HALVINGS as i16);

    /// The lowest level whose step is no longer than `longest`.
    #[inline]
    pub fn within(longest: f64) -> Self {
        let exponent = ((longest / UNIT).abs().to_bits() >> 52) as i64 - 1023;
        Self(-exponent.clamp(-MOST_HALVINGS, MOST_HALVINGS) as i16)
    }

    #[inline]
    pub fn step(self) -> f64 {
        UNIT * f64::from_bits(((1023 - i64::from(self.0)) as u64) << 52)
    }

    /// The level whose step is halved this many times more.
    pub fn halved(self, times: i16) -> Self {
        Self(self.0 + times)
    }

    /// The world time of this level's first tick after `now`. Ticks fall in the middle of their steps,
    /// so a force that acts from time 0 is right to second order, and so is the velocity at each whole
    /// step.
    fn tick_after(self, now: f64) -> f64 {
        let steps = (now / self.step()).floor();
        let middle = (steps + 0.5) * self.step();
        if middle > now { middle } else { ((steps + 1.5) * self.step()).max(now.next_up()) }
    }

    /// The world time of the tick that is about `count` steps after `now`.
    pub fn tick_after_steps(self, now: f64, count: u8) -> f64 {
        self.tick_after(now + (f64::from(count) - 0.75) * self.step())
    }

    /// Whether the step whose tick is at `now` ends together with one that is four times as long.
    pub fn ends_a_fourfold_step(self, now: f64) -> bool {
        (now / self.step()).floor() % 4.0 == 3.0 || now + self.step() == now
    }
}

/// One level that is in use.
#[derive(Clone, Debug)]
struct Schedule {
    level: TickLevel,
    /// The world time of its next tick; infinite while it sleeps.
    next: f64,
    /// Holds every stepped body of the level, and perhaps some that no longer are.
    members: Vec<BodyId>,
}

#[derive(Clone, Debug)]
pub struct Ticks {
    /// Lowest level first.
    schedules: Vec<Schedule>,
    /// The earliest tick of all.
    next: (f64, TickLevel),
}

impl Default for Ticks {
    fn default() -> Self {
        Self { schedules: Vec::new(), next: (f64::INFINITY, TickLevel::LOWEST) }
    }
}

impl Ticks {
    pub(super) fn forget(&mut self, freed: &BTreeSet<BodyId>) {
        for schedule in &mut self.schedules {
            schedule.members.retain(|id| !freed.contains(id));
        }
    }

    #[inline]
    fn find(&self, level: TickLevel) -> Option<usize> {
        self.schedules.iter().position(|schedule| schedule.level == level)
    }

    fn find_next(&mut self) {
        let earlier = |first: (f64, _), own: &Schedule| {
            if own.next < first.0 { (own.next, own.level) } else { first }
        };
        self.next = self.schedules.iter().fold(Self::default().next, earlier);
    }

    /// The schedule of a level, which is started if it sleeps or is new.
    #[inline]
    fn awake(&mut self, level: TickLevel, now: f64) -> &mut Schedule {
        let place = self.find(level).unwrap_or_else(|| {
            let place = self.schedules.partition_point(|schedule| schedule.level < level);
            let schedule = Schedule { level, next: f64::INFINITY, members: Vec::new() };
            self.schedules.insert(place, schedule);
            place
        });
        if self.schedules[place].next == f64::INFINITY {
            self.schedules[place].next = level.tick_after(now);
            self.find_next();
        }
        &mut self.schedules[place]
    }
}

impl Bodies {
    /// The world time and the level of the next tick.
    #[inline]
    pub fn next_tick(&self) -> (f64, TickLevel) {
        self.ticks.next
    }

    #[inline]
    pub fn tick_level(&self, id: BodyId) -> TickLevel {
        self[self.root(id)].tick_level
    }

    /// The world time at which a body, if it is stepped, is next kicked.
    #[inline]
    pub fn next_tick_of(&self, id: BodyId) -> f64 {
        if self[id].is_in_heap {
            return self.heap_due();
        }
        let place = self.ticks.find(self.tick_level(id));
        place.map_or(f64::INFINITY, |place| self.ticks.schedules[place].next)
    }

    /// Schedules the next tick of the level `due`, whose tick is now being run.
    pub fn begin_tick(&mut self, due: TickLevel) {
        self.ticks.awake(due, self.now).next = due.tick_after(self.now);
        self.ticks.find_next();
    }

    /// Stops the ticks of the level `idle` until it is woken.
    pub fn sleep(&mut self, idle: TickLevel) {
        let is_in_use = !self.members_of(idle).is_empty()
            || self.lagging().any(|id| self.tick_level(id) == idle);
        match self.ticks.find(idle) {
            Some(place) if is_in_use => self.ticks.schedules[place].next = f64::INFINITY,
            Some(place) => _ = self.ticks.schedules.remove(place),
            None => {}
        }
        self.ticks.find_next();
    }

    /// Starts the ticks of a body's level again.
    #[inline]
    pub fn wake_ticks_of(&mut self, id: BodyId) {
        self.ticks.awake(self.tick_level(id), self.now);
    }

    /// Starts the ticks of every level again.
    pub fn wake(&mut self) {
        for place in 0..self.ticks.schedules.len() {
            self.ticks.awake(self.ticks.schedules[place].level, self.now);
        }
    }

    /// Gives a body a level, from that level's next tick on.
    #[inline]
    pub fn set_tick_level(&mut self, id: BodyId, level: TickLevel) {
        let body = self.body_mut(id);
        if std::mem::replace(&mut body.tick_level, level) != level {
            body.skips_a_tick = false;
            self.enrol(id);
        }
    }

    /// Has the ticks of a body's level see to it, if it is stepped or its shape lags.
    pub(super) fn enrol(&mut self, id: BodyId) {
        if self[id].stepped {
            self.ticks.awake(self[id].tick_level, self.now).members.push(id);
        } else if self.lagging.contains(&id) {
            self.wake_ticks_of(id);
        }
    }

    /// The stepped bodies of a level, in order of id.
    pub(super) fn members_of(&mut self, level: TickLevel) -> &[BodyId] {
        let Some(place) = self.ticks.find(level) else { return &[] };
        let members = &mut self.ticks.schedules[place].members;
        let is_member = |body: &super::Body| body.stepped && body.tick_level == level;
        members.retain(|&id| is_member(&self.list[id as usize]));
        members.sort_unstable();
        members.dedup();
        members
    }

    /// How many bodies a level holds at most.
    pub(super) fn most_members_of(&self, level: TickLevel) -> usize {
        self.ticks.find(level).map_or(0, |place| self.ticks.schedules[place].members.len())
    }

    /// Every stepped body, some more than once, and perhaps some that no longer are.
    pub(super) fn all_members(&self) -> impl Iterator<Item = BodyId> {
        self.ticks.schedules.iter().flat_map(|schedule| schedule.members.iter().copied())
    }

    /// Gives bodies that act on each other the highest level of those that are stepped, and returns that.
    pub fn share_tick_level(&mut self, ids: impl Iterator<Item = BodyId> + Clone) -> TickLevel {
        let levels = ids.clone().filter(|&id| self[id].stepped).map(|id| self[id].tick_level);
        let Some(highest) = levels.max() else { return TickLevel::LOWEST };
        ids.for_each(|id| self.set_tick_level(id, highest));
        highest
    }
}
