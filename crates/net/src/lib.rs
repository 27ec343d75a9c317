//! Many players in one spacetime: the protocol, and the [`Room`], the [`PairRoom`] and the [`Client`] that speak it.
//!
//! Nothing here has a socket, a clock or a disk. The caller hands in bytes and the time, and takes bytes out,
//! so a whole room can be tested in virtual time.

mod address;
mod admission;
mod areas;
mod bot;
mod client;
mod host;
mod input;
mod keyframe;
pub mod limits;
mod pair;
mod protocol;
mod refusal;
mod room;
mod rules;
mod stored;
#[cfg(test)]
mod tests;

#[doc(hidden)]
pub use address::{AddressError, RoomAddress};
pub use admission::{Admission, Claim};
pub use areas::{Areas, Circle, Interest};
#[doc(hidden)]
pub use bot::Bot;
pub use client::{Beam, Client, ClientWorld, Finish, RoomStatus, Ship};
pub use host::{Connection, Host, Output, RoomStats, TICKS_PER_SECOND, open_room, restore_room};
pub use input::PlayerInput;
pub use pair::{Cause, Change, Pair, PairRoom, Revision, Seating, Wish, twin_levels};
pub use protocol::{Arrival, Hello, Score, SendReason, is_farewell};
pub use refusal::{Refusal, Unfit};
pub use room::Room;
pub use rules::{Mode, RoomOptions, Round, Rules};
pub use stored::{StoredPlay, StoredRoom};
