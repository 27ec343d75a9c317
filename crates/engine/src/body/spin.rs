//! A body's spin: scripted, or free to answer to impacts and forces.
//!
//! A body that turns is a hub and a hoop. The hoop has the mass h = I / R^2 and the radius R, the body's
//! reach. With s = S / (R c) for the angular momentum S, the hoop weighs sqrt(h^2 + s^2) and its rim moves
//! at c s / sqrt(h^2 + s^2). So s is to the rim what momentum is to a particle.

use super::state::Body;
use super::{Bodies, BodyId};
use crate::DVec2;
use crate::common::time_after;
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

/// A stretch of spin under a constant torque, from the reading `tau` of the body's clock.
#[derive(Clone, Copy, Debug, Default)]
pub struct SpinPiece {
    tau: f64,
    angle: f64,
    rate: f64,
    /// `S / (R c)`, in kilograms.
    momentum: f64,
    torque: Option<Torque>,
}

#[derive(Clone, Copy, Debug)]
struct Torque {
    /// `ds / dtau`.
    gain: f64,
    /// The body's `h`, and `c / R`.
    hoop: f64,
    top_rate: f64,
    /// The reading at which a new piece must start, so that a bound on the rate can be given until then.
    expiry: f64,
}

impl SpinPiece {
    #[inline]
    fn momentum_at(&self, tau: f64) -> f64 {
        self.torque.map_or(self.momentum, |torque| self.momentum + torque.gain * (tau - self.tau))
    }

    /// The angle and the rate.
    #[inline]
    fn at(&self, tau: f64) -> (f64, f64) {
        let Some(Torque { hoop, top_rate, .. }) = self.torque else {
            return (self.angle + self.rate * (tau - self.tau), self.rate);
        };
        // The rate is (c / R) s / H with H = sqrt(h^2 + s^2), and s / H = dH / ds. So the mean rate is
        // (c / R) (H - H0) / (s - s0), which is written here so that nothing cancels.
        let (from, to) = (self.momentum, self.momentum_at(tau));
        let [before, after] = [from, to].map(|s| (hoop * hoop + s * s).sqrt());
        (
            self.angle + top_rate * (tau - self.tau) * (from + to) / (before + after),
            top_rate * to / after,
        )
    }
}

impl Spin {
    /// The spin of a body that turns, which starts at `rate`.
    pub fn free(rate: f64, hoop: f64, radius: f64, c: f64) -> Self {
        let momentum = momentum_for(rate * radius / c, hoop);
        Self::Free(vec![SpinPiece { rate, momentum, ..SpinPiece::default() }])
    }

    /// A spin that is only shown. Each change is a reading of the clock, with the angle and the rate from then on.
    pub fn shown(changes: &[[f64; 3]]) -> Self {
        Self::Free(
            changes
                .iter()
                .map(|&[tau, angle, rate]| SpinPiece { tau, angle, rate, ..SpinPiece::default() })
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

/// The `s` of a hoop whose rim has this speed, over `c`.
fn momentum_for(rim: f64, hoop: f64) -> f64 {
    hoop * rim / ((1.0 - rim) * (1.0 + rim)).sqrt()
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
            Some(Spin::Free(pieces)) => piece_at(pieces, tau).at(tau),
        }
    }

    /// Its `S / (R c)` when its clock reads `tau`; 0 unless it turns.
    #[inline]
    pub fn spin_momentum(&self, tau: f64) -> f64 {
        match self.spin() {
            Some(Spin::Free(pieces)) => piece_at(pieces, tau).momentum_at(tau),
            _ => 0.0,
        }
    }

    /// Its rest mass with the energy of its spin, at a reading of its clock since its mass last changed.
    #[inline]
    pub fn rest_mass(&self, tau: f64) -> f64 {
        self.mass + spin_mass(self.hoop, self.spin_momentum(tau))
    }

    /// The reading of its clock at which its spin needs a new piece; infinite unless a torque drives it.
    #[inline]
    pub fn spin_expiry(&self) -> f64 {
        let Some(Spin::Free(pieces)) = self.spin() else { return f64::INFINITY };
        piece_at(pieces, f64::INFINITY).torque.map_or(f64::INFINITY, |torque| torque.expiry)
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
            let last = piece_at(pieces, f64::INFINITY);
            last.torque
                .map_or(last.rate, |torque| last.at(torque.expiry).1.abs().max(last.rate.abs()))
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
        if s != self[id].spin_momentum(tau) || nudge != 0.0 {
            self.add_spin_piece(id, tau, (s, 0.0), nudge);
        }
    }

    /// The `S / (R c)` of a body at the latest event.
    #[inline]
    pub fn spin_momentum(&self, id: BodyId) -> f64 {
        let is_driven = self[id].spin_expiry().is_finite();
        self[id].spin_momentum(if is_driven { self.moment(id).tau } else { f64::INFINITY })
    }

    /// A body's rest mass at the latest event, with the energy of its spin.
    #[inline]
    pub fn rest_mass(&self, id: BodyId) -> f64 {
        self[id].mass + spin_mass(self[id].hoop, self.spin_momentum(id))
    }

    /// Sets the rate of a body that turns. Its rim must stay below the speed of light.
    pub fn set_spin_rate(&mut self, id: BodyId, rate: f64) {
        let s = momentum_for(rate * self[id].hoop_radius() / self.c(), self[id].hoop);
        self.set_spin(id, self.moment(id).tau, s, 0.0);
        self.update_stepped(id, self.moment(id).frame.velocity, true);
        self.relaunch(id);
    }

    /// Starts a piece with the angular momentum `s`, which grows by `gain` in each second.
    pub(super) fn add_spin_piece(
        &mut self,
        id: BodyId,
        tau: f64,
        (s, gain): (f64, f64),
        nudge: f64,
    ) {
        let (c, keeps_past) = (self.c(), self.keeps_past_of(id));
        let body = self.body_mut(id);
        let (hoop, radius) = (body.hoop, body.hoop_radius());
        let rate = c * s / (radius * (hoop * hoop + s * s).sqrt());
        // It lasts until the momentum could have doubled, or the body have turned half a radian from rest.
        let lasts = (s / gain).abs().max((hoop * radius / (c * gain.abs())).sqrt());
        let torque = (gain != 0.0).then(|| Torque {
            gain,
            hoop,
            top_rate: c / radius,
            expiry: time_after(tau, lasts),
        });
        let piece =
            SpinPiece { tau, angle: body.spin_at(tau).0 + nudge, rate, momentum: s, torque };
        let unspun = || Spin::Free(vec![SpinPiece { tau: f64::MIN, ..SpinPiece::default() }]);
        let Spin::Free(pieces) = body.extras_mut().spin.get_or_insert_with(unspun) else { return };
        if pieces.len() > 1 && (pieces[pieces.len() - 1].tau >= tau || !keeps_past) {
            pieces.pop();
        }
        pieces.push(piece);
    }
}
