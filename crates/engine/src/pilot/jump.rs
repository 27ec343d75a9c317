//! Jumps: a height over the floor when seen from above, and a push off the ground from the side.

use super::state::Pilot;
use crate::DVec2;
use crate::body::{Bodies, Join, Jump};
use crate::physics::Physics;
use crate::spacetime::{FourVelocity, Moment, Spacetime};

/// A pilot can push off ground that is within this fraction of its size.
const GROUND_MARGIN: f64 = 0.1;
/// The cosine of the steepest slope that it can push off.
const STEEPEST_GROUND: f64 = 0.5;

/// The `gamma v / c` that lifts a body at `position` to the peak of `jump`. In free fall, gamma times
/// the lapse stays as it is.
fn take_off_speed(spacetime: &Spacetime, jump: Jump, position: DVec2) -> f64 {
    let (Jump::Quadratic { a, .. } | Jump::Dynamic { a, .. }) = jump;
    let (peak, c) = (jump.height(a).max(jump.height(0.5 * a)), spacetime.c());
    let gain = spacetime.pull(position).length() * peak / (c * c * spacetime.chart(position).lapse);
    (gain * (2.0 + gain)).sqrt()
}

impl Pilot {
    pub(super) fn jump(&mut self, physics: &mut Physics, moment: Moment) {
        if physics.bodies.is_side_view() {
            self.push_off(physics, moment);
        } else if self.landing == f64::INFINITY {
            self.take_off(&mut physics.bodies, moment.tau);
        }
    }

    /// Puts it into a jump, seen from above, that began when its clock read `tau`.
    pub fn take_off(&mut self, bodies: &mut Bodies, tau: f64) {
        self.landing = tau + self.handling.jump.duration();
        bodies.take_off(self.body, self.handling.jump, tau);
    }

    pub(super) fn land(&mut self, bodies: &mut Bodies) {
        self.landing = f64::INFINITY;
        bodies.land(self.body);
    }

    /// Seen from the side, a jump is a push off the ground that lifts a standing pilot by the
    /// height of the level's jump curve.
    fn push_off(&mut self, physics: &mut Physics, Moment { frame, tau }: Moment) {
        let (bodies, id) = (&mut physics.bodies, self.body);
        let speed_at = |place| take_off_speed(bodies.spacetime(), self.handling.jump, place);
        let has_touched_down = bodies[id].pressed > 0
            || bodies[id].bounces.time > self.pushed_off
            || self.pushed_off < 0.0;
        let mut ground = None;
        for collider in bodies.colliders(id) {
            physics.predictor.visit_contacts(bodies, collider, GROUND_MARGIN, |_, contact| {
                // Small bounces do not count as leaving the ground, but any parting after a jump does.
                let parting = if has_touched_down { 0.5 * speed_at(contact.point) } else { 0.0 };
                let is_leaving = contact.own_speeds().x < -parting;
                let is_ground = contact.normal.y > STEEPEST_GROUND && !is_leaving;
                ground = ground.or(is_ground.then_some(contact.velocities[1]));
            });
        }
        let Some(ground) = ground else { return };
        let walking = frame.velocity.relative_to(ground).proper();
        let rising = DVec2::new(walking.x, walking.y.max(0.0) + speed_at(frame.origin.position));
        let frame = frame.boosted_to(ground.compose(FourVelocity::from_proper(rising)));
        self.pushed_off = bodies.now();
        bodies.end_manoeuvre(id);
        bodies.unpress(id);
        bodies.set_course(id, Moment { frame, tau }, Join::Kick);
    }
}
