//! Contacts that are ignored until the two have come apart.

use super::mover::later;
use super::throw::Throw;
use super::{Party, Touch};
use crate::body::BodyId;
use crate::{DVec2, World};
use std::collections::BTreeMap;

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
    /// The backs of edges that a bounce has thrown through each other.
    Throw(Throw),
}

#[derive(Clone, Debug)]
pub struct Partings {
    pairs: BTreeMap<(BodyId, Party), Vec<Ignore>>,
    pub due: f64,
}

impl Default for Partings {
    fn default() -> Self {
        Self { pairs: BTreeMap::new(), due: f64::INFINITY }
    }
}

impl Ignore {
    fn covers(self, touch: &Touch, time: f64) -> bool {
        match self {
            Self::Throw(throw) => throw.covers(touch, time),
            Self::All(_) => true,
            Self::Push(normal) => normal.dot(touch.normal) > 0.5,
            Self::Side(normal, feature) => {
                normal.dot(touch.normal) > 0.0 && feature / 4 == touch.feature / 4
            }
        }
    }

    /// `apart` is the distance between the centres.
    fn lasts(self, touches: &[Touch], apart: f64, time: f64) -> bool {
        let (is_close, is_from_behind) = match self {
            Self::All(distance) => (apart < distance, false),
            Self::Push(_) => (false, false),
            Self::Side(..) => (false, true),
            Self::Throw(throw) => (throw.is_clearing(time), true),
        };
        let is_wrong = |touch: &Touch| touch.gap < 0.0 || (is_from_behind && touch.closing > 0.0);
        is_close || touches.iter().any(|touch| self.covers(touch, time) && is_wrong(touch))
    }
}

impl Partings {
    /// Whether anything is ignored between two bodies.
    #[inline]
    pub fn concern(&self, a: BodyId, b: BodyId) -> bool {
        let has = |a, b| self.pairs.contains_key(&(a, Party::Body(b)));
        !self.pairs.is_empty() && (has(a, b) || has(b, a))
    }

    pub fn remove_ignored(&self, (a, b): (BodyId, Party), time: f64, touches: &mut Vec<Touch>) {
        for ignore in self.pairs.get(&(a, b)).into_iter().flatten() {
            // Whatever else is given up, a centre never passes a wall.
            let is_kept = |touch: &Touch| touch.is_centre() && matches!(b, Party::Wall(_));
            touches.retain(|touch| is_kept(touch) || !ignore.covers(touch, time));
        }
        let Party::Body(b) = b else { return };
        let flipped = |touch: &Touch| Touch { feature: touch.flipped_feature(), ..touch.flipped() };
        for ignore in self.pairs.get(&(b, Party::Body(a))).into_iter().flatten() {
            touches.retain(|touch| !ignore.covers(&flipped(touch), time));
        }
    }
}

impl World {
    pub(crate) fn part(&mut self, a: BodyId, b: Party, mut ignore: Ignore) {
        let (partings, now) = (&mut self.contacts.partings, self.now);
        let ignores = partings.pairs.entry((a, b)).or_default();
        ignores.retain(|old| match (old, &mut ignore) {
            (Ignore::Throw(old), Ignore::Throw(new)) => !new.absorb(old),
            _ => true,
        });
        ignores.push(ignore);
        partings.due = partings.due.min(later(now, INTERVAL));
    }

    pub(crate) fn check_partings(&mut self) {
        let (mut touches, mut pairs) =
            (Vec::new(), std::mem::take(&mut self.contacts.partings.pairs));
        pairs.retain(|&(a, b), ignores| {
            let other = if let Party::Body(b) = b { b } else { a };
            let [here, there] = [a, other].map(|id| self.moment(id).frame.origin.position);
            let margin = self.body(a).reach() + self.body(other).reach();
            self.gather((a, b), self.now, margin, &mut touches);
            let (count, are_solid) =
                (ignores.len(), self.body(a).is_solid() && self.body(other).is_solid());
            ignores.retain(|ignore| {
                are_solid && ignore.lasts(&touches, here.distance(there), self.now)
            });
            if ignores.len() < count {
                self.contacts.mark(a);
            }
            !ignores.is_empty()
        });
        let due = if pairs.is_empty() { f64::INFINITY } else { later(self.now, INTERVAL) };
        self.contacts.partings = Partings { pairs, due };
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
        if touches.iter().any(|touch| ignore.covers(touch, self.now) && touch.closing > 0.0) {
            self.part(pair.0, pair.1, ignore);
        }
    }
}
