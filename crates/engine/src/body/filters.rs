//! What the world's user has said is not to collide: groups, and pairs that ignore each other.

use super::{Bodies, BodyId, Collider};
use crate::common::Groups;

impl Bodies {
    /// Whether their groups, or a wish to ignore each other, keep two colliders from meeting.
    #[inline]
    pub fn are_filtered(&self, a: BodyId, b: Collider) -> bool {
        self.has_filters
            && match b {
                Collider::Wall(edge) => {
                    self.walls.edge(edge).is_removed
                        || !self[a].groups.meets(self.walls.edge(edge).groups)
                }
                Collider::Body(b) => {
                    let ignored =
                        self[self.owner(a).0].extras.as_ref().map(|extras| &extras.ignored);
                    !self[a].groups.meets(self[b].groups)
                        || ignored.is_some_and(|ignored| ignored.contains(&self.owner(b).0))
                }
            }
    }

    pub fn set_groups(&mut self, id: BodyId, groups: Groups) {
        (self.body_mut(id).groups, self.has_filters) = (groups, true);
    }

    /// Has two objects pass through each other, or collide again.
    pub fn set_ignored(&mut self, [a, b]: [BodyId; 2], is_ignored: bool) {
        self.has_filters = true;
        for (own, other) in [(a, b), (b, a)] {
            let ignored = &mut self.body_mut(own).extras_mut().ignored;
            ignored.retain(|&known| known != other);
            ignored.extend(is_ignored.then_some(other));
        }
    }
}
