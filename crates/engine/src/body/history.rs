//! How much of the past is kept, and the sweeps that drop the rest.

use super::{Bodies, Body, BodyId, Role};
use crate::spacetime::FourVelocity;
use crate::{DVec2, Event};
use serde::{Deserialize, Serialize};

/// How much of the past a world keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum History {
    /// All that some object can still see, or will ever see again.
    Visible,
    /// Everything, so that views can be taken at any earlier time. Nothing that is removed is freed.
    All,
    /// Only what [`World::snapshot`](crate::World::snapshot) needs. The fastest, but other views come
    /// out wrong for bodies that have changed course.
    Present,
}

/// A point lies off its centre by the body's reach, and by more in time if it is fast. This length bounds both.
fn slack(body: &Body, velocity: FourVelocity) -> f64 {
    4.0 * (body.graph.as_ref().map_or(0.0, |graph| graph.reach) + body.radius) * velocity.gamma()
}

impl Bodies {
    pub fn set_history(&mut self, history: History) {
        self.history = history;
    }

    pub fn history(&self) -> History {
        self.history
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

    /// The low and high corners of a box round all that has a view. They are the wrong way round if nothing has.
    pub fn observers_box(&self) -> (DVec2, DVec2) {
        let observers = self
            .list
            .iter()
            .filter(|body| body.ended().is_none() && !body.is_strut() && body.role != Role::Light);
        let places = observers.map(|body| body.at(self.now, self.c()).frame.origin.position);
        places.fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(low, high), place| {
            (low.min(place), high.max(place))
        })
    }

    /// The world time by which the last light of a body that has ended has passed a box with these corners.
    pub fn last_seen(&self, id: BodyId, corners: (DVec2, DVec2)) -> f64 {
        let body = &self[id];
        let end = body.worldline.at_tau(body.clock(self.now, self.c()), self.c());
        let speed = if body.role == Role::Light { FourVelocity::REST } else { end.velocity };
        end.origin.time
            + self.spacetime.longest_delay(end.origin.position, corners)
            + slack(body, speed) / self.c()
    }

    /// Forgets the pieces whose light has passed every observer, and returns the low and high corners
    /// of a box round all observers.
    pub fn sweep_history(&mut self) -> (DVec2, DVec2) {
        self.pieces_since_sweep = 0;
        let (now, c) = (self.now, self.c());
        let (low, high) = self.observers_box();
        for body in self.list.iter_mut().filter(|body| !body.is_recorded()) {
            let slack = slack(body, body.worldline.piece(0).start().velocity);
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
