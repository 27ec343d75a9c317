//! A contact point between two colliders.

use crate::DVec2;
use crate::spacetime::{FourVector, FourVelocity, Frame};

/// A place where two colliders touch or nearly do, at one world time.
#[derive(Clone, Copy, Debug)]
pub struct ContactPoint {
    /// The separation along the normal, in the world frame; negative if the colliders overlap.
    pub gap: f64,
    /// How deep the colliders can overlap before it is unclear which is on which side.
    pub give: f64,
    /// The unit normal in the world frame, from the second collider toward the first.
    pub normal: DVec2,
    pub point: DVec2,
    /// How fast the gap shrinks.
    pub closing: f64,
    /// Seconds of a clock at rest there, for each of world time.
    pub lapse: f64,
    /// The velocities of the first and the second collider at the contact.
    pub velocities: [FourVelocity; 2],
    pub rebound: Rebound,
    /// How fast the gap would accelerate open if both kept their velocities and spins, in m/s².
    pub curving: f64,
    /// Names the two features that touch, the same from tick to tick.
    pub feature: u64,
    /// The fraction along a strut at which the point lies, if a collider is a strut.
    pub share: f64,
    /// Whether it is between two edges that have no inside.
    pub is_thin: bool,
}

/// The direction in which momentum is reversed, in the centre-of-momentum frame.
#[derive(Clone, Copy, Debug)]
pub enum Rebound {
    /// The normal of a face's worldsheet.
    Face(FourVector),
    /// `(cos, sin)` of the angle from the first collider's line of approach.
    Angle(DVec2),
}

/// A contact point in the frame in which it was found, which need not be the world's.
#[derive(Clone, Copy, Debug)]
pub struct LocalContact {
    pub gap: f64,
    /// The first collider's half thickness along the normal.
    pub thickness: f64,
    pub normal: DVec2,
    /// The velocity of the second collider's place, in that frame.
    pub place_velocity: FourVelocity,
    /// The angle for [`Rebound::Angle`], if the colliders do not rebound off a face.
    pub angle: Option<DVec2>,
    /// The gap grows by `bend s^2 / 2` as they slide by `s`.
    pub bend: f64,
}

impl LocalContact {
    /// Converts a contact that was found in `frame` to the world frame. The tangent plane is a linear
    /// function on spacetime, so its gradient transforms as a vector.
    #[inline]
    pub fn in_world(
        &self,
        frame: &Frame,
        point: DVec2,
        velocities: [FourVelocity; 2],
        c: f64,
    ) -> ContactPoint {
        let gradient = frame
            .to_world(FourVector::new(self.normal.dot(self.place_velocity.beta()), self.normal));
        let scale = gradient.space.length_squared().sqrt().recip();
        let normal = gradient.space * scale;
        let sliding = c * normal.perp_dot(velocities[1].beta() - velocities[0].beta());
        ContactPoint {
            gap: self.gap * scale,
            give: 0.5 * self.thickness * scale,
            normal,
            point,
            closing: c * normal.dot(velocities[1].beta() - velocities[0].beta()),
            lapse: 1.0,
            velocities,
            rebound: self.angle.map_or(Rebound::Face(gradient), Rebound::Angle),
            curving: self.bend * sliding * sliding,
            feature: 0,
            share: 0.0,
            is_thin: false,
        }
    }
}

impl ContactPoint {
    /// The same contact with the colliders swapped. `feature` is left as it is.
    pub fn flipped(self) -> Self {
        let rebound = match self.rebound {
            Rebound::Face(normal) => Rebound::Face(-normal),
            angle => angle,
        };
        Self {
            normal: -self.normal,
            velocities: [self.velocities[1], self.velocities[0]],
            rebound,
            ..self
        }
    }

    /// Whether the colliders approach by more than rounding can explain.
    #[inline]
    pub fn is_closing(&self, c: f64) -> bool {
        let [a, b] = self.velocities.map(|velocity| velocity.beta().abs().element_sum());
        self.closing > 1e-13 * c * self.lapse * (a + b)
    }

    /// The speed of approach and that of sliding, over `c`, as the second collider would measure them.
    pub fn own_speeds(&self) -> DVec2 {
        let [ours, theirs] = self.velocities;
        let normal = theirs
            .unboost(FourVector::new(self.normal.dot(theirs.beta()), self.normal))
            .space
            .normalize();
        let relative = ours.relative_to(theirs).beta();
        DVec2::new(-normal.dot(relative), normal.perp_dot(relative))
    }
}

/// The side from which two features were last seen to touch. Thin edges that overlap a little do not
/// show that by themselves.
#[derive(Clone, Copy, Debug)]
pub struct KnownSide {
    pub feature: u64,
    pub normal: DVec2,
    pub gap: f64,
}

impl From<&ContactPoint> for KnownSide {
    fn from(point: &ContactPoint) -> Self {
        Self { feature: point.feature, normal: point.normal, gap: point.gap }
    }
}
