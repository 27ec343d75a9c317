//! What every layer shares: names, errors, messages, the fixed scenery, and two data structures.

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

mod agenda;
pub(crate) mod effort;
mod error;
mod happening;
mod message;
mod outcome;
mod roster;
mod scenery;
mod union_find;

pub(crate) use agenda::{Agenda, time_after};
pub(crate) use effort::Effort;
pub(crate) use error::KeyPath;
pub use error::{BuildError, Cause, PathStep, WorldError};
pub use happening::{Contact, Happening, Obstacle};
pub(crate) use message::{DeviceMessage, PilotMessage};
pub use outcome::{Fate, Outcome, Stamp, Who};
pub use roster::ObjectId;
pub(crate) use roster::Roster;
pub(crate) use scenery::Scenery;
pub use scenery::{Goal, Pit, Wall, Window};
pub(crate) use union_find::UnionFind;
