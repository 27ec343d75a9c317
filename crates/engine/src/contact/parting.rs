//! Pairs that ignore each other until they have come apart: the player and what it has just
//! dropped, or a crushed body and what crushed it.

use super::Party;
use super::mover::later;
use crate::World;
use crate::body::BodyId;

/// World time between two looks.
const INTERVAL: f64 = 0.05;

#[derive(Clone, Debug)]
pub struct Partings {
    /// Each with the distance that their centres must reach.
    pairs: Vec<(BodyId, BodyId, f64)>,
    pub due: f64,
}

impl Default for Partings {
    fn default() -> Self {
        Self { pairs: Vec::new(), due: f64::INFINITY }
    }
}

impl Partings {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    #[inline]
    pub fn holds(&self, a: BodyId, b: Party) -> bool {
        self.pairs
            .iter()
            .any(|&(x, y, _)| (x, Party::Body(y)) == (a, b) || (y, Party::Body(x)) == (a, b))
    }
}

impl World {
    pub(crate) fn part(&mut self, a: BodyId, b: BodyId, distance: f64) {
        let partings = &mut self.contacts.partings;
        partings.pairs.push((a, b, distance));
        partings.due = partings.due.min(later(self.now, INTERVAL));
    }

    pub(crate) fn check_partings(&mut self) {
        let mut touches = Vec::new();
        for (a, b, distance) in std::mem::take(&mut self.contacts.partings.pairs) {
            let both_solid = self.body(a).is_solid() && self.body(b).is_solid();
            let [here, there] = [a, b].map(|id| self.moment(id).frame.origin.position);
            self.gather((a, Party::Body(b)), self.now, 0.0, &mut touches);
            if both_solid
                && (here.distance(there) < distance || touches.iter().any(|touch| touch.gap < 0.0))
            {
                self.contacts.partings.pairs.push((a, b, distance));
            } else {
                self.contacts.mark(a);
            }
        }
        let partings = &mut self.contacts.partings;
        partings.due = if partings.is_empty() { f64::INFINITY } else { later(self.now, INTERVAL) };
    }
}
