//! The reasons for closing a connection, and their WebSocket close codes.

use crate::limits::*;

/// Why a connection is closed. The text is short enough to be the reason in a WebSocket's close frame, which a
/// client of any version can show. It has no part that varies, so that a client can translate it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the message says it")]
pub enum Refusal {
    #[error(
        "the server has another version of Proper Time; reload the page, or update the program"
    )]
    Version,
    #[error("a message could not be understood")]
    Garbage,
    #[error("a message was longer than {MESSAGE_SIZE} bytes")]
    Size,
    #[error("more than {MESSAGE_RATE} messages a second were sent")]
    Flood,
    #[error("a name has 1 to {NAME_LENGTH} characters, and no control characters")]
    Name,
    #[error("the room's password is wrong or missing")]
    Password,
    #[error(
        "this room is open to anyone, and a password would not protect it; join without one, or pick another room"
    )]
    NotLocked,
    #[error("there is no such room yet")]
    Unopened,
    #[error("the room or the server is full")]
    Full,
    #[error("a speed or a place was not a number, or beyond the level's limit")]
    Speed,
    #[error("an input was dated too far from the room's time")]
    Date,
    #[error(transparent)]
    Level(#[from] Unfit),
    #[error("this player has joined from somewhere else")]
    Replaced,
    #[error("the player has left")]
    Left,
    #[error("the client fell silent, or stopped reading")]
    Silent,
    #[error("the room has failed: its world cannot go on")]
    Failed,
    #[error("the room has failed: its level needs more work than one core can do")]
    Overloaded,
    #[error(
        "the server's copy of this room is damaged, and has been left as it is; pick another room"
    )]
    Damaged,
    #[error("the server is shutting down")]
    Shutdown,
}

/// Why a level cannot be played in a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the message says it")]
pub enum Unfit {
    #[error("the server has no level of that id")]
    Unknown,
    #[error("no ship can fly in this level")]
    NoShip,
    #[error("a room's level has at most {BODIES} bodies")]
    TooLarge,
    #[error("a race needs a level with at least two goals")]
    NoRings,
    #[error("laser tag needs a level without gravity")]
    Gravity,
    #[error(
        "light is too slow for so large a `range`: a room can remember one hour, and this needs more"
    )]
    SlowLight,
    #[error("playing together needs a level with a twin")]
    NoTwin,
}

impl Refusal {
    /// The WebSocket close code of a refusal after which a client should not try again.
    pub const FINAL: u16 = 4000;

    /// Every refusal, for a catalogue of their texts.
    pub fn all() -> impl Iterator<Item = Self> {
        use {Refusal::*, Unfit::*};
        let levels = [Unknown, NoShip, TooLarge, NoRings, Gravity, SlowLight, NoTwin].map(Level);
        let others = [
            Version, Garbage, Size, Flood, Name, Password, NotLocked, Unopened, Full, Speed, Date,
            Replaced, Left, Silent, Failed, Overloaded, Damaged, Shutdown,
        ];
        levels.into_iter().chain(others)
    }

    /// The refusal that has this text.
    pub fn of_reason(reason: &str) -> Option<Self> {
        Self::all().find(|refusal| refusal.to_string() == reason)
    }

    /// The WebSocket close code.
    pub fn code(self) -> u16 {
        match self {
            Self::Left => 1000,
            Self::Shutdown => 1012,
            Self::Silent => 1013,
            _ => Self::FINAL,
        }
    }

    /// Whether the player's seat is kept for it.
    pub(crate) fn keeps_seat(self) -> bool {
        matches!(self, Self::Silent | Self::Replaced | Self::Shutdown)
    }

    /// The variant's name in lower case, for logs and metrics.
    pub fn label(self) -> String {
        format!("{self:?}").split('(').next().unwrap_or_default().to_lowercase()
    }
}
