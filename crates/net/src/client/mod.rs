//! A player's end of the protocol.

mod beams;
mod clock;
mod prediction;
mod remote_body;
mod session;
mod world;

pub use beams::Beam;
pub use world::{ClientWorld, Ship};

use crate::protocol::{Angle, ClientMessage, Millis, VERSION, Welcome, decode, encode, millis};
use crate::{Hello, PlayerInput, Refusal, Rules, Score, limits};
use propertime::DVec2;
use propertime_level::{Level, Shipped, without_comments};
use session::Session;

/// Seconds between heartbeats: normally, and after the facing has turned by `HEARTBEAT_TURN` radians.
const HEARTBEAT_INTERVAL: (f64, f64) = (0.5, 0.1);
const HEARTBEAT_TURN: f64 = 0.12;
/// After this many seconds without a frame, inputs are not sent, since their times would be guesses.
const STALL_TIMEOUT: f64 = 2.0;
/// The most unacknowledged inputs. The room acknowledges them with a one-byte counter.
const MAX_PENDING: usize = 128;

/// What a client knows of its room, apart from the bodies.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RoomStatus {
    /// The player's own seat.
    pub seat: u32,
    /// The scores of the leaders and of the player, highest first.
    pub scores: Vec<Score>,
    /// How many players are connected.
    pub players: u32,
    /// How many bodies the player is not being told about.
    pub withheld: u32,
    /// How many rings the player has taken in this round of the race.
    pub rings: u32,
    /// The seat that last hit the player, and the world time of the frame that reported the hit.
    pub tagged: Option<(u32, f64)>,
    /// The round trip as the room measures it, in seconds.
    pub round_trip: f64,
}

/// Turns a room's messages into worldlines, and a player's inputs into messages. Every `now` is in
/// seconds, on any local clock that runs in real time.
#[derive(Clone, Debug)]
pub struct Client {
    hello: Hello,
    hello_sent_at: f64,
    session: Option<Session>,
    /// Whether the current connection has received its welcome.
    is_joined: bool,
    /// How many welcomes have arrived, so that a [`ClientWorld`] can tell when to start afresh.
    session_count: u32,
    /// Whether records about other bodies are decoded and then discarded, as they are for a bot.
    pub(crate) ignores_others: bool,
    facing: DVec2,
    outbox: Vec<Vec<u8>>,
}

impl Client {
    /// A client that has not yet connected.
    pub fn new(hello: Hello) -> Self {
        Self {
            hello,
            hello_sent_at: 0.0,
            session: None,
            is_joined: false,
            session_count: 0,
            ignores_others: false,
            facing: DVec2::X,
            outbox: Vec::new(),
        }
    }

    /// Call this when a connection opens. It queues the hello, which on a reconnect asks for the same
    /// ship.
    pub fn connect(&mut self, now: f64) {
        (self.hello_sent_at, self.is_joined, self.outbox) =
            (now, false, vec![encode(&(VERSION, &self.hello))]);
    }

    /// Call this when the connection ends. What is known of the room stays until the next welcome.
    pub fn disconnect(&mut self) {
        (self.is_joined, self.outbox) = (false, Vec::new());
    }

    /// The reconnect token, with which another run of the program can get the same ship back.
    pub fn token(&self) -> Option<u128> {
        self.hello.token
    }

    /// Asks for the ship that this token was given for, if it is still there.
    pub fn set_token(&mut self, token: u128) {
        self.hello.token = Some(token);
    }

    /// Takes in a message from the room. After an error the connection is of no more use.
    pub fn receive(&mut self, bytes: &[u8], now: f64) -> Result<(), Refusal> {
        if let Some(session) = self.session.as_mut().filter(|_| self.is_joined) {
            return session.apply_frame(decode(bytes)?, now, self.ignores_others);
        }
        let welcome: Welcome = decode(bytes)?;
        let level = Level::parse("the room's level", &welcome.level)
            .map_err(|error| Refusal::Level(error.to_string()))?;
        let (rules, round_trip) = (
            Rules::new(welcome.mode, level)?,
            (now - self.hello_sent_at).clamp(0.0, 0.5 * limits::ROUND_TRIP),
        );
        (self.hello.token, self.is_joined, self.session_count) =
            (Some(welcome.token), true, self.session_count + 1);
        // If the server restarts, whoever is back first opens the room as it was.
        let shipped =
            Shipped::all().find(|shipped| without_comments(shipped.source()) == welcome.level);
        (self.hello.options.mode, self.hello.options.level) =
            (Some(welcome.mode), shipped.map(|shipped| shipped.id().into()));
        self.session = Some(Session::new(&welcome, rules, now, round_trip)?);
        Ok(())
    }

    /// Whether frames are coming in.
    pub fn is_live(&self, now: f64) -> bool {
        self.is_joined
            && self.session.as_ref().is_some_and(|session| {
                now - session.latest.1 < STALL_TIMEOUT && session.own.is_some()
            })
    }

    /// Says which way the player looks, in its own view.
    pub fn set_facing(&mut self, direction: DVec2) {
        self.facing = direction.normalize_or(self.facing);
    }

    /// Queues an input, stamped with the world time on screen so that prediction shows it at once.
    /// Returns false, and drops the input, if the connection has stalled or too many are pending.
    pub fn send_input(&mut self, input: PlayerInput, now: f64) -> bool {
        let is_live = self.is_live(now);
        let Some(session) =
            self.session.as_mut().filter(|session| is_live && session.pending.len() < MAX_PENDING)
        else {
            return false;
        };
        let input = if let PlayerInput::Cruise(direction, speed) = input {
            PlayerInput::Cruise(direction, speed.max(0.0).min(session.rules.top_speed()))
        } else {
            input
        };
        let time =
            millis(session.clock.read(now)).max(session.pending.back().map_or(0, |last| last.0));
        session.pending.push_back((time, input.into()));
        self.outbox.push(encode(&ClientMessage::Input(time, input.into())));
        true
    }

    /// Gives up the ship. The room then closes the connection.
    pub fn leave(&mut self) {
        self.outbox.push(encode(&ClientMessage::Leave));
    }

    /// The messages to send. Call this at least twice a second.
    pub fn take_messages(&mut self, now: f64) -> Vec<Vec<u8>> {
        if let Some(session) = self.session.as_mut().filter(|session| {
            self.is_joined && session.own.is_some() && now - session.latest.1 < limits::SILENCE
        }) {
            let wait = |facing: DVec2| {
                if facing.distance(self.facing) > HEARTBEAT_TURN {
                    HEARTBEAT_INTERVAL.1
                } else {
                    HEARTBEAT_INTERVAL.0
                }
            };
            if session.last_heartbeat.is_none_or(|(then, facing)| now - then >= wait(facing)) {
                session.last_heartbeat = Some((now, self.facing));
                let ack_delay = (1000.0 * (now - session.latest.1)) as Millis;
                self.outbox.push(encode(&ClientMessage::Heartbeat {
                    ack: session.latest.0,
                    ack_delay,
                    facing: Angle::of(self.facing),
                }));
            }
        }
        std::mem::take(&mut self.outbox)
    }

    /// The room's mode and level, once it has been joined.
    pub fn rules(&self) -> Option<&Rules> {
        self.session.as_ref().map(|session| &session.rules)
    }

    /// Whether the room has a password. A room lets in only those who give exactly its own, or none.
    pub fn is_locked(&self) -> bool {
        !self.hello.password.is_empty()
    }

    /// The scoreboard and the like.
    pub fn status(&self) -> Option<&RoomStatus> {
        self.session.as_ref().map(|session| &session.status)
    }

    /// The name of the player in `seat`; empty if the room has not sent it.
    pub fn name(&self, seat: u32) -> &str {
        self.session
            .as_ref()
            .and_then(|session| session.names.get(&seat))
            .map_or("", String::as_str)
    }

    pub(crate) fn own_frame(&mut self) -> Option<propertime::spacetime::Frame> {
        self.session.as_mut()?.own_moment().map(|moment| moment.frame)
    }
}
