use crate::body::Role;
use crate::{DVec2, Event, World};

/// How much of the past a world keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum History {
    /// All that some object can still see, or will ever see again.
    Visible,
    /// Everything, so that views can be taken at any earlier time.
    All,
    /// Only what [`World::snapshot`] needs. The fastest, but other views come out wrong for bodies
    /// that have changed course.
    Present,
}

impl World {
    /// Forgets the pieces whose light has passed every object. The sweeps are spaced so that they
    /// cost a constant for each piece.
    #[inline]
    pub(super) fn sweep_history_if_due(&mut self) {
        if self.pieces_since_sweep > 1024 + 2 * self.bodies.len() && self.history != History::All {
            self.sweep_history();
        }
    }

    fn sweep_history(&mut self) {
        self.pieces_since_sweep = 0;
        let (now, c) = (self.now, self.c());
        let (mut low, mut high) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        let observers = self.bodies.iter().filter(|body| {
            body.ended().is_none() && !matches!(body.role, Role::Strut { .. } | Role::Photon)
        });
        for body in observers {
            let position = body.at(now, c).frame.origin.position;
            (low, high) = (low.min(position), high.max(position));
        }
        for body in &mut self.bodies {
            // A point lies off its centre by the body's reach, and by more in time if it is fast.
            let reach = body.graph.as_ref().map_or(0.0, |graph| graph.reach) + body.radius;
            let slack = 4.0 * reach * body.worldline.piece(0).start().velocity.gamma();
            body.worldline.forget_while(|Event { time, position }| {
                time + self.spacetime.longest_delay(position, (low, high)) + slack / c < now
            });
            let oldest = body.worldline.piece(0).start_tau();
            if let Some(rare) = &mut body.rare {
                rare.earlier_masses.retain(|change| change.0 >= oldest);
            }
        }
    }
}
