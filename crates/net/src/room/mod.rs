//! The authoritative simulation of one shared world, and its replication to the players.

mod candidates;
mod cursor;
mod index;
mod joining;
mod log;
mod race;
mod replicator;
mod seat;
mod sending;
mod sweep;
mod tag;
mod track;
mod track_store;

pub(crate) use seat::steer;
pub(crate) use tag::flight_time;
pub(crate) use track::AFTERGLOW;

use crate::protocol::{Input, Millis, SeatId, SendReason, TrackId, TrackKind, decode, seconds};
use crate::{Interest, Refusal, Rules, limits};
use propertime::multiplayer::{Authority, PartId};
use propertime::spacetime::Moment;
use seat::Seat;
use std::collections::BTreeMap;
use track_store::{Batch, TrackStore};

/// How often a room steers its ships and publishes their motion.
pub const TICKS_PER_SECOND: u64 = 30;
pub(crate) const TICK: f64 = 1.0 / TICKS_PER_SECOND as f64;
const TICKS_PER_SAMPLE: u64 = 3;
/// A level that needs more events than this between two inputs cannot keep up, and its room fails.
const MAX_EVENTS: u64 = 2_000_000;
/// Seconds for which a body that has hit a player is sent to that player, wherever the body is.
const FORCED_SEND_TIME: f64 = 2.0;

pub(crate) fn tick_time(tick: u64) -> Millis {
    tick.saturating_mul(1000) / TICKS_PER_SECOND
}

/// The caller's id for a client's connection.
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
pub struct RoomStats {
    /// Players who are connected.
    pub connected: usize,
    /// Players who have a seat: the connected ones, and those who may still reconnect.
    pub seated: usize,
    /// The mean number of other ships that are now in a player's area B.
    pub others_in_b: f64,
}

/// One world, its players, and what each has been told. Its time is seconds since it was made.
#[derive(Debug)]
pub struct Room {
    rules: Rules,
    interest: Interest,
    password: String,
    authority: Authority,
    tracks: TrackStore,
    candidates: candidates::Candidates,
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
            tracks: TrackStore::new(&rules.authority, rules.units(), 0.5 * rules.level().range()),
            authority: rules.authority.clone(),
            rules,
            interest,
            password: password.into(),
            candidates: candidates::Candidates::default(),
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
        let peer = self
            .connections
            .get(&connection)
            .and_then(|&id| self.seats[id as usize].as_mut()?.peer.as_mut());
        if let Some(Err(refusal)) =
            peer.map(|peer| peer.receive(decode(bytes)?, times, &self.rules))
        {
            self.close(connection, refusal);
        }
    }

    /// Hands over what is to be sent and closed.
    pub fn take_outputs(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.outputs)
    }

    #[cfg(test)]
    pub(crate) fn world(&self) -> &propertime::World {
        self.authority.world()
    }

    /// The true moment of a player's ship at the last tick.
    pub(crate) fn ship(&self, seat: u32) -> Option<Moment> {
        Some(self.tracks.get(self.seat(seat)?.track)?.present)
    }

    /// Counts the players. The count in B is taken from a few of them.
    pub fn stats(&self) -> RoomStats {
        let places: Vec<_> = self
            .seat_ids()
            .filter_map(|id| self.ship(id))
            .map(|moment| moment.frame.origin.position)
            .collect();
        let peers = self
            .seats
            .iter()
            .flatten()
            .filter_map(|seat| seat.peer.as_deref())
            .step_by(1 + places.len() / 100);
        let others = |peer: &seat::Peer| {
            places
                .iter()
                .filter(|&&place| {
                    peer.replicator.areas.b.signed_distance(place) <= 0.0
                        && place.distance(peer.replicator.areas.a.centre)
                            > self.authority.ship_radius()
                })
                .count()
        };
        let counts: Vec<_> = peers.map(others).collect();
        RoomStats {
            connected: self.connections.len(),
            seated: places.len(),
            others_in_b: counts.iter().sum::<usize>() as f64 / counts.len().max(1) as f64,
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
        for (id, peer) in (0..)
            .zip(&mut self.seats)
            .filter_map(|(id, seat)| Some((id, seat.as_mut()?.peer.as_mut()?)))
        {
            let mut earliest = start + 1;
            while let Some((time, input)) = peer.inputs.pop_front_if(|input| input.0 <= end) {
                (earliest, peer.inputs_applied) =
                    (earliest.max(time), peer.inputs_applied.wrapping_add(1));
                due.push((earliest, id, input));
            }
        }
        due.sort_by_key(|input| input.0);
        for (time, id, input) in due {
            self.advance_to(time)?;
            self.apply_input(id, input, time);
        }
        self.advance_to(end)?;

        let sampled = Batch::at(self.ticks, TICKS_PER_SAMPLE);
        self.tracks.follow(&self.authority, end, sampled);
        self.advance_shots(seconds(start));
        self.update_race();
        self.tracks.sample(seconds(end), sampled);
        self.tracks.forget(seconds(end), Batch::at(self.ticks, TICKS_PER_SECOND));
        if self.ticks % TICKS_PER_SECOND == 1 {
            self.housekeeping();
        }
        self.send_frames();
        Ok(())
    }

    /// Runs the world to `time`, and has each body that touches a ship sent to that ship's player.
    fn advance_to(&mut self, time: Millis) -> Result<(), Refusal> {
        let mut touched: Vec<[PartId; 2]> = Vec::new();
        let has_arrived = self.authority.advance_to(seconds(time), MAX_EVENTS, |pair| {
            touched.extend([pair, [pair[1], pair[0]]])
        });
        for [ours, theirs] in touched
            .into_iter()
            .map(|pair| {
                pair.map(|part| self.tracks.of_part(part).map(|(id, track)| (id, track.kind)))
            })
            .collect::<Vec<_>>()
        {
            if let (Some((_, TrackKind::Ship(seat))), Some((other, _))) = (ours, theirs) {
                self.force_send(other, seat, SendReason::Affects);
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

    /// Has `track` sent to the player in seat `to` for `FORCED_SEND_TIME`, even outside its areas.
    fn force_send(&mut self, track: TrackId, to: SeatId, reason: SendReason) {
        let until = self.time() + FORCED_SEND_TIME;
        if let Some(peer) = self.seats[to as usize].as_mut().and_then(|seat| seat.peer.as_mut()) {
            peer.replicator.forced.retain(|forced| forced.0 != track);
            peer.replicator.forced.push((track, reason, until));
        }
    }

    fn apply_input(&mut self, id: SeatId, input: Input, time: Millis) {
        let Some(seat) = &mut self.seats[id as usize] else { return };
        match input {
            Input::Fire(angle) => self.fire(id, angle.direction(), time),
            _ => steer(&mut self.authority, seat.ship, input),
        }
    }

    /// Drops old history, silent connections and abandoned seats, respawns lost ships, and ranks the
    /// players. Runs once a second.
    fn housekeeping(&mut self) {
        let now = self.time();
        self.authority.forget();
        for id in self.seat_ids() {
            let Some(seat) = &mut self.seats[id as usize] else { continue };
            seat.points.forget_before(now - self.tracks.units.history);
            match &seat.peer {
                Some(peer) if now - peer.last_ack > limits::SILENCE => {
                    let connection = peer.connection;
                    self.close(connection, Refusal::Silent);
                }
                None if now - seat.away_since > limits::ABSENCE => self.unseat(id),
                _ => self.replace_lost_ship(id),
            }
        }
        self.rank();
    }
}
