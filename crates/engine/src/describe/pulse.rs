//! The description of a pulse of light.

use crate::DVec2;

/// A pulse of light, sent at world time 0. It is reported like an object, and nothing stops it but
/// a horizon.
#[derive(Clone, Debug, PartialEq)]
pub struct Pulse {
    pub(crate) id: String,
    pub(crate) position: DVec2,
    pub(crate) direction: DVec2,
}

impl Pulse {
    /// `direction` is what an observer at rest at `position` measures.
    pub fn new(
        id: impl Into<String>,
        position: impl Into<DVec2>,
        direction: impl Into<DVec2>,
    ) -> Self {
        Self { id: id.into(), position: position.into(), direction: direction.into() }
    }
}
