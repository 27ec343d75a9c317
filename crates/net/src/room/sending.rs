//! Puts each client's frame together.

use super::track::Eye;
use super::{Output, Room, tick_time};
use crate::protocol::{Doing, Frame, Kind, Record, Score, SeatId, encode};
use propertime::DVec2;
use propertime::shared::Activity;

/// The scoreboard has this many of the best, and the player.
const LEADERS: usize = 8;
const BOARD_INTERVAL: f64 = 2.0;
/// Above each of these numbers of players, a client waits one more tick for its frames.
const CROWDS: [usize; 2] = [100, 400];

impl Room {
    pub(super) fn rank(&mut self) {
        let mut ranked: Vec<_> = self
            .seat_ids()
            .filter_map(|id| Some((std::cmp::Reverse(self.seat(id)?.score()), id)))
            .collect();
        ranked.sort_unstable();
        self.leaders = ranked.into_iter().take(LEADERS).map(|entry| entry.1).collect();
    }

    fn board(&self, own: SeatId) -> Vec<Score> {
        let Some(at) = self.ship(own).map(|moment| moment.frame.origin) else { return Vec::new() };
        let eye = Eye { at, spacetime: &self.chronicle.units.spacetime };
        let score = |id| {
            let (seat, has_arrived) = (self.seat(id)?, |event| eye.wait_for(event) <= 1e-9);
            let points = seat
                .points
                .get(seat.points.latest(has_arrived))
                .filter(|entry| has_arrived(entry.0));
            let age = self.chronicle.get(seat.track)?.seen_age(&eye).map(|age| age as f32);
            Some(Score { seat: id, points: points.map_or(0, |entry| entry.1), age })
        };
        self.leaders
            .iter()
            .copied()
            .filter(|&id| id != own)
            .chain([own])
            .filter_map(score)
            .collect()
    }

    pub(super) fn send_frames(&mut self) {
        let every =
            1 + CROWDS.iter().filter(|&&crowd| self.connections.len() > crowd).count() as u64;
        let (time, now, turn) = (tick_time(self.ticks), self.time(), self.ticks % every);
        // Neighbours read the same tracks and cells, so in this order those stay in the cache.
        let mut due: Vec<_> = self.seat_ids().filter(|&id| u64::from(id) % every == turn).collect();
        due.sort_by_cached_key(|&id| {
            self.ship(id).map(|ship| {
                (ship.frame.origin.position / self.rules.level().range() * DVec2::new(0.7, 8.0))
                    .to_array()
                    .map(|part| part.floor() as i64)
            })
        });
        let mut records = Vec::new();
        for id in due {
            let Some((track, ship, mut line)) = self.seats[id as usize]
                .as_mut()
                .and_then(|seat| Some((seat.track, seat.ship, seat.line.take()?)))
            else {
                continue;
            };
            let standpoint =
                line.standpoint(track, self.rules.level().range(), self.interest, every);
            records.clear();
            records.append(&mut line.news);
            line.viewer.update(&self.chronicle, &mut self.review, &standpoint, time, &mut records);
            if now >= line.next_board {
                line.next_board = now + BOARD_INTERVAL;
                let withheld = self.chronicle.living().saturating_sub(line.viewer.sent_count());
                records.push(Record::Board {
                    scores: self.board(id),
                    players: self.connections.len() as u32,
                    withheld,
                });
            }
            let mentioned = records.iter().flat_map(|record| {
                let one = if let Record::Enter(_, Kind::Ship(seat), ..) | Record::TaggedBy(seat) =
                    record
                {
                    Some(*seat)
                } else {
                    None
                };
                let scores =
                    if let Record::Board { scores, .. } = record { &scores[..] } else { &[] };
                scores.iter().map(|score| score.seat).chain(one)
            });
            for other in mentioned.collect::<Vec<_>>() {
                if let Some(seat) = &self.seat(other) {
                    line.learn_name(other, seat, &mut records);
                }
            }
            let doing = match self.authority.activity(ship) {
                Activity::Coasting => Doing::Nothing,
                Activity::Turning(_) => Doing::Turning,
                Activity::Thrusting(_) | Activity::Manoeuvring => Doing::AsTold,
            };
            let frame = Frame { time, done: line.done, doing, records };
            self.outputs.push(Output::Send(line.connection, encode(&frame)));
            records = frame.records;
            if let Some(seat) = &mut self.seats[id as usize] {
                seat.line = Some(line);
            }
        }
    }
}
