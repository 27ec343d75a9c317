//! Areas of interest: the parts of the level that a player is told about. Area A surrounds the player,
//! and area B lies ahead of it.

use propertime::DVec2;
use propertime::spacetime::{FourVector, Frame};

/// Area A's minimum radius, in units of the level's `range`.
const A_RADIUS: f64 = 0.4;
/// Area B's radius, in the same units.
const B_RADIUS: f64 = 1.2;
/// The distance from the player to B's centre, in the same units.
const B_DISTANCE: f64 = 1.1;
/// The areas are rebuilt when the player's facing has turned by more than this many radians.
const REBUILD_ANGLE: f64 = 0.25;
/// The areas are also rebuilt when the player has moved by more than this fraction of the range.
const REBUILD_DISTANCE: f64 = 0.15;

/// How much a room tells each player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interest {
    /// Areas A and B, plus bodies that approach them, attack the player or touch it.
    #[default]
    View,
    /// One circle around the player that reaches as far as B does.
    Radius,
    /// Everything.
    All,
}

/// A circle in the world's frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Circle {
    /// In world coordinates.
    pub centre: DVec2,
    /// In metres; infinite for everywhere.
    pub radius: f64,
}

impl Circle {
    /// The signed distance from the circle to `place`; negative inside.
    pub fn signed_distance(&self, place: DVec2) -> f64 {
        self.centre.distance(place) - self.radius
    }

    pub(crate) fn widened(self, by: f64) -> Self {
        Self { radius: self.radius + by, ..self }
    }

    /// Whether a disc of radius `reach` overlaps the circle while it moves from `from` to `to`.
    pub(crate) fn touches(&self, from: DVec2, to: DVec2, reach: f64) -> bool {
        let fraction = ((self.centre - from).dot(to - from)
            / from.distance_squared(to).max(1e-300))
        .clamp(0.0, 1.0);
        self.centre.distance_squared(from.lerp(to, fraction)) <= (self.radius + reach).powi(2)
    }
}

/// A player's two areas of interest. A body is in an area if it is seen there, that is, if the light
/// that now reaches the player left the body inside the area.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Areas {
    /// The near area, which is centred on the player and moves with it.
    pub a: Circle,
    /// The far area, ahead of the player. It stays in place until it is rebuilt.
    pub b: Circle,
}

impl Areas {
    /// The signed distance from the nearer area to `place`; negative inside either.
    pub fn signed_distance(&self, place: DVec2) -> f64 {
        self.a.signed_distance(place).min(self.b.signed_distance(place))
    }
}

/// What the areas are built from: a player's position and facing, in the world's frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct AreaAnchor {
    place: DVec2,
    facing: DVec2,
    /// The radius of area A.
    a_radius: f64,
}

impl AreaAnchor {
    /// `facing` is a direction in the player's seen view. `min_radius` is the radius that area A needs
    /// to hide the player's latency.
    pub fn new(frame: &Frame, facing: DVec2, min_radius: f64, range: f64) -> Self {
        // Undo aberration: find the world direction from which light seen along `facing` has come.
        let facing = frame.to_world(FourVector::new(-1.0, facing)).space.normalize_or(facing);
        Self { place: frame.origin.position, facing, a_radius: min_radius.max(A_RADIUS * range) }
    }

    /// Whether areas that were built for `self` no longer suit `now`.
    pub fn is_stale(&self, now: &Self, range: f64, interest: Interest) -> bool {
        let has_turned = interest == Interest::View
            && self.facing.dot(now.facing) < 1.0 - 0.5 * REBUILD_ANGLE * REBUILD_ANGLE;
        let has_moved = self.place.distance(now.place) > REBUILD_DISTANCE * range;
        has_turned || has_moved || !(now.a_radius..=1.2 * now.a_radius).contains(&self.a_radius)
    }

    pub fn areas(&self, range: f64, interest: Interest) -> Areas {
        let ahead = (B_DISTANCE * range).max(1.1 * self.a_radius);
        let (a, b_radius) =
            (Circle { centre: self.place, radius: self.a_radius }, ahead * (B_RADIUS / B_DISTANCE));
        let b = match interest {
            Interest::View => Circle { centre: self.place + self.facing * ahead, radius: b_radius },
            Interest::Radius => Circle { radius: ahead + b_radius, ..a },
            Interest::All => Circle { radius: f64::INFINITY, ..a },
        };
        Areas { a, b }
    }
}
