//! What a level allows a pilot.

use crate::body::Jump;
use crate::common::setters;
use serde::{Deserialize, Serialize};

/// How a route, a cruise and the brake change a pilot's velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Transition {
    /// At once.
    #[default]
    Instant,
    /// With this constant proper acceleration.
    Accelerate(f64),
}

/// Something that a pilot can do, and that a level can switch off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named after its input")]
pub enum Ability {
    Thrust,
    Brake,
    Route,
    Cruise,
    Jump,
    Grapple,
    Carry,
}

/// A pilot's hook and rope.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grapple {
    pub(crate) stiffness: f64,
    pub(crate) damping: f64,
    pub(crate) min_length: f64,
    pub(crate) max_length: f64,
    pub(crate) reel_speed: f64,
    pub(crate) breaks_at: Option<f64>,
}

impl Default for Grapple {
    fn default() -> Self {
        Self {
            stiffness: 100.0,
            damping: 5.0,
            min_length: 2.0,
            max_length: 20.0,
            reel_speed: 10.0,
            breaks_at: None,
        }
    }
}

impl Grapple {
    setters! {
        /// In N/m; 100 by default.
        stiffness: f64;
        /// In N s/m; 5 by default.
        damping: f64;
        /// The shortest that it can be reeled in to; 2 m by default.
        min_length: f64;
        /// Its range, and the longest that it can be let out to; 20 m by default.
        max_length: f64;
        /// Metres of rope per second of a pilot's clock; 10 by default.
        reel_speed: f64;
        /// The strain at which the rope snaps; by default it holds.
        breaks_at: f64 => Some;
    }
}

/// A pilot's settings, checked and with the defaults filled in.
#[derive(Clone, Debug)]
pub struct Handling {
    /// The proper acceleration of its thrust, in m/s².
    pub thrust: f64,
    /// The speed of a route or a cruise that gives none, in m/s.
    pub speed: f64,
    /// The greatest `gamma v / c`.
    pub limit: f64,
    pub transition: Transition,
    pub jump: Jump,
    pub grapple: Grapple,
    pub switched_off: Vec<Ability>,
}
