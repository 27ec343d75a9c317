//! Velocities, and the boosts that they define.

use crate::{DVec2, FourVector};

/// A velocity below `c`, and the pure boost that leads to it.
///
/// It is stored as `u = gamma v / c`, which can take any value, so no sum of velocities can round
/// up to `c`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FourVelocity {
    gamma: f64,
    u: DVec2,
}

impl FourVelocity {
    /// At rest.
    pub const REST: Self = Self { gamma: 1.0, u: DVec2::ZERO };

    /// From `gamma v / c`.
    #[inline]
    pub fn from_proper(u: DVec2) -> Self {
        Self { gamma: (1.0 + u.length_squared()).sqrt(), u }
    }

    /// From `v / c`; `None` at or above the speed of light, and for NaN.
    #[inline]
    pub fn from_beta(beta: DVec2) -> Option<Self> {
        let speed = beta.length_squared().sqrt();
        (speed < 1.0).then(|| Self::from_proper(beta / ((1.0 - speed) * (1.0 + speed)).sqrt()))
    }

    /// From a rapidity along its direction: what a proper acceleration `a` gives after `tau`,
    /// for `rapidity = a tau / c`.
    #[inline]
    pub fn from_rapidity(rapidity: DVec2) -> Self {
        let size = rapidity.length_squared().sqrt();
        if size == 0.0 {
            Self::REST
        } else {
            Self::from_proper(rapidity * (libm::sinh(size) / size))
        }
    }

    /// The direction of a timelike `tangent`, whichever way in time it points. A tangent that is
    /// not timelike gives the fastest velocity that its digits can tell from light.
    #[inline]
    pub fn along(tangent: FourVector) -> Self {
        let floor = (f64::EPSILON * tangent.ct * tangent.ct).max(f64::MIN_POSITIVE);
        let length = (-tangent.interval()).max(floor).sqrt();
        Self::from_proper(tangent.space / length.copysign(tangent.ct))
    }

    /// The Lorentz factor.
    #[inline]
    pub fn gamma(self) -> f64 {
        self.gamma
    }

    /// `gamma - 1`, with all its digits at everyday speeds.
    #[inline]
    pub fn gamma_minus_one(self) -> f64 {
        self.u.length_squared() / (1.0 + self.gamma)
    }

    /// `gamma v / c`.
    #[inline]
    pub fn proper(self) -> DVec2 {
        self.u
    }

    /// `v / c`.
    #[inline]
    pub fn beta(self) -> DVec2 {
        self.u / self.gamma
    }

    /// The size of the rapidity, `artanh(v / c)`.
    pub fn rapidity(self) -> f64 {
        libm::asinh(self.u.length())
    }

    /// The unit four-vector `(gamma, gamma v / c)`.
    #[inline]
    pub fn vector(self) -> FourVector {
        FourVector::new(self.gamma, self.u)
    }

    /// The same speed the other way: the inverse boost.
    #[inline]
    pub fn reversed(self) -> Self {
        Self { gamma: self.gamma, u: -self.u }
    }

    /// Turned by the unit vector `turn`, which is `(cos, sin)` of the angle.
    #[inline]
    pub fn turned(self, turn: DVec2) -> Self {
        Self { gamma: self.gamma, u: turn.rotate(self.u) }
    }

    /// Takes a vector from the frame that moves with this velocity to the frame at rest.
    #[inline]
    pub fn boost(self, vector: FourVector) -> FourVector {
        let along = self.u.dot(vector.space);
        FourVector::new(
            self.gamma * vector.ct + along,
            vector.space + self.u * (vector.ct + along / (1.0 + self.gamma)),
        )
    }

    /// Takes a vector from the frame at rest to the frame that moves with this velocity.
    #[inline]
    pub fn unboost(self, vector: FourVector) -> FourVector {
        self.reversed().boost(vector)
    }

    /// Adds velocities: `other` is measured in the frame that moves with this one.
    #[inline]
    pub fn compose(self, other: Self) -> Self {
        let along = self.u.dot(other.u);
        if along > -64.0 {
            return Self::from_proper(self.boost(other.vector()).space);
        }
        // Two large opposed velocities nearly cancel. With w the other's parts along and across u,
        //   gamma w_along + |u| gamma_w = (w_along^2 - u^2 (1 + w_across^2)) / (gamma w_along - |u| gamma_w).
        let size = self.u.length();
        let direction = self.u / size;
        let (w_along, w_across) = (along / size, self.u.perp_dot(other.u) / size);
        let squares = (w_along - size) * (w_along + size) - size * size * w_across * w_across;
        let sum = squares / (self.gamma * w_along - size * other.gamma);
        Self::from_proper(direction * sum + direction.perp() * w_across)
    }

    /// This velocity as measured in the frame that moves with `frame`.
    #[inline]
    pub fn relative_to(self, frame: Self) -> Self {
        if self == frame { Self::REST } else { frame.reversed().compose(self) }
    }

    /// The Thomas-Wigner turn, as `(cos, sin)`, that is left over when this boost is followed by
    /// `other` in the moving frame.
    #[inline]
    pub fn wigner(self, other: Self) -> DVec2 {
        let half = DVec2::new(
            (1.0 + self.gamma) * (1.0 + other.gamma) + self.u.dot(other.u),
            other.u.perp_dot(self.u),
        );
        if half.y == 0.0 { DVec2::X } else { half.rotate(half) / half.length_squared() }
    }

    /// Shortens a rest-frame offset by gamma along the motion.
    #[inline]
    pub fn contract(self, offset: DVec2) -> DVec2 {
        offset - self.u * (self.u.dot(offset) / (self.gamma * (1.0 + self.gamma)))
    }

    /// Undoes [`contract`](Self::contract).
    #[inline]
    pub fn stretch(self, offset: DVec2) -> DVec2 {
        offset + self.u * (self.u.dot(offset) / (1.0 + self.gamma))
    }
}
