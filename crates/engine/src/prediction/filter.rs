//! Contacts that are ignored until their colliders have come apart.

use super::contraction_shift::ContractionShift;
use crate::DVec2;
use crate::body::{Bodies, BodyId, Collider, Pair};
use crate::common::time_after;
use crate::geometry::{ContactPoint, find_all_contacts};
use std::collections::BTreeMap;

/// World time between two checks of whether the ignored pairs have come apart.
const INTERVAL: f64 = 0.05;

/// What is ignored between two colliders.
#[derive(Clone, Copy, Debug)]
pub enum Ignore {
    /// Every contact, until the centres are this far apart. Used for a pilot and what it has dropped.
    All(f64),
    /// Contacts that push the first collider along this normal. Used for a body and what has crushed
    /// it.
    Push(DVec2),
    /// Contacts along this normal with the edge that has this feature id. Used for a disc that the edge
    /// has jumped over, and that is now on its wrong side.
    Side(DVec2, u32),
    /// The backs of edges that a bounce has shifted through each other.
    ContractionShift(ContractionShift),
}

#[derive(Clone, Debug)]
pub struct ContactFilter {
    pairs: BTreeMap<Pair, Vec<Ignore>>,
    due: f64,
}

impl Default for ContactFilter {
    fn default() -> Self {
        Self { pairs: BTreeMap::new(), due: f64::INFINITY }
    }
}

impl Ignore {
    pub fn covers(self, touch: &ContactPoint, time: f64) -> bool {
        match self {
            Self::ContractionShift(shift) => shift.covers(touch, time),
            Self::All(_) => true,
            Self::Push(normal) => normal.dot(touch.normal) > 0.5,
            Self::Side(normal, feature) => {
                normal.dot(touch.normal) > 0.0 && feature / 4 == touch.feature / 4
            }
        }
    }

    /// Whether this rule is still needed, given the pair's `touches` and the distance `apart` of its
    /// centres.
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
    /// The world time at which `expire_rules` must be called.
    #[inline]
    pub fn due(&self) -> f64 {
        self.due
    }

    pub fn ignore(&mut self, pair: Pair, mut ignore: Ignore, now: f64) {
        let ignores = self.pairs.entry(pair).or_default();
        ignores.retain(|old| match (old, &mut ignore) {
            (Ignore::ContractionShift(old), Ignore::ContractionShift(new)) => !new.absorb(old),
            _ => true,
        });
        ignores.push(ignore);
        self.due = self.due.min(time_after(now, INTERVAL));
    }

    /// Stops ignoring what has come apart, and returns the bodies that must be predicted afresh.
    #[must_use]
    pub fn expire_rules(&mut self, bodies: &Bodies) -> Vec<BodyId> {
        let (now, mut touches, mut freed) = (bodies.now(), Vec::new(), Vec::new());
        self.pairs.retain(|&(a, b), ignores| {
            let other = if let Collider::Body(b) = b { b } else { a };
            let [here, there] = [a, other].map(|id| bodies.moment(id).frame.origin.position);
            let margin = bodies[a].reach() + bodies[other].reach();
            find_all_contacts(bodies, (a, b), now, margin, &mut touches);
            let (count, are_solid) =
                (ignores.len(), bodies[a].is_solid() && bodies[other].is_solid());
            ignores.retain(|ignore| are_solid && ignore.lasts(&touches, here.distance(there), now));
            freed.extend((ignores.len() < count).then_some(a));
            !ignores.is_empty()
        });
        self.due = if self.pairs.is_empty() { f64::INFINITY } else { time_after(now, INTERVAL) };
        freed
    }

    /// Like [`find_all_contacts`], without the points that are ignored.
    #[inline]
    pub fn find_contacts(
        &self,
        bodies: &Bodies,
        pair: Pair,
        time: f64,
        margin: f64,
        touches: &mut Vec<ContactPoint>,
    ) {
        find_all_contacts(bodies, pair, time, margin, touches);
        self.remove_ignored(pair, time, touches);
    }

    /// Whether anything is ignored between two bodies.
    #[inline]
    pub fn covers_pair(&self, a: BodyId, b: BodyId) -> bool {
        let has = |a, b| self.pairs.contains_key(&(a, Collider::Body(b)));
        !self.pairs.is_empty() && (has(a, b) || has(b, a))
    }

    pub(super) fn remove_ignored(&self, (a, b): Pair, time: f64, touches: &mut Vec<ContactPoint>) {
        for ignore in self.pairs.get(&(a, b)).into_iter().flatten() {
            // Never ignore a contact that keeps a body's centre from passing through a wall.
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
