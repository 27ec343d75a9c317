//! Pairs that pass through each other until they have come apart: a pilot and what it has dropped, and a
//! script and what it has crushed.

use crate::body::{Bodies, BodyId, Collider};
use crate::common::time_after;
use crate::geometry::{find_all_contacts, in_order};
use std::collections::BTreeMap;

/// World time between two checks of whether an ignored pair has come apart.
const INTERVAL: f64 = 0.05;

#[derive(Clone, Debug)]
pub struct ContactFilter {
    /// By the lower id and the higher, the distance that their centres must reach, and when that is next checked.
    pairs: BTreeMap<[BodyId; 2], (f64, f64)>,
    due: f64,
}

impl Default for ContactFilter {
    fn default() -> Self {
        Self { pairs: BTreeMap::new(), due: f64::INFINITY }
    }
}

impl ContactFilter {
    /// The world time at which `expire_rules` must be called.
    #[inline]
    pub fn due(&self) -> f64 {
        self.due
    }

    /// Ignores two bodies until they do not overlap, and their centres are at least `distance` apart.
    pub fn ignore(&mut self, [a, b]: [BodyId; 2], distance: f64, now: f64) {
        self.pairs.insert([a.min(b), a.max(b)], (distance, time_after(now, INTERVAL)));
        self.due = self.due.min(time_after(now, INTERVAL));
    }

    #[inline]
    pub fn ignores(&self, a: BodyId, b: Collider) -> bool {
        !self.pairs.is_empty()
            && matches!(b, Collider::Body(b) if self.pairs.contains_key(&[a.min(b), a.max(b)]))
    }

    /// Stops ignoring what has come apart, and returns the bodies that must be predicted afresh.
    #[must_use]
    pub fn expire_rules(&mut self, bodies: &Bodies) -> Vec<BodyId> {
        let (now, mut points, mut freed) = (bodies.now(), Vec::new(), Vec::new());
        self.pairs.retain(|&ids @ [a, b], (distance, due)| {
            if now < *due {
                return true;
            }
            *due = time_after(now, INTERVAL);
            let [here, there] = ids.map(|id| bodies.moment(id).frame.origin.position);
            let pair = in_order(bodies, a, Collider::Body(b));
            find_all_contacts(bodies, pair, (now, 0.0), &[], &mut points);
            let is_close =
                here.distance(there) < *distance || points.iter().any(|point| point.gap < 0.0);
            let lasts = is_close && ids.iter().all(|&id| bodies[id].is_solid());
            freed.extend((!lasts).then_some(pair.0));
            lasts
        });
        self.due = self.pairs.values().fold(f64::INFINITY, |due, rule| due.min(rule.1));
        freed
    }
}
