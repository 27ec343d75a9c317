//! The reasons for closing a connection, and their WebSocket close codes.

use crate::limits::*;

/// Why a connection is closed. The text is short enough to be the reason in a WebSocket's close frame,
/// which a client of any version can show.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the message says it")]
pub enum Refusal {
    #[error("the server speaks protocol {ours}, and this game {0}; use the same version of Proper Time", ours = crate::protocol::VERSION)]
    Version(u32),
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
    #[error("the room or the server is full")]
    Full,
    #[error("a speed was not a number, or above the level's limit")]
    Speed,
    #[error("an input was dated too far from the room's time")]
    Date,
    #[error("{0}")]
    Level(String),
    #[error("this player has joined from somewhere else")]
    Replaced,
    #[error("the player has left")]
    Left,
    #[error("the client fell silent, or stopped reading")]
    Silent,
    #[error("the room has failed: {0}")]
    Failed(String),
    #[error("the server is shutting down")]
    Shutdown,
}

impl Refusal {
    /// The WebSocket close code of a refusal after which a client should not try again.
    pub const FINAL: u16 = 4000;

    /// The WebSocket close code.
    pub fn code(&self) -> u16 {
        match self {
            Self::Left => 1000,
            Self::Shutdown => 1012,
            Self::Silent => 1013,
            _ => Self::FINAL,
        }
    }

    /// The variant's name in lower case, for logs and metrics.
    pub fn label(&self) -> String {
        format!("{self:?}").split('(').next().unwrap_or_default().to_lowercase()
    }
}
