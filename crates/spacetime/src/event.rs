//! A point in spacetime.

use crate::{DVec2, FourVector};
use serde::{Deserialize, Serialize};

/// A place at a time, in the world's coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// World time, in seconds.
    pub time: f64,
    /// In metres.
    pub position: DVec2,
}

impl Event {
    /// The event at `position` and world time `time`.
    #[inline]
    pub const fn new(time: f64, position: DVec2) -> Self {
        Self { time, position }
    }

    /// The displacement from `origin` to this event, in flat spacetime.
    #[inline]
    pub fn since(self, origin: Self, c: f64) -> FourVector {
        FourVector::new((self.time - origin.time) * c, self.position - origin.position)
    }

    /// The event that `displacement` leads to, in flat spacetime.
    #[inline]
    pub fn shifted(self, displacement: FourVector, c: f64) -> Self {
        Self::new(self.time + displacement.ct / c, self.position + displacement.space)
    }
}
