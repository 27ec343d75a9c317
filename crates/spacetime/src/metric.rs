//! The metrics, their local frames and their equations of free fall.

use crate::{DVec2, FourVelocity};
use serde::{Deserialize, Serialize};
use std::f64::consts::TAU;

/// A body counts as having reached a horizon where the lapse falls to this.
pub(crate) const HORIZON_LAPSE: f64 = 1e-6;

/// What curves a spacetime. All of them are static, and positions are `r (cos phi, sin phi)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Gravity {
    /// Flat spacetime.
    #[default]
    None,
    /// A pull toward -y, with a horizon at `y = -c^2/g`.
    Uniform {
        /// The weight of 1 kg at `y = 0`.
        g: f64,
    },
    /// The plane through a star or a black hole at the origin (Schwarzschild).
    Star {
        /// Its mass times Newton's constant.
        gm: f64,
    },
    /// A point mass at the origin as it is in 2+1 dimensions: no pull, but a wedge is missing.
    Cone {
        /// The angle of the wedge.
        deficit: f64,
    },
}

/// The spacetime that bodies move in. They ask it for their motion and for their local frame, and
/// never assume that it is flat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spacetime {
    c: f64,
    gravity: Gravity,
    pub(crate) tolerance: f64,
}

/// The rulers and clocks of an observer at rest at one place. Its axes lie along those of the map,
/// which is the world's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chart {
    /// Seconds on this observer's clock per second of world time.
    pub lapse: f64,
    /// Local metres for each metre of world coordinates, along `outward` and across it.
    pub(crate) scales: (f64, f64),
    pub(crate) outward: DVec2,
}

impl Chart {
    /// The chart of every place in flat spacetime.
    pub const FLAT: Self = Self { lapse: 1.0, scales: (1.0, 1.0), outward: DVec2::X };

    #[inline]
    fn scaled(&self, step: DVec2, (along, across): (f64, f64)) -> DVec2 {
        step * across + self.outward * ((along - across) * self.outward.dot(step))
    }

    /// Converts a small step in world coordinates to what this observer measures.
    #[inline]
    pub fn to_local(&self, step: DVec2) -> DVec2 {
        self.scaled(step, self.scales)
    }

    /// Converts a small step that this observer measures to world coordinates.
    #[inline]
    pub fn to_map(&self, step: DVec2) -> DVec2 {
        self.scaled(step, (self.scales.0.recip(), self.scales.1.recip()))
    }

    /// The greatest factor by which [`to_local`](Self::to_local) or [`to_map`](Self::to_map) can
    /// lengthen a step.
    #[inline]
    pub fn distortion(&self) -> f64 {
        self.scales.0 / self.scales.1
    }
}

/// How a body's state changes with world time.
pub(crate) struct Rates {
    pub position: DVec2,
    /// The rate of change of the lapse along the body's path.
    pub lapse: f64,
    /// The rapidity that free fall adds in each second, against observers at rest.
    pub fall: DVec2,
    /// The rate at which a parallel-transported direction turns against the world's axes, in rad/s.
    pub turning: f64,
}

impl Spacetime {
    /// The relative error that each piece of an integrated worldline may have, by default.
    pub const TOLERANCE: f64 = 1e-13;

    /// Flat spacetime in which light has the speed `c`.
    pub const fn flat(c: f64) -> Self {
        Self::new(c, Gravity::None, Self::TOLERANCE)
    }

    /// A spacetime whose integrated pieces have a relative error within `tolerance`. Nothing is
    /// checked: `g` and `gm` must be above 0, and a `deficit` between 0 and a full turn.
    pub const fn new(c: f64, gravity: Gravity, tolerance: f64) -> Self {
        Self { c, gravity, tolerance }
    }

    /// The speed of light, in metres per second.
    #[inline]
    pub const fn c(&self) -> f64 {
        self.c
    }

    /// What curves it.
    #[inline]
    pub const fn gravity(&self) -> Gravity {
        self.gravity
    }

    /// Whether there is no gravity.
    #[inline]
    pub const fn is_flat(&self) -> bool {
        matches!(self.gravity, Gravity::None)
    }

    /// The local frame of an observer at rest at `position`. Behind a horizon, where none can rest,
    /// it is that of one just outside.
    #[inline]
    pub fn chart(&self, position: DVec2) -> Chart {
        let (least, c) = (0.5 * HORIZON_LAPSE, self.c);
        match self.gravity {
            Gravity::None => Chart::FLAT,
            Gravity::Uniform { g } => {
                Chart { lapse: (1.0 + g * position.y / (c * c)).max(least), ..Chart::FLAT }
            }
            Gravity::Star { gm } => {
                let r = position.length_squared().sqrt();
                let lapse = ((r - 2.0 * gm / (c * c)) / r).max(least * least).sqrt();
                Chart {
                    lapse,
                    scales: (lapse.recip(), 1.0),
                    outward: if r > 0.0 { position / r } else { DVec2::X },
                }
            }
            Gravity::Cone { deficit } => Chart {
                lapse: 1.0,
                scales: (1.0, 1.0 - deficit / TAU),
                outward: position.normalize_or(DVec2::X),
            },
        }
    }

    /// Whether nothing can be at `position`: at or behind a horizon, or on the cone's tip.
    pub fn is_beyond_reach(&self, position: DVec2) -> bool {
        match self.gravity {
            Gravity::Cone { .. } => position.length() < crate::curved::TIP_RADIUS,
            _ => self.chart(position).lapse <= HORIZON_LAPSE,
        }
    }

    /// The rate at which things at rest at `position` gain speed, in each second of world time.
    #[inline]
    pub fn pull(&self, position: DVec2) -> DVec2 {
        match self.gravity {
            Gravity::Uniform { g } => DVec2::new(0.0, -g),
            Gravity::Star { gm } => {
                position * (-gm / (position.length_squared() * position.length_squared().sqrt()))
            }
            _ => DVec2::ZERO,
        }
    }

    /// The equations of free fall, for a body with the local velocity `beta`. `lapse` is passed in
    /// because a position very near a horizon has too few digits to give it.
    #[inline]
    pub(crate) fn rates(&self, position: DVec2, lapse: f64, beta: DVec2) -> Rates {
        // With  dl^2 = A^2 dr^2 + B^2 r^2 dphi^2,  a carried direction turns against the radial one by
        // -(B/A) dphi, and the radial one against the map's axes by dphi.
        let (fall, velocity) = (self.pull(position) / self.c, beta * (self.c * lapse));
        let (along, across) = match self.gravity {
            Gravity::Star { .. } => (lapse, 1.0),
            Gravity::Cone { deficit } => (1.0, (1.0 - deficit / TAU).recip()),
            _ => {
                return Rates {
                    position: velocity,
                    lapse: -lapse * fall.dot(beta),
                    fall,
                    turning: 0.0,
                };
            }
        };
        let inverse_square = position.length_squared().recip();
        Rates {
            position: velocity * across
                + position * ((along - across) * position.dot(velocity) * inverse_square),
            lapse: -lapse * fall.dot(beta),
            fall,
            turning: (across - along) * position.perp_dot(velocity) * inverse_square,
        }
    }

    /// The velocity of a free body at `position` after `duration` of world time, by the midpoint
    /// rule. It is the kick that stands for gravity between two [glides](Self::glide).
    pub fn fall(&self, position: DVec2, velocity: FourVelocity, duration: f64) -> FourVelocity {
        let (lapse, mut midway, mut change) = (self.chart(position).lapse, velocity, DVec2::ZERO);
        for _ in 0..if self.is_flat() { 0 } else { 3 } {
            let Rates { fall, turning, .. } = self.rates(position, lapse, midway.beta());
            change = fall * (midway.gamma() * duration).min(midway.gamma() / fall.length())
                + midway.proper().perp() * (turning * duration).clamp(-0.5, 0.5);
            midway = FourVelocity::from_proper(velocity.proper() + 0.5 * change);
        }
        FourVelocity::from_proper(velocity.proper() + change)
    }

    /// The world time that light needs from one place to another, by its quickest path.
    pub fn light_time(&self, from: DVec2, to: DVec2) -> f64 {
        crate::curved::Eye::new(*self, to).ray(from, crate::curved::Winding::Short).delay
    }

    /// Like [`light_time`](Self::light_time), but quicker, and past a star right only to about 1e-5.
    pub fn rough_light_time(&self, from: DVec2, to: DVec2) -> f64 {
        crate::curved::Eye::new(*self, to).rough_delay(from)
    }

    /// A time after which light from `from`, along either main path, has passed every place in the
    /// box from `low` to `high`.
    pub fn longest_delay(&self, from: DVec2, (low, high): (DVec2, DVec2)) -> f64 {
        let farthest = |from: DVec2| (from - low).abs().max((from - high).abs()).length();
        match self.gravity {
            Gravity::None => farthest(from) / self.c,
            Gravity::Uniform { g } => {
                let lapses = self.chart(from).lapse * self.chart(low).lapse;
                2.0 * self.c / g
                    * libm::asinh(0.5 * g * farthest(from) / (self.c * self.c * lapses.sqrt()))
            }
            // In and out again, with the climbs from just above the horizon and a turn around it.
            Gravity::Star { gm } => {
                (from.length() + farthest(DVec2::ZERO) + 250.0 * gm / (self.c * self.c)) / self.c
            }
            Gravity::Cone { .. } => (from.length() + farthest(DVec2::ZERO)) / self.c,
        }
    }
}
