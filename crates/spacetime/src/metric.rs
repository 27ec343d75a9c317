use crate::{DVec2, Frame, Piece};

/// The spacetime that bodies move in. They ask it for their motion and for their local frame, and
/// never assume that it is flat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spacetime {
    c: f64,
}

/// What moves a body along a piece of its worldline.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Drive {
    /// Proper acceleration along its own axes, in metres per second squared.
    pub thrust: DVec2,
    /// Whether something holds it up against gravity.
    pub supported: bool,
}

/// The rulers and clocks of an observer at rest at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chart {
    /// Seconds on this observer's clock per second of world time.
    pub lapse: f64,
}

impl Chart {
    /// A small step on the map, as this observer measures it.
    #[inline]
    pub fn to_local(&self, step: DVec2) -> DVec2 {
        step
    }

    /// A small step that this observer measures, on the map.
    #[inline]
    pub fn to_map(&self, step: DVec2) -> DVec2 {
        step
    }
}

impl Spacetime {
    /// Flat spacetime in which light has the speed `c`.
    pub const fn flat(c: f64) -> Self {
        Self { c }
    }

    /// The speed of light, in metres per second.
    #[inline]
    pub const fn c(&self) -> f64 {
        self.c
    }

    /// The local frame of an observer at rest at `position`.
    #[inline]
    pub fn chart(&self, _position: DVec2) -> Chart {
        Chart { lapse: 1.0 }
    }

    /// The motion of a body that leaves `start` with its clock at `tau`.
    #[inline]
    pub fn launch(&self, start: Frame, tau: f64, drive: Drive) -> Piece {
        Piece::thrusting(start, tau, drive.thrust)
    }

    /// A straight step of a body whose forces are applied as kicks.
    #[inline]
    pub fn glide(&self, start: Frame, tau: f64) -> Piece {
        Piece::coasting(start, tau)
    }
}
