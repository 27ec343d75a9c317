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
    pub(crate) fn sweep_history_if_due(&mut self) {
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
        // A goal hears a device, and is itself seen later still.
        let all = self.scenery.goals.iter().fold((low, high), |(low, high), goal| {
            (low.min(goal.position), high.max(goal.position))
        });
        for device_state in &mut self.network.devices {
            let is_stale = |(_, at): &(f64, Event)| {
                at.time + 3.0 * self.spacetime.longest_delay(at.position, all) + 1.0 < now
            };
            let stale =
                device_state.changes.iter().take_while(|change| is_stale(change)).count() / 2 * 2;
            device_state.changes.drain(..stale);
            device_state.forgotten += stale as u64;
        }
        for body in &mut self.bodies {
            // A point lies off its centre by the body's reach, and by more in time if it is fast.
            let reach = body.graph.as_ref().map_or(0.0, |graph| graph.reach) + body.radius;
            let slack = 4.0 * reach * body.worldline.piece(0).start().velocity.gamma();
            body.forget_while(|Event { time, position }| {
                time + self.spacetime.longest_delay(position, (low, high)) + slack / c < now
            });
        }
    }
}
