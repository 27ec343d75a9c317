//! Jumps: a height over the floor when seen from above, and a push off the ground from the side.

use crate::body::BodyId;
use crate::spacetime::{FourVelocity, Moment};
use crate::world::Join;
use crate::{DVec2, Jump, Who, World};

/// A pilot can push off what is within this part of its size, and no steeper than this cosine.
const FOOTING: f64 = 0.1;
const STEEPEST_GROUND: f64 = 0.5;

impl World {
    pub(super) fn jump(&mut self, who: Who, moment: Moment) {
        if self.is_side_view() {
            return self.push_off(who, moment);
        }
        let pilot = &mut self.pilots[who];
        if pilot.landing < f64::INFINITY {
            return;
        }
        pilot.takeoffs.push(moment.tau);
        pilot.landing = moment.tau + pilot.handling.jump.duration();
        self.height_changes(who);
    }

    /// Seen from the side, a jump is a push off the ground that lifts a standing pilot by the
    /// height of the level's jump curve.
    fn push_off(&mut self, who: Who, Moment { frame, tau }: Moment) {
        let (id, jump) = (self.pilots[who].body, self.pilots[who].handling.jump);
        let mut ground = None;
        for collider in self.colliders(id) {
            self.visit_contacts(collider, FOOTING, |_, touch| {
                let is_leaving =
                    touch.own_closing() < -0.5 * self.take_off_speed(jump, touch.point) * self.c();
                ground = ground.or((touch.normal.y > STEEPEST_GROUND && !is_leaving)
                    .then_some(touch.velocities[1]));
            });
        }
        let Some(ground) = ground else { return };
        let walking = frame.velocity.relative_to(ground).proper();
        let rising = DVec2::new(
            walking.x,
            walking.y.max(0.0) + self.take_off_speed(jump, frame.origin.position),
        );
        self.stop_autopilot(id);
        self.forces.forget_bias(id);
        self.body_mut(id).pressed = 0;
        self.set_course(
            id,
            Moment {
                frame: frame.boosted_to(ground.compose(FourVelocity::from_proper(rising))),
                tau,
            },
            Join::Kick,
        );
    }

    /// As `gamma v / c`. In free fall, gamma times the lapse stays as it is.
    fn take_off_speed(&self, jump: Jump, position: DVec2) -> f64 {
        let (Jump::Quadratic { a, .. } | Jump::Dynamic { a, .. }) = jump;
        let peak = jump.height(a).max(jump.height(0.5 * a));
        let gain = self.spacetime.pull(position).length() * peak
            / (self.c() * self.c() * self.spacetime.chart(position).lapse);
        (gain * (2.0 + gain)).sqrt()
    }

    pub(super) fn land(&mut self, who: Who) {
        self.pilots[who].landing = f64::INFINITY;
        self.height_changes(who);
    }

    /// What the pilot can hit now depends on its height, or no longer does.
    fn height_changes(&mut self, who: Who) {
        self.colliders(self.pilots[who].body).into_iter().for_each(|id| self.contacts.mark(id));
        self.forces.wake(self.now);
    }

    #[inline]
    pub(crate) fn is_in_the_air(&self, id: BodyId) -> bool {
        self.pilots.of(id).is_some_and(|pilot| pilot.landing < f64::INFINITY)
    }

    /// The height of a pilot's jump when its clock reads `tau`; 0 for any other body.
    pub(crate) fn height_at_tau(&self, id: BodyId, tau: f64) -> f64 {
        let Some(pilot) = self.pilots.of(id) else { return 0.0 };
        let jumps = pilot.takeoffs.partition_point(|&takeoff| takeoff <= tau);
        pilot.takeoffs[..jumps]
            .last()
            .map_or(0.0, |takeoff| pilot.handling.jump.height(tau - takeoff))
    }

    pub(crate) fn height_at_time(&self, id: BodyId, time: f64) -> f64 {
        if self.is_in_the_air(id) {
            self.height_at_tau(id, self.body(id).at(time, self.c()).tau)
        } else {
            0.0
        }
    }
}
