//! Laser tag. A shot is a point of light that ends on a wall, on a ship or at its range.

use super::Room;
use super::track::Track;
use crate::keyframe::shot;
use crate::limits::RELOAD;
use crate::protocol::{Millis, Record, SeatId, SendReason, TrackId, TrackKind, millis, seconds};
use crate::rules::SHOT_RANGE;
use crate::{Mode, Rules};
use propertime::DVec2;

/// After a hit, further hits on the ship score nothing for this many seconds of its own clock.
const SHIELD_TIME: f64 = 2.0;

#[derive(Debug)]
pub struct Shot {
    track: TrackId,
    /// The shooter's seat, and the serial number of the player in it.
    shooter: (SeatId, u64),
    /// The world time at which the shot meets a wall or reaches its range.
    ends: f64,
}

/// The seconds until a shot from `from` along the unit vector `direction` meets a wall or its range.
pub fn flight_time(rules: &Rules, from: DVec2, direction: DVec2) -> f64 {
    let crossing = |(a, b): (DVec2, DVec2)| {
        let (distance, fraction) = (
            (a - from).perp_dot(b - a) / direction.perp_dot(b - a),
            (a - from).perp_dot(direction) / direction.perp_dot(b - a),
        );
        (distance >= 0.0 && (0.0..=1.0).contains(&fraction)).then_some(distance)
    };
    let walls = rules.world().walls().iter().flat_map(|wall| wall.edges());
    walls.filter_map(crossing).fold(SHOT_RANGE * rules.level().range(), f64::min)
        / rules.level().c()
}

/// The fraction of the last tick at which a shot enters `ship`, if it does. The shot goes from `from`,
/// at the fraction `since`, to `to`. The test is made in the ship's rest frame, where it is a circle.
fn time_of_impact((from, to): (DVec2, DVec2), ship: &Track, since: f64) -> Option<f64> {
    let (frame, start) =
        (ship.present.frame, ship.previous.lerp(ship.present.frame.origin.position, since));
    let [from, to] =
        [from - start, to - frame.origin.position].map(|apart| frame.velocity.stretch(apart));
    let (along, length, outside) = (
        from.dot(to - from),
        from.distance_squared(to),
        from.length_squared() - ship.reach * ship.reach,
    );
    let fraction = if outside <= 0.0 {
        0.0
    } else {
        (-along - (along * along - length * outside).sqrt()) / length
    };
    (0.0..=1.0).contains(&fraction).then_some(since + fraction * (1.0 - since))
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
        // Allow a slightly early shot, since the previous one may have been applied late.
        let Some(ship) = ship.filter(|ship| ship.tau >= seat.reloaded_at - 0.2 * RELOAD) else {
            return;
        };
        seat.reloaded_at = ship.tau.max(seat.reloaded_at) + RELOAD;
        let units = self.tracks.units;
        let track =
            Track::new(TrackKind::Flash, shot(time, &ship.frame, direction, &units), 0.0, &units);
        let ends = seconds(time)
            + flight_time(
                &self.rules,
                ship.frame.origin.position,
                track.present.frame.velocity.beta().normalize(),
            );
        self.shots.push(Shot { track: self.tracks.add(track), shooter: (id, seat.serial), ends });
    }

    /// Moves the shots through the tick that began at the world time `start`, and scores their hits.
    pub(super) fn advance_shots(&mut self, start: f64) {
        if self.shots.is_empty() {
            return;
        }
        let (now, units) = (self.time(), self.tracks.units);
        // A ship that a shot can meet in this tick is now within this distance of it.
        let near = self.authority.ship_radius() + 2.0 * units.spacetime.c() * (now - start);
        let cell =
            |place: DVec2| (place / (2.0 * near)).floor().to_array().map(|count| count as i32);
        let mut ships: Vec<_> = (self.seat_ids())
            .filter_map(|id| Some((cell(self.ship(id)?.frame.origin.position), id)))
            .collect();
        ships.sort_unstable();
        for shot in std::mem::take(&mut self.shots) {
            let Some(flash) = self.tracks.get_mut(shot.track) else { continue };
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
                        + time_of_impact(path, self.tracks.get(self.seat(id)?.track)?, since)?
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
            if let Some(flash) = self.tracks.get_mut(shot.track).filter(|_| end <= now) {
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
        seat.shielded_until = ship.tau + SHIELD_TIME;
        // A ship whose player is away is no target.
        let Some(peer) = &mut seat.peer else { return };
        peer.queued_records.push(Record::TaggedBy(shooter));
        if let Some(seat) =
            self.seats[shooter as usize].as_mut().filter(|seat| seat.serial == serial)
        {
            seat.points.push(ship.frame.origin, seat.score() + 1);
            let track = seat.track;
            self.force_send(track, victim, SendReason::Attack);
        }
    }
}
