//! When stepped bodies are kicked.
//!
//! A body's step is [`TICK`], halved as often as its [`TickLevel`] says. Each level has ticks of its
//! own, which sleep while they would change nothing. A level never falls again, since a changing
//! step would spoil leapfrog's hold on the energy.

use super::{Bodies, BodyId};

/// The longest time between ticks, in seconds of world time.
pub const TICK: f64 = 1.0 / 200.0;
pub const SHORTEST_TICK: f64 = 1e-6;

/// How many times a step has been halved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TickLevel(u8);

impl TickLevel {
    /// The lowest level whose step is not too long.
    pub fn fitting(is_too_long: impl Fn(f64) -> bool) -> Self {
        let mut level = Self(0);
        while level.step() > SHORTEST_TICK && is_too_long(level.step()) {
            level.0 += 1;
        }
        level
    }

    #[inline]
    pub fn step(self) -> f64 {
        TICK / f64::from(1_u32 << self.0)
    }

    /// The world time of this level's first tick after `now`. Ticks fall in the middle of their steps,
    /// so a force that acts from time 0 is right to second order, and so is the velocity at each whole
    /// step.
    fn tick_after(self, now: f64) -> f64 {
        let steps = (now / self.step()).floor();
        let middle = (steps + 0.5) * self.step();
        if middle > now { middle } else { ((steps + 1.5) * self.step()).max(now.next_up()) }
    }
}

#[derive(Clone, Debug)]
pub struct Ticks {
    /// The next tick of each level in use, lowest level first; infinite while it sleeps. No body has a
    /// lower level than the first.
    levels: Vec<(f64, TickLevel)>,
    /// The earliest entry of `levels`.
    next: (f64, TickLevel),
}

impl Default for Ticks {
    fn default() -> Self {
        let asleep = (f64::INFINITY, TickLevel(0));
        Self { levels: vec![asleep], next: asleep }
    }
}

impl Ticks {
    /// Replaces the next tick of each level by what `schedule` makes of it.
    fn reschedule(&mut self, schedule: impl Fn(f64, TickLevel) -> f64) {
        self.levels.iter_mut().for_each(|(time, level)| *time = schedule(*time, *level));
        let earlier = |a: (f64, _), b: &(f64, _)| if b.0 < a.0 { *b } else { a };
        self.next = self.levels.iter().fold(self.levels[0], earlier);
    }
}

impl Bodies {
    /// The world time and the level of the next tick.
    #[inline]
    pub fn next_tick(&self) -> (f64, TickLevel) {
        self.ticks.next
    }

    #[inline]
    pub fn lowest_tick_level(&self) -> TickLevel {
        self.ticks.levels[0].1
    }

    #[inline]
    pub fn tick_level(&self, id: BodyId) -> TickLevel {
        self[self.root(id)].tick_level.max(self.lowest_tick_level())
    }

    /// The world time at which a body, if it is stepped, is next kicked.
    pub fn next_tick_of(&self, id: BodyId) -> f64 {
        if self[id].is_in_heap {
            return self.heap_due();
        }
        let (level, mut levels) = (self.tick_level(id), self.ticks.levels.iter());
        levels.find(|next| next.1 == level).map_or(f64::INFINITY, |next| next.0)
    }

    /// The world time of a tick of the lowest level that is about `count` of the longest steps from now.
    pub fn tick_after_next(&self, count: u8) -> f64 {
        let level = self.lowest_tick_level();
        level.tick_after(self.now + f64::from(count) * TICK - 0.75 * level.step())
    }

    /// Schedules the next tick of the level `due`, whose tick is now being run.
    pub fn begin_tick(&mut self, due: TickLevel) {
        self.ticks
            .reschedule(|time, level| if level == due { level.tick_after(self.now) } else { time });
    }

    /// Stops the ticks of the level `idle` until `wake` is called.
    pub fn sleep(&mut self, idle: TickLevel) {
        self.ticks.reschedule(|time, level| if level == idle { f64::INFINITY } else { time });
    }

    /// Starts the ticks again, if anything is stepped or linked.
    #[inline]
    pub fn wake(&mut self) {
        if self.ticks.levels.iter().any(|next| next.0 == f64::INFINITY) && self.needs_ticks() {
            self.ticks.reschedule(
                |time, level| if time.is_finite() { time } else { level.tick_after(self.now) },
            );
        }
    }

    /// Gives one body at least this level.
    pub fn raise_tick_level(&mut self, id: BodyId, level: TickLevel) {
        if level > self.tick_level(id) {
            self.body_mut(id).tick_level = level;
            if let Err(place) = self.ticks.levels.binary_search_by_key(&level, |next| next.1) {
                self.ticks.levels.insert(place, (f64::INFINITY, level));
            }
            self.wake();
        }
    }

    /// Gives all bodies, and those to come, at least this level.
    pub fn raise_all_tick_levels(&mut self, level: TickLevel) {
        if level > self.lowest_tick_level() {
            self.ticks.levels.retain(|next| next.1 > level);
            self.ticks.levels.insert(0, (f64::INFINITY, level));
            self.wake();
        }
    }

    /// Gives bodies that act on each other the highest of their levels, and returns that.
    pub fn share_tick_level(&mut self, ids: impl Iterator<Item = BodyId> + Clone) -> TickLevel {
        if self.ticks.levels.len() == 1 {
            return self.lowest_tick_level();
        }
        let highest =
            ids.clone().map(|id| self.tick_level(id)).fold(self.lowest_tick_level(), Ord::max);
        ids.for_each(|id| self.raise_tick_level(id, highest));
        highest
    }
}
