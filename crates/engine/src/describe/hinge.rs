//! The description of a hinge.

/// Holds two places together and leaves the angle free. The two bodies do not collide with each other.
#[derive(Clone, Debug, PartialEq)]
pub struct Hinge {
    pub(crate) from: String,
    pub(crate) to: String,
}

impl Hinge {
    /// Each end is an object's id, for its centre of mass, or `id.point` for one of its points. They must
    /// be at one place at time 0.
    pub fn new(from: impl Into<String>, to: impl Into<String>) -> Self {
        Self { from: from.into(), to: to.into() }
    }
}
