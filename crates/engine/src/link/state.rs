//! A rope or a spring between two ends.

use super::end::End;
use crate::body::BodyId;

/// A rope, or an edge of an elastic body.
#[derive(Clone, Debug)]
pub struct Link {
    pub ends: [End; 2],
    /// The rest length, in metres.
    pub length: f64,
    pub stiffness: f64,
    pub damping: f64,
    /// Whether it is a spring, and resists being shortened too.
    pub pushes: bool,
    /// The strain at which it snaps.
    pub breaks_at: Option<f64>,
    /// The collider along a spring of a solid elastic body.
    pub strut: Option<BodyId>,
    /// The world time at which it was made; minus infinity if the world was built with it.
    pub made: f64,
    /// The world time at which it broke; infinite while it is intact.
    pub broken: f64,
    /// The tension at the last tick, in newtons.
    pub tension: f64,
    /// The length at the last tick, in metres.
    pub stretched_length: f64,
}

impl Link {
    pub fn rope(ends: [End; 2], length: f64, stiffness: f64, damping: f64) -> Self {
        Self {
            ends,
            length,
            stiffness,
            damping,
            pushes: false,
            breaks_at: None,
            strut: None,
            made: f64::NEG_INFINITY,
            broken: f64::INFINITY,
            tension: 0.0,
            stretched_length: length,
        }
    }

    pub fn is_made_in_play(&self) -> bool {
        self.made.is_finite()
    }

    pub fn is_intact(&self) -> bool {
        self.broken == f64::INFINITY
    }

    pub fn strain_at(&self, length: f64) -> f64 {
        if self.length > 0.0 { length / self.length - 1.0 } else { 0.0 }
    }

    /// The energy that it holds, in its own frame.
    pub fn energy(&self) -> f64 {
        let extension = self.stretched_length - self.length;
        if self.is_intact() && (self.pushes || extension > 0.0) {
            0.5 * self.stiffness * extension * extension
        } else {
            0.0
        }
    }
}
