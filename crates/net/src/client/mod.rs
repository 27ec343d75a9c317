//! A player's end of the protocol.

mod beams;
mod clock;
mod mirror;
mod prediction;
mod stay;
mod tracks;

pub use beams::Beam;
pub use mirror::{Mirror, Ship};

use crate::protocol::{Angle, Millis, ToRoom, Welcome, decode, encode, millis};
use crate::{Act, Hello, Refusal, Rules, Score, VERSION, limits};
use propertime::DVec2;
use propertime_level::{Level, Shipped, without_comments};
use stay::Stay;

/// Seconds between pulses; sooner, but no sooner than the second, after a turn of the facing.
const PULSE_INTERVAL: (f64, f64) = (0.5, 0.1);
const PULSE_TURN: f64 = 0.12;
/// After this long without a frame, inputs are no longer sent, since their dates would be guesses.
const STALL: f64 = 2.0;
/// The room counts the inputs that it has carried out in one byte.
const MOST_PENDING: usize = 128;

/// What a client knows of its room, apart from the bodies.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// The player's own.
    pub seat: u32,
    /// The best, and the player.
    pub scores: Vec<Score>,
    /// How many are connected.
    pub players: u32,
    /// How many bodies the player is not being told about.
    pub withheld: u32,
    /// Of this round of the race.
    pub rings: u32,
    /// Who last hit the player, and the world time.
    pub tagged: Option<(u32, f64)>,
    /// In seconds.
    pub round_trip: f64,
}

/// Turns a room's messages into worldlines, and a player's acts into messages. Its `now` is any clock
/// in seconds that runs at the rate of the wall's.
#[derive(Clone, Debug)]
pub struct Client {
    hello: Hello,
    greeted_at: f64,
    stay: Option<Stay>,
    is_welcome: bool,
    /// Counts the welcomes.
    stays: u32,
    /// Whether it reads of other bodies without keeping them, as a bot does.
    pub(crate) is_blind: bool,
    facing: DVec2,
    outbox: Vec<Vec<u8>>,
}

impl Client {
    /// One that has not yet connected.
    pub fn new(hello: Hello) -> Self {
        Self {
            hello,
            greeted_at: 0.0,
            stay: None,
            is_welcome: false,
            stays: 0,
            is_blind: false,
            facing: DVec2::X,
            outbox: Vec::new(),
        }
    }

    /// A connection has opened. After an earlier one, this asks for the same ship.
    pub fn connect(&mut self, now: f64) {
        (self.greeted_at, self.is_welcome, self.outbox) =
            (now, false, vec![encode(&(VERSION, &self.hello))]);
    }

    /// The connection has ended. What is known of the room stays until the next welcome.
    pub fn disconnect(&mut self) {
        (self.is_welcome, self.outbox) = (false, Vec::new());
    }

    /// What a player needs to come back to its ship from another run of the program.
    pub fn token(&self) -> Option<u128> {
        self.hello.token
    }

    /// Asks for the ship that this token was given for, if it is still there.
    pub fn set_token(&mut self, token: u128) {
        self.hello.token = Some(token);
    }

    /// Takes in a message from the room. After an error the connection is of no more use.
    pub fn receive(&mut self, bytes: &[u8], now: f64) -> Result<(), Refusal> {
        if let Some(stay) = self.stay.as_mut().filter(|_| self.is_welcome) {
            return stay.take(decode(bytes)?, now, self.is_blind);
        }
        let welcome: Welcome = decode(bytes)?;
        let level = Level::parse("the room's level", &welcome.level)
            .map_err(|error| Refusal::Level(error.to_string()))?;
        let (rules, round_trip) = (
            Rules::new(welcome.mode, level)?,
            (now - self.greeted_at).clamp(0.0, 0.5 * limits::ROUND_TRIP),
        );
        (self.hello.token, self.is_welcome, self.stays) =
            (Some(welcome.token), true, self.stays + 1);
        // If the server restarts, whoever is back first opens the room as it was.
        let shipped =
            Shipped::all().find(|shipped| without_comments(shipped.source()) == welcome.level);
        (self.hello.wish.mode, self.hello.wish.level) =
            (Some(welcome.mode), shipped.map(|shipped| shipped.id().into()));
        self.stay = Some(Stay::new(&welcome, rules, now, round_trip)?);
        Ok(())
    }

    /// Whether frames are coming in.
    pub fn is_live(&self, now: f64) -> bool {
        self.is_welcome
            && self
                .stay
                .as_ref()
                .is_some_and(|stay| now - stay.latest.1 < STALL && stay.own.is_some())
    }

    /// Says which way the player looks, in its own view.
    pub fn face(&mut self, direction: DVec2) {
        self.facing = direction.normalize_or(self.facing);
    }

    /// Dates an act with the moment on screen, so that it shows in the next frame. Returns whether it
    /// could be sent.
    pub fn act(&mut self, act: Act, now: f64) -> bool {
        let is_live = self.is_live(now);
        let Some(stay) =
            self.stay.as_mut().filter(|stay| is_live && stay.pending.len() < MOST_PENDING)
        else {
            return false;
        };
        let act = if let Act::Cruise(direction, speed) = act {
            Act::Cruise(direction, speed.max(0.0).min(stay.rules.top_speed()))
        } else {
            act
        };
        let time = millis(stay.clock.read(now)).max(stay.pending.back().map_or(0, |last| last.0));
        stay.pending.push_back((time, act.into()));
        self.outbox.push(encode(&ToRoom::Input(time, act.into())));
        true
    }

    /// Gives up the ship. The room then closes the connection.
    pub fn leave(&mut self) {
        self.outbox.push(encode(&ToRoom::Leave));
    }

    /// The messages to send. Call this at least twice a second.
    pub fn take_messages(&mut self, now: f64) -> Vec<Vec<u8>> {
        if let Some(stay) = self.stay.as_mut().filter(|stay| {
            self.is_welcome && stay.own.is_some() && now - stay.latest.1 < limits::SILENCE
        }) {
            let wait = |facing: DVec2| {
                if facing.distance(self.facing) > PULSE_TURN {
                    PULSE_INTERVAL.1
                } else {
                    PULSE_INTERVAL.0
                }
            };
            if stay.last_pulse.is_none_or(|(then, facing)| now - then >= wait(facing)) {
                stay.last_pulse = Some((now, self.facing));
                let held = (1000.0 * (now - stay.latest.1)) as Millis;
                self.outbox.push(encode(&ToRoom::Pulse {
                    seen: stay.latest.0,
                    held,
                    facing: Angle::of(self.facing),
                }));
            }
        }
        std::mem::take(&mut self.outbox)
    }

    /// The room's mode and level, once it has been joined.
    pub fn rules(&self) -> Option<&Rules> {
        self.stay.as_ref().map(|stay| &stay.rules)
    }

    /// Whether the room has a password. A room lets in only those who give exactly its own, or none.
    pub fn is_locked(&self) -> bool {
        !self.hello.password.is_empty()
    }

    /// The scoreboard and the like.
    pub fn standing(&self) -> Option<&Standing> {
        self.stay.as_ref().map(|stay| &stay.standing)
    }

    /// A player's name, if it has been told.
    pub fn name(&self, seat: u32) -> &str {
        self.stay.as_ref().and_then(|stay| stay.names.get(&seat)).map_or("", String::as_str)
    }

    pub(crate) fn own_frame(&mut self) -> Option<propertime::spacetime::Frame> {
        self.stay.as_mut()?.own_moment().map(|moment| moment.frame)
    }
}
