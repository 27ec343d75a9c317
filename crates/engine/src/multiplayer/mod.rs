//! What a world with many players needs of the engine: an [`Authority`] that flies their ships, and a
//! [`Replica`] that shows worldlines which it is told.

mod authority;
mod replica;
mod tracers;

pub use authority::{Activity, Authority, Part};
pub use replica::Replica;

/// Names a body of a shared world: an object, a point of an elastic one, a flash or a ship. Those
/// that the level starts with have the same number in every world that is built from it.
pub type PartId = u32;
