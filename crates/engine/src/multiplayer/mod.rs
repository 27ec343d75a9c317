//! What a world with many players needs of the engine: an [`Authority`] that flies their ships, and a
//! [`Replica`] that shows worldlines which it is told.

mod authority;
mod replica;
mod ship;
mod throws;
mod tracers;

pub use authority::{Authority, Part, Report};
pub use replica::Replica;
pub use ship::{Activity, Pose};

/// Names a body of a shared world: an object, a point of an elastic one, a flash, a ship or its hook. Those
/// that the level starts with have the same number in every world that is built from it.
pub type PartId = u32;
