//! Joining, spawning, disconnecting and reconnecting.

use super::log::EventLog;
use super::seat::{Peer, Seat, steer};
use super::{Connection, Output, Room, tick_time};
use crate::protocol::{Input, Record, SeatId, TrackId, TrackKind, Welcome, encode};
use crate::{Hello, Mode, Refusal, limits};
use propertime::DVec2;
use propertime::multiplayer::PartId;

const MAX_SPAWN_TRIES: u32 = 60;

impl Room {
    /// Seats a new player, or gives one its ship back. `token` must be unguessable, since it is all
    /// that a player needs to come back.
    pub fn join(&mut self, connection: Connection, hello: &Hello, token: u128) {
        let (now, time) = (self.time(), tick_time(self.ticks));
        let known = self
            .seat_ids()
            .find(|&id| self.seat(id).is_some_and(|seat| Some(seat.token) == hello.token));
        let id = match known {
            _ if self.password.is_empty() && !hello.password.is_empty() => Err(Refusal::NotLocked),
            _ if !hello.password_matches(&self.password) => Err(Refusal::Password),
            Some(id) => Ok(id),
            None => self.seat_player(hello, token),
        };
        let id = match id {
            Ok(id) => id,
            Err(refusal) => return self.outputs.push(Output::Close(connection, refusal)),
        };
        if let Some(seat) = &mut self.seats[id as usize] {
            seat.has_played |= known.is_some();
        }
        if let Some(earlier) = self.seat(id).and_then(|seat| Some(seat.peer.as_ref()?.connection)) {
            self.close(earlier, Refusal::Replaced);
        }
        let Some(seat) = &mut self.seats[id as usize] else { return };
        seat.peer
            .insert(Box::new(Peer::new(connection, now)))
            .queued_records
            .push(Record::RingsTaken(seat.rings));
        self.connections.insert(connection, id);
        let welcome = Welcome {
            token: seat.token,
            seat: id,
            mode: self.rules.mode(),
            level: propertime_level::without_comments(self.rules.level().source()),
            time,
        };
        self.outputs.push(Output::Send(connection, encode(&welcome)));
    }

    fn seat_player(&mut self, hello: &Hello, token: u128) -> Result<SeatId, Refusal> {
        if self.seats.iter().flatten().count() >= limits::PLAYERS {
            let away = self.seat_ids().filter_map(|id| {
                Some((id, self.seat(id).filter(|seat| seat.peer.is_none())?.away_since))
            });
            let longest_away = away.min_by(|a, b| a.1.total_cmp(&b.1)).ok_or(Refusal::Full)?;
            self.unseat(longest_away.0);
        }
        let id = self.seats.iter().position(Option::is_none).unwrap_or(self.seats.len());
        self.seats.resize_with(self.seats.len().max(id + 1), || None);
        let is_free = |name: &String| self.seats.iter().flatten().all(|seat| seat.name != *name);
        let name = Some(hello.name.trim().to_owned())
            .filter(is_free)
            .unwrap_or_else(|| format!("{} ({})", hello.name.trim(), id + 1));
        let (ship, track) = self.spawn_ship(id as SeatId).ok_or(Refusal::Full)?;
        let (serial, points) = (self.tracks.last_serial, EventLog::new());
        self.seats[id] = Some(Seat {
            name,
            token,
            serial,
            ship,
            track,
            points,
            reloaded_at: 0.0,
            shielded_until: 0.0,
            rings: 0,
            peer: None,
            away_since: 0.0,
            has_played: false,
        });
        Ok(id as SeatId)
    }

    /// Spawns a ship at a free spot: near the level's start, or in laser tag anywhere in the arena.
    fn spawn_ship(&mut self, seat: SeatId) -> Option<(PartId, TrackId)> {
        let (mut moment, radius) = (self.authority.start(), self.authority.ship_radius());
        let start = moment.frame.origin.position;
        let corners = self
            .authority
            .world()
            .walls()
            .iter()
            .flat_map(|wall| wall.edges())
            .map(|edge| (edge.0 - start).abs());
        let arena = corners.reduce(DVec2::max).filter(|_| self.rules.mode() == Mode::Tag);
        let crowd = (self.connections.len() as f64).sqrt();
        let spread = |attempt: u32| {
            arena.unwrap_or(DVec2::splat(radius * f64::from(attempt).sqrt() * (2.0 + crowd)))
        };
        let mut places = (0..MAX_SPAWN_TRIES).map(|attempt| {
            start + (2.0 * DVec2::new(self.random.f64(), self.random.f64()) - 1.0) * spread(attempt)
        });
        moment.frame.origin.position =
            places.find(|&place| self.authority.has_room_at(place)).unwrap_or(start);
        // The new ship may take the body of a lost one, which its player must no longer steer.
        self.disown_lost_ships();
        let ship = self.authority.launch(moment);
        Some((
            ship,
            self.tracks.start(&self.authority, (ship, 1.0), TrackKind::Ship(seat), self.time())?,
        ))
    }

    fn disown_lost_ships(&mut self) {
        for seat in self.seats.iter_mut().flatten() {
            if self.tracks.get(seat.track).is_none_or(|track| track.ended.is_some()) {
                seat.ship = PartId::MAX;
            }
        }
    }

    /// If the seat's ship has fallen through a horizon, spawns a new one with a new clock.
    pub(super) fn replace_lost_ship(&mut self, id: SeatId) {
        let is_lost = self.seat(id).is_some_and(|seat| {
            self.tracks.get(seat.track).is_none_or(|track| track.ended.is_some())
        });
        if let Some((new, seat)) =
            is_lost.then(|| self.spawn_ship(id)).flatten().zip(self.seats[id as usize].as_mut())
        {
            ((seat.ship, seat.track), seat.reloaded_at, seat.shielded_until) = (new, 0.0, 0.0);
        }
    }

    /// Call this when a connection drops. Its ship coasts, and waits for the player to come back.
    pub fn disconnect(&mut self, connection: Connection) {
        let (now, Some(id)) = (self.time(), self.connections.remove(&connection)) else { return };
        if let Some(seat) = &mut self.seats[id as usize] {
            seat.has_played |= seat.peer.take().is_some_and(|peer| peer.has_answered());
            seat.away_since = now;
            steer(&mut self.authority, seat.ship, Input::Thrust(None));
        }
        // Free the seat of a client that never answered, or a flood of hellos would fill the room.
        if self.seat(id).is_some_and(|seat| !seat.has_played) {
            self.unseat(id);
        }
    }

    /// Ends a connection. A player who has left or broken a rule loses its seat too.
    pub fn close(&mut self, connection: Connection, refusal: Refusal) {
        let Some(&id) = self.connections.get(&connection) else { return };
        self.disconnect(connection);
        if !matches!(refusal, Refusal::Silent | Refusal::Replaced) {
            self.unseat(id);
        }
        self.outputs.push(Output::Close(connection, refusal));
    }

    pub(super) fn unseat(&mut self, id: SeatId) {
        if let Some(seat) = self.seats[id as usize].take() {
            self.authority.retire(seat.ship);
            if let Some(track) =
                self.tracks.get_mut(seat.track).filter(|track| track.ended.is_none())
            {
                track.end();
            }
        }
    }
}
