//! What a server needs of a room, whichever game is played in it.

use crate::protocol::Millis;
use crate::{Admission, Hello, Interest, Mode, PairRoom, Refusal, Room, RoomOptions, Rules};
use crate::{StoredPlay, StoredRoom};
use propertime_level::Level;

/// How often a room moves its world on.
pub const TICKS_PER_SECOND: u64 = 30;
pub const TICK: f64 = 1.0 / TICKS_PER_SECOND as f64;

pub fn tick_time(tick: u64) -> Millis {
    tick.saturating_mul(1000) / TICKS_PER_SECOND
}

/// The caller's id for a client's connection.
pub type Connection = u64;

/// What a room asks of its sockets.
#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    /// A binary message.
    Send(Connection, Vec<u8>),
    /// The room has forgotten this connection.
    Close(Connection, Refusal),
}

/// How full a room is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RoomStats {
    /// Clients that are connected.
    pub connected: usize,
    /// Players who have a seat: the connected ones, and those who may still come back.
    pub seated: usize,
    /// The mean number of other ships that are now in a player's area B.
    pub others_in_b: f64,
}

/// A room. Its time is the seconds since it was made or restored.
pub trait Host {
    /// Seats a new player, or gives one its seat back.
    fn join(&mut self, connection: Connection, hello: &Hello, admission: Admission);

    /// Takes in a message that arrived at `now`, after the one that [joined](Self::join).
    fn receive(&mut self, connection: Connection, bytes: &[u8], now: f64);

    /// Call this when a connection drops. Its seat waits for the player to come back.
    fn disconnect(&mut self, connection: Connection);

    /// Ends a connection. A player who has left or broken a rule loses its seat too.
    fn close(&mut self, connection: Connection, refusal: Refusal);

    /// When [`tick`](Self::tick) is next due.
    fn next_tick(&self) -> f64;

    /// Runs the world on to the next tick, and makes the frames that are due. After an error the room
    /// cannot go on.
    fn tick(&mut self) -> Result<(), Refusal>;

    /// Hands over what is to be sent and closed.
    fn take_outputs(&mut self) -> Vec<Output>;

    /// Counts the players.
    fn stats(&self) -> RoomStats;

    /// What the room needs to open again after a restart.
    fn stored(&self) -> StoredRoom;

    /// Says whether the room would survive a restart, so that its players can be told.
    fn set_stored(&mut self, is_stored: bool);
}

/// Opens a room on the level that `options` names, or else on the server's `usual` one, or else on the mode's own.
pub fn open_room(
    mode: Mode,
    options: &RoomOptions,
    usual: Option<&Level>,
    interest: Interest,
) -> Result<Box<dyn Host>, Refusal> {
    let usual = usual.filter(|_| options.level.is_none()).cloned();
    Ok(match (mode, usual) {
        (Mode::Together, Some(level)) => Box::new(PairRoom::new(level)?),
        (Mode::Together, None) => Box::new(PairRoom::shipped(options.level.as_deref())?),
        (_, Some(level)) => Box::new(Room::new(Rules::new(mode, level)?, interest)),
        (_, None) => Box::new(Room::new(Rules::from_options(mode, options)?, interest)),
    })
}

/// Opens a room as it was stored, with all its players away.
pub fn restore_room(stored: &StoredRoom, interest: Interest) -> Result<Box<dyn Host>, Refusal> {
    let level = Level::parse("the room's level", &stored.level).map_err(|_| Refusal::Damaged)?;
    Ok(match &stored.play {
        StoredPlay::Flight(flight) => Box::new(Room::restore(level, flight, interest)?),
        StoredPlay::Pair(pair) => Box::new(PairRoom::restore(level, pair)?),
    })
}
