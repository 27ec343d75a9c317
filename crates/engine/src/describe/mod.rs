//! What a user says about a world before it runs. Nothing here is checked until it is built.

/// Writes builder methods that each set the field of the same name.
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident: $type:ty $(=> $convert:path)?;)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(mut self, $name: $type) -> Self {
            self.$name = $($convert)?($name);
            self
        }
    )*};
}
pub(crate) use setters;

mod object;
mod player;
mod pulse;
mod rope;
mod scenery;
mod swarm;

pub use object::{BodyKind, Edge, Motion, Object, Repeat};
pub use player::{Ability, Grapple, Jump, Player, Transition, Who};
pub use pulse::Pulse;
pub use rope::Rope;
pub use scenery::{Goal, Pit, Wall, Window};
pub use swarm::Swarm;
