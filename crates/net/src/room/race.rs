//! Race mode: counts the rings that each ship takes, and awards points at the finish.

use super::Room;
use crate::areas::Circle;
use crate::protocol::Record;

/// Points for first, second and third place; everyone else who finishes gets 1.
const POINTS: [u32; 3] = [5, 3, 2];

impl Room {
    pub(super) fn update_race(&mut self) {
        let now = self.time();
        let Some(round) = self.rules.round(now) else { return };
        let (goals, is_new) = (self.rules.rings(), round.number != self.finishers.0);
        if is_new {
            self.finishers = (round.number, 0);
        }
        let mut finishes = Vec::new();
        for (id, seat) in
            (0..).zip(&mut self.seats).filter_map(|(id, seat)| Some((id, seat.as_mut()?)))
        {
            let before = seat.rings;
            if is_new {
                seat.rings = 0;
            }
            let Some(track) = self.tracks.get(seat.track) else { continue };
            let at = track.present.frame.origin;
            let is_taken = |goal: &propertime::Goal| {
                Circle { centre: goal.position, radius: goal.radius }.touches(
                    track.previous,
                    at.position,
                    0.0,
                )
            };
            if now >= round.starts && goals.get(seat.rings as usize).is_some_and(is_taken) {
                seat.rings += 1;
                if seat.rings as usize == goals.len() {
                    seat.points.push(
                        at,
                        seat.score() + POINTS.get(self.finishers.1 as usize).unwrap_or(&1),
                    );
                    self.finishers.1 += 1;
                    finishes.push((at, id, self.finishers.1));
                }
            }
            if let Some(peer) = seat.peer.as_mut().filter(|_| seat.rings != before) {
                peer.queued_records.push(Record::RingsTaken(seat.rings));
            }
        }
        // Everyone hears of the first places, and each finisher of its own.
        for (at, finisher, place) in finishes {
            let hearers = (0..)
                .zip(&mut self.seats)
                .filter(|(id, _)| *id == finisher || place as usize <= POINTS.len());
            for peer in hearers.filter_map(|(_, seat)| seat.as_mut()?.peer.as_mut()) {
                peer.news.push((at, Record::Finished(finisher, round.number, place)));
            }
        }
    }
}
