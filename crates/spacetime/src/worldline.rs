//! A point's whole path through spacetime.

use crate::zigzag::Zigzag;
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
#[repr(C)]
pub struct Worldline {
    last: Piece,
    earlier: VecDeque<Piece>,
    /// The pieces between `earlier` and `last`, if they are packed. `last` can be joined to them.
    packed: Option<Box<Zigzag>>,
    /// Whether packed pieces have ever been looked at. They would be again, so none are packed from then on.
    is_watched: bool,
    /// A bound on the Lorentz factor of every piece; infinite unless all coast.
    top_gamma: f32,
}

fn gamma_bound(piece: &Piece) -> f32 {
    if piece.is_coasting() {
        (piece.start().velocity.gamma() as f32).next_up()
    } else {
        f32::INFINITY
    }
}

impl Worldline {
    /// A worldline of one piece.
    pub fn new(piece: Piece) -> Self {
        Self {
            top_gamma: gamma_bound(&piece),
            last: piece,
            earlier: VecDeque::new(),
            packed: None,
            is_watched: false,
        }
    }

    /// Appends `piece`. Its velocity must continue the last piece's, or differ only by one step of a
    /// smooth force.
    #[inline]
    pub fn extend(&mut self, mut piece: Piece) {
        self.unpack();
        (piece.kicks, self.top_gamma) = (self.last.kicks, self.top_gamma.max(gamma_bound(&piece)));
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

    /// Like [`kick`](Self::kick), but a point that only coasts and is kicked takes far less memory for as
    /// long as nothing looks into its past.
    #[inline]
    pub fn kick_compactly(&mut self, mut piece: Piece, c: f64) {
        if self.is_watched
            || self.packed.as_ref().is_some_and(|packed| packed.has_been_read())
            || !Zigzag::can_join(&self.last, &piece, c)
        {
            return self.kick(piece);
        }
        (piece.kicks, self.top_gamma) =
            (self.last.kicks.wrapping_add(1), self.top_gamma.max(gamma_bound(&piece)));
        let ended = std::mem::replace(&mut self.last, piece);
        match &mut self.packed {
            Some(packed) => packed.push(&ended),
            None => self.packed = Some(Box::new(Zigzag::new(ended, c))),
        }
    }

    #[inline]
    fn unpack(&mut self) {
        if let Some(packed) = self.packed.take() {
            self.is_watched |= packed.has_been_read();
            self.earlier.extend(packed.pieces().iter().cloned());
        }
    }

    /// Goes on with `piece` and forgets all that came before.
    #[inline]
    pub fn restart(&mut self, piece: Piece) {
        self.earlier.clear();
        (self.last, self.packed, self.top_gamma) = (piece, None, f32::INFINITY);
    }

    /// Forgets the oldest pieces, for as long as `is_stale` holds for the event at which they end.
    pub fn forget_while(&mut self, is_stale: impl Fn(Event) -> bool) {
        if self.packed.as_ref().is_some_and(|packed| packed.has_been_read())
            || (self.packed.is_some() && is_stale(self.last.start().origin))
        {
            self.unpack();
        }
        while !self.earlier.is_empty() && is_stale(self.piece(1).start().origin) {
            self.earlier.pop_front();
        }
        if let Some(packed) = self.packed.as_mut().filter(|_| self.earlier.is_empty()) {
            packed.forget_while(is_stale);
        }
        // Release spare capacity, or each body would keep what its busiest moment needed.
        if self.earlier.capacity() > 4 * self.earlier.len() + 16 {
            self.earlier.shrink_to(2 * self.earlier.len());
        }
    }

    pub(crate) fn top_gamma(&self) -> f64 {
        self.top_gamma.into()
    }

    /// The piece that goes on for ever.
    #[inline]
    pub fn last(&self) -> &Piece {
        &self.last
    }

    /// How many pieces are kept; at least one.
    #[inline]
    pub fn piece_count(&self) -> usize {
        self.earlier.len() + self.packed.as_ref().map_or(0, |packed| packed.len()) + 1
    }

    /// The piece at `index`, counted from the oldest; the last one for any index beyond.
    #[inline]
    pub fn piece(&self, index: usize) -> &Piece {
        let packed = || self.packed.as_ref()?.get(index - self.earlier.len());
        self.earlier.get(index).or_else(packed).unwrap_or(&self.last)
    }

    /// The clock readings between which the piece at `index` holds.
    #[inline]
    pub fn span(&self, index: usize) -> (f64, f64) {
        let from = if index == 0 { f64::NEG_INFINITY } else { self.piece(index).start_tau() };
        let is_last = index + 1 >= self.piece_count();
        (from, if is_last { f64::INFINITY } else { self.piece(index + 1).start_tau() })
    }

    /// The index of the latest piece that `has_started`, or 0 if none has.
    #[inline]
    pub fn latest_index(&self, has_started: impl Fn(&Piece) -> bool) -> usize {
        if (self.earlier.is_empty() && self.packed.is_none()) || has_started(&self.last) {
            return self.piece_count() - 1;
        }
        let in_packed =
            self.packed.as_ref().map_or(0, |packed| packed.pieces().partition_point(&has_started));
        if in_packed > 0 {
            self.earlier.len() + in_packed - 1
        } else {
            self.earlier.partition_point(has_started).saturating_sub(1)
        }
    }

    /// The index of the piece that holds at world time `time`.
    #[inline]
    pub fn index_at_time(&self, time: f64) -> usize {
        self.latest_index(|piece| piece.start_time() <= time)
    }

    /// The piece that holds at world time `time`.
    #[inline]
    pub fn piece_at_time(&self, time: f64) -> &Piece {
        if self.last.start_time() <= time {
            &self.last
        } else {
            self.piece(self.index_at_time(time))
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_pieces_are_the_same_to_the_bit_however_they_are_read_and_forgotten() {
        let start = Piece::coasting(Frame::at_rest(Event::default()), 0.0);
        let (mut plain, mut packed) = (Worldline::new(start.clone()), Worldline::new(start));
        for step in 1..=60 {
            let time = f64::from(step);
            let Moment { mut frame, tau } = plain.at_time(time, 3.0);
            // One piece in between does not follow from the one before.
            frame.origin.position.x += f64::from(step == 20);
            let piece = Piece::coasting(
                frame.boosted_to(FourVelocity::from_proper(DVec2::from_angle(time) * 2.0)),
                tau,
            );
            plain.kick(piece.clone());
            packed.kick_compactly(piece, 3.0);
            [&mut plain, &mut packed]
                .into_iter()
                .for_each(|line| line.forget_while(|event| event.time < time - 15.0));
            assert_eq!(
                (packed.packed.is_some(), packed.piece_count()),
                (step != 20 && step <= 50, plain.piece_count())
            );
            // Looking at a copy leaves the original unread.
            let read = if step == 50 { &packed } else { &packed.clone() };
            for past in (0..40).map(|back| time - 0.45 * f64::from(back)) {
                assert_eq!(read.at_time(past, 3.0), plain.at_time(past, 3.0));
                assert_eq!(read.piece_at_time(past).kicks, plain.piece_at_time(past).kicks);
            }
        }
    }
}
