//! Gives each player a ship: a new one, one in the place of a lost one, or its own that was put away.

use super::Room;
use super::seat::{NO_SHIP, NO_TRACK};
use crate::Mode;
use crate::protocol::{SeatId, TrackKind};
use propertime::multiplayer::PartId;
use propertime::spacetime::Moment;
use propertime::{DVec2, Fate};

const MAX_SPAWN_TRIES: u32 = 60;
/// The clearance, in a ship's radii, of a new ship, and of one that comes back to where it may have leant on something.
const CLEARANCE: (f64, f64) = (1.5, 0.9);

impl Room {
    /// A free spot: near the level's start, or in laser tag anywhere in the arena.
    fn free_place(&mut self) -> DVec2 {
        let (start, radius) =
            (self.authority.start().frame.origin.position, self.authority.ship_radius());
        let edges = self.authority.world().walls().iter().flat_map(|wall| wall.edges());
        let arena = edges
            .map(|edge| (edge.0 - start).abs())
            .reduce(DVec2::max)
            .filter(|_| self.rules.mode() == Mode::Tag);
        let crowd = (self.connections.len() as f64).sqrt();
        let spread = |attempt: u32| {
            arena.unwrap_or(DVec2::splat(radius * f64::from(attempt).sqrt() * (2.0 + crowd)))
        };
        let mut places = (0..MAX_SPAWN_TRIES).map(|attempt| {
            start + (2.0 * DVec2::new(self.random.f64(), self.random.f64()) - 1.0) * spread(attempt)
        });
        let is_free = |&place: &DVec2| {
            self.authority.has_room_at(place, CLEARANCE.0)
                && self.authority.is_open_between(start, place)
        };
        places.find(is_free).unwrap_or(start)
    }

    /// A ship that was put away comes back as it was, or at a free spot if its place is taken. A new one has a new clock.
    pub(super) fn launch_if_shipless(&mut self, id: SeatId) {
        let Some(parked) =
            self.seat(id).filter(|seat| seat.ship == NO_SHIP).map(|seat| seat.parked)
        else {
            return;
        };
        let fits =
            |moment: &Moment| self.authority.has_room_at(moment.frame.origin.position, CLEARANCE.1);
        let moment = parked.filter(fits).unwrap_or_else(|| {
            let mut moment =
                Moment { tau: parked.map_or(0.0, |parked| parked.tau), ..self.authority.start() };
            moment.frame.origin.position = self.free_place();
            moment
        });
        let ship = self.authority.launch(moment);
        let track =
            self.tracks.start(&self.authority, (ship, 1.0), TrackKind::Ship(id), self.time());
        if let Some(seat) = &mut self.seats[id as usize] {
            (seat.ship, seat.track, seat.parked) = (ship, track.unwrap_or(NO_TRACK), None);
            (seat.reloaded_at, seat.shielded_until) = (0.0, 0.0);
        }
    }

    pub(super) fn note_loss(&mut self, ship: PartId, fate: Fate) {
        if let Some(seat) = self.seats.iter_mut().flatten().find(|seat| seat.ship == ship) {
            (seat.ship, seat.fate) = (NO_SHIP, Some(fate));
        }
    }

    pub(super) fn end_ships_at_horizon(&mut self) {
        for seat in self.seats.iter_mut().flatten().filter(|seat| seat.ship != NO_SHIP) {
            if self.tracks.get(seat.track).is_some_and(|track| {
                self.tracks.units.is_at_horizon(track.present.frame.origin.position)
            }) {
                self.authority.retire(std::mem::replace(&mut seat.ship, NO_SHIP));
                seat.fate = Some(Fate::Swallowed);
            }
        }
    }

    /// Takes a seat's ship out of the world, and keeps it for its player.
    pub(super) fn put_away(&mut self, id: SeatId) {
        let Some(seat) = self.seats[id as usize].as_mut().filter(|seat| seat.ship != NO_SHIP)
        else {
            return;
        };
        self.authority.retire(std::mem::replace(&mut seat.ship, NO_SHIP));
        if let Some(track) = self.tracks.get_mut(std::mem::replace(&mut seat.track, NO_TRACK)) {
            seat.parked = Some(track.present);
            track.end();
        }
    }
}
