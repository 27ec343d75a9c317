//! An object's shape: keyframed points, and the edges between them.

use super::{Curve, Keyframes, Outline};
use crate::DVec2;
use crate::spacetime::RestState;

/// The points and edges of an object, as functions of its centre's clock. Coordinates "as drawn" are
/// rest coordinates before the spin is applied.
#[derive(Clone, Debug)]
pub struct Graph {
    pub names: Vec<String>,
    pub points: Vec<Keyframes<DVec2>>,
    pub edges: Vec<GraphEdge>,
    /// For each point, the edges that end there.
    pub incident: Vec<Vec<usize>>,
    /// The edges of each plain loop in order, each with whether the loop runs from its `from` to its `to`.
    pub loops: Vec<Vec<(usize, bool)>>,
    /// The same as straight sides, for contacts.
    pub outline: Outline,
    /// No place is ever farther from the centre than this.
    pub reach: f64,
    /// No place ever moves faster than this against the centre, by keyframes and a scripted spin.
    pub inner_speed: f64,
    pub solid: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct GraphEdge {
    pub from: usize,
    pub to: usize,
    pub radius: Option<f64>,
    /// 1 if the outside of a closed loop is on its left, -1 if on its right, and 0 if it is in no
    /// loop, so that both sides are faces.
    pub outside: f64,
}

impl Graph {
    /// A point as drawn, before the spin.
    #[inline(always)]
    pub fn drawn_point(&self, point: usize, tau: f64) -> RestState {
        let (at, rate) = self.points[point].at(tau);
        RestState { at, rate }
    }

    /// The edge as drawn, before the spin.
    #[inline]
    pub fn curve(&self, edge: usize, tau: f64) -> Curve {
        let GraphEdge { from, to, radius, .. } = self.edges[edge];
        Curve { from: self.points[from].at(tau).0, to: self.points[to].at(tau).0, radius }
    }

    /// The place at `share` of an edge as drawn, before the spin.
    pub fn drawn_place(&self, edge: usize, share: f64, tau: f64) -> RestState {
        let GraphEdge { from, to, radius, .. } = self.edges[edge];
        let ((from, from_rate), (to, to_rate)) =
            (self.points[from].at(tau), self.points[to].at(tau));
        let at = Curve { from, to, radius }.at(share).0;
        let rate = if radius.is_none() || from_rate == to_rate {
            from_rate + (to_rate - from_rate) * share
        } else {
            let step = 1e-6 * from.distance(to).max(1e-9 * radius.map_or(0.0, f64::abs))
                / (to_rate - from_rate).length();
            let moved = |step: f64| Curve {
                from: from + from_rate * step,
                to: to + to_rate * step,
                radius,
            };
            (moved(step).at(share).0 - moved(-step).at(share).0) / (2.0 * step)
        };
        RestState { at, rate }
    }

    /// The unit directions, as drawn, in which the edges leave a point.
    pub fn departures(&self, point: usize, tau: f64) -> impl Iterator<Item = DVec2> + '_ {
        self.incident[point].iter().map(move |&edge| {
            let curve = self.curve(edge, tau);
            let leaving =
                if self.edges[edge].from == point { curve.at(0.0).1 } else { -curve.at(1.0).1 };
            leaving.normalize_or_zero()
        })
    }

    /// How much longer an edge is at the `present` rate of spin than at the `first` (Ehrenfest).
    pub fn spin_strain(&self, edge: usize, tau: f64, [first, present]: [f64; 2], c: f64) -> f64 {
        // Rulers that ride on the edge measure  dl^2 = dx^2 + (w.dx)^2 / (c^2 - w^2),  with w the
        // velocity of the place. Simpson's rule sums that.
        const STEPS: u32 = 256;

        if first == present {
            return 0.0;
        }
        let curve = self.curve(edge, tau);
        let length = |spin: f64| -> f64 {
            let term = |step: u32| {
                let (place, slope) = curve.at(f64::from(step) / f64::from(STEPS));
                let beta = place.perp() * (spin / c);
                let along = beta.dot(slope);
                let weight =
                    if step.is_multiple_of(STEPS) { 1.0 } else { f64::from(2 + 2 * (step % 2)) };
                weight
                    * (slope.length_squared()
                        + along * along / (1.0 - beta.length_squared()).max(f64::EPSILON))
                    .sqrt()
            };
            (0..=STEPS).map(term).sum()
        };
        let unstrained = length(first);
        if unstrained > 0.0 { length(present) / unstrained - 1.0 } else { 0.0 }
    }
}
