//! The description of a pulse of light.

use crate::DVec2;
use crate::common::setters;

/// A pulse of light, sent at world time 0. It is reported like an object. Without an energy, nothing stops it but
/// a horizon.
#[derive(Clone, Debug, PartialEq)]
pub struct Pulse {
    pub(crate) id: String,
    pub(crate) position: DVec2,
    pub(crate) direction: DVec2,
    pub(crate) energy: Option<f64>,
}

impl Pulse {
    /// `direction` is what an observer at rest at `position` measures.
    pub fn new(
        id: impl Into<String>,
        position: impl Into<DVec2>,
        direction: impl Into<DVec2>,
    ) -> Self {
        Self { id: id.into(), position: position.into(), direction: direction.into(), energy: None }
    }

    setters! {
        /// Makes it a photon of this many joules, which bounces off what is solid, without loss, and pushes it.
        energy: f64 => Some;
    }
}
