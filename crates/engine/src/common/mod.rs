//! What every layer shares: names, errors, messages, the fixed scenery, some data structures and a search.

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
mod groups;
mod happening;
mod message;
mod outcome;
mod roster;
mod scenery;
mod search;
mod storage;
mod union_find;

pub(crate) use agenda::{Agenda, time_after};
pub(crate) use effort::Effort;
pub(crate) use error::KeyPath;
pub use error::{BuildError, Cause, PathStep, WorldError};
pub use groups::Groups;
pub use happening::{Contact, Happening, Obstacle, Visit};
pub(crate) use message::{DeviceMessage, PilotMessage};
pub use outcome::{Fate, Outcome, Stamp, Who};
pub use roster::ObjectId;
pub(crate) use roster::Roster;
pub(crate) use scenery::Scenery;
pub use scenery::{Goal, Pit, Wall, Window};
pub(crate) use search::{Found, Look, crossing, first_time, first_time_of_all};
pub(crate) use storage::refill;
pub(crate) use union_find::UnionFind;
