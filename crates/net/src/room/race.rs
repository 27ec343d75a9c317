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
        let (goals, is_new) = (self.authority.world().goals(), round.number != self.finishers.0);
        if is_new {
            self.finishers = (round.number, 0);
        }
        for seat in self.seats.iter_mut().flatten() {
            let (Some(track), before) = (self.tracks.get(seat.track), seat.rings) else {
                continue;
            };
            let at = track.present.frame.origin;
            let is_taken = |goal: &propertime::Goal| {
                Circle { centre: goal.position, radius: goal.radius }.touches(
                    track.previous,
                    at.position,
                    0.0,
                )
            };
            if is_new {
                seat.rings = 0;
            } else if now >= round.starts && goals.get(seat.rings as usize).is_some_and(is_taken) {
                seat.rings += 1;
                if seat.rings as usize == goals.len() {
                    seat.points.push(
                        at,
                        seat.score() + POINTS.get(self.finishers.1 as usize).unwrap_or(&1),
                    );
                    self.finishers.1 += 1;
                }
            }
            if let Some(peer) = seat.peer.as_mut().filter(|_| seat.rings != before) {
                peer.queued_records.push(Record::RingsTaken(seat.rings));
            }
        }
    }
}
