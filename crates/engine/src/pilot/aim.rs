//! Aiming the grapple at a place or a moving disc.

use super::grapple::{hook_speed, hook_velocity};
use super::state::Pilot;
use crate::body::Role;
use crate::physics::Physics;
use crate::spacetime::{FourVelocity, Frame};
use crate::{DVec2, Event};

/// The aim snaps to a disc that lies within this angle of the place that is pointed at, in radians.
const AIMING_ANGLE: f64 = 0.2;

/// How to throw the hook at a place; see [`World::aim_grapple`](crate::World::aim_grapple).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aim {
    /// The direction to pass to [`Input::Grapple`](crate::Input::Grapple).
    pub direction: DVec2,
    /// The place in the level at which it should catch, if there is one within range.
    pub catch: Option<DVec2>,
}

impl Pilot {
    /// The throw at `time` that reaches `place` in the level, or a disc near the line to it. It allows
    /// for the pilot's motion and the disc's.
    pub fn aim(&self, physics: &Physics, time: f64, place: DVec2) -> Option<Aim> {
        let (bodies, c) = (&physics.bodies, physics.bodies.c());
        let thrower = bodies[self.body].at(time, c).frame;
        let (from, range) = (thrower.origin.position, self.handling.grapple.max_length);
        let aim_at = |position: DVec2, velocity: FourVelocity| {
            // In the thrower's frame, the target is at  start + w t  and the hook at the distance  s t.
            let offset = bodies.spacetime().chart(from).to_local(position - from);
            let (event, w) = (
                thrower.coordinates(Event::new(time, from + offset), c),
                thrower.own_velocity(velocity).beta(),
            );
            let (start, s) = (event.space - w * event.ct, hook_speed(c) / c);
            let root = (start.dot(w).powi(2)
                + (s * s - w.length_squared()) * start.length_squared())
            .sqrt();
            let flight = start.length_squared() / (root - start.dot(w));
            let direction = Some(start + w * flight)
                .filter(|_| flight > 0.0)
                .and_then(DVec2::try_normalize)
                .or(start.try_normalize())?;
            let heading = bodies
                .spacetime()
                .chart(from)
                .to_map(hook_velocity(&thrower, direction, c).proper())
                .normalize_or_zero();
            let line = if velocity == FourVelocity::REST {
                heading
            } else {
                (position - from).normalize_or_zero()
            };
            let hit = physics.raycast_excluding(
                (from, from + line * range),
                time,
                Some(&bodies[self.body]),
            );
            Some(Aim { direction, catch: hit.map(|hit| hit.point) })
        };
        let discs = bodies
            .iter()
            .map(|(_, body)| body)
            .filter(|body| body.is_solid() && body.family != self.body && body.radius > 0.0);
        let off_line = |frame: &Frame| (place - from).angle_to(frame.origin.position - from).abs();
        let nearest = (discs.filter(|body| matches!(body.role, Role::Scripted | Role::Free)))
            .map(|body| body.at(time, c).frame)
            .filter(|frame| {
                frame.origin.position.distance(from) <= range && off_line(frame) < AIMING_ANGLE
            })
            .min_by(|a, b| {
                a.origin.position.distance(place).total_cmp(&b.origin.position.distance(place))
            });
        nearest
            .and_then(|disc| aim_at(disc.origin.position, disc.velocity))
            .or_else(|| aim_at(place, FourVelocity::REST))
    }
}
