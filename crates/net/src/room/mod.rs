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
mod ships;
mod storing;
mod sweep;
mod tag;
mod track;
mod track_store;

pub(crate) use tag::flight_time;
pub(crate) use track::AFTERGLOW;

use crate::host::tick_time;
use crate::input::Input;
use crate::protocol::{Millis, SeatId, SendReason, TrackId, TrackKind, decode, seconds};
use crate::{Admission, Connection, Hello, Host, Interest, Output, Refusal, RoomStats, Rules};
use crate::{StoredRoom, TICKS_PER_SECOND, limits};
use propertime::multiplayer::{Authority, Report};
use propertime::spacetime::Moment;
use seat::{NO_TRACK, Seat};
use std::collections::BTreeMap;
use track_store::{Batch, TrackStore};

const TICKS_PER_SAMPLE: u64 = 3;
/// A level that needs more events than this between two inputs cannot keep up, and its room fails.
const MAX_EVENTS: u64 = 2_000_000;
/// Seconds for which a body that has hit a player is sent to that player, wherever the body is.
const FORCED_SEND_TIME: f64 = 2.0;

/// One world, its ships, and what the player of each has been told.
#[derive(Debug)]
pub struct Room {
    rules: Rules,
    interest: Interest,
    is_stored: bool,
    authority: Authority,
    tracks: TrackStore,
    candidates: candidates::Candidates,
    seats: Vec<Option<Seat>>,
    seats_made: u64,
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
    /// A room with no players yet.
    pub fn new(rules: Rules, interest: Interest) -> Self {
        Self {
            tracks: TrackStore::new(&rules.authority, rules.units(), 0.5 * rules.level().range()),
            authority: rules.authority.clone(),
            rules,
            interest,
            is_stored: true,
            candidates: candidates::Candidates::default(),
            seats: Vec::new(),
            seats_made: 0,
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

    #[cfg(test)]
    pub(crate) fn world(&self) -> &propertime::World {
        self.authority.world()
    }

    /// The true moment of a player's ship at the last tick.
    pub(crate) fn ship(&self, seat: u32) -> Option<Moment> {
        Some(self.tracks.get(self.seat(seat)?.track)?.present)
    }

    fn seat(&self, id: SeatId) -> Option<&Seat> {
        self.seats.get(id as usize)?.as_ref()
    }

    fn seat_ids(&self) -> impl Iterator<Item = SeatId> + use<> {
        0..self.seats.len() as SeatId
    }

    /// Runs the world to `time`, and has each body that touches a ship sent to that ship's player.
    fn advance_to(&mut self, time: Millis) -> Result<(), Refusal> {
        let mut reports = Vec::new();
        let has_arrived =
            self.authority.advance_to(seconds(time), MAX_EVENTS, |report| reports.push(report));
        for report in reports {
            match report {
                Report::Touched(pair) => {
                    let [a, b] = pair
                        .map(|part| self.tracks.of_part(part).map(|(id, track)| (id, track.kind)));
                    for sides in [(a, b), (b, a)] {
                        if let (Some((_, TrackKind::Ship(seat))), Some((other, _))) = sides {
                            self.force_send(other, seat, SendReason::Affects);
                        }
                    }
                }
                Report::Born(part, time) => {
                    _ = self.tracks.start(&self.authority, (part, 1.0), TrackKind::Part(part), time)
                }
                Report::Lost(ship, fate) => self.note_loss(ship, fate),
            }
        }
        has_arrived.map_err(|_| Refusal::Failed)?.then_some(()).ok_or(Refusal::Overloaded)
    }

    /// A player is told of its own hook wherever that is, though no sooner than of any other body.
    fn send_own_hooks(&mut self) {
        let own =
            |(hook, ship, _)| match (self.tracks.of_part(hook)?, self.tracks.of_part(ship)?.1.kind)
            {
                ((id, track), TrackKind::Ship(seat)) if track.ended.is_none() => Some((id, seat)),
                _ => None,
            };
        for (hook, seat) in self.authority.hooks().filter_map(own).collect::<Vec<_>>() {
            self.force_send(hook, seat, SendReason::Affects);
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
            _ if !seat.allowance.pay(&input, seconds(time), &self.rules) => {}
            _ => input.steer(&mut self.authority, seat.ship, &self.rules),
        }
    }

    /// Drops old history and silent connections, puts away abandoned ships, replaces lost ones, and ranks the
    /// players. Runs once a second.
    fn housekeeping(&mut self) {
        let now = self.time();
        self.authority.forget();
        for id in self.seat_ids() {
            let Some(seat) = &mut self.seats[id as usize] else { continue };
            // Before its id can go to another track.
            if self.tracks.get(seat.track).is_some_and(|track| track.ended.is_some()) {
                seat.track = NO_TRACK;
            }
            seat.points.forget_before(now - self.tracks.units.history);
            match &seat.peer {
                Some(peer) if now - peer.last_ack > limits::SILENCE => {
                    let connection = peer.connection;
                    self.close(connection, Refusal::Silent);
                }
                Some(_) => self.launch_if_shipless(id),
                None if now - seat.away_since > limits::ABSENCE => self.put_away(id),
                None => {}
            }
        }
        self.rank();
    }
}

impl Host for Room {
    fn join(&mut self, connection: Connection, hello: &Hello, admission: Admission) {
        if let Err(refusal) = self.admit(connection, hello, admission) {
            self.outputs.push(Output::Close(connection, refusal));
        }
    }

    fn disconnect(&mut self, connection: Connection) {
        self.note_absence(connection);
    }

    fn close(&mut self, connection: Connection, refusal: Refusal) {
        let Some(&id) = self.connections.get(&connection) else { return };
        self.note_absence(connection);
        if !refusal.keeps_seat() {
            self.unseat(id);
        }
        self.outputs.push(Output::Close(connection, refusal));
    }

    fn next_tick(&self) -> f64 {
        seconds(tick_time(self.ticks + 1))
    }

    fn receive(&mut self, connection: Connection, bytes: &[u8], now: f64) {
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

    fn take_outputs(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.outputs)
    }

    fn tick(&mut self) -> Result<(), Refusal> {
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

        self.end_ships_at_horizon();
        let sampled = Batch::at(self.ticks, TICKS_PER_SAMPLE);
        self.tracks.follow(&self.authority, end, sampled);
        self.send_own_hooks();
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

    fn stats(&self) -> RoomStats {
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
            seated: self.seats.iter().flatten().count(),
            others_in_b: counts.iter().sum::<usize>() as f64 / counts.len().max(1) as f64,
        }
    }

    fn stored(&self) -> StoredRoom {
        self.as_stored()
    }

    fn set_stored(&mut self, is_stored: bool) {
        self.is_stored = is_stored;
    }
}
