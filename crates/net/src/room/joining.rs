//! Joining, disconnecting and coming back.

use super::Room;
use super::seat::{Peer, Seat};
use crate::admission::{Entrance, Ticket};
use crate::host::tick_time;
use crate::input::Input;
use crate::protocol::{Flight, Record, SeatId, Welcome, encode};
use crate::{Admission, Arrival, Connection, Hello, Host, Output, Refusal, limits};

impl Room {
    pub(super) fn admit(
        &mut self,
        connection: Connection,
        hello: &Hello,
        admission: Admission,
    ) -> Result<(), Refusal> {
        let seats = self
            .seat_ids()
            .filter_map(|id| self.seat(id).map(|seat| (id, &seat.ticket, seat.peer.is_some())));
        let Entrance { seat: known, token, arrival } = admission.check(hello, seats)?;
        let id = known.map_or_else(|| self.add_seat(hello.name.trim(), Ticket::of(token)), Ok)?;
        let now = self.time();
        let seat = self.seats[id as usize].as_mut().expect("it has just been found or made");
        (seat.has_played, seat.ticket) = (known.is_some(), Ticket::of(token));
        let arrival =
            if std::mem::take(&mut seat.is_restored) { Arrival::Restored } else { arrival };
        if let Some(earlier) = seat.peer.as_ref().map(|peer| peer.connection) {
            self.close(earlier, Refusal::Replaced);
        }
        self.tell_those_who_know(id, Record::Away(id, false));
        if let Some(seat) = &mut self.seats[id as usize] {
            seat.peer
                .insert(Box::new(Peer::new(connection, now)))
                .queued_records
                .push(Record::RingsTaken(seat.rings));
        }
        self.launch_if_shipless(id);
        self.connections.insert(connection, id);
        let flight = Flight {
            seat: id,
            level: propertime_level::without_comments(self.rules.level().source()),
            time: tick_time(self.ticks),
            age: self.rules.age,
        };
        let welcome = Welcome {
            token,
            arrival,
            is_locked: admission.is_locked,
            mode: self.rules.mode(),
            flight: Some(flight),
        };
        self.outputs.push(Output::Send(connection, encode(&welcome)));
        Ok(())
    }

    /// In a full room it takes the seat of the player who has been away for longest.
    pub(super) fn add_seat(&mut self, name: &str, ticket: Ticket) -> Result<SeatId, Refusal> {
        if self.seats.iter().flatten().count() >= limits::PLAYERS {
            let away = self.seat_ids().filter_map(|id| {
                Some((id, self.seat(id).filter(|seat| seat.peer.is_none())?.away_since))
            });
            let longest_away = away.min_by(|a, b| a.1.total_cmp(&b.1)).ok_or(Refusal::Full)?;
            self.unseat(longest_away.0);
        }
        let id = self.seats.iter().position(Option::is_none).unwrap_or(self.seats.len());
        self.seats.resize_with(self.seats.len().max(id + 1), || None);
        let is_taken = self.seats.iter().flatten().any(|seat| seat.name == name);
        let name = if is_taken { format!("{name} ({})", id + 1) } else { name.into() };
        self.seats_made += 1;
        self.seats[id] = Some(Seat::new(name, ticket, self.seats_made));
        Ok(id as SeatId)
    }

    /// Queues a record for each client that has been sent the name of the player in a seat.
    fn tell_those_who_know(&mut self, id: SeatId, record: Record) {
        let serial = self.seat(id).map(|seat| seat.serial);
        for peer in self.seats.iter_mut().flatten().filter_map(|seat| seat.peer.as_mut()) {
            if peer.names_sent.get(id as usize).copied() == serial {
                peer.queued_records.push(record.clone());
            }
        }
    }

    /// The ship of a connection that has ended coasts on, and its held controls are let go.
    pub(super) fn note_absence(&mut self, connection: Connection) {
        let (now, Some(id)) = (self.time(), self.connections.remove(&connection)) else { return };
        let Some(seat) = &mut self.seats[id as usize] else { return };
        seat.has_played |= seat.peer.take().is_some_and(|peer| peer.has_answered());
        seat.away_since = now;
        for input in [Input::Thrust(None), Input::Reel(0)] {
            input.steer(&mut self.authority, seat.ship, &self.rules);
        }
        match seat.has_played {
            true => self.tell_those_who_know(id, Record::Away(id, true)),
            // Or a flood of hellos would fill the room.
            false => self.unseat(id),
        }
    }

    pub(super) fn unseat(&mut self, id: SeatId) {
        self.put_away(id);
        self.seats[id as usize] = None;
    }
}
