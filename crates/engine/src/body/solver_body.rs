//! Working copies of the bodies whose velocities a tick or an impact is solving for.

use super::{Bodies, BodyId};
use crate::DVec2;
use crate::spacetime::{FourVelocity, Moment};
use std::collections::BTreeMap;

/// A body whose velocity is being worked out.
#[derive(Clone, Copy, Debug)]
pub struct SolverBody {
    pub id: BodyId,
    /// Its rest mass, with that of its load.
    pub mass: f64,
    pub start: Moment,
    pub velocity: FourVelocity,
    /// Whether a force, a link or a collider that does not yield has acted on the body. If none has,
    /// the motion that a resting contact takes from it becomes rest mass.
    pub forced: bool,
}

impl SolverBody {
    /// Adds a momentum, given divided by `c`.
    #[inline]
    pub fn push(&mut self, momentum: DVec2) {
        self.velocity = FourVelocity::from_proper(self.velocity.proper() + momentum / self.mass);
    }
}

#[derive(Clone, Debug, Default)]
pub struct SolverBodies {
    pub list: Vec<SolverBody>,
    slots: BTreeMap<BodyId, usize>,
}

impl SolverBodies {
    /// A body's index in `list`, to which it is added if need be.
    pub fn slot(&mut self, bodies: &Bodies, id: BodyId) -> usize {
        *self.slots.entry(id).or_insert_with(|| {
            let start = bodies.moment(id);
            self.list.push(SolverBody {
                id,
                mass: bodies.mass_with_load(id),
                start,
                velocity: start.frame.velocity,
                forced: false,
            });
            self.list.len() - 1
        })
    }

    pub fn find(&self, id: BodyId) -> Option<usize> {
        self.slots.get(&id).copied()
    }
}
