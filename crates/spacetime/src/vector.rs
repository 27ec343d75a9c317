//! Four-vectors, here with two dimensions of space.

use crate::DVec2;
use std::ops::{Add, Mul, Neg, Sub};

/// A displacement in spacetime, or anything that transforms like one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FourVector {
    /// The time part, in the same unit as the space part.
    pub ct: f64,
    /// The space part.
    pub space: DVec2,
}

impl FourVector {
    /// No displacement.
    pub const ZERO: Self = Self::new(0.0, DVec2::ZERO);

    /// A vector from its time and space parts.
    #[inline]
    pub const fn new(ct: f64, space: DVec2) -> Self {
        Self { ct, space }
    }

    /// A vector with no time part.
    #[inline]
    pub const fn spatial(space: DVec2) -> Self {
        Self::new(0.0, space)
    }

    /// The Minkowski product, with time counted negative.
    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.space.dot(other.space) - self.ct * other.ct
    }

    /// The squared interval: negative if timelike, zero for light, positive if spacelike.
    #[inline]
    pub fn interval(self) -> f64 {
        self.dot(self)
    }
}

impl Add for FourVector {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.ct + other.ct, self.space + other.space)
    }
}

impl Sub for FourVector {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.ct - other.ct, self.space - other.space)
    }
}

impl Mul<f64> for FourVector {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.ct * factor, self.space * factor)
    }
}

impl Neg for FourVector {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.ct, -self.space)
    }
}
