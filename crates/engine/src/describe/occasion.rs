//! The description of a named event.

use crate::Event;
use serde::{Deserialize, Serialize};

/// What singles out an event; see [`WorldBuilder::event`](crate::WorldBuilder::event). A place is `"ID"` for an object's
/// centre, or `"ID.POINT"`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Occasion {
    /// It has these coordinates in the world's frame.
    At(Event),
    /// The clock of `object` reads `tau`.
    Clock {
        /// An object's id.
        object: String,
        /// In seconds.
        tau: f64,
    },
    /// Two places first coincide, or pass closest in the world's frame. It is midway between them.
    Meeting {
        /// The two places.
        places: [String; 2],
        /// The world time from which it counts.
        after: f64,
    },
    /// The light of another event reaches a place.
    Sight {
        /// The place.
        object: String,
        /// The other event's name.
        sees: String,
    },
}
