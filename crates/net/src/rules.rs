//! What is played in a room.

use crate::course::Units;
use crate::{Refusal, limits};
use propertime::shared::Authority;
use propertime::{Player, World};
use propertime_level::{Level, Shipped};
use serde::{Deserialize, Serialize};

/// A shot flies this many times the level's `range`.
pub const SHOT_RANGE: f64 = 2.0;
/// Square metres of an arena for each player, and the metres by which its side is less than that gives
/// because B often reaches past the walls. Together they put 50 others in a player's B.
const ELBOW_ROOM: f64 = 36.0;
const OVERHANG: f64 = 10.5;
/// Seconds between two rounds of a race.
const BREAK: f64 = 15.0;

/// The game in a room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mode {
    /// Flying about, with nothing to win.
    #[default]
    Free,
    /// Through the level's rings, in rounds.
    Race,
    /// A point for each hit.
    Tag,
}

/// What the first to come asks a room to be.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Wish {
    /// `None` leaves it to the server.
    pub mode: Option<Mode>,
    /// The id of a built-in level; `None` for the mode's own.
    pub level: Option<String>,
    /// How many players an arena is sized for.
    pub players: u32,
}

/// A mode and a level that go together.
#[derive(Clone, Debug)]
pub struct Rules {
    mode: Mode,
    level: Level,
    world: World,
    pub(crate) authority: Authority,
}

/// One round of a race, in world time. Rounds keep to a timetable, so no signal has to announce them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Round {
    /// From 1.
    pub number: u32,
    /// When rings begin to count.
    pub starts: f64,
    /// When they cease to.
    pub ends: f64,
}

fn arena(players: u32) -> String {
    let players = f64::from(players).min(limits::PLAYERS as f64);
    let half = (0.5 * ((ELBOW_ROOM * players).sqrt() - OVERHANG)).max(25.0).round();
    let corners = [[-half, -half], [half, -half], [half, half], [-half, half]];
    format!("{}[[wall]]\npath = {corners:?}\nclosed = true\n", include_str!("../levels/tag.toml"))
}

impl Rules {
    /// A level without a player gets a plain one at the origin.
    pub fn new(mode: Mode, level: Level) -> Result<Self, Refusal> {
        let refusal = |cause: &dyn ToString| Refusal::Level(cause.to_string());
        let mut world = level.world();
        if world.player().is_none() {
            world = level
                .clone()
                .into_builder()
                .player(Player::new())
                .build()
                .map_err(|error| refusal(&error))?;
        }
        // The protocol cannot tell a client what a ship carries.
        let authority = Authority::new(world.clone())
            .map_err(|error| refusal(&error))?
            .without(propertime::Ability::Carry);
        match mode {
            _ if authority.level_parts().count() > limits::BODIES => {
                Err(refusal(&format!("a room's level has at most {} bodies", limits::BODIES)))
            }
            Mode::Race if world.goals().len() < 2 => {
                Err(refusal(&"a race needs a level with at least two goals"))
            }
            Mode::Tag if !world.spacetime().is_flat() => {
                Err(refusal(&"laser tag needs a level without gravity"))
            }
            _ => Ok(Self { mode, level, world, authority }),
        }
    }

    /// With a built-in level.
    pub fn wished(mode: Mode, wish: &Wish) -> Result<Self, Refusal> {
        let level = match (wish.level.as_deref(), mode) {
            (Some(id), _) => Shipped::named(id)
                .ok_or_else(|| Refusal::Level("the server has no level of that id".into()))?
                .level(),
            (None, Mode::Tag) => Level::parse("tag", &arena(wish.players)),
            (None, Mode::Race) => Level::parse("race", include_str!("../levels/race.toml")),
            (None, Mode::Free) => Level::parse("free", include_str!("../levels/free.toml")),
        };
        Self::new(mode, level.map_err(|error| Refusal::Level(error.to_string()))?)
    }

    /// The game.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Where it is played.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The highest speed that a cruise may ask for.
    pub fn top_speed(&self) -> f64 {
        self.authority.top_speed().min(0.999_999 * self.level.c())
    }

    /// In a race, the round that is on at a world time, or else the next.
    pub fn round(&self, time: f64) -> Option<Round> {
        let course: f64 = self
            .world
            .goals()
            .windows(2)
            .map(|leg| leg[0].position.distance(leg[1].position))
            .sum();
        let period = (2.0 * course / self.top_speed().max(1e-9)).ceil().clamp(10.0, 600.0) + BREAK;
        let number = (time / period).floor();
        (self.mode == Mode::Race).then_some(Round {
            number: (number + 1.0) as u32,
            starts: number * period + BREAK,
            ends: (number + 1.0) * period,
        })
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    pub(crate) fn units(&self) -> Units {
        Units {
            spacetime: *self.world.spacetime(),
            quantum: self.level.range() / 4096.0,
            thrust: self.authority.ship_thrust(),
        }
    }
}
