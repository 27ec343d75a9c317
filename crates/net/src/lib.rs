//! Many players in one spacetime: the protocol, and a [`Room`] and a [`Client`] that speak it.
//!
//! Nothing here has a socket or a clock. The caller hands in bytes and the time, and takes bytes out,
//! so a whole room can be tested in virtual time.

mod address;
mod areas;
mod bot;
mod client;
mod keyframe;
pub mod limits;
mod protocol;
mod refusal;
mod room;
mod rules;
#[cfg(test)]
mod tests;

#[doc(hidden)]
pub use address::{AddressError, RoomAddress};
pub use areas::{Areas, Circle, Interest};
#[doc(hidden)]
pub use bot::Bot;
pub use client::{Beam, Client, ClientWorld, RoomStatus, Ship};
pub use protocol::{Hello, PlayerInput, Score, SendReason};
pub use refusal::Refusal;
pub use room::{Connection, Output, Room, RoomStats, TICKS_PER_SECOND};
pub use rules::{Mode, RoomOptions, Round, Rules};
