//! Forces without a closed form: ropes, springs, drag and resting contact.
//!
//! The bodies that feel one are *stepped*: they coast between the world's ticks and are kicked at
//! them, which is leapfrog. So their collisions are still found exactly, and other bodies pay
//! nothing. Ticks stop while they would change nothing.

mod elastic;
mod group;
mod link;
mod partition;
mod tension;
mod tick;

pub(crate) use elastic::Elastic;
pub(crate) use link::{End, Link};
pub(crate) use partition::Partition;

use crate::DVec2;
use crate::body::BodyId;
use crate::spacetime::FourVector;
use group::Group;
use std::collections::BTreeMap;

/// The longest time between ticks. Stiff springs halve it.
pub(crate) const TICK: f64 = 1.0 / 200.0;
pub(crate) const SHORTEST_TICK: f64 = 1e-6;

#[derive(Clone, Debug)]
pub(crate) struct Forces {
    pub drag: f64,
    pub friction: f64,
    /// Every rope and spring, whole or snapped.
    pub links: Vec<Link>,
    pub elastics: Vec<Elastic>,
    /// Infinite while the ticks are stopped.
    pub next_tick: f64,
    pub tick: f64,
    /// Holds every stepped body, and perhaps some that no longer are.
    stepped: Vec<BodyId>,
    groups: Vec<Group>,
    groups_are_stale: bool,
    /// Recent kicks on tied bodies: on whom, when, and the change of four-momentum over `c`.
    impacts: Vec<(BodyId, f64, FourVector)>,
    /// Bias velocities: proper velocity that the last tick added, for one tick, to clear an overlap.
    biases: BTreeMap<BodyId, DVec2>,
}

impl Default for Forces {
    fn default() -> Self {
        Self {
            drag: 0.0,
            friction: 0.0,
            links: Vec::new(),
            elastics: Vec::new(),
            next_tick: f64::INFINITY,
            tick: TICK,
            stepped: Vec::new(),
            groups: Vec::new(),
            groups_are_stale: false,
            impacts: Vec::new(),
            biases: BTreeMap::new(),
        }
    }
}

impl Forces {
    /// Ticks fall in the middle of their steps, so a force that acts from time 0 is right to second
    /// order, and so is the velocity at each whole step.
    fn tick_after(&self, now: f64) -> f64 {
        let step = (now / self.tick).floor();
        let middle = (step + 0.5) * self.tick;
        if middle > now { middle } else { ((step + 1.5) * self.tick).max(now.next_up()) }
    }

    pub fn wake(&mut self, now: f64) {
        if self.next_tick == f64::INFINITY && !(self.stepped.is_empty() && self.links.is_empty()) {
            self.next_tick = self.tick_after(now);
        }
    }

    pub fn enlist(&mut self, id: BodyId, is_listed: bool, now: f64) {
        if !is_listed {
            self.stepped.push(id);
        }
        self.wake(now);
    }

    /// For when a tied body changes between being moved by its ropes and anchoring them.
    pub fn regroup_soon(&mut self) {
        self.groups_are_stale = true;
    }

    pub fn note_impact(&mut self, id: BodyId, change: FourVector, now: f64) {
        self.impacts.push((id, now, change));
    }

    #[inline]
    pub fn bias(&self, id: BodyId) -> Option<DVec2> {
        self.biases.get(&id).copied()
    }

    #[inline]
    pub fn forget_bias(&mut self, id: BodyId) {
        if !self.biases.is_empty() {
            self.biases.remove(&id);
        }
    }
}
