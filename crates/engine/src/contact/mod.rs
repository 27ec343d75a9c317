//! The response to contact: what happens to bodies that touch.
//!
//! A predicted hit goes to `impact`, which picks among a `bounce`, the start of a resting contact,
//! and a `jam`; `fast_path` is a short cut for plain discs. At each tick, `resting` solves the contacts
//! that last.

mod bounce;
mod constraint;
mod fast_path;
mod impact;
mod jam;
mod resting;
mod shifted_edges;

pub(crate) use bounce::reflect;
pub(crate) use impact::ProbeHit;

use crate::body::{Bodies, Pair};
use crate::common::Happening;
use crate::geometry::ContactPoint;
use crate::prediction::{Ignore, Predictor};
use constraint::ContactKey;

/// What the response remembers from one event to the next.
#[derive(Clone, Debug, Default)]
pub struct Contacts {
    friction: f64,
    /// Whether each impact is reported as a happening.
    pub is_reporting: bool,
    impacts: u64,
    /// The normal and friction impulses of each resting contact at the last tick, in order of key.
    resting: Vec<(ContactKey, f64, f64)>,
    /// The contact points of the pair that collided last.
    latest_manifold: Vec<ContactPoint>,
}

impl Contacts {
    pub fn new(friction: f64, is_reporting: bool) -> Self {
        Self { friction, is_reporting, ..Self::default() }
    }

    pub fn friction(&self) -> f64 {
        self.friction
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

impl ContactSolver<'_> {
    fn ignore(&mut self, pair: Pair, ignore: Ignore) {
        self.predictor.filter_mut().ignore(pair, ignore, self.bodies.now());
    }

    #[inline]
    fn find_contacts(&self, pair: Pair, margin: f64, touches: &mut Vec<ContactPoint>) {
        self.predictor.filter().find_contacts(
            self.bodies,
            pair,
            self.bodies.now(),
            margin,
            touches,
        );
    }
}
