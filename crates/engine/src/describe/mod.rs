//! What a user says about a world before it runs. Nothing here is checked until it is built.

mod anchor;
mod decay;
mod edit;
mod hinge;
mod object;
mod occasion;
mod part;
mod player;
mod pulse;
mod rope;
mod swarm;

pub use anchor::Anchor;
pub use decay::{Decay, Product};
pub(crate) use edit::{Change, Edit};
pub use hinge::Hinge;
pub use object::{BodyKind, Edge, Motion, Object, Repeat};
pub use occasion::Occasion;
pub(crate) use part::{FromHandles, Part};
pub use part::{GoalId, Handle, HingeId, PitId, RopeId, Spawn};
pub use player::Player;
pub use pulse::Pulse;
pub use rope::Rope;
pub use swarm::Swarm;
