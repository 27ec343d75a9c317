//! A room's players, ships and scores across a restart. The level's own things start afresh.

use super::Room;
use super::seat::{NO_SHIP, Seat};
use crate::stored::{StoredFlight, StoredPlayer, StoredShip};
use crate::{Interest, Refusal, Rules, StoredPlay, StoredRoom};
use propertime::Event;
use propertime_level::Level;

impl Room {
    pub(super) fn as_stored(&self) -> StoredRoom {
        let has_played = |seat: &&Seat| {
            seat.has_played || seat.peer.as_ref().is_some_and(|peer| peer.has_answered())
        };
        let player = |seat: &Seat| {
            let flying = self
                .tracks
                .get(seat.track)
                .filter(|_| seat.ship != NO_SHIP)
                .map(|track| track.present);
            StoredPlayer {
                name: seat.name.clone(),
                ticket: seat.ticket.clone(),
                points: seat.score(),
                rings: seat.rings,
                ship: flying.or(seat.parked).map(StoredShip::of),
            }
        };
        let flight = StoredFlight {
            mode: self.rules.mode(),
            age: self.rules.age + self.time(),
            finishers: self.finishers,
            players: self.seats.iter().flatten().filter(has_played).map(player).collect(),
        };
        StoredRoom { level: self.rules.level().source().into(), play: StoredPlay::Flight(flight) }
    }

    /// Each ship stays put away until its player is back.
    pub(crate) fn restore(
        level: Level,
        stored: &StoredFlight,
        interest: Interest,
    ) -> Result<Self, Refusal> {
        let mut rules = Rules::new(stored.mode, level)?;
        rules.age = stored.age;
        // Everyone has long since seen the points that were won before.
        let long_ago = Event::new(f64::MIN, rules.authority.start().frame.origin.position);
        let mut room = Self { finishers: stored.finishers, ..Self::new(rules, interest) };
        for player in &stored.players {
            room.seats_made += 1;
            let mut seat = Seat::new(player.name.clone(), player.ticket.clone(), room.seats_made);
            seat.points.push(long_ago, player.points);
            let parked = player.ship.map(StoredShip::moment);
            room.seats.push(Some(Seat {
                rings: player.rings,
                parked,
                has_played: true,
                is_restored: true,
                ..seat
            }));
        }
        Ok(room)
    }
}
