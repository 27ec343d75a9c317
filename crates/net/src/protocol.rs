//! The messages, which travel as postcard in binary WebSocket frames.

use crate::course::Course;
use crate::{Mode, Refusal, Wish};
use propertime::DVec2;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::f64::consts::TAU;

/// It comes first in a client's first message, whatever else changes.
pub const VERSION: u32 = 2;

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
    /// The player's.
    pub name: String,
    /// The room's, which whoever opens it sets. It must be empty for a room that has none.
    pub password: String,
    /// What the room is to be, if this opens it.
    pub wish: Wish,
    /// From an earlier welcome, to take the same ship again.
    pub(crate) token: Option<u128>,
}

impl Hello {
    /// With no password and no wishes.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Whether its password is this one. It takes as long wherever the first difference is.
    pub fn knows(&self, password: &str) -> bool {
        subtle::ConstantTimeEq::ct_eq(self.password.as_bytes(), password.as_bytes()).into()
    }

    /// Reads and checks a client's first message.
    pub fn read(bytes: &[u8]) -> Result<Self, Refusal> {
        match postcard::take_from_bytes(bytes).map_err(|_| Refusal::Garbage)? {
            (VERSION, rest) => Some(decode::<Self>(rest)?)
                .filter(|hello| crate::limits::is_player_name(&hello.name))
                .ok_or(Refusal::Name),
            (version, _) => Err(Refusal::Version(version)),
        }
    }
}

/// Something that a player does. Directions are along its own axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Act {
    /// Holds thrust this way; zero ends it.
    Thrust(DVec2),
    /// Comes to rest in the level.
    Brake,
    /// Goes to this speed, in this direction of the world's.
    Cruise(DVec2, f64),
    /// Sends a flash this way, in laser tag.
    Fire(DVec2),
    /// Uses the nearest device.
    Use,
}

/// An [`Act`] as it is sent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    Thrust(Option<Angle>),
    Brake,
    Cruise(Angle, f64),
    Fire(Angle),
    Use,
}

impl From<Act> for Input {
    fn from(act: Act) -> Self {
        match act {
            Act::Thrust(direction) => Self::Thrust(direction.try_normalize().map(Angle::of)),
            Act::Brake => Self::Brake,
            Act::Cruise(direction, speed) => Self::Cruise(Angle::of(direction), speed),
            Act::Fire(direction) => Self::Fire(Angle::of(direction)),
            Act::Use => Self::Use,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToRoom {
    Input(Millis, Input),
    /// The time of the latest frame, how long ago that came, and the facing in the player's own view.
    Pulse {
        seen: Millis,
        held: Millis,
        facing: Angle,
    },
    Leave,
}

/// A room's first message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    pub token: u128,
    pub seat: SeatId,
    pub mode: Mode,
    /// The text of the level file, without its comments.
    pub level: String,
    pub time: Millis,
}

/// Every later one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub time: Millis,
    /// How many inputs of this connection have been carried out, modulo 256.
    pub done: u8,
    /// What the player's ship is doing, which its worldline does not tell.
    pub doing: Doing,
    pub records: Vec<Record>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Doing {
    #[default]
    Nothing,
    /// Still carrying out its last thrust, brake or cruise.
    AsTold,
    /// Thrusting at the speed limit, in the middle of a turn.
    Turning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// The level's body with this number.
    Part(u32),
    Ship(SeatId),
    Flash,
}

/// Why a player is told of a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    /// It is seen in area A or B.
    InView,
    /// It is heading into one of them.
    Approaching,
    /// It is a shot on its way, or the ship whose shot has hit.
    Attack,
    /// It has touched the player, or is the player.
    Affects,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Note {
    Switched(bool),
    Snapped(u32),
    Ended,
}

/// A line of the scoreboard, as its light has reached the player.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Score {
    /// Whose it is.
    pub seat: u32,
    /// Tags, or points for places in races.
    pub points: u32,
    /// Seconds on its clock; `None` if it is too far off to read.
    pub age: Option<f32>,
}

/// Times count back from the frame's, and places from the centre of area B.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Record {
    /// B's centre in quanta, the two radii in metres, and the round trip.
    Areas {
        centre: [i64; 2],
        radii: [f32; 2],
        round_trip: Millis,
    },
    /// With the course that is in sight, which has its clock.
    Enter(TrackId, Kind, Reason, Course),
    Course(TrackId, Course),
    Note(TrackId, Millis, Note),
    Drop(Vec<TrackId>),
    Name(SeatId, String),
    Board {
        scores: Vec<Score>,
        players: u32,
        withheld: u32,
    },
    TaggedBy(SeatId),
    RingsTaken(u32),
}
