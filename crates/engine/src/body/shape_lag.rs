//! The shape that collides, which lags behind a sudden change of contraction.
//!
//! A kick changes a body's contraction at once, which would throw its edges through whatever is near.
//! So a free outline keeps the shape that it had, and the ticks relax it as far as there is room.

use super::collider::Pair;
use super::state::{Body, Role};
use super::{Bodies, BodyId};
use crate::DVec2;
use crate::shape::inverse_rotation;
use crate::spacetime::{FourVelocity, Frame};
use glam::DMat2;

/// A shape that is off by less than this part of its size is not worth relaxing.
const NEGLIGIBLE: f64 = 1e-5;
/// A tick may change a shape by this part of its size at once: a thin one, which must not cross the gap that is kept
/// round it, and a filled one.
const JOLT: [f64; 2] = [1e-4, 0.01];
/// In one tick, no place moves by more than this part of the body's reach.
const LONGEST_STEP: f64 = 0.04;

/// The linear map from rest coordinates to offsets at one world time, for a body in `frame`.
#[inline]
fn contraction(frame: &Frame) -> DMat2 {
    DMat2::from_cols(
        frame.velocity.contract(frame.turn),
        frame.velocity.contract(frame.turn.perp()),
    )
}

/// How far a lag moves a place at the distance 1, at most.
fn size(lag: DMat2) -> f64 {
    let off = lag - DMat2::IDENTITY;
    (off.x_axis.length_squared() + off.y_axis.length_squared()).sqrt()
}

/// What a lag relaxes toward. On the straight way to none, a shape that is more than a quarter turn off
/// could be turned inside out, so that one makes for half its turn first.
fn next_goal(lag: DMat2) -> DMat2 {
    let turn = lag.x_axis - lag.y_axis.perp();
    if turn.x >= 0.0 {
        return DMat2::IDENTITY;
    }
    let half = (turn.normalize() + DVec2::X).normalize_or(DVec2::Y);
    DMat2::from_cols(half, half.perp())
}

impl Body {
    #[inline]
    fn lag(&self) -> Option<DMat2> {
        self.extras.as_ref()?.lag
    }

    /// The linear map from rest coordinates to the offsets at which its places collide, in `frame`.
    #[inline]
    pub fn collision_shape(&self, frame: &Frame) -> DMat2 {
        self.lag().map_or_else(|| contraction(frame), |lag| contraction(frame) * lag)
    }
}

impl Bodies {
    /// Keeps the shape that a free outline has at present, though it is about to be kicked into `frame`.
    pub(super) fn keep_shape(&mut self, id: BodyId, frame: &Frame) {
        if self[id].role == Role::Free && self[id].solid_graph().is_some() {
            let [x, y] = self[id].collision_shape(&self.moment(id).frame).to_cols_array_2d();
            let to_rest = |column: [f64; 2]| {
                inverse_rotation(frame.turn).rotate(frame.velocity.stretch(column.into()))
            };
            self.set_lag(id, DMat2::from_cols(to_rest(x), to_rest(y)));
        }
    }

    /// Does the same before a tick changes a body's velocity so much that its edges would jump.
    #[inline]
    pub fn keep_shape_in_a_jolt(&mut self, id: BodyId, velocity: FourVelocity) {
        if self[id].solid_graph().is_some() {
            let before = self.moment(id).frame;
            let after = before.boosted_to(velocity);
            let jump =
                (contraction(&after) - contraction(&before)) * self[id].lag().unwrap_or_default();
            if size(jump + DMat2::IDENTITY) > JOLT[usize::from(self[id].is_filled())] {
                self.keep_shape(id, &after);
            }
        }
    }

    pub(super) fn set_lag(&mut self, id: BodyId, lag: DMat2) {
        if size(lag) > NEGLIGIBLE && lag.determinant() > 0.0 {
            self.body_mut(id).extras_mut().lag = Some(lag);
            self.lagging.insert(id);
            self.wake_ticks_of(id);
        } else if self.lagging.remove(&id) {
            self.body_mut(id).extras_mut().lag = None;
        }
    }

    pub fn is_lagging(&self, id: BodyId) -> bool {
        self[id].lag().is_some()
    }

    /// The bodies whose shapes have yet to relax, in order of id.
    pub fn lagging(&self) -> impl Iterator<Item = BodyId> {
        self.lagging.iter().copied()
    }

    /// The change of a body's lag in one tick, if nothing is in the way. No place outruns light.
    fn relaxation(&self, id: BodyId) -> Option<DMat2> {
        let (body, lag) = (&self[id], self[id].lag()?);
        let change = next_goal(lag) - lag;
        let reach = contraction(&self.moment(id).frame) * change;
        let moved = size(reach + DMat2::IDENTITY);
        let longest = LONGEST_STEP.min(self.c() * self.tick_level(id).step() / body.reach());
        Some(change * (longest / moved).min(1.0))
    }

    /// The most that any place of a body moves in one step of relaxing.
    pub fn longest_relaxation(&self, id: BodyId) -> f64 {
        LONGEST_STEP * self[id].reach()
    }

    /// How far one step of relaxing moves the place of a body that is at `point`.
    #[inline]
    pub fn growth_at(&self, id: BodyId, point: DVec2) -> DVec2 {
        let Some(step) = self.relaxation(id) else { return DVec2::ZERO };
        let frame = self.moment(id).frame;
        contraction(&frame) * step * self.rest_offset(id, &frame, point)
    }

    /// How far one step of relaxing moves each of a pair toward the other, at a contact with this `normal`.
    #[inline]
    pub fn growths(&self, (a, b): Pair, point: DVec2, normal: DVec2) -> [f64; 2] {
        let theirs = self.yielding(b).map_or(DVec2::ZERO, |b| self.growth_at(b, point));
        [-normal.dot(self.growth_at(a, point)), normal.dot(theirs)]
    }

    /// Relaxes a body's shape by `part` of one step.
    pub fn relax_shape(&mut self, id: BodyId, part: f64) {
        if let (Some(lag), Some(step)) = (self[id].lag(), self.relaxation(id)) {
            self.set_lag(id, lag + step * part);
            self.log_change(id);
        }
    }

    /// The rest coordinates, with the spin, of the place of a body in `frame` that collides at `point`.
    #[inline]
    pub fn rest_offset(&self, id: BodyId, frame: &Frame, point: DVec2) -> DVec2 {
        let offset =
            self.spacetime.chart(frame.origin.position).to_local(point - frame.origin.position);
        let unlagged = inverse_rotation(frame.turn).rotate(frame.velocity.stretch(offset));
        self[id].lag().map_or(unlagged, |lag| lag.inverse() * unlagged)
    }
}
