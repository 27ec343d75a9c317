//! Contacts that are ignored until the two have come apart.

use super::mover::later;
use super::{Party, Touch};
use crate::body::BodyId;
use crate::{DVec2, World};

/// World time between two looks.
const INTERVAL: f64 = 0.05;

/// What is ignored between two parties.
#[derive(Clone, Copy, Debug)]
pub enum Ignore {
    /// Everything, until their centres are this far apart: the player and what it has dropped.
    All(f64),
    /// What pushes the first along this normal: a body and what has crushed it.
    Push(DVec2),
    /// The wrong side of the edge with this feature: a disc that the edge has jumped over.
    Side(DVec2, u32),
}

#[derive(Clone, Debug)]
pub struct Partings {
    pairs: Vec<(BodyId, Party, Ignore)>,
    pub due: f64,
}

impl Default for Partings {
    fn default() -> Self {
        Self { pairs: Vec::new(), due: f64::INFINITY }
    }
}

impl Ignore {
    pub fn covers(self, touch: &Touch) -> bool {
        match self {
            Self::All(_) => true,
            Self::Push(normal) => normal.dot(touch.normal) > 0.5,
            Self::Side(normal, feature) => {
                normal.dot(touch.normal) > 0.0 && feature / 4 == touch.feature / 4
            }
        }
    }
}

impl Partings {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    pub fn remove_ignored(&self, pair: (BodyId, Party), touches: &mut Vec<Touch>) {
        for &(a, b, ignore) in &self.pairs {
            if (a, b) == pair {
                touches.retain(|touch| !ignore.covers(touch));
            } else if (Party::Body(a), b) == (pair.1, Party::Body(pair.0)) {
                touches.retain(|touch| {
                    !ignore.covers(&Touch { feature: touch.flipped_feature(), ..touch.flipped() })
                });
            }
        }
    }
}

impl World {
    pub(crate) fn part(&mut self, a: BodyId, b: Party, ignore: Ignore) {
        let partings = &mut self.contacts.partings;
        partings.pairs.push((a, b, ignore));
        partings.due = partings.due.min(later(self.now, INTERVAL));
    }

    pub(crate) fn check_partings(&mut self) {
        let (mut touches, mut kept) = (Vec::new(), Vec::new());
        for (a, b, ignore) in std::mem::take(&mut self.contacts.partings.pairs) {
            let other = if let Party::Body(b) = b { b } else { a };
            let [here, there] = [a, other].map(|id| self.moment(id).frame.origin.position);
            self.gather(
                (a, b),
                self.now,
                self.body(a).reach() + self.body(other).reach(),
                &mut touches,
            );
            let is_wrong = |touch: &Touch| {
                touch.gap < 0.0 || (matches!(ignore, Ignore::Side(..)) && touch.closing > 0.0)
            };
            let is_close =
                matches!(ignore, Ignore::All(distance) if here.distance(there) < distance);
            let lasts =
                is_close || touches.iter().any(|touch| ignore.covers(touch) && is_wrong(touch));
            if lasts && self.body(a).is_solid() && self.body(other).is_solid() {
                kept.push((a, b, ignore));
            } else {
                self.contacts.mark(a);
            }
        }
        let due = if kept.is_empty() { f64::INFINITY } else { later(self.now, INTERVAL) };
        self.contacts.partings = Partings { pairs: kept, due };
    }

    /// A bounce changes a long body's contraction, which can carry its edge clean over the disc that
    /// hit it. They would then meet again from the wrong side, for ever.
    pub(super) fn part_if_jumped_over(
        &mut self,
        pair: (BodyId, Party),
        touch: &Touch,
        other: BodyId,
    ) {
        let (ignore, mut touches) = (Ignore::Side(-touch.normal, touch.feature), Vec::new());
        self.gather(
            pair,
            self.now,
            self.body(pair.0).reach() + self.body(other).reach(),
            &mut touches,
        );
        if touches.iter().any(|touch| ignore.covers(touch) && touch.closing > 0.0) {
            self.part(pair.0, pair.1, ignore);
        }
    }
}
