//! One player in a room, and its connection.

use super::log::Log;
use super::viewer::{Standpoint, Viewer};
use super::{Connection, TICK};
use crate::protocol::{Angle, Input, Millis, Record, SeatId, ToRoom, TrackId, seconds};
use crate::{Interest, Refusal, Rules, limits};
use propertime::DVec2;
use propertime::shared::{Authority, PartId};
use propertime::spacetime::FourVelocity;
use std::collections::VecDeque;

/// The round trip is the longest of this many measurements.
const MEASUREMENTS: usize = 16;
/// Inputs that wait for their time.
const MOST_WAITING: usize = 200;

#[derive(Debug)]
pub struct Seat {
    pub name: String,
    pub token: u128,
    /// Tells it from earlier players in the same seat.
    pub serial: u64,
    pub ship: PartId,
    pub track: TrackId,

    /// Each total with the event that earned it.
    pub points: Log<u32>,
    /// Readings of its own clock.
    pub loaded_at: f64,
    pub shielded_until: f64,
    pub rings: u32,
    pub line: Option<Box<Line>>,
    /// The world time at which its connection was lost.
    pub away_since: f64,
    /// Whether an earlier connection got as far as answering a frame.
    pub has_played: bool,
}

#[derive(Debug)]
pub struct Line {
    pub connection: Connection,
    pub viewer: Viewer,
    pub inputs: VecDeque<(Millis, Input)>,
    pub done: u8,
    /// Goes out with the next frame.
    pub news: Vec<Record>,
    /// For each seat, the serial number of the player whose name has been sent.
    pub named: Vec<u64>,
    pub next_board: f64,
    facing: DVec2,
    /// The latest measurements, in a ring, and how many there have been.
    round_trips: ([f64; MEASUREMENTS], usize),
    /// The time of the latest frame that it has confirmed.
    pub confirmed: f64,
}

/// Has a ship do what an input asks of it. A shot is the room's to fire, and does nothing here.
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

impl Line {
    pub fn new(connection: Connection, now: f64) -> Self {
        Self {
            connection,
            viewer: Viewer::default(),
            inputs: VecDeque::new(),
            done: 0,
            news: Vec::new(),
            named: Vec::new(),
            next_board: 0.0,
            facing: DVec2::X,
            round_trips: ([0.0; MEASUREMENTS], 0),
            confirmed: now,
        }
    }

    /// `now` is the room's time at its arrival, and `wall` what that would be if the room were not behind.
    pub fn take(
        &mut self,
        message: ToRoom,
        (now, wall): (f64, f64),
        rules: &Rules,
    ) -> Result<(), Refusal> {
        let is_timely = |time| (now - limits::LATE..=wall + limits::EARLY).contains(&seconds(time));
        match message {
            ToRoom::Input(_, Input::Cruise(_, speed))
                if !(0.0..=rules.top_speed()).contains(&speed) =>
            {
                return Err(Refusal::Speed);
            }
            ToRoom::Input(time, _) | ToRoom::Pulse { seen: time, .. } if !is_timely(time) => {
                return Err(Refusal::Date);
            }
            ToRoom::Input(..) if self.inputs.len() >= MOST_WAITING => return Err(Refusal::Flood),
            ToRoom::Input(time, input) => self.inputs.push_back((time, input)),
            ToRoom::Pulse { seen, held, facing } => {
                let (ring, count) = &mut self.round_trips;
                ring[*count % MEASUREMENTS] =
                    (now - seconds(seen) - seconds(held)).clamp(0.0, limits::ROUND_TRIP);
                *count += 1;
                (self.confirmed, self.facing) =
                    (self.confirmed.max(seconds(seen)), facing.direction());
            }
            ToRoom::Leave => return Err(Refusal::Left),
        }
        Ok(())
    }

    /// It gets a frame in one of `every` ticks. Until it has been measured, the round trip
    /// is taken to be half the most that counts.
    pub fn standpoint(
        &self,
        own: TrackId,
        range: f64,
        interest: Interest,
        every: u64,
    ) -> Standpoint {
        let measured = &self.round_trips.0[..self.round_trips.1.min(MEASUREMENTS)];
        let [least, most] = [f64::min, f64::max]
            .map(|pick| measured.iter().copied().reduce(pick).unwrap_or(0.5 * limits::ROUND_TRIP));
        // The client runs a round trip ahead of its quickest frames. A slow frame adds to that, and so
        // does the wait for the next one.
        let lead = most + (most - least) + (every + 1) as f64 * TICK;
        Standpoint {
            own,
            facing: self.facing,
            range,
            interest,
            round_trip: most,
            lead,
            review: (3 * every.max(2)) as f64 * TICK,
        }
    }

    pub fn has_answered(&self) -> bool {
        self.round_trips.1 > 0
    }

    pub fn learn_name(&mut self, id: SeatId, seat: &Seat, records: &mut Vec<Record>) {
        self.named.resize(self.named.len().max(id as usize + 1), 0);
        if std::mem::replace(&mut self.named[id as usize], seat.serial) != seat.serial {
            records.push(Record::Name(id, seat.name.clone()));
        }
    }
}

impl Seat {
    pub fn score(&self) -> u32 {
        self.points.last().map_or(0, |entry| entry.1)
    }
}
