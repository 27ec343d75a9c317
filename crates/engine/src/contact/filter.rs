//! Contacts that are ignored until the two have come apart.

use super::contraction_shift::ContractionShift;
use super::proxy::later;
use super::{Collider, ContactPoint};
use crate::body::BodyId;
use crate::{DVec2, World};
use std::collections::BTreeMap;

/// World time between two looks.
const INTERVAL: f64 = 0.05;

/// What is ignored between two colliders.
#[derive(Clone, Copy, Debug)]
pub enum Ignore {
    /// Everything, until their centres are this far apart: the player and what it has dropped.
    All(f64),
    /// What pushes the first along this normal: a body and what has crushed it.
    Push(DVec2),
    /// The wrong side of the edge with this feature: a disc that the edge has jumped over.
    Side(DVec2, u32),
    /// The backs of edges that a bounce has shifted through each other.
    ContractionShift(ContractionShift),
}

#[derive(Clone, Debug)]
pub struct ContactFilter {
    pairs: BTreeMap<(BodyId, Collider), Vec<Ignore>>,
    pub due: f64,
}

impl Default for ContactFilter {
    fn default() -> Self {
        Self { pairs: BTreeMap::new(), due: f64::INFINITY }
    }
}

impl Ignore {
    fn covers(self, touch: &ContactPoint, time: f64) -> bool {
        match self {
            Self::ContractionShift(shift) => shift.covers(touch, time),
            Self::All(_) => true,
            Self::Push(normal) => normal.dot(touch.normal) > 0.5,
            Self::Side(normal, feature) => {
                normal.dot(touch.normal) > 0.0 && feature / 4 == touch.feature / 4
            }
        }
    }

    /// `apart` is the distance between the centres.
    fn lasts(self, touches: &[ContactPoint], apart: f64, time: f64) -> bool {
        let (is_close, is_from_behind) = match self {
            Self::All(distance) => (apart < distance, false),
            Self::Push(_) => (false, false),
            Self::Side(..) => (false, true),
            Self::ContractionShift(shift) => (shift.is_clearing(time), true),
        };
        let is_wrong =
            |touch: &ContactPoint| touch.gap < 0.0 || (is_from_behind && touch.closing > 0.0);
        is_close || touches.iter().any(|touch| self.covers(touch, time) && is_wrong(touch))
    }
}

impl ContactFilter {
    /// Whether anything is ignored between two bodies.
    #[inline]
    pub fn covers_pair(&self, a: BodyId, b: BodyId) -> bool {
        let has = |a, b| self.pairs.contains_key(&(a, Collider::Body(b)));
        !self.pairs.is_empty() && (has(a, b) || has(b, a))
    }

    pub fn remove_ignored(
        &self,
        (a, b): (BodyId, Collider),
        time: f64,
        touches: &mut Vec<ContactPoint>,
    ) {
        for ignore in self.pairs.get(&(a, b)).into_iter().flatten() {
            // Whatever else is given up, a centre never passes a wall.
            let is_kept =
                |touch: &ContactPoint| touch.is_centre() && matches!(b, Collider::Wall(_));
            touches.retain(|touch| is_kept(touch) || !ignore.covers(touch, time));
        }
        let Collider::Body(b) = b else { return };
        let flipped = |touch: &ContactPoint| ContactPoint {
            feature: touch.flipped_feature(),
            ..touch.flipped()
        };
        for ignore in self.pairs.get(&(b, Collider::Body(a))).into_iter().flatten() {
            touches.retain(|touch| !ignore.covers(&flipped(touch), time));
        }
    }
}

impl World {
    pub(crate) fn ignore_pair(&mut self, a: BodyId, b: Collider, mut ignore: Ignore) {
        let (filter, now) = (&mut self.contacts.filter, self.now);
        let ignores = filter.pairs.entry((a, b)).or_default();
        ignores.retain(|old| match (old, &mut ignore) {
            (Ignore::ContractionShift(old), Ignore::ContractionShift(new)) => !new.absorb(old),
            _ => true,
        });
        ignores.push(ignore);
        filter.due = filter.due.min(later(now, INTERVAL));
    }

    pub(crate) fn review_filter(&mut self) {
        let (mut touches, mut pairs) =
            (Vec::new(), std::mem::take(&mut self.contacts.filter.pairs));
        pairs.retain(|&(a, b), ignores| {
            let other = if let Collider::Body(b) = b { b } else { a };
            let [here, there] = [a, other].map(|id| self.moment(id).frame.origin.position);
            let margin = self.body(a).reach() + self.body(other).reach();
            self.find_contacts((a, b), self.now, margin, &mut touches);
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
        self.contacts.filter = ContactFilter { pairs, due };
    }

    /// A bounce changes a long body's contraction, which can carry its edge clean over the disc that
    /// hit it. They would then meet again from the wrong side, for ever.
    pub(super) fn ignore_edge_that_passed_over(
        &mut self,
        pair: (BodyId, Collider),
        touch: &ContactPoint,
        other: BodyId,
    ) {
        let (ignore, mut touches) = (Ignore::Side(-touch.normal, touch.feature), Vec::new());
        self.find_contacts(
            pair,
            self.now,
            self.body(pair.0).reach() + self.body(other).reach(),
            &mut touches,
        );
        if touches.iter().any(|touch| ignore.covers(touch, self.now) && touch.closing > 0.0) {
            self.ignore_pair(pair.0, pair.1, ignore);
        }
    }
}
