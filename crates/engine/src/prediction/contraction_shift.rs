//! A bounce changes the contraction of both colliders, which shifts their edges at once. That can carry
//! two edges through each other, and they must not then catch each other from behind.

use crate::geometry::ContactPoint;
use crate::{DVec2, Event};

/// A shift whose colliders would need more seconds than this to come clear does not count as clearing.
const MAX_CLEARING_TIME: f64 = 5.0;

/// A record of one bounce, from which to tell which later contacts its shift has caused.
#[derive(Clone, Copy, Debug)]
pub struct ContractionShift {
    /// The bounce's normal, toward the first collider.
    pub normal: DVec2,
    /// The event of the bounce.
    pub at: Event,
    /// The velocity of the first collider's contact point after the bounce.
    pub velocity: DVec2,
    /// No edge was shifted farther along the normal than this, in metres.
    pub depth: f64,
    /// The speed at which the colliders separate, in m/s.
    pub parting: f64,
    /// How far from the plane of the bounce the shifted edges may lie.
    pub spread: f64,
    /// True if the second collider kept its shape, so that the first one's centre cannot have been
    /// shifted through it.
    pub spares_centre: bool,
}

impl ContractionShift {
    fn depth_at(&self, time: f64) -> f64 {
        self.depth - self.parting * (time - self.at.time)
    }

    /// Takes on the remaining depth of an `earlier` shift along the same normal. Returns true if that
    /// one can now be dropped, because it was merged or is over.
    pub fn absorb(&mut self, earlier: &Self) -> bool {
        let (left, is_alike) =
            (earlier.depth_at(self.at.time), earlier.normal.dot(self.normal) > 0.9);
        if is_alike {
            self.depth = self.depth.max(left);
        }
        is_alike || left <= 0.0
    }

    pub fn is_clearing(&self, time: f64) -> bool {
        self.depth < self.parting * MAX_CLEARING_TIME && self.depth_at(time) > 0.0
    }

    /// Whether `touch` is between the backs of edges that this shift may have carried through each
    /// other.
    pub fn covers(&self, touch: &ContactPoint, time: f64) -> bool {
        let plane = self.at.position + self.velocity * (time - self.at.time);
        self.normal.dot(touch.normal) < -0.5
            && !(self.spares_centre && touch.is_centre())
            && touch.gap.max(0.0) < self.depth_at(time)
            && self.normal.dot(touch.point - plane).abs() <= self.spread
    }
}
