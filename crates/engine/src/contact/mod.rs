//! The response to contact, and hinges.
//!
//! Contacts and hinges become `row`s, which one `solver` serves in two ways.
//!
//! - An `impact` is solved at its event, with the whole `cluster` that closes at that instant. Its `impulse`
//!   has a closed form in `bounce`, or takes its rebound from `restitution`. A `jam` ends a burst of them.
//! - Contacts that last are found at each tick in `resting`, and solved an `island` at a time. `overlap`
//!   moves bodies apart without giving them energy.
//! - In both, a script gives way to what it would `crush`.
//!
//! Two common cases have a way of their own, for speed: a gas in `fast_path`, and a crowd under gravity in `heap`.

mod bounce;
mod cluster;
mod crush;
mod fast_path;
mod heap;
mod hinge;
mod impact;
mod impulse;
mod island;
mod jam;
mod overlap;
mod resting;
mod restitution;
mod row;
mod solver;

pub(crate) use impact::ProbeHit;
pub(crate) use resting::{RestingResult, Support};

use crate::body::{Bodies, Pair};
use crate::common::Happening;
use crate::geometry::ContactPoint;
use crate::prediction::Predictor;
use heap::Heaps;
use hinge::Hinges;

/// What the response remembers from one event to the next.
#[derive(Clone, Debug, Default)]
pub struct Contacts {
    /// Whether each impact is reported as a happening.
    pub is_reporting: bool,
    impacts: u64,
    hinges: Hinges,
    heaps: Heaps,
    /// Space for the contact points of one pair.
    manifold: Vec<ContactPoint>,
}

impl Contacts {
    pub fn new(is_reporting: bool) -> Self {
        Self { is_reporting, ..Self::default() }
    }

    /// How many bodies were in heaps at their last step, if any were and their ticks have this level.
    pub fn heap_members_at(&self, level: crate::body::TickLevel) -> Option<usize> {
        self.heaps.members_at(level)
    }

    pub fn count_impact(&mut self) {
        self.impacts += 1;
    }

    /// How many impacts there have been.
    pub fn impacts(&self) -> u64 {
        self.impacts
    }
}

/// The contacts, with all that they may touch during one event.
pub struct ContactSolver<'a> {
    pub contacts: &'a mut Contacts,
    pub bodies: &'a mut Bodies,
    pub predictor: &'a mut Predictor,
    pub happenings: &'a mut Vec<Happening>,
}

/// One contact point, with its pair in order.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pair: Pair,
    point: ContactPoint,
}

impl Touch {
    /// An order that goes by where the contacts are, so that the order of a level's file does not matter.
    /// What does not yield comes last, which gives it the last word in each sweep: nothing is pressed through it.
    fn order(&self, other: &Self, bodies: &Bodies) -> std::cmp::Ordering {
        let is_fixed = |touch: &Self| bodies.yielding(touch.pair.1).is_none();
        let (ours, theirs) = (self.point.point, other.point.point);
        is_fixed(self)
            .cmp(&is_fixed(other))
            .then(ours.y.total_cmp(&theirs.y))
            .then(ours.x.total_cmp(&theirs.x))
    }
}
