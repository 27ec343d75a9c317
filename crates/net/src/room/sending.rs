//! Puts each client's frame together.

use super::Room;
use super::track::Observer;
use crate::Output;
use crate::host::tick_time;
use crate::protocol::{Record, Score, SeatId, ServerFrame, ShipState, TrackKind, encode};
use propertime::DVec2;
use propertime::multiplayer::Activity;

/// The scoreboard lists this many leaders, and the player.
const LEADERS: usize = 8;
const SCOREBOARD_INTERVAL: f64 = 2.0;
/// Above each of these numbers of players, a client waits one more tick for its frames.
const THROTTLE_THRESHOLDS: [usize; 2] = [100, 400];

impl Room {
    pub(super) fn rank(&mut self) {
        let mut ranked: Vec<_> = self
            .seat_ids()
            .filter_map(|id| Some((std::cmp::Reverse(self.seat(id)?.score()), id)))
            .collect();
        ranked.sort_unstable();
        self.leaders = ranked.into_iter().take(LEADERS).map(|entry| entry.1).collect();
    }

    /// The scoreboard as the player in seat `own` sees it, with light delay.
    fn scoreboard(&self, own: SeatId) -> Vec<Score> {
        let Some(at) = self.ship(own).map(|moment| moment.frame.origin) else { return Vec::new() };
        let observer = Observer { at, spacetime: &self.tracks.units.spacetime };
        let score = |id| {
            let (seat, has_arrived) =
                (self.seat(id)?, |event| observer.arrival_delay(event) <= 1e-9);
            let points = seat
                .points
                .get(seat.points.latest(has_arrived))
                .filter(|entry| has_arrived(entry.0));
            let age = self
                .tracks
                .get(seat.track)
                .and_then(|track| track.seen_age(&observer))
                .map(|age| age as f32);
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
            1 + THROTTLE_THRESHOLDS.iter().filter(|&&crowd| self.connections.len() > crowd).count()
                as u64;
        let (time, now, phase) = (tick_time(self.ticks), self.time(), self.ticks % every);
        // Sort by position: neighbours read the same tracks and cells, which then stay in the cache.
        let mut due: Vec<_> =
            self.seat_ids().filter(|&id| u64::from(id) % every == phase).collect();
        due.sort_by_cached_key(|&id| {
            self.ship(id).map(|ship| {
                (ship.frame.origin.position / self.rules.level().range() * DVec2::new(0.7, 8.0))
                    .to_array()
                    .map(|part| part.floor() as i64)
            })
        });
        let mut records = Vec::new();
        for id in due {
            let Some((mut peer, fate, track, ship)) =
                self.seats[id as usize].as_mut().and_then(|seat| {
                    Some((seat.peer.take()?, seat.fate.take(), seat.track, seat.ship))
                })
            else {
                continue;
            };
            let params = peer.params(track, self.rules.level().range(), self.interest, every);
            records.clear();
            records.append(&mut peer.queued_records);
            records.extend(fate.map(Record::Lost));
            if let Some(at) = self
                .tracks
                .get(track)
                .filter(|_| !peer.news.is_empty())
                .map(|track| track.present.frame.origin)
            {
                let observer = Observer { at, spacetime: &self.tracks.units.spacetime };
                records.extend(
                    peer.news
                        .extract_if(.., |news| observer.arrival_delay(news.0) <= 1e-9)
                        .map(|news| news.1),
                );
            }
            if self.authority.is_aloft(ship) {
                records.push(Record::Aloft(
                    self.authority.rope_length(ship).map(|length| length as f32),
                ));
            }
            if std::mem::replace(&mut peer.is_stored, self.is_stored) != self.is_stored {
                records.push(Record::Stored(self.is_stored));
            }
            peer.replicator.update(&self.tracks, &mut self.candidates, &params, time, &mut records);
            if now >= peer.next_scoreboard {
                peer.next_scoreboard = now + SCOREBOARD_INTERVAL;
                let withheld =
                    self.tracks.active_count().saturating_sub(peer.replicator.sent_count());
                records.push(Record::Scoreboard {
                    scores: self.scoreboard(id),
                    players: self.connections.len() as u32,
                    withheld,
                });
            }
            let mentioned = records.iter().flat_map(|record| {
                let one = if let Record::Enter(_, TrackKind::Ship(seat), ..)
                | Record::TaggedBy(seat)
                | Record::Finished(seat, ..) = record
                {
                    Some(*seat)
                } else {
                    None
                };
                let scores =
                    if let Record::Scoreboard { scores, .. } = record { &scores[..] } else { &[] };
                scores.iter().map(|score| score.seat).chain(one)
            });
            for other in mentioned.collect::<Vec<_>>() {
                if let Some(seat) = &self.seat(other) {
                    peer.send_name_once(
                        (other, seat),
                        other != id && seat.peer.is_none(),
                        &mut records,
                    );
                }
            }
            let ship_state = match self.authority.activity(ship) {
                Activity::Coasting => ShipState::Coasting,
                Activity::Turning(_) => ShipState::Turning,
                Activity::Thrusting(_) | Activity::Manoeuvring => ShipState::FollowingInput,
            };
            let frame =
                ServerFrame { time, inputs_applied: peer.inputs_applied, ship_state, records };
            self.outputs.push(Output::Send(peer.connection, encode(&frame)));
            records = frame.records;
            if let Some(seat) = &mut self.seats[id as usize] {
                seat.peer = Some(peer);
            }
        }
    }
}
