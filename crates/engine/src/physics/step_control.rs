//! Gives each island the longest steps that all its bodies, links and contacts allow.

use super::Physics;
use crate::body::{SolverBodies, TickLevel};
use crate::contact::RestingResult;
use glam::DVec3;

impl Physics {
    /// Chooses the next steps of the bodies that a tick of `level` has solved for. Unless they `may_lengthen`, it
    /// heeds only contacts that need shorter ones.
    pub(super) fn adapt_steps(
        &mut self,
        solver: &SolverBodies,
        rested: &mut RestingResult,
        level: TickLevel,
        may_lengthen: bool,
    ) {
        let (bodies, islands) = (&mut self.bodies, &mut rested.islands);
        let mut wanted: Vec<_> = (solver.list.iter().zip(&rested.supports))
            .map(|(solved, support)| {
                // A body that another level's tick has reached keeps to that level.
                let present = bodies.tick_level(solved.id);
                let is_held =
                    present != level || support.is_unsettled || bodies.is_lagging(solved.id);
                let own = match may_lengthen {
                    true => TickLevel::within(bodies.longest_step(solved.id))
                        .max(bodies[solved.id].link_level),
                    false => level,
                };
                own.max(support.level.unwrap_or(own)).max(if is_held { present } else { own })
            })
            .collect();
        for members in self.links.groups_due() {
            let mut slots = members.iter().filter_map(|&id| solver.find(id));
            let Some(first) = slots.next() else { continue };

            slots.for_each(|slot| islands.join(first, slot));
        }
        let mut moves = vec![false; wanted.len()];
        for (slot, solved) in solver.list.iter().enumerate() {
            let root = islands.root(slot);
            wanted[root] = wanted[root].max(wanted[slot]);
            moves[root] |= solved.rates() != DVec3::ZERO;
        }
        for (slot, solved) in solver.list.iter().enumerate() {
            // An island at rest is ticked only while others keep its level awake, which must not change it.
            let root = islands.root(slot);
            if moves[root] && bodies.tick_level(solved.id) == level {
                bodies.adapt_steps(solved.id, wanted[root]);
            }
        }
    }
}
