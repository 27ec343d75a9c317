//! A player's end of the protocol.

mod beams;
mod clock;
mod poses;
mod prediction;
mod remote_body;
mod session;
mod world;

pub use beams::Beam;
pub use world::{ClientWorld, Ship};

use crate::input::Input;
use crate::protocol::{
    Angle, ClientMessage, Millis, VERSION, Welcome, decode, encode, millis, seconds,
};
use crate::{Arrival, Claim, Hello, Pair, PlayerInput, Refusal, Rules, Score, limits};
use propertime::{DVec2, Fate};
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
    /// How the player's last ship ended, and the world time of the frame that said so.
    pub lost: Option<(Fate, f64)>,
    /// The first places in the latest round of the race that has any, and the player's own, as light has brought them.
    pub finishes: Vec<Finish>,
    /// The round trip as the room measures it, in seconds.
    pub round_trip: f64,
}

/// A place in a round of a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finish {
    /// Who took it.
    pub seat: u32,
    /// The round's number.
    pub round: u32,
    /// Counted from 1.
    pub place: u32,
}

/// Turns a room's messages into worldlines, and a player's inputs into messages. Every `now` is in
/// seconds, on any local clock that runs in real time.
#[derive(Clone, Debug)]
pub struct Client {
    hello: Hello,
    hello_sent_at: f64,
    session: Option<Session>,
    /// In place of a session, in a room for a pair.
    pair: Option<Pair>,
    /// What the latest welcome said of the player's seat, until that has been asked.
    arrival: Option<Arrival>,
    is_locked: bool,
    /// The time of the latest frame, and the local time at which it came.
    latest: Option<(Millis, f64)>,
    /// The local time of the last heartbeat, and the facing that it carried.
    last_heartbeat: Option<(f64, DVec2)>,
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
            pair: None,
            arrival: None,
            is_locked: false,
            latest: None,
            last_heartbeat: None,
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

    /// The secret with which another run of the program can [claim](Claim) the same seat, once the room has been joined.
    pub fn token(&self) -> Option<u128> {
        self.hello.claim.filter(|_| self.session_count > 0).map(|claim| claim.token)
    }

    /// Takes in a message from the room. After an error the connection is of no more use.
    pub fn receive(&mut self, bytes: &[u8], now: f64) -> Result<(), Refusal> {
        let time = match (&mut self.session, &mut self.pair) {
            (Some(session), _) if self.is_joined => {
                session.apply_frame(decode(bytes)?, now, self.ignores_others)?
            }
            (_, Some(pair)) if self.is_joined => pair.apply_frame(decode(bytes)?, now)?,
            _ => return self.take_welcome(decode(bytes)?, now),
        };
        self.latest = Some((time, now));
        Ok(())
    }

    fn take_welcome(&mut self, welcome: Welcome, now: f64) -> Result<(), Refusal> {
        let Welcome { token, arrival, is_locked, mode, flight } = welcome;
        let mut shipped = self.hello.options.level.clone();
        if let Some(flight) = flight {
            let level =
                Level::parse("the room's level", &flight.level).map_err(|_| Refusal::Version)?;
            let mut rules = Rules::new(mode, level)?;
            rules.age = flight.age;
            let round_trip = (now - self.hello_sent_at).clamp(0.0, 0.5 * limits::ROUND_TRIP);
            (self.session, self.pair) =
                (Some(Session::new(&flight, rules, now, round_trip)?), None);
            shipped = Shipped::all()
                .find(|shipped| without_comments(shipped.source()) == flight.level)
                .map(|shipped| shipped.id().into());
        } else {
            self.session = None;
            self.pair
                .get_or_insert_default()
                .rejoin(matches!(arrival, Arrival::Back | Arrival::Restored));
        }
        (self.is_joined, self.session_count) = (true, self.session_count + 1);
        (self.arrival, self.is_locked, self.latest, self.last_heartbeat) =
            (Some(arrival), is_locked, None, None);
        // If the room is gone after a drop, whoever is back first opens it as it was, but never without its lock.
        (self.hello.options.mode, self.hello.options.level) = (Some(mode), shipped);
        (self.hello.claim, self.hello.opens) =
            (Some(Claim { token, takes_over: true }), is_locked != self.hello.password.is_empty());
        Ok(())
    }

    /// What the room has said of the player's seat, once after each welcome.
    pub fn take_arrival(&mut self) -> Option<Arrival> {
        self.arrival.take()
    }

    /// Whether frames are coming in.
    pub fn is_live(&self, now: f64) -> bool {
        self.is_joined
            && self.latest.is_some_and(|latest| now - latest.1 < STALL_TIMEOUT)
            && self.session.as_ref().is_none_or(|session| session.own.is_some())
    }

    /// The play, in a room for a pair.
    pub fn pair(&self) -> Option<&Pair> {
        self.pair.as_ref()
    }

    /// The same, to take part in it.
    pub fn pair_mut(&mut self) -> Option<&mut Pair> {
        self.pair.as_mut()
    }

    /// Says which way the player looks, in its own view.
    pub fn set_facing(&mut self, direction: DVec2) {
        self.facing = direction.normalize_or(self.facing);
    }

    /// Queues an input, stamped with the world time on screen so that prediction shows it at once.
    /// Returns false, and drops the input, if the connection has stalled, or the room would not take so many.
    pub fn send_input(&mut self, input: PlayerInput, now: f64) -> bool {
        let is_live = self.is_live(now);
        let Some(session) =
            self.session.as_mut().filter(|session| is_live && session.pending.len() < MAX_PENDING)
        else {
            return false;
        };
        let input = Input::of(input, &session.rules);
        let time =
            millis(session.clock.read(now)).max(session.pending.back().map_or(0, |last| last.0));
        if !session.allowance.pay(&input, seconds(time), &session.rules) {
            return false;
        }
        session.pending.push_back((time, input.clone()));
        self.outbox.push(encode(&ClientMessage::Input(time, input)));
        true
    }

    /// Gives up the seat. The room then closes the connection.
    pub fn leave(&mut self) {
        self.outbox.push(encode(&ClientMessage::Leave));
    }

    /// The messages to send. Call this at least twice a second.
    pub fn take_messages(&mut self, now: f64) -> Vec<Vec<u8>> {
        if let Some((ack, arrived)) =
            self.latest.filter(|latest| self.is_joined && now - latest.1 < limits::SILENCE)
        {
            let wait = |facing: DVec2| {
                if facing.distance(self.facing) > HEARTBEAT_TURN {
                    HEARTBEAT_INTERVAL.1
                } else {
                    HEARTBEAT_INTERVAL.0
                }
            };
            if self.last_heartbeat.is_none_or(|(then, facing)| now - then >= wait(facing)) {
                self.last_heartbeat = Some((now, self.facing));
                let (ack_delay, facing) =
                    ((1000.0 * (now - arrived)) as Millis, Angle::of(self.facing));
                self.outbox.push(encode(&ClientMessage::Heartbeat { ack, ack_delay, facing }));
            }
            let requests = self.pair.iter_mut().flat_map(|pair| pair.take_requests(now));
            self.outbox.extend(requests.map(|request| encode(&ClientMessage::Pair(request))));
        }
        std::mem::take(&mut self.outbox)
    }

    /// The mode and the level of a room of ships, once it has been joined.
    pub fn rules(&self) -> Option<&Rules> {
        self.session.as_ref().map(|session| &session.rules)
    }

    /// Whether the room has a password.
    pub fn is_locked(&self) -> bool {
        self.is_locked
    }

    /// Whether the room would survive a restart of its server.
    pub fn is_stored(&self) -> bool {
        self.session.as_ref().is_none_or(|session| session.is_stored)
            && self.pair.as_ref().is_none_or(|pair| pair.seating().is_stored)
    }

    /// Whether the player in `seat` has lost its connection.
    pub fn is_away(&self, seat: u32) -> bool {
        self.session.as_ref().is_some_and(|session| session.away.contains(&seat))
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
