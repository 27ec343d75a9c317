//! The height of a body that jumps in a world seen from above.

use super::{Bodies, BodyId};
use serde::{Deserialize, Serialize};

/// The height of a jump, as a function of the pilot's own time `s` since take-off.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the formulas name the fields")]
pub enum Jump {
    /// `scale s (a - s)`, landing at `s = a`.
    Quadratic { a: f64, scale: f64 },
    /// `scale (a s^2/2 - s^3/3)`, highest at `s = a` and landing at `s = 3a/2`.
    Dynamic { a: f64, scale: f64 },
}

impl Jump {
    /// The pilot's own time in the air.
    pub fn duration(self) -> f64 {
        match self {
            Self::Quadratic { a, .. } => a,
            Self::Dynamic { a, .. } => 1.5 * a,
        }
    }

    /// The height `s` seconds after take-off; 0 before it and after landing.
    pub fn height(self, s: f64) -> f64 {
        match self {
            _ if s <= 0.0 || s >= self.duration() => 0.0,
            Self::Quadratic { a, scale } => scale * s * (a - s),
            Self::Dynamic { a, scale } => scale * s * s * (a / 2.0 - s / 3.0),
        }
    }
}

/// All the jumps that a body has made.
#[derive(Clone, Debug)]
pub struct Jumps {
    curve: Jump,
    /// The readings of the body's clock at each take-off, in order.
    takeoffs: Vec<f64>,
    is_in_the_air: bool,
}

impl Bodies {
    #[inline]
    fn jumps(&self, id: BodyId) -> Option<&Jumps> {
        self[id].extras.as_ref()?.jumps.as_ref()
    }

    pub fn take_off(&mut self, id: BodyId, curve: Jump, tau: f64) {
        let first = Jumps { curve, takeoffs: Vec::new(), is_in_the_air: true };
        self.body_mut(id).extras_mut().jumps.get_or_insert(first).takeoffs.push(tau);
        self.set_in_the_air(id, true);
    }

    /// The reading of a body's clock at its latest take-off.
    pub fn last_takeoff(&self, id: BodyId) -> Option<f64> {
        self.jumps(id)?.takeoffs.last().copied()
    }

    /// Sets all the jumps that a body is shown to make, for a replica.
    pub fn show_jumps(&mut self, id: BodyId, curve: Jump, takeoffs: Vec<f64>) {
        self.overwrite(id, |body| {
            body.extras_mut().jumps = Some(Jumps { curve, takeoffs, is_in_the_air: false })
        });
    }

    pub fn land(&mut self, id: BodyId) {
        self.set_in_the_air(id, false);
    }

    /// Logs a change too, because what a body in the air can hit depends on its height.
    fn set_in_the_air(&mut self, id: BodyId, is_in_the_air: bool) {
        if let Some(jumps) = &mut self.body_mut(id).extras_mut().jumps {
            jumps.is_in_the_air = is_in_the_air;
        }
        self.log_change_of_colliders(id);
        self.wake_island_of(id);
        self.wake();
    }

    #[inline]
    pub fn is_in_the_air(&self, id: BodyId) -> bool {
        self.jumps(id).is_some_and(|jumps| jumps.is_in_the_air)
    }

    /// How long a body's jump lasts on its clock; infinite if it is on the floor.
    pub fn jump_duration(&self, id: BodyId) -> f64 {
        self.jumps(id)
            .filter(|jumps| jumps.is_in_the_air)
            .map_or(f64::INFINITY, |jumps| jumps.curve.duration())
    }

    /// A body's height over the floor when its clock reads `tau`.
    pub fn height_at_tau(&self, id: BodyId, tau: f64) -> f64 {
        let Some(Jumps { curve, takeoffs, .. }) = self.jumps(id) else { return 0.0 };
        let begun = takeoffs.partition_point(|&takeoff| takeoff <= tau);
        takeoffs[..begun].last().map_or(0.0, |takeoff| curve.height(tau - takeoff))
    }

    /// A body's height over the floor at a world time that is not before the latest event.
    pub fn height_at_time(&self, id: BodyId, time: f64) -> f64 {
        if self.is_in_the_air(id) {
            self.height_at_tau(id, self[id].at(time, self.c()).tau)
        } else {
            0.0
        }
    }
}
