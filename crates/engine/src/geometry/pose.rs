//! Where a rigid body's places are at one world time, by the shape with which it collides.

use super::disc_disc::ContractedDisc;
use crate::DVec2;
use crate::body::Body;
use crate::shape::rotation;
use crate::spacetime::{FourVector, FourVelocity, Moment, RestState};
use glam::DMat2;

/// The affine map from a body's places, as drawn, to the coordinates of a `PairFrame`.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub centre: DVec2,
    /// The spin, and then the contraction.
    pub matrix: DMat2,
    pub velocity: FourVelocity,
    /// The reading of its clock.
    pub tau: f64,
    /// In radians per second of that clock.
    spin: f64,
    c: f64,
}

/// A place of an outline, with the rate at which it moves there, over `c`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Corner {
    pub at: DVec2,
    pub beta: DVec2,
}

impl Corner {
    pub fn lerp(self, other: Self, share: f64) -> Self {
        Self {
            at: self.at + (other.at - self.at) * share,
            beta: self.beta + (other.beta - self.beta) * share,
        }
    }

    pub fn velocity(self) -> FourVelocity {
        FourVelocity::along(FourVector::new(1.0, self.beta))
    }

    /// As a disc of no size.
    pub fn as_disc(self) -> ContractedDisc {
        ContractedDisc { position: self.at, velocity: self.velocity(), radius: 0.0 }
    }
}

impl Pose {
    #[inline]
    pub fn new(body: &Body, Moment { frame, tau }: Moment, c: f64) -> Self {
        let (angle, spin) = body.spin_at(tau);
        let turn = rotation(angle);
        let matrix = body.collision_shape(&frame) * DMat2::from_cols(turn, turn.perp());
        Self { centre: frame.origin.position, matrix, velocity: frame.velocity, tau, spin, c }
    }

    #[inline]
    pub fn corner(&self, drawn: RestState) -> Corner {
        let rate = self.matrix * (drawn.rate + drawn.at.perp() * self.spin) / self.c;
        Corner {
            at: self.centre + self.matrix * drawn.at,
            beta: (self.velocity.proper() + rate) / self.velocity.gamma(),
        }
    }

    /// The place, as drawn, that is at `position`.
    #[inline]
    pub fn drawn(&self, position: DVec2) -> DVec2 {
        self.matrix.inverse() * (position - self.centre)
    }

    /// In radians per second of world time.
    #[inline]
    pub fn turning_rate(&self) -> f64 {
        self.spin / self.velocity.gamma()
    }

    /// The acceleration toward the centre of the place at `position`, in m/s².
    #[inline]
    pub fn centripetal(&self, position: DVec2) -> DVec2 {
        (self.centre - position) * self.turning_rate().powi(2)
    }
}

/// The ellipse that a linear map makes of the unit circle: its two half axes, the longer first, and the
/// direction of the shorter. `area` is the map's determinant, which the caller may know more exactly.
pub fn ellipse(map: DMat2, area: f64) -> ([f64; 2], DVec2) {
    let square = map * map.transpose();
    let (mean, half) =
        (square.x_axis.x.midpoint(square.y_axis.y), 0.5 * (square.x_axis.x - square.y_axis.y));
    let spread = (half * half + square.x_axis.y * square.x_axis.y).sqrt();
    let long_axis = match half >= 0.0 {
        true => DVec2::new(half + spread, square.x_axis.y),
        false => DVec2::new(square.x_axis.y, spread - half),
    };
    let long = (mean + spread).sqrt();
    ([long, (area / long).min(long)], long_axis.normalize_or(DVec2::X).perp())
}
