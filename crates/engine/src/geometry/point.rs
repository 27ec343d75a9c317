//! A contact point between two colliders.

use crate::spacetime::{FourVector, FourVelocity, Frame};
use crate::{DVec2, Event};

/// A bit of [`ContactPoint::feature`], set if the contact was found with the colliders swapped.
pub const FLIPPED: u32 = 1 << 29;

/// The first feature id for a centre against a side. The ids of two outlines' contacts fall in ranges,
/// and those of a corner against a side come before this one.
pub const CENTRES: u32 = 2 << 26;
/// The first feature id for a corner that has sunk behind a side.
pub const SUNK_CORNERS: u32 = 3 << 26;
/// The first feature id for two tips that meet.
pub const TIPS: u32 = 4 << 26;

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
    /// The gap grows by `bend s^2 / 2` as they slide by `s`.
    pub bend: f64,
    /// An id that tells the contact points of one pair apart, and stays the same from tick to tick.
    pub feature: u32,
    /// The fraction along a strut at which the point lies, if a collider is a strut.
    pub share: f64,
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
    pub bend: f64,
}

impl LocalContact {
    /// Converts a contact that was found in the world frame. `velocity` is the first collider's at
    /// `point`.
    pub fn at(&self, point: DVec2, velocity: FourVelocity, c: f64) -> ContactPoint {
        self.in_world(&Frame::at_rest(Event::default()), point, [velocity, self.place_velocity], c)
    }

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
        ContactPoint {
            gap: self.gap * scale,
            give: 0.5 * self.thickness * scale,
            normal,
            point,
            closing: c * normal.dot(velocities[1].beta() - velocities[0].beta()),
            lapse: 1.0,
            velocities,
            rebound: self.angle.map_or(Rebound::Face(gradient), Rebound::Angle),
            bend: self.bend,
            feature: 0,
            share: 0.0,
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

    /// The `feature` that this contact would have if it were found with the colliders swapped.
    pub fn flipped_feature(&self) -> u32 {
        if self.feature == 0 { 0 } else { self.feature ^ FLIPPED }
    }

    /// Whether it is between the centre of the first of two outlines and a side of the second.
    pub fn is_centre(&self) -> bool {
        (CENTRES..SUNK_CORNERS).contains(&(self.feature % (2 * FLIPPED)))
    }

    /// Whether the colliders approach by more than rounding can explain.
    #[inline]
    pub fn is_closing(&self, c: f64) -> bool {
        let [a, b] = self.velocities.map(|velocity| velocity.beta().abs().element_sum());
        self.closing > 1e-13 * c * self.lapse * (a + b)
    }

    /// About the speed of approach that the colliders themselves would measure.
    pub fn own_closing(&self) -> f64 {
        let along =
            self.normal.dot(self.velocities[0].beta()) * self.normal.dot(self.velocities[1].beta());
        self.closing / (self.lapse * (1.0 - along).max(f64::EPSILON))
    }

    /// A disc that slides inside an arc skims it in short, lossless hops, whatever its speed. If this
    /// is such a graze, returns it with its normal tilted so that the next hop is not too short.
    #[inline]
    pub fn skimming(&self, c: f64) -> Option<Self> {
        const STEEPEST: f64 = 5e-3;
        let Rebound::Face(normal) = self.rebound else { return None };
        let angle = self.closing / (self.lapse * self.sliding(c));
        (self.bend < 0.0 && angle < STEEPEST).then(|| {
            let along = self.normal.perp();
            let backward =
                along * along.dot(self.velocities[1].beta() - self.velocities[0].beta()).signum();
            let tilt = (0.2 * STEEPEST - angle).max(0.0) * normal.space.length();
            Self { rebound: Rebound::Face(normal + FourVector::spatial(backward * tilt)), ..*self }
        })
    }

    /// Changes one collider's velocity, and makes the other's surface a face that it bounces off.
    pub fn set_velocity(&mut self, side: usize, velocity: FourVelocity, c: f64) {
        self.velocities[side] = velocity;
        self.closing = c * self.normal.dot(self.velocities[1].beta() - self.velocities[0].beta());
        self.rebound = Rebound::Face(FourVector::new(
            self.normal.dot(self.velocities[1 - side].beta()),
            self.normal,
        ));
    }

    /// How fast the colliders slide past each other, in m/s.
    pub fn sliding(&self, c: f64) -> f64 {
        c * self.normal.perp_dot(self.velocities[1].beta() - self.velocities[0].beta()).abs()
    }
}
