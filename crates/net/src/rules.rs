//! A room's game mode and level.

use crate::keyframe::Units;
use crate::{Unfit, limits};
use propertime::multiplayer::Authority;
use propertime::{Goal, Player, Who, World};
use propertime_level::{Level, Shipped};
use serde::{Deserialize, Serialize};

/// A shot flies this many times the level's `range`.
pub const SHOT_RANGE: f64 = 2.0;
/// Square metres of a laser tag arena for each player.
const AREA_PER_PLAYER: f64 = 36.0;
/// Metres taken off the arena's side, because area B often reaches past the walls. Together with
/// `AREA_PER_PLAYER`, this puts 50 other ships in a player's area B.
const SIDE_REDUCTION: f64 = 10.5;
/// Seconds between two rounds of a race.
const ROUND_BREAK: f64 = 15.0;

/// The game in a room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Flying about, with nothing to win.
    #[default]
    Free,
    /// Through the level's rings, in rounds.
    Race,
    /// A point for each hit.
    Tag,
    /// Two players solve the puzzles for twins.
    Together,
}

/// What the player who opens a room asks for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RoomOptions {
    /// The game mode; `None` leaves the choice to the server.
    pub mode: Option<Mode>,
    /// The id of a built-in level; `None` for the mode's own.
    pub level: Option<String>,
    /// How many players an arena is sized for.
    pub players: u32,
}

/// The mode and the level of a room of ships.
#[derive(Clone, Debug)]
pub struct Rules {
    mode: Mode,
    level: Level,
    world: World,
    pub(crate) authority: Authority,
    rings: Vec<Goal>,
    /// For how many seconds the room had run before its world time 0.
    pub(crate) age: f64,
}

/// One round of a race, in world time. Rounds keep to a timetable, so no signal has to announce them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Round {
    /// The round's number, counted from 1.
    pub number: u32,
    /// When rings begin to count.
    pub starts: f64,
    /// When rings stop counting.
    pub ends: f64,
}

/// The text of a square laser tag level, sized for this many players.
fn arena(players: u32) -> String {
    let players = f64::from(players).min(limits::PLAYERS as f64);
    let half = (0.5 * ((AREA_PER_PLAYER * players).sqrt() - SIDE_REDUCTION)).max(25.0).round();
    let corners = [[-half, -half], [half, -half], [half, half], [-half, half]];
    format!("{}[[wall]]\npath = {corners:?}\nclosed = true\n", include_str!("../levels/tag.toml"))
}

impl Rules {
    /// A level without a player gets a plain one at the origin.
    pub fn new(mode: Mode, level: Level) -> Result<Self, Unfit> {
        let mut world = level.world();
        if world.player().is_none() {
            world = level
                .clone()
                .into_builder()
                .player(Player::new())
                .build()
                .map_err(|_| Unfit::NoShip)?;
        }
        let authority = Authority::new(world.clone()).map_err(|_| Unfit::NoShip)?;
        let rings: Vec<_> =
            world.goals().iter().filter(|goal| goal.who == Who::Player).cloned().collect();
        match mode {
            Mode::Together => Err(Unfit::NoShip),
            _ if authority.level_parts().count() > limits::BODIES => Err(Unfit::TooLarge),
            Mode::Race if rings.len() < 2 => Err(Unfit::NoRings),
            Mode::Tag if !world.spacetime().is_flat() => Err(Unfit::Gravity),
            _ if history(&level) > HISTORY.1 => Err(Unfit::SlowLight),
            _ => Ok(Self { mode, level, world, authority, rings, age: 0.0 }),
        }
    }

    /// Rules with the built-in level that `options` names, or else with the mode's default level.
    pub fn from_options(mode: Mode, options: &RoomOptions) -> Result<Self, Unfit> {
        let level = match (options.level.as_deref(), mode) {
            (Some(id), _) => Shipped::named(id).ok_or(Unfit::Unknown)?.level(),
            (None, Mode::Tag) => Level::parse("tag", &arena(options.players)),
            (None, Mode::Race) => Level::parse("race", include_str!("../levels/race.toml")),
            (None, _) => Level::parse("free", include_str!("../levels/free.toml")),
        };
        Self::new(mode, level.map_err(|_| Unfit::Unknown)?)
    }

    /// The rings of a race, in order.
    pub fn rings(&self) -> &[Goal] {
        &self.rings
    }

    /// For how many seconds the room had run before its world time 0, over earlier restarts.
    pub fn age(&self) -> f64 {
        self.age
    }

    /// The game mode.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// The level that is played.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The highest speed that a cruise may ask for, in metres per second.
    pub(crate) fn top_speed(&self) -> f64 {
        self.authority.top_speed().min(0.999_999 * self.level.c())
    }

    /// In a race, the round that is on at a world time, or else the next.
    pub fn round(&self, time: f64) -> Option<Round> {
        let length: f64 =
            self.rings.windows(2).map(|leg| leg[0].position.distance(leg[1].position)).sum();
        let period =
            (2.0 * length / self.top_speed().max(1e-9)).ceil().clamp(10.0, 600.0) + ROUND_BREAK;
        let number = ((self.age + time) / period).floor();
        (self.mode == Mode::Race).then_some(Round {
            number: (number + 1.0) as u32,
            starts: number * period + ROUND_BREAK - self.age,
            ends: (number + 1.0) * period - self.age,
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
            history: history(&self.level),
        }
    }
}

/// The fewest and the most seconds of the past that a room keeps.
const HISTORY: (f64, f64) = (30.0, 3600.0);

/// The time that light needs from the far side of the sight areas, with room for gravity to delay it.
fn history(level: &Level) -> f64 {
    (4.0 * level.range() / level.c()).max(HISTORY.0)
}
