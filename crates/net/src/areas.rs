//! The parts of the level that a player is told about.

use propertime::DVec2;
use propertime::spacetime::{FourVector, Frame};

/// A's least radius, B's radius and the distance to B's centre, in units of the level's `range`.
const NEAR: f64 = 0.4;
const FAR: f64 = 1.2;
const AHEAD: f64 = 1.1;
/// B is rebuilt when the facing has turned by more than this angle, or the player has moved by more
/// than this part of the range.
const TURN: f64 = 0.25;
const MOVE: f64 = 0.15;

/// How much a room tells each player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interest {
    /// Areas A and B, and what the three rules add.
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
    /// A place in the level.
    pub centre: DVec2,
    /// In metres; infinite for everywhere.
    pub radius: f64,
}

impl Circle {
    /// How far outside it a place is; negative inside.
    pub fn beyond(&self, place: DVec2) -> f64 {
        self.centre.distance(place) - self.radius
    }

    pub(crate) fn widened(self, by: f64) -> Self {
        Self { radius: self.radius + by, ..self }
    }

    pub(crate) fn touches(&self, from: DVec2, to: DVec2, reach: f64) -> bool {
        let share = ((self.centre - from).dot(to - from) / from.distance_squared(to).max(1e-300))
            .clamp(0.0, 1.0);
        self.centre.distance_squared(from.lerp(to, share)) <= (self.radius + reach).powi(2)
    }
}

/// A body is in an area if it is seen there: if the event whose light reaches the player lies in it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Areas {
    /// Around the player, wherever it goes.
    pub a: Circle,
    /// Ahead of it, and fixed until it is rebuilt.
    pub b: Circle,
}

impl Areas {
    /// How far outside both a place is; negative inside either.
    pub fn beyond(&self, place: DVec2) -> f64 {
        self.a.beyond(place).min(self.b.beyond(place))
    }
}

/// Where a player was, and which way it faced in the level, when its B was built.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outlook {
    place: DVec2,
    facing: DVec2,
    near: f64,
}

impl Outlook {
    /// `facing` is a direction in the player's seen view, and `least` the radius that its latency
    /// needs A to have.
    pub fn new(frame: &Frame, facing: DVec2, least: f64, range: f64) -> Self {
        // Light that arrives from that direction has come from here, by aberration.
        let facing = frame.to_world(FourVector::new(-1.0, facing)).space.normalize_or(facing);
        Self { place: frame.origin.position, facing, near: least.max(NEAR * range) }
    }

    /// Whether areas that were built for `self` no longer suit `now`.
    pub fn is_stale(&self, now: &Self, range: f64, interest: Interest) -> bool {
        let has_turned =
            interest == Interest::View && self.facing.dot(now.facing) < 1.0 - 0.5 * TURN * TURN;
        let has_moved = self.place.distance(now.place) > MOVE * range;
        has_turned || has_moved || !(now.near..=1.2 * now.near).contains(&self.near)
    }

    pub fn areas(&self, range: f64, interest: Interest) -> Areas {
        let ahead = (AHEAD * range).max(1.1 * self.near);
        let (a, far) = (Circle { centre: self.place, radius: self.near }, ahead * (FAR / AHEAD));
        let b = match interest {
            Interest::View => Circle { centre: self.place + self.facing * ahead, radius: far },
            Interest::Radius => Circle { radius: ahead + far, ..a },
            Interest::All => Circle { radius: f64::INFINITY, ..a },
        };
        Areas { a, b }
    }
}
