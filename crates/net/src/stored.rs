//! What is kept of a room across a restart. The names here are a file format: stored rooms open in every later release.

use crate::Mode;
use crate::admission::Ticket;
use propertime::spacetime::{FourVelocity, Frame, Moment};
use propertime::{DVec2, Event};
use serde::{Deserialize, Serialize};

/// A room, apart from its name and its password.
#[derive(Clone, Debug, PartialEq)]
pub struct StoredRoom {
    /// The text of its level.
    pub level: String,
    /// All that changes as it is played.
    pub play: StoredPlay,
}

/// The players of a room, and how far they have got.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StoredPlay {
    /// Of a [`Room`](crate::Room).
    Flight(StoredFlight),
    /// Of a [`PairRoom`](crate::PairRoom).
    Pair(StoredPair),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredFlight {
    pub mode: Mode,
    /// The seconds for which the room has run, over all its restarts.
    pub age: f64,
    /// The round of the race, and how many have finished it.
    pub finishers: (u32, u32),
    pub players: Vec<StoredPlayer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredPlayer {
    pub name: String,
    pub ticket: Ticket,
    pub points: u32,
    pub rings: u32,
    /// `None` if it has just been lost.
    pub ship: Option<StoredShip>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredShip {
    position: DVec2,
    /// `gamma v / c`.
    proper_velocity: DVec2,
    turn: DVec2,
    tau: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredPair {
    /// The id of the level, if it is built in.
    pub id: Option<String>,
    /// How often the pair have gone back or on to another level.
    pub take: u32,
    /// The text of a replay file.
    pub replay: String,
    pub time: f64,
    pub hints: usize,
    /// The courier's player and the twin's, each with its name.
    pub players: [Option<(String, Ticket)>; 2],
}

impl StoredShip {
    pub fn of(Moment { frame, tau }: Moment) -> Self {
        Self {
            position: frame.origin.position,
            proper_velocity: frame.velocity.proper(),
            turn: frame.turn,
            tau,
        }
    }

    pub fn moment(self) -> Moment {
        let (origin, velocity) =
            (Event::new(0.0, self.position), FourVelocity::from_proper(self.proper_velocity));
        Moment { frame: Frame { origin, velocity, turn: self.turn }, tau: self.tau }
    }
}

impl StoredPlay {
    /// Has every player give the password once more, since it has changed.
    pub fn ask_for_password_again(&mut self) {
        match self {
            Self::Flight(flight) => {
                flight.players.iter_mut().for_each(|player| player.ticket.needs_password = true)
            }
            Self::Pair(pair) => {
                pair.players.iter_mut().flatten().for_each(|player| player.1.needs_password = true)
            }
        }
    }
}
