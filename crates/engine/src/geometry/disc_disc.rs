//! The geometry of two discs.

use super::point::{ContactPoint, LocalContact};
use crate::shape::circle_entry;
use crate::spacetime::{FourVector, FourVelocity, Frame};
use crate::{DVec2, Event};

/// A disc at one world time.
#[derive(Clone, Copy, Debug)]
pub struct ContractedDisc {
    pub position: DVec2,
    pub velocity: FourVelocity,
    pub radius: f64,
}

/// Two discs in the frame where their velocities are equal and opposite. There both are contracted
/// alike, so one stretch along the motion makes both round, and they touch at the distance R.
pub struct Pairing {
    discs: [ContractedDisc; 2],
    frame: FourVelocity,
    /// The first disc's velocity in that frame.
    velocity: FourVelocity,
    /// From the second centre to the first, stretched.
    apart: DVec2,
    /// World time that passes at the point of contact, for each unit of that frame's time.
    pace: f64,
}

impl Pairing {
    /// Takes the slice of that frame in which the point of contact has the discs' world time.
    #[inline]
    pub fn new(a: &ContractedDisc, b: &ContractedDisc) -> Self {
        // With b's event as the origin, the centres are at  start + beta T  and  -beta T.  The point
        // of contact divides them as the radii do:  K = share start + (2 share - 1) beta T.  Its world
        // time,  gamma T + u.K,  is zero at the T below.
        let relative = a.velocity.relative_to(b.velocity).gamma();
        let frame = FourVelocity::from_proper(
            (a.velocity.proper() + b.velocity.proper()) / (2.0 + 2.0 * relative).sqrt(),
        );
        let velocity = a.velocity.relative_to(frame);
        let (beta, share) = (velocity.beta(), b.radius / (a.radius + b.radius));
        let event = frame.unboost(FourVector::spatial(a.position - b.position));
        let start = event.space - beta * event.ct;
        let pace = frame.gamma() + (2.0 * share - 1.0) * frame.proper().dot(beta);
        let time = -share * frame.proper().dot(start) / pace;
        Self {
            discs: [*a, *b],
            frame,
            velocity,
            apart: velocity.stretch(start + beta * (2.0 * time)),
            pace,
        }
    }

    fn radius(&self) -> f64 {
        self.discs[0].radius + self.discs[1].radius
    }

    /// If their lines come nearer than R: `c` times the world time to the first touch, and to the
    /// nearest approach.
    #[inline]
    pub fn approach(&self) -> Option<(f64, f64)> {
        let velocity = 2.0 * self.velocity.proper();
        let touch = circle_entry(self.apart, velocity, self.radius())?;
        Some((touch * self.pace, -self.apart.dot(velocity) / velocity.length_squared() * self.pace))
    }

    #[inline]
    pub fn touch(&self, c: f64) -> ContactPoint {
        let [a, b] = self.discs;
        let distance = self.apart.length_squared().sqrt();
        let speed = self.velocity.proper().length_squared().sqrt();
        let heading = if speed > 0.0 { self.velocity.proper() / speed } else { DVec2::X };
        let direction = if distance > 0.0 { self.apart / distance } else { -heading };
        let gradient = self.velocity.stretch(direction);
        let scale = gradient.length_squared().sqrt().recip();
        let found = LocalContact {
            gap: (distance - self.radius()) * scale,
            thickness: self.radius() * scale,
            normal: gradient * scale,
            // The plane of contact is at rest between the two, so that neither is favoured.
            place_velocity: FourVelocity::REST,
            angle: Some(DVec2::new(heading.dot(direction), heading.perp_dot(direction))),
            bend: distance.max(self.radius()).recip(),
        };
        let mut touch = found.in_world(
            &Frame::new(Event::default(), self.frame),
            b.position,
            [a.velocity, b.velocity],
            c,
        );
        let rim = |disc: ContractedDisc, normal| {
            disc.position
                + disc.velocity.contract(rim_direction(disc.velocity, normal)) * disc.radius
        };
        touch.point = rim(b, touch.normal).lerp(rim(a, -touch.normal), b.radius / self.radius());
        touch
    }
}

/// The direction, at rest, to the place on a moving disc's rim that has the outward `normal`.
#[inline]
pub fn rim_direction(velocity: FourVelocity, normal: DVec2) -> DVec2 {
    let direction = velocity.contract(normal);
    direction / direction.length_squared().sqrt()
}
