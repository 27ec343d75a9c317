//! The messages, which travel as postcard in binary WebSocket frames.

use crate::input::Input;
use crate::keyframe::Keyframe;
use crate::pair::Request;
use crate::{Claim, Mode, Refusal, RoomOptions};
use propertime::multiplayer::Pose;
use propertime::{DVec2, Fate};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::f64::consts::TAU;

/// The protocol version. In every version, it is the first field of a client's first message.
pub const VERSION: u32 = 4;

/// World time, in milliseconds.
pub type Millis = u64;
/// Names a body for as long as anyone can see it.
pub type TrackId = u32;
/// Names a player for as long as it is in the room.
pub type SeatId = u32;

pub fn seconds(time: Millis) -> f64 {
    time as f64 / 1000.0
}

/// The first whole millisecond that is not before `time`.
pub fn millis(time: f64) -> Millis {
    (time * 1000.0 - 1e-6).ceil() as Millis
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(message, Vec::with_capacity(768)).expect("postcard can hold every message")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Refusal> {
    match postcard::take_from_bytes(bytes) {
        Ok((message, [])) => Ok(message),
        _ => Err(Refusal::Garbage),
    }
}

/// A direction, in 14 bits so that it takes two bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Angle(i16);

impl Angle {
    const STEPS: f64 = 16384.0;

    pub fn of(direction: DVec2) -> Self {
        Self((libm::atan2(direction.y, direction.x) * (Self::STEPS / TAU)).round() as i16)
    }

    pub fn direction(self) -> DVec2 {
        DVec2::from_angle(f64::from(self.0) * (TAU / Self::STEPS))
    }
}

/// A client's first message.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hello {
    /// The player's name.
    pub name: String,
    /// The room's password, set by whoever opens the room. It must be empty for a room that has none.
    pub password: String,
    /// The mode and level to use if this message opens the room.
    pub options: RoomOptions,
    /// Whether to open the room if there is none.
    pub opens: bool,
    /// The seat to come back to.
    pub claim: Option<Claim>,
}

impl Hello {
    /// A hello with no password, which opens the room with default options if need be.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), opens: true, ..Self::default() }
    }

    /// Reads and checks a client's first message.
    pub fn read(bytes: &[u8]) -> Result<Self, Refusal> {
        match postcard::take_from_bytes(bytes).map_err(|_| Refusal::Garbage)? {
            (VERSION, rest) => Some(decode::<Self>(rest)?)
                .filter(|hello| crate::limits::is_player_name(&hello.name))
                .ok_or(Refusal::Name),
            _ => Err(Refusal::Version),
        }
    }
}

/// Every message from a client after its [`Hello`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ClientMessage {
    /// An input, and the world time at which it should take effect.
    Input(Millis, Input),
    /// Keeps the connection alive, and lets the room measure the round trip.
    Heartbeat {
        /// The world time of the latest frame that the client has received.
        ack: Millis,
        /// How long the client had that frame before it sent this message.
        ack_delay: Millis,
        /// The direction in which the player looks, in its own view.
        facing: Angle,
    },
    Leave,
    /// In a room for a pair.
    Pair(Request),
}

/// Whether a client's message says that its player leaves the room.
pub fn is_farewell(bytes: &[u8]) -> bool {
    decode(bytes) == Ok(ClientMessage::Leave)
}

/// What has become of the seat that a client has had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Arrival {
    /// It had none, or another window is using it.
    New,
    /// It has it again.
    Back,
    /// It has it again, in a room that has been restored since.
    Restored,
    /// The room does not know it any more.
    Forgotten,
}

/// A room's first message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    /// The secret with which the player can reconnect to the same ship.
    pub token: u128,
    pub arrival: Arrival,
    pub is_locked: bool,
    pub mode: Mode,
    /// `None` for a pair, whose frames say the rest.
    pub flight: Option<Flight>,
}

/// What the player of a ship is told first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flight {
    pub seat: SeatId,
    /// The text of the level file, without its comments.
    pub level: String,
    pub time: Millis,
    /// For how many seconds the room had run before its world time 0, over earlier restarts.
    pub age: f64,
}

/// Every message from a room after its [`Welcome`]: what has changed since the previous frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ServerFrame {
    pub time: Millis,
    /// How many of this connection's inputs the room has applied, modulo 256.
    pub inputs_applied: u8,
    /// What the player's ship is doing, which its worldline does not tell.
    pub ship_state: ShipState,
    pub records: Vec<Record>,
}

/// The state of a ship's controls, which the client needs to predict its motion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ShipState {
    #[default]
    Coasting,
    /// Still carrying out its last thrust, brake, cruise or route.
    FollowingInput,
    /// Thrusting at the speed limit, in the middle of a turn.
    Turning,
}

/// What sort of body a track follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TrackKind {
    /// The level's body with this number.
    Part(u32),
    Ship(SeatId),
    Flash,
    /// The far end of the line of the ship that has this track.
    Hook(TrackId),
}

/// Why a player is told of a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SendReason {
    /// The body is seen in area A or B.
    InView,
    /// The body is heading into area A or B.
    Approaching,
    /// The body is a shot on its way, or the ship whose shot has hit the player.
    Attack,
    /// The body has touched the player, or is the player's ship.
    Affects,
}

/// A change in a body other than its motion.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum StateChange {
    /// The device's output turned on or off.
    Switched(bool),
    /// The link with this number broke.
    Snapped(u32),
    /// The ship jumped, or picked something up or put it down.
    Posed(Pose),
    /// The body ceased to exist.
    Ended,
}

/// A line of the scoreboard, as its light has reached the player.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Score {
    /// The seat of the player who has this score.
    pub seat: u32,
    /// Tags, or points for places in races.
    pub points: u32,
    /// The player's proper time in seconds; `None` if the ship is too far off to be seen.
    pub age: Option<f32>,
}

/// One entry of a [`ServerFrame`]. Times count back from the frame's, and the positions of keyframes
/// from the centre of area B.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Record {
    /// New areas: B's centre in quanta, the radii of A and B in metres, and the measured round trip.
    Areas {
        centre: [i64; 2],
        radii: [f32; 2],
        round_trip: Millis,
    },
    /// A body starts being replicated. Its first keyframe always has its proper time.
    Enter(TrackId, TrackKind, SendReason, Keyframe),
    Keyframe(TrackId, Keyframe),
    StateChange(TrackId, Millis, StateChange),
    /// These bodies are no longer replicated.
    Drop(Vec<TrackId>),
    Name(SeatId, String),
    Scoreboard {
        scores: Vec<Score>,
        players: u32,
        withheld: u32,
    },
    TaggedBy(SeatId),
    RingsTaken(u32),
    /// The player in this seat has finished this round of the race, in this place.
    Finished(SeatId, u32, u32),
    /// Whether the player in this seat has lost its connection.
    Away(SeatId, bool),
    /// The player's ship has met its end.
    Lost(Fate),
    /// In this frame the player's ship is in the air or has its hook out, with the rest length of any rope.
    Aloft(Option<f32>),
    /// Whether the room would survive a restart. It would until this says otherwise.
    Stored(bool),
}
