//! A run of coasting pieces that are joined by kicks, in a quarter of the space.
//!
//! Each piece follows from the one before, its start time and its velocity. Only those two are kept, and
//! the pieces are worked out again, to the bit, if anyone looks at them.

use crate::{DVec2, Event, FourVelocity, Moment, Piece};
use std::sync::OnceLock;

/// The list grows by this many kicks at a time. Doubling would waste a third of a large gas's memory.
const GROWTH: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Zigzag {
    first: Piece,
    /// The world time of each kick, and the `gamma v / c` after it.
    kicks: Vec<(f64, DVec2)>,
    c: f64,
    pieces: OnceLock<Vec<Piece>>,
}

/// The piece that follows a coasting one at a kick.
#[inline]
fn kicked(before: &Piece, (time, proper): (f64, DVec2), c: f64) -> Piece {
    let Moment { frame, tau } = before.moment_at(time, c);
    let mut piece = Piece::coasting(frame.boosted_to(FourVelocity::from_proper(proper)), tau);
    piece.kicks = before.kicks.wrapping_add(1);
    piece
}

#[inline]
fn kick_of(piece: &Piece) -> (f64, DVec2) {
    (piece.start_time(), piece.start().velocity.proper())
}

impl Zigzag {
    /// Whether `after` can be worked out from `before` and its own kick.
    #[inline]
    pub fn can_join(before: &Piece, after: &Piece, c: f64) -> bool {
        before.is_coasting() && after.is_coasting() && before.start_tau() < after.start_tau() && {
            let found = kicked(before, kick_of(after), c);
            found.start() == after.start() && found.start_tau() == after.start_tau()
        }
    }

    pub fn new(first: Piece, c: f64) -> Self {
        Self { first, kicks: Vec::new(), c, pieces: OnceLock::new() }
    }

    /// Appends a piece that can be joined to the last. Nothing must have looked at the pieces.
    #[inline]
    pub fn push(&mut self, piece: &Piece) {
        if self.kicks.len() == self.kicks.capacity() {
            self.kicks.reserve_exact(GROWTH.max(self.kicks.len() / 4));
        }
        self.kicks.push(kick_of(piece));
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.kicks.len() + 1
    }

    #[inline]
    pub fn has_been_read(&self) -> bool {
        self.pieces.get().is_some()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&Piece> {
        match index {
            0 => Some(&self.first),
            _ if index < self.len() => self.pieces().get(index),
            _ => None,
        }
    }

    pub fn pieces(&self) -> &[Piece] {
        self.pieces.get_or_init(|| {
            let mut kicks = self.kicks.iter();
            std::iter::successors(Some(self.first.clone()), |before| {
                Some(kicked(before, *kicks.next()?, self.c))
            })
            .collect()
        })
    }

    /// Forgets the oldest pieces but the last, for as long as `is_stale` holds for the event at which they end.
    pub fn forget_while(&mut self, is_stale: impl Fn(Event) -> bool) {
        let mut count = 0;
        while let Some(&kick) = self
            .kicks
            .get(count)
            .filter(|kick| is_stale(self.first.moment_at(kick.0, self.c).frame.origin))
        {
            (self.first, count) = (kicked(&self.first, kick, self.c), count + 1);
        }
        self.kicks.drain(..count);
    }
}
