//! A point's whole path through spacetime.

use crate::{DVec2, Event, FourVelocity, Frame, Piece};
use std::collections::VecDeque;

/// A body's frame and the reading of its clock at one event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// Where it is, how it moves and how it is turned.
    pub frame: Frame,
    /// Its clock, in seconds.
    pub tau: f64,
}

/// The whole path of a point through spacetime, as a list of pieces.
///
/// The first piece reaches back for ever and the last one goes on for ever, so a body that only
/// coasts is one piece.
#[derive(Clone, Debug)]
pub struct Worldline {
    last: Piece,
    earlier: VecDeque<Piece>,
}

impl Worldline {
    /// A worldline of one piece.
    pub fn new(piece: Piece) -> Self {
        Self { last: piece, earlier: VecDeque::new() }
    }

    /// Appends `piece`. Its velocity must continue the last piece's, or differ only by one step of a
    /// smooth force.
    #[inline]
    pub fn extend(&mut self, mut piece: Piece) {
        piece.kicks = self.last.kicks;
        let ended = std::mem::replace(&mut self.last, piece);
        // Drop a piece that lasted no time, unless it is the first, which also covers the past.
        if ended.start_tau() < self.last.start_tau() || self.earlier.is_empty() {
            self.earlier.push_back(ended);
        }
    }

    /// Goes on with `piece` after an instant change of velocity, which tears a rigid body.
    #[inline]
    pub fn kick(&mut self, piece: Piece) {
        self.extend(piece);
        self.last.kicks = self.last.kicks.wrapping_add(1);
    }

    /// Goes on with `piece` and forgets all that came before.
    #[inline]
    pub fn restart(&mut self, piece: Piece) {
        self.earlier.clear();
        self.last = piece;
    }

    /// Forgets the oldest pieces, for as long as `is_stale` holds for the event at which they end.
    pub fn forget_while(&mut self, is_stale: impl Fn(Event) -> bool) {
        while !self.earlier.is_empty() && is_stale(self.piece(1).start().origin) {
            self.earlier.pop_front();
        }
        // Release spare capacity, or each body would keep what its busiest moment needed.
        if self.earlier.capacity() > 4 * self.earlier.len() + 16 {
            self.earlier.shrink_to(2 * self.earlier.len());
        }
    }

    /// The piece that goes on for ever.
    #[inline]
    pub fn last(&self) -> &Piece {
        &self.last
    }

    /// How many pieces are kept; at least one.
    #[inline]
    pub fn piece_count(&self) -> usize {
        self.earlier.len() + 1
    }

    /// The piece at `index`, counted from the oldest; the last one for any index beyond.
    #[inline]
    pub fn piece(&self, index: usize) -> &Piece {
        self.earlier.get(index).unwrap_or(&self.last)
    }

    /// The clock readings between which the piece at `index` holds.
    #[inline]
    pub fn span(&self, index: usize) -> (f64, f64) {
        let from = if index == 0 { f64::NEG_INFINITY } else { self.piece(index).start_tau() };
        let is_last = index >= self.earlier.len();
        (from, if is_last { f64::INFINITY } else { self.piece(index + 1).start_tau() })
    }

    /// The index of the latest piece that `has_started`, or 0 if none has.
    #[inline]
    pub fn latest_index(&self, has_started: impl Fn(&Piece) -> bool) -> usize {
        if self.earlier.is_empty() || has_started(&self.last) {
            return self.earlier.len();
        }
        self.earlier.partition_point(has_started).saturating_sub(1)
    }

    /// The index of the piece that holds at world time `time`.
    #[inline]
    pub fn index_at_time(&self, time: f64) -> usize {
        self.latest_index(|piece| piece.start_time() <= time)
    }

    /// The piece that holds at world time `time`.
    #[inline]
    pub fn piece_at_time(&self, time: f64) -> &Piece {
        self.piece(self.index_at_time(time))
    }

    /// The body's frame and clock at world time `time`.
    #[inline]
    pub fn at_time(&self, time: f64, c: f64) -> Moment {
        self.piece_at_time(time).moment_at(time, c)
    }

    /// The body's frame when its clock reads `tau`.
    pub fn at_tau(&self, tau: f64, c: f64) -> Frame {
        self.piece(self.latest_index(|piece| piece.start_tau() <= tau)).frame_at(tau, c)
    }

    /// The object slice that holds `event`, in flat spacetime, with the proper acceleration there.
    ///
    /// Where slices cross, it is the latest that is reached from the event's world time. The wedge
    /// that a kick leaves is filled as if by a very hard thrust.
    pub fn slice_through(&self, event: Event, c: f64) -> (Moment, DVec2) {
        let has_started = |index: usize| self.piece(index).start().coordinates(event, c).ct >= 0.0;
        let mut index = self.index_at_time(event.time);
        while index + 1 < self.piece_count() && has_started(index + 1) {
            index += 1;
        }
        while index > 0 && !has_started(index) {
            index -= 1;
        }
        let piece = self.piece(index);
        let own = piece.start().coordinates(event, c);
        let thrust = piece.thrust();
        // Slices under thrust fan out from the horizon: tanh(a tau / c) = a t / (c (1 + a.x / c^2)).
        let (rate, lever) = (thrust.length() / c, 1.0 + thrust.dot(own.space) / (c * c));
        let tanh = rate * own.ct / (c * lever);
        let tau = if rate == 0.0 {
            piece.start_tau() + own.ct / c
        } else if lever > 0.0 && tanh.abs() < 1.0 {
            piece.start_tau() + libm::atanh(tanh) / rate
        } else {
            piece.tau_at(event.time, c)
        };
        let end = self.span(index).1;
        let mut frame = piece.frame_at(tau.min(end), c);
        if tau > end {
            let kick = frame.own_velocity(self.piece(index + 1).start().velocity);
            let direction = kick.proper().normalize_or_zero();
            let own = frame.coordinates(event, c);
            let beta = (own.ct / direction.dot(own.space)).max(0.0).min(kick.beta().length());
            frame = frame.boosted(FourVelocity::from_beta(direction * beta).unwrap_or(kick));
        }
        (Moment { frame, tau: tau.min(end) }, thrust)
    }
}
