//! The authority over one shared world.

mod chronicle;
mod cursor;
mod index;
mod joining;
mod log;
mod race;
mod review;
mod seat;
mod sending;
mod stride;
mod tag;
mod track;
mod viewer;

pub(crate) use seat::steer;
pub(crate) use tag::flight_time;
pub(crate) use track::AFTERGLOW;

use crate::protocol::{Input, Kind, Millis, Reason, SeatId, TrackId, decode, seconds};
use crate::{Interest, Refusal, Rules, limits};
use chronicle::{Chronicle, Turn};
use propertime::shared::{Authority, PartId};
use propertime::spacetime::Moment;
use seat::Seat;
use std::collections::BTreeMap;

/// How often a room steers its ships and publishes their motion.
pub const TICKS_PER_SECOND: u64 = 30;
pub(crate) const TICK: f64 = 1.0 / TICKS_PER_SECOND as f64;
const TICKS_PER_SAMPLE: u64 = 3;
/// A level that needs more events than this between two inputs cannot keep up, and its room fails.
const MOST_WORK: u64 = 2_000_000;
/// Seconds for which a body that has hit a player is sent to it, wherever it is.
const EXPOSURE: f64 = 2.0;

pub(crate) fn tick_time(tick: u64) -> Millis {
    tick.saturating_mul(1000) / TICKS_PER_SECOND
}

/// The caller's name for a client's connection.
pub type Connection = u64;

/// What a room asks of its sockets.
#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    /// A binary message.
    Send(Connection, Vec<u8>),
    /// The room has forgotten this connection.
    Close(Connection, Refusal),
}

/// How full a room is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Census {
    /// Players who are connected.
    pub connected: usize,
    /// Those, and those who may come back.
    pub seated: usize,
    /// The mean number of other ships that are now in a player's area B.
    pub in_b: f64,
}

/// One world, its players, and what each has been told. Its time is seconds since it was made.
#[derive(Debug)]
pub struct Room {
    rules: Rules,
    interest: Interest,
    password: String,
    authority: Authority,
    chronicle: Chronicle,
    review: review::Review,
    seats: Vec<Option<Seat>>,
    connections: BTreeMap<Connection, SeatId>,
    shots: Vec<tag::Shot>,
    /// The round of the race, and how many have finished it.
    finishers: (u32, u32),
    leaders: Vec<SeatId>,
    random: fastrand::Rng,
    ticks: u64,
    outputs: Vec<Output>,
}

impl Room {
    /// An empty `password` lets everyone in.
    pub fn new(rules: Rules, interest: Interest, password: &str) -> Self {
        Self {
            chronicle: Chronicle::new(&rules.authority, rules.units(), 0.5 * rules.level().range()),
            authority: rules.authority.clone(),
            rules,
            interest,
            password: password.into(),
            review: review::Review::default(),
            seats: Vec::new(),
            connections: BTreeMap::new(),
            shots: Vec::new(),
            finishers: (0, 0),
            leaders: Vec::new(),
            random: fastrand::Rng::with_seed(1),
            ticks: 0,
            outputs: Vec::new(),
        }
    }

    /// The world time of the last tick.
    pub fn time(&self) -> f64 {
        seconds(tick_time(self.ticks))
    }

    /// When [`tick`](Self::tick) is next due.
    pub fn next_tick(&self) -> f64 {
        seconds(tick_time(self.ticks + 1))
    }

    /// Takes in a message that arrived at `now`, after the one that [joined](Self::join).
    pub fn receive(&mut self, connection: Connection, bytes: &[u8], now: f64) {
        // A room that has fallen behind must not take its own delay for the network's.
        let times = (now.min(self.next_tick()), now);
        let line = self
            .connections
            .get(&connection)
            .and_then(|&id| self.seats[id as usize].as_mut()?.line.as_mut());
        if let Some(Err(refusal)) = line.map(|line| line.take(decode(bytes)?, times, &self.rules)) {
            self.close(connection, refusal);
        }
    }

    /// Hands over what is to be sent and closed.
    pub fn take_outputs(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.outputs)
    }

    /// The true moment of a player's ship at the last tick.
    pub fn ship(&self, seat: u32) -> Option<Moment> {
        Some(self.chronicle.get(self.seat(seat)?.track)?.present)
    }

    /// Counts the players. The count in B is taken from a few of them.
    pub fn census(&self) -> Census {
        let places: Vec<_> = self
            .seat_ids()
            .filter_map(|id| self.ship(id))
            .map(|moment| moment.frame.origin.position)
            .collect();
        let lines = self
            .seats
            .iter()
            .flatten()
            .filter_map(|seat| seat.line.as_deref())
            .step_by(1 + places.len() / 100);
        let others = |line: &seat::Line| {
            places
                .iter()
                .filter(|&&place| {
                    line.viewer.areas.b.beyond(place) <= 0.0
                        && place.distance(line.viewer.areas.a.centre) > self.authority.ship_radius()
                })
                .count()
        };
        let counts: Vec<_> = lines.map(others).collect();
        Census {
            connected: self.connections.len(),
            seated: places.len(),
            in_b: counts.iter().sum::<usize>() as f64 / counts.len().max(1) as f64,
        }
    }

    fn seat(&self, id: SeatId) -> Option<&Seat> {
        self.seats.get(id as usize)?.as_ref()
    }

    fn seat_ids(&self) -> impl Iterator<Item = SeatId> + use<> {
        0..self.seats.len() as SeatId
    }

    /// Runs the world on to the next tick, and makes the frames that are due. After an error the room
    /// cannot go on.
    pub fn tick(&mut self) -> Result<(), Refusal> {
        let (start, end) = (tick_time(self.ticks), tick_time(self.ticks + 1));
        self.ticks += 1;
        let mut due = Vec::new();
        for (id, line) in (0..)
            .zip(&mut self.seats)
            .filter_map(|(id, seat)| Some((id, seat.as_mut()?.line.as_mut()?)))
        {
            let mut earliest = start + 1;
            while let Some((time, input)) = line.inputs.pop_front_if(|input| input.0 <= end) {
                (earliest, line.done) = (earliest.max(time), line.done.wrapping_add(1));
                due.push((earliest, id, input));
            }
        }
        due.sort_by_key(|input| input.0);
        for (time, id, input) in due {
            self.advance_to(time)?;
            self.obey(id, input, time);
        }
        self.advance_to(end)?;

        let sampled = Turn::at(self.ticks, TICKS_PER_SAMPLE);
        self.chronicle.follow(&self.authority, end, sampled);
        self.fly_shots(seconds(start));
        self.judge_race();
        self.chronicle.sample(seconds(end), sampled);
        self.chronicle.forget(seconds(end), Turn::at(self.ticks, TICKS_PER_SECOND));
        if self.ticks % TICKS_PER_SECOND == 1 {
            self.keep_house();
        }
        self.send_frames();
        Ok(())
    }

    fn advance_to(&mut self, time: Millis) -> Result<(), Refusal> {
        let mut touched: Vec<[PartId; 2]> = Vec::new();
        let has_arrived = self.authority.advance_to(seconds(time), MOST_WORK, |pair| {
            touched.extend([pair, [pair[1], pair[0]]])
        });
        for [ours, theirs] in touched
            .into_iter()
            .map(|pair| {
                pair.map(|part| self.chronicle.of_part(part).map(|(id, track)| (id, track.kind)))
            })
            .collect::<Vec<_>>()
        {
            if let (Some((_, Kind::Ship(seat))), Some((other, _))) = (ours, theirs) {
                self.expose(other, seat, Reason::Affects);
            }
        }
        match has_arrived {
            Ok(true) => Ok(()),
            Ok(false) => {
                Err(Refusal::Failed("its level needs more work than one core can do".into()))
            }
            Err(error) => Err(Refusal::Failed(error.to_string())),
        }
    }

    fn expose(&mut self, track: TrackId, to: SeatId, reason: Reason) {
        let until = self.time() + EXPOSURE;
        if let Some(line) = self.seats[to as usize].as_mut().and_then(|seat| seat.line.as_mut()) {
            line.viewer.exposed.retain(|exposed| exposed.0 != track);
            line.viewer.exposed.push((track, reason, until));
        }
    }

    fn obey(&mut self, id: SeatId, input: Input, time: Millis) {
        let Some(seat) = &mut self.seats[id as usize] else { return };
        match input {
            Input::Fire(angle) => self.fire(id, angle.direction(), time),
            _ => steer(&mut self.authority, seat.ship, input),
        }
    }

    /// Once a second.
    fn keep_house(&mut self) {
        let now = self.time();
        self.authority.forget();
        for id in self.seat_ids() {
            let Some(seat) = &mut self.seats[id as usize] else { continue };
            seat.points.forget_before(now - track::HISTORY);
            match &seat.line {
                Some(line) if now - line.confirmed > limits::SILENCE => {
                    let connection = line.connection;
                    self.close(connection, Refusal::Silent);
                }
                None if now - seat.away_since > limits::ABSENCE => self.unseat(id),
                _ => self.replace_lost_ship(id),
            }
        }
        self.rank();
    }
}
