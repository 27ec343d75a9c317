//! Shots: points of light that end on a wall, on a ship or at their range.

use super::Room;
use super::track::Track;
use crate::course::shot;
use crate::limits::RELOAD;
use crate::protocol::{Kind, Millis, Reason, Record, SeatId, TrackId, millis, seconds};
use crate::rules::SHOT_RANGE;
use crate::{Mode, Rules};
use propertime::DVec2;

/// Seconds of its own time for which a ship that has been hit gives no more points.
const SHIELD: f64 = 2.0;

#[derive(Debug)]
pub struct Shot {
    track: TrackId,
    /// The seat, and the serial number of the player in it.
    shooter: (SeatId, u64),
    ends: f64,
}

/// Until a shot from `from` along the unit vector `way` meets a wall or reaches its range.
pub fn flight_time(rules: &Rules, from: DVec2, way: DVec2) -> f64 {
    let crossing = |(a, b): (DVec2, DVec2)| {
        let (distance, share) = (
            (a - from).perp_dot(b - a) / way.perp_dot(b - a),
            (a - from).perp_dot(way) / way.perp_dot(b - a),
        );
        (distance >= 0.0 && (0.0..=1.0).contains(&share)).then_some(distance)
    };
    let walls = rules.world().walls().iter().flat_map(|wall| wall.edges());
    walls.filter_map(crossing).fold(SHOT_RANGE * rules.level().range(), f64::min)
        / rules.level().c()
}

/// The share of the last tick after which a flash entered a ship. Its rest frame is where it is round.
fn entry((from, to): (DVec2, DVec2), ship: &Track, since: f64) -> Option<f64> {
    let (frame, start) =
        (ship.present.frame, ship.previous.lerp(ship.present.frame.origin.position, since));
    let [from, to] =
        [from - start, to - frame.origin.position].map(|apart| frame.velocity.stretch(apart));
    let (along, length, outside) = (
        from.dot(to - from),
        from.distance_squared(to),
        from.length_squared() - ship.reach * ship.reach,
    );
    let share = if outside <= 0.0 {
        0.0
    } else {
        (-along - (along * along - length * outside).sqrt()) / length
    };
    (0.0..=1.0).contains(&share).then_some(since + share * (1.0 - since))
}

impl Room {
    pub(super) fn fire(&mut self, id: SeatId, direction: DVec2, time: Millis) {
        let Some(seat) =
            self.seats[id as usize].as_mut().filter(|_| self.rules.mode() == Mode::Tag)
        else {
            return;
        };
        let ship = self
            .authority
            .part(seat.ship)
            .map(|part| part.worldline.at_time(seconds(time), self.rules.level().c()));
        // A little early passes, since a late input before it may have shortened the gap.
        let Some(ship) = ship.filter(|ship| ship.tau >= seat.loaded_at - 0.2 * RELOAD) else {
            return;
        };
        seat.loaded_at = ship.tau.max(seat.loaded_at) + RELOAD;
        let units = self.chronicle.units;
        let track =
            Track::new(Kind::Flash, shot(time, &ship.frame, direction, &units), 0.0, &units);
        let ends = seconds(time)
            + flight_time(
                &self.rules,
                ship.frame.origin.position,
                track.present.frame.velocity.beta().normalize(),
            );
        self.shots.push(Shot {
            track: self.chronicle.add(track),
            shooter: (id, seat.serial),
            ends,
        });
    }

    /// Through the tick that began at `start`.
    pub(super) fn fly_shots(&mut self, start: f64) {
        if self.shots.is_empty() {
            return;
        }
        let (now, units) = (self.time(), self.chronicle.units);
        // A ship that a shot can meet in this tick is now within this distance of it.
        let near = self.authority.ship_radius() + 2.0 * units.spacetime.c() * (now - start);
        let cell =
            |place: DVec2| (place / (2.0 * near)).floor().to_array().map(|count| count as i32);
        let mut ships: Vec<_> = (self.seat_ids())
            .filter_map(|id| Some((cell(self.ship(id)?.frame.origin.position), id)))
            .collect();
        ships.sort_unstable();
        for shot in std::mem::take(&mut self.shots) {
            let Some(flash) = self.chronicle.get_mut(shot.track) else { continue };
            let since = ((flash.present.frame.origin.time - start) / (now - start)).clamp(0.0, 1.0);
            flash.fly_to(now, &units);
            let path = (flash.previous, flash.present.frame.origin.position);
            let (low, high) = (cell(path.1 - near), cell(path.1 + near));
            let nearby = (low[0]..=high[0]).flat_map(|column| {
                let first = ships.partition_point(|ship| ship.0 < [column, low[1]]);
                ships[first..].iter().take_while(move |ship| ship.0 <= [column, high[1]])
            });
            let hit = |&id: &SeatId| {
                Some((
                    start
                        + entry(path, self.chronicle.get(self.seat(id)?.track)?, since)?
                            * (now - start),
                    id,
                ))
            };
            let first = nearby
                .map(|ship| &ship.1)
                .filter(|&&id| id != shot.shooter.0)
                .filter_map(hit)
                .filter(|hit| hit.0 <= shot.ends)
                .min_by(|a, b| a.0.total_cmp(&b.0));
            let end = first.map_or(shot.ends, |hit| hit.0);
            if let Some(flash) = self.chronicle.get_mut(shot.track).filter(|_| end <= now) {
                flash.fly_to(seconds(millis(end)), &units);
                flash.end();
                if let Some(hit) = &first {
                    self.tag(shot.shooter, hit.1);
                }
            } else {
                self.shots.push(shot);
            }
        }
    }

    fn tag(&mut self, (shooter, serial): (SeatId, u64), victim: SeatId) {
        let Some((ship, seat)) = self
            .ship(victim)
            .zip(self.seats[victim as usize].as_mut())
            .filter(|(ship, seat)| ship.tau >= seat.shielded_until)
        else {
            return;
        };
        seat.shielded_until = ship.tau + SHIELD;
        // A ship whose player is away is no target.
        let Some(line) = &mut seat.line else { return };
        line.news.push(Record::TaggedBy(shooter));
        if let Some(seat) =
            self.seats[shooter as usize].as_mut().filter(|seat| seat.serial == serial)
        {
            seat.points.push(ship.frame.origin, seat.score() + 1);
            let track = seat.track;
            self.expose(track, victim, Reason::Attack);
        }
    }
}
