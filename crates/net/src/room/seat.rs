//! A player's slot in a room, and the state of its connection.

use super::log::EventLog;
use super::replicator::{ReplicationParams, Replicator};
use super::{Connection, TICK};
use crate::protocol::{Angle, ClientMessage, Input, Millis, Record, SeatId, TrackId, seconds};
use crate::{Interest, Refusal, Rules, limits};
use propertime::DVec2;
use propertime::multiplayer::{Authority, PartId};
use propertime::spacetime::FourVelocity;
use std::collections::VecDeque;

/// The round trip is taken to be the longest of this many recent measurements.
const ROUND_TRIP_SAMPLES: usize = 16;
/// The most inputs that one connection may have queued.
const MAX_QUEUED_INPUTS: usize = 200;

/// A player's slot in a room. It outlives a dropped connection, so that the player can reconnect.
#[derive(Debug)]
pub struct Seat {
    pub name: String,
    pub token: u128,
    /// Distinguishes this player from earlier ones in the same seat.
    pub serial: u64,
    pub ship: PartId,
    pub track: TrackId,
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

/// Applies an input to a ship. `Fire` does nothing here, since the room handles shots itself.
pub fn steer(authority: &mut Authority, ship: PartId, input: Input) {
    let input = match input {
        Input::Thrust(angle) => {
            propertime::Input::Thrust(angle.map_or(DVec2::ZERO, Angle::direction))
        }
        Input::Brake => propertime::Input::Brake,
        Input::Use => propertime::Input::Use,
        Input::Cruise(angle, speed) => {
            let beta = angle.direction() * (speed / authority.world().c());
            if let Some(velocity) = FourVelocity::from_beta(beta) {
                authority.change_velocity(ship, velocity);
            }
            return;
        }
        Input::Fire(_) => return,
    };
    authority.input(ship, input).expect("every angle gives a finite direction");
}

impl Peer {
    pub fn new(connection: Connection, now: f64) -> Self {
        Self {
            connection,
            replicator: Replicator::default(),
            inputs: VecDeque::new(),
            inputs_applied: 0,
            queued_records: Vec::new(),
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
            ClientMessage::Input(_, Input::Cruise(_, speed))
                if !(0.0..=rules.top_speed()).contains(&speed) =>
            {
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
    pub fn send_name_once(&mut self, id: SeatId, seat: &Seat, records: &mut Vec<Record>) {
        self.names_sent.resize(self.names_sent.len().max(id as usize + 1), 0);
        if std::mem::replace(&mut self.names_sent[id as usize], seat.serial) != seat.serial {
            records.push(Record::Name(id, seat.name.clone()));
        }
    }
}

impl Seat {
    pub fn score(&self) -> u32 {
        self.points.last().map_or(0, |entry| entry.1)
    }
}
