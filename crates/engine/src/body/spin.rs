//! A body's spin: scripted, or free to answer to impacts and forces.
//!
//! A body that turns is a hub and a hoop. The hoop has the mass h = I / R^2 and the radius R, the body's
//! reach. With s = S / (R c) for the angular momentum S, the hoop weighs sqrt(h^2 + s^2) and its rim moves
//! at c s / sqrt(h^2 + s^2). So s is to the rim what momentum is to a particle.

use super::state::Body;
use super::{Bodies, BodyId};
use crate::DVec2;
use crate::shape::{Keyframes, rotation};
use crate::spacetime::RestState;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum Spin {
    /// The rate, anticlockwise, in radians per second of the body's clock.
    Scripted(Arc<Keyframes<f64>>),
    /// The first piece reaches back for ever, and the last goes on.
    Free(Vec<SpinPiece>),
}

/// A stretch of constant spin, from the reading `tau` of the body's clock.
#[derive(Clone, Copy, Debug, Default)]
pub struct SpinPiece {
    tau: f64,
    angle: f64,
    rate: f64,
    /// `S / (R c)`, in kilograms.
    momentum: f64,
}

impl Spin {
    /// The spin of a body that turns, which starts at `rate`.
    pub fn free(rate: f64, hoop: f64, radius: f64, c: f64) -> Self {
        let rim = rate * radius / c;
        let momentum = hoop * rim / ((1.0 - rim) * (1.0 + rim)).sqrt();
        Self::Free(vec![SpinPiece { rate, momentum, ..SpinPiece::default() }])
    }

    /// A spin that is only shown. Each change is a reading of the clock, with the angle and the rate from then on.
    pub fn shown(changes: &[[f64; 3]]) -> Self {
        Self::Free(
            changes
                .iter()
                .map(|&[tau, angle, rate]| SpinPiece { tau, angle, rate, momentum: 0.0 })
                .collect(),
        )
    }

    /// Drops the pieces that ended before the clock read `tau`.
    pub(super) fn forget_before(&mut self, tau: f64) {
        if let Self::Free(pieces) = self {
            pieces.drain(..pieces.partition_point(|piece| piece.tau <= tau).saturating_sub(1));
        }
    }
}

#[inline]
fn piece_at(pieces: &[SpinPiece], tau: f64) -> &SpinPiece {
    match pieces.last() {
        Some(last) if last.tau <= tau => last,
        _ => &pieces[pieces.partition_point(|piece| piece.tau <= tau).saturating_sub(1)],
    }
}

/// The mass that the angular momentum `s` adds to a hoop.
#[inline]
pub fn spin_mass(hoop: f64, s: f64) -> f64 {
    if s == 0.0 { 0.0 } else { s * s / (hoop + (hoop * hoop + s * s).sqrt()) }
}

impl Body {
    #[inline]
    pub fn spin(&self) -> Option<&Spin> {
        self.extras.as_ref()?.spin.as_ref()
    }

    /// Whether impacts and forces change its spin.
    #[inline]
    pub fn turns(&self) -> bool {
        self.hoop > 0.0
    }

    /// The radius of its hoop: the distance to its farthest place, solid or not.
    #[inline]
    pub fn hoop_radius(&self) -> f64 {
        self.graph.as_ref().map_or(self.radius, |graph| graph.reach.max(self.radius))
    }

    /// The angle through which it has spun when its clock reads `tau`, and the rate then.
    #[inline]
    pub fn spin_at(&self, tau: f64) -> (f64, f64) {
        match self.spin() {
            None => (0.0, 0.0),
            Some(Spin::Scripted(rates)) => (rates.integral(tau), rates.at(tau).0),
            Some(Spin::Free(pieces)) => {
                let piece = piece_at(pieces, tau);
                (piece.angle + piece.rate * (tau - piece.tau), piece.rate)
            }
        }
    }

    /// Its `S / (R c)` when its clock reads `tau`; 0 unless it turns.
    #[inline]
    pub fn spin_momentum(&self, tau: f64) -> f64 {
        match self.spin() {
            Some(Spin::Free(pieces)) => piece_at(pieces, tau).momentum,
            _ => 0.0,
        }
    }

    /// Its present rest mass, with the energy of its spin.
    #[inline]
    pub fn rest_mass(&self) -> f64 {
        self.mass + spin_mass(self.hoop, self.spin_momentum(f64::INFINITY))
    }

    /// Whether its places have the same rest coordinates at all times.
    #[inline]
    pub fn is_still(&self) -> bool {
        self.spin().is_none() && !self.has_scripted_parts()
    }

    /// The reading of its clock, after `tau`, at the next key of its scripted spin or of any of its points.
    pub fn next_key(&self, tau: f64) -> f64 {
        let spin = if let Some(Spin::Scripted(rates)) = self.spin() {
            rates.next_key(tau)
        } else {
            f64::INFINITY
        };
        let points = self
            .graph
            .iter()
            .filter(|graph| graph.inner_speed > 0.0)
            .flat_map(|graph| &graph.points);
        points.map(|path| path.next_key(tau)).fold(spin, f64::min)
    }

    /// Whether a scripted spin or keyframes move its places, whatever they meet.
    #[inline]
    pub fn has_scripted_parts(&self) -> bool {
        matches!(self.spin(), Some(Spin::Scripted(_)))
            || self.graph.as_ref().is_some_and(|graph| graph.inner_speed > 0.0)
    }

    /// A bound on the speed of its solid edges against its centre, until its spin is next changed.
    #[inline]
    pub fn edge_speed(&self) -> f64 {
        let Some(graph) = self.solid_graph() else { return 0.0 };
        let free = if let Some(Spin::Free(pieces)) = self.spin() {
            piece_at(pieces, f64::INFINITY).rate
        } else {
            0.0
        };
        graph.inner_speed + free.abs() * graph.reach
    }

    /// `(cos, sin)` of the angle through which it has spun.
    #[inline]
    pub fn turn(&self, tau: f64) -> DVec2 {
        rotation(self.spin_at(tau).0)
    }

    /// Adds the spin to a place that is given as drawn.
    #[inline(always)]
    pub fn spun(&self, drawn: RestState, tau: f64) -> RestState {
        self.spun_near(drawn, tau, (0.0, DVec2::X))
    }

    /// Like [`spun`](Self::spun), but quicker if `known` is a nearby angle with its `(cos, sin)`.
    #[inline(always)]
    pub fn spun_near(&self, drawn: RestState, tau: f64, known: (f64, DVec2)) -> RestState {
        let (angle, rate) = self.spin_at(tau);
        let turn = known.1.rotate(rotation(angle - known.0));
        RestState {
            at: turn.rotate(drawn.at),
            rate: turn.rotate(drawn.rate + drawn.at.perp() * rate),
        }
    }

    /// The rest coordinates, when its clock reads `tau`, of the fixed place that is drawn at `at`.
    pub fn place(&self, at: DVec2, tau: f64) -> RestState {
        self.spun(RestState { at, rate: DVec2::ZERO }, tau)
    }
}

impl Bodies {
    /// Gives a body that turns the angular momentum `s` from the reading `tau` of its clock on, and turns
    /// it by `nudge` at once. The caller must log the change.
    pub(super) fn set_spin(&mut self, id: BodyId, tau: f64, s: f64, nudge: f64) {
        let (c, keeps_past) = (self.c(), self.keeps_past_of(id));
        let body = self.body_mut(id);
        if s == body.spin_momentum(f64::INFINITY) && nudge == 0.0 {
            return;
        }
        let rate = c * s / (body.hoop_radius() * (body.hoop * body.hoop + s * s).sqrt());
        let piece = SpinPiece { tau, angle: body.spin_at(tau).0 + nudge, rate, momentum: s };
        let unspun = || Spin::Free(vec![SpinPiece { tau: f64::MIN, ..SpinPiece::default() }]);
        let Spin::Free(pieces) = body.extras_mut().spin.get_or_insert_with(unspun) else { return };
        if pieces.len() > 1 && (pieces[pieces.len() - 1].tau >= tau || !keeps_past) {
            pieces.pop();
        }
        pieces.push(piece);
    }
}
