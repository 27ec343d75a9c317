//! Thrust by the keys, kept within the level's `max_speed`.

use crate::spacetime::{Drive, FourVector, FourVelocity, Frame, Moment};
use crate::{DVec2, Who, World};

/// At the speed limit, the course is set anew after this long on the pilot's clock.
const TURNING_STEP: f64 = 1.0 / 30.0;

/// The rapidity that `frame` can gain along its own `direction` before its `gamma v / c` passes
/// `limit`, or its present one if that is higher.
pub fn headroom(frame: &Frame, direction: DVec2, limit: f64) -> f64 {
    // The proper velocity across the thrust stays as it is, and that along it is k sinh(eta).
    let (direction, u) = (frame.turn.rotate(direction), frame.velocity.proper());
    let (along, across) = (direction.dot(u), direction.perp_dot(u));
    let k = libm::hypot(1.0, across);
    let at_limit = ((limit - across) * (limit + across)).max(along * along).sqrt();
    libm::asinh(at_limit / k) - libm::asinh(along / k)
}

/// `wanted`, slowed if need be to `limit` or to the speed of `present`, whichever is higher.
pub fn limited(wanted: FourVelocity, present: FourVelocity, limit: f64) -> FourVelocity {
    FourVelocity::from_proper(
        wanted.proper().clamp_length_max(limit.max(present.proper().length())),
    )
}

impl World {
    /// Sets a pilot's drive for a new piece of worldline, and the time to look at it again.
    pub(crate) fn steer(&mut self, who: Who, Moment { frame, tau }: Moment) {
        let (c, pilot) = (self.c(), &mut self.pilots[who]);
        if pilot.autopilot.is_some() {
            return;
        }
        let body = &mut self.bodies[pilot.body as usize];
        (body.drive, pilot.review) =
            (Drive { thrust: pilot.thrust, supported: false }, f64::INFINITY);
        let Some(direction) = pilot.thrust.try_normalize().filter(|_| !body.stepped) else {
            return;
        };
        let (acceleration, limit) = (pilot.thrust.length(), pilot.handling.limit);
        let free_for = headroom(&frame, direction, limit) * c / acceleration;
        if free_for > 0.1 * TURNING_STEP {
            // A fall changes the speed as well, so a limit that matters is looked at again soon.
            let is_foreseeable = self.spacetime.is_flat() || limit > 1e6;
            pilot.review =
                tau + if is_foreseeable { free_for } else { free_for.min(3.0 * TURNING_STEP) };
            return;
        }
        // The keys can still turn the pilot. A straight path between two velocities at the limit
        // stays below it.
        let wanted =
            FourVelocity::from_rapidity((pilot.thrust * (TURNING_STEP / c)).clamp_length_max(0.5));
        let change =
            frame.own_velocity(limited(frame.world_velocity(wanted), frame.velocity, limit));
        let noise =
            1e-7 * wanted.rapidity() + 4.0 * f64::EPSILON * frame.velocity.proper().length();
        if change.rapidity() > noise {
            body.drive.thrust = change.proper().normalize()
                * (change.rapidity() * c / TURNING_STEP).min(acceleration);
            pilot.review = tau + TURNING_STEP;
        } else {
            body.drive.thrust = DVec2::ZERO;
            pilot.review =
                if self.spacetime.is_flat() { f64::INFINITY } else { tau + TURNING_STEP };
        }
    }

    /// A stepped pilot's or ship's `velocity` after one tick's thrust along the axes of `frame`.
    pub(crate) fn thrust_for(
        &self,
        id: crate::body::BodyId,
        frame: Frame,
        velocity: FourVelocity,
        tick: f64,
    ) -> FourVelocity {
        let driven = match self.pilots.of(id) {
            Some(pilot) => Some((pilot, pilot.thrust)),
            // A ship handles as the player does.
            None => {
                self.pilots.get(Who::Player).ok().map(|player| (player, self.body(id).drive.thrust))
            }
        };
        let Some((pilot, thrust)) = driven.filter(|driven| driven.1 != DVec2::ZERO) else {
            return velocity;
        };
        // As a force, so that a wall can cancel exactly the part of it that points at the wall.
        let force = frame.to_world(FourVector::spatial(thrust)).space / frame.velocity.gamma();
        limited(
            FourVelocity::from_proper(velocity.proper() + force * (tick / self.c())),
            velocity,
            pilot.handling.limit,
        )
    }
}
