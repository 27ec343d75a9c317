//! How much of the past is kept, and the sweeps that drop the rest.

use super::Bodies;

use crate::{DVec2, Event};

/// How much of the past a world keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum History {
    /// All that some object can still see, or will ever see again.
    Visible,
    /// Everything, so that views can be taken at any earlier time.
    All,
    /// Only what [`World::snapshot`](crate::World::snapshot) needs. The fastest, but other views come
    /// out wrong for bodies that have changed course.
    Present,
}

impl Bodies {
    pub fn set_history(&mut self, history: History) {
        self.history = history;
    }

    /// Brings the next sweep closer, for one record of the past that another layer has stored.
    pub fn count_toward_sweep(&mut self) {
        self.pieces_since_sweep += 1;
    }

    /// Whether to call `sweep_history`. Sweeps are spaced so that their amortised cost for each piece
    /// of worldline is constant.
    #[inline]
    pub fn is_sweep_due(&self) -> bool {
        self.pieces_since_sweep > 1024 + 2 * self.list.len() + self.pieces_kept / 2
            && self.history != History::All
    }

    /// Forgets the pieces whose light has passed every observer, and returns the low and high corners
    /// of a box round all observers.
    pub fn sweep_history(&mut self) -> (DVec2, DVec2) {
        self.pieces_since_sweep = 0;
        let (now, c) = (self.now, self.c());
        let (mut low, mut high) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        let observers = self.list.iter().filter(|body| body.ended().is_none() && !body.is_strut());
        for body in observers {
            let position = body.at(now, c).frame.origin.position;
            (low, high) = (low.min(position), high.max(position));
        }
        for body in self.list.iter_mut().filter(|body| !body.is_recorded()) {
            // A point lies off its centre by the body's reach, and by more in time if it is fast.
            let reach = body.graph.as_ref().map_or(0.0, |graph| graph.reach) + body.radius;
            let slack = 4.0 * reach * body.worldline.piece(0).start().velocity.gamma();
            body.forget_while(|Event { time, position }| {
                time + self.spacetime.longest_delay(position, (low, high)) + slack / c < now
            });
        }
        self.pieces_kept = self.list.iter().map(|body| body.worldline.piece_count()).sum();
        (low, high)
    }

    /// Forgets the pieces that end before a world time.
    pub fn forget_before(&mut self, time: f64) {
        self.list.iter_mut().for_each(|body| body.forget_while(|event| event.time < time));
    }
}
