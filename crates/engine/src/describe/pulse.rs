//! The description of a pulse of light.

use crate::DVec2;
use crate::common::setters;
use serde::{Deserialize, Serialize};

/// A pulse of light, sent at world time 0 or when it is spawned. It is reported like an object. Without an energy, nothing stops it but
/// a horizon.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pulse {
    pub(crate) id: Option<String>,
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
        Self { id: Some(id.into()), ..Self::unnamed(position, direction) }
    }

    /// The same without a name.
    pub fn unnamed(position: impl Into<DVec2>, direction: impl Into<DVec2>) -> Self {
        Self { id: None, position: position.into(), direction: direction.into(), energy: None }
    }

    setters! {
        /// Makes it a photon of this many joules, which bounces off what is solid, without loss, and pushes it.
        energy: f64 => Some;
    }
}
