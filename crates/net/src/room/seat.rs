//! A player's slot in a room, and the state of its connection.

use super::log::EventLog;
use super::replicator::{ReplicationParams, Replicator};
use crate::admission::Ticket;
use crate::host::TICK;
use crate::input::{Allowance, Input};
use crate::protocol::{ClientMessage, Millis, Record, SeatId, TrackId, seconds};
use crate::{Connection, Interest, Refusal, Rules, limits};
use propertime::multiplayer::PartId;
use propertime::spacetime::Moment;
use propertime::{DVec2, Event, Fate};
use std::collections::VecDeque;

/// The round trip is taken to be the longest of this many recent measurements.
const ROUND_TRIP_SAMPLES: usize = 16;
/// The most inputs that one connection may have queued.
const MAX_QUEUED_INPUTS: usize = 200;

pub const NO_SHIP: PartId = PartId::MAX >> 1;
pub const NO_TRACK: TrackId = TrackId::MAX;

/// A player's slot in a room. It outlives a dropped connection, so that the player can reconnect.
#[derive(Debug)]
pub struct Seat {
    pub name: String,
    pub ticket: Ticket,
    /// Distinguishes this player from earlier ones in the same seat.
    pub serial: u64,
    /// [`NO_SHIP`] while it has none in the world.
    pub ship: PartId,
    /// That of its latest ship; [`NO_TRACK`] before the first, and once that has been forgotten.
    pub track: TrackId,
    /// Its ship, while that is put away.
    pub parked: Option<Moment>,
    /// How its ship has ended, until the player has been told.
    pub fate: Option<Fate>,
    pub allowance: Allowance,
    /// Whether the room has been restored since the player was last in it.
    pub is_restored: bool,
    /// The history of the player's score: each total with the event that earned it.
    pub points: EventLog<u32>,
    /// The ship's proper time from which it can fire again.
    pub reloaded_at: f64,
    /// The ship's proper time until which hits on it do not count.
    pub shielded_until: f64,
    pub rings: u32,
    /// `None` while the player is disconnected.
    pub peer: Option<Box<Peer>>,
    /// The world time at which the player's connection was lost.
    pub away_since: f64,
    /// Whether an earlier connection got as far as answering a frame.
    pub has_played: bool,
}

/// The room's state for one connected client.
#[derive(Debug)]
pub struct Peer {
    pub connection: Connection,
    pub replicator: Replicator,
    /// Inputs that wait for their world time.
    pub inputs: VecDeque<(Millis, Input)>,
    /// How many inputs have been applied, modulo 256.
    pub inputs_applied: u8,
    /// Records that go out with the next frame.
    pub queued_records: Vec<Record>,
    /// Records that go out once the light of their events has reached the player.
    pub news: Vec<(Event, Record)>,
    /// What it was last told of the room's storage.
    pub is_stored: bool,
    /// For each seat, the serial number of the player whose name has been sent.
    pub names_sent: Vec<u64>,
    /// The world time at which the next scoreboard is due.
    pub next_scoreboard: f64,
    facing: DVec2,
    /// A ring buffer of measured round trips in seconds, and how many have been measured in all.
    round_trips: ([f64; ROUND_TRIP_SAMPLES], usize),
    /// The world time of the latest frame that the client has acknowledged.
    pub last_ack: f64,
}

impl Peer {
    pub fn new(connection: Connection, now: f64) -> Self {
        Self {
            connection,
            replicator: Replicator::default(),
            inputs: VecDeque::new(),
            inputs_applied: 0,
            queued_records: Vec::new(),
            news: Vec::new(),
            is_stored: true,
            names_sent: Vec::new(),
            next_scoreboard: 0.0,
            facing: DVec2::X,
            round_trips: ([0.0; ROUND_TRIP_SAMPLES], 0),
            last_ack: now,
        }
    }

    /// Validates and handles one message. `now` is the room's time at its arrival, and `wall` what that
    /// would be if the room had not fallen behind.
    pub fn receive(
        &mut self,
        message: ClientMessage,
        (now, wall): (f64, f64),
        rules: &Rules,
    ) -> Result<(), Refusal> {
        let is_timely = |time| (now - limits::LATE..=wall + limits::EARLY).contains(&seconds(time));
        match message {
            ClientMessage::Input(_, ref input) if !input.is_within(rules) => {
                return Err(Refusal::Speed);
            }
            ClientMessage::Input(time, _) | ClientMessage::Heartbeat { ack: time, .. }
                if !is_timely(time) =>
            {
                return Err(Refusal::Date);
            }
            ClientMessage::Input(..) if self.inputs.len() >= MAX_QUEUED_INPUTS => {
                return Err(Refusal::Flood);
            }
            ClientMessage::Input(time, input) => self.inputs.push_back((time, input)),
            ClientMessage::Heartbeat { ack, ack_delay, facing } => {
                let (ring, count) = &mut self.round_trips;
                ring[*count % ROUND_TRIP_SAMPLES] =
                    (now - seconds(ack) - seconds(ack_delay)).clamp(0.0, limits::ROUND_TRIP);
                *count += 1;
                (self.last_ack, self.facing) =
                    (self.last_ack.max(seconds(ack)), facing.direction());
            }
            ClientMessage::Leave => return Err(Refusal::Left),
            ClientMessage::Pair(_) => return Err(Refusal::Garbage),
        }
        Ok(())
    }

    /// The parameters for a client that gets a frame once in `every` ticks. Until the round trip has
    /// been measured, it is taken to be half of `limits::ROUND_TRIP`.
    pub fn params(
        &self,
        own: TrackId,
        range: f64,
        interest: Interest,
        every: u64,
    ) -> ReplicationParams {
        let measured = &self.round_trips.0[..self.round_trips.1.min(ROUND_TRIP_SAMPLES)];
        let [shortest, longest] = [f64::min, f64::max]
            .map(|pick| measured.iter().copied().reduce(pick).unwrap_or(0.5 * limits::ROUND_TRIP));
        // The client runs a round trip ahead of its quickest frames. A slow frame adds to that, and so
        // does the wait for the next one.
        let lead = longest + (longest - shortest) + (every + 1) as f64 * TICK;
        ReplicationParams {
            own,
            facing: self.facing,
            range,
            interest,
            round_trip: longest,
            lead,
            search_interval: (3 * every.max(2)) as f64 * TICK,
        }
    }

    pub fn has_answered(&self) -> bool {
        self.round_trips.1 > 0
    }

    /// Appends the name of the player in `seat` to `records`, unless this client already has it.
    pub fn send_name_once(
        &mut self,
        (id, seat): (SeatId, &Seat),
        is_away: bool,
        records: &mut Vec<Record>,
    ) {
        self.names_sent.resize(self.names_sent.len().max(id as usize + 1), 0);
        if std::mem::replace(&mut self.names_sent[id as usize], seat.serial) != seat.serial {
            records.push(Record::Name(id, seat.name.clone()));
            records.extend(is_away.then_some(Record::Away(id, true)));
        }
    }
}

impl Seat {
    /// A seat whose player is away, and has no ship yet.
    pub fn new(name: String, ticket: Ticket, serial: u64) -> Self {
        Self {
            name,
            ticket,
            serial,
            ship: NO_SHIP,
            track: NO_TRACK,
            parked: None,
            fate: None,
            allowance: Allowance::default(),
            is_restored: false,
            points: EventLog::new(),
            reloaded_at: 0.0,
            shielded_until: 0.0,
            rings: 0,
            peer: None,
            away_since: 0.0,
            has_played: false,
        }
    }

    pub fn score(&self) -> u32 {
        self.points.last().map_or(0, |entry| entry.1)
    }
}
