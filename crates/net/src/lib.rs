//! Many players in one spacetime: the protocol, and a [`Room`] and a [`Client`] that speak it.
//!
//! Nothing here has a socket or a clock. The caller hands in bytes and the time, and takes bytes out,
//! so a whole room can be tested in virtual time.

mod address;
mod areas;
mod bot;
mod client;
mod course;
pub mod limits;
mod protocol;
mod refusal;
mod room;
mod rules;
#[cfg(test)]
mod tests;

pub use address::{AddressError, RoomAddress};
pub use areas::{Areas, Circle, Interest};
pub use bot::Bot;
pub use client::{Beam, Client, Mirror, Ship, Standing};
pub use protocol::{Act, Hello, Reason, Score, VERSION};
pub use refusal::Refusal;
pub use room::{Census, Connection, Output, Room, TICKS_PER_SECOND};
pub use rules::{Mode, Round, Rules, Wish};
