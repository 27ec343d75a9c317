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
    /// The energy that it holds, in the world's frame: the work that its ends have done on it, less what
    /// damping has made into heat.
    pub energy: f64,
    /// Under gravity, that energy times the lapse, less the work that its weight has done since; NaN if unknown.
    pub unspent: f64,
    /// What it has given up to stay within that, and may take back.
    pub credit: f64,
    /// The extension that this energy stands for, half a step after the last tick. If `None`, the next
    /// tick takes it from the ends' places.
    pub extension: Option<f64>,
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
            energy: 0.0,
            unspent: f64::NAN,
            credit: 0.0,
            extension: None,
        }
    }

    /// Keeps its energy within what the work of its weight has left it, at a place of this `lapse`.
    pub fn pay_for_its_weight(&mut self, lapse: f64) {
        let left = std::mem::replace(&mut self.unspent, f64::NAN) / lapse;
        if !left.is_nan() {
            let change = (left - self.energy).min(self.credit);
            (self.energy, self.credit) = (self.energy + change, self.credit - change);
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

    /// The extension that holds energy, when it is `excess` longer than its rest length.
    pub fn extension_at(&self, excess: f64) -> f64 {
        if self.pushes { excess } else { excess.max(0.0) }
    }

    /// The energy of an extension, in the link's own frame.
    pub fn potential(&self, extension: f64) -> f64 {
        0.5 * self.stiffness * extension * extension
    }

    /// The extension that follows `from` as the link lengthens by `change` from being `excess` too long.
    /// The two can differ. An extension then waits until the length has the same sign, which brings
    /// them together again at no cost in energy.
    pub fn next_extension(&self, from: f64, excess: f64, change: f64) -> f64 {
        let sign = change.signum();
        let (from, excess, change) = (sign * from, sign * excess, sign * change);
        let limit = if from > 0.0 && excess > 0.0 {
            f64::INFINITY
        } else {
            from.max(excess + change).max(0.0)
        };
        self.extension_at(sign * (from + change).min(limit))
    }
}
