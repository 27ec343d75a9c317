//! What a user says about a world before it runs. Nothing here is checked until it is built.

mod decay;
mod hinge;
mod object;
mod occasion;
mod player;
mod pulse;
mod rope;
mod swarm;

pub use decay::{Decay, Product};
pub use hinge::Hinge;
pub use object::{BodyKind, Edge, Motion, Object, Repeat};
pub use occasion::Occasion;
pub use player::Player;
pub use pulse::Pulse;
pub use rope::Rope;
pub use swarm::Swarm;
