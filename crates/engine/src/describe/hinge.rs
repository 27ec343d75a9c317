//! The description of a hinge.

use super::Anchor;
use serde::{Deserialize, Serialize};

/// Holds two places together and leaves the angle free. The two bodies do not collide with each other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hinge {
    pub(crate) from: Anchor,
    pub(crate) to: Anchor,
}

impl Hinge {
    /// Each end is an object's centre of mass, or a place on it. They must start at one place.
    pub fn new(from: impl Into<Anchor>, to: impl Into<Anchor>) -> Self {
        Self { from: from.into(), to: to.into() }
    }
}
