//! Pairs that pass through each other until they have come apart: a pilot and what it has dropped, and a
//! script and what it has crushed.

use crate::body::{Bodies, BodyId, Collider, Pace};
use crate::common::time_after;
use crate::geometry::{find_all_contacts, in_order, pair_size};
use std::collections::BTreeMap;

/// An ignored pair is checked each time that it may have moved by this part of its size.
const STRIDE: f64 = 0.25;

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

fn next_check(bodies: &Bodies, ids @ [a, b]: [BodyId; 2]) -> f64 {
    let paces = ids
        .into_iter()
        .flat_map(|id| bodies.movers(id))
        .map(|id| bodies.pace(id, bodies.now()).plus(bodies[id].edge_speed()));
    let stride = STRIDE * pair_size(bodies, (a, Collider::Body(b)));
    time_after(
        bodies.now(),
        paces.reduce(Pace::against).map_or(f64::INFINITY, |pace| pace.time_for(stride)),
    )
}

impl ContactFilter {
    /// The world time at which `expire_rules` must be called.
    #[inline]
    pub fn due(&self) -> f64 {
        self.due
    }

    /// Ignores two bodies until they do not overlap, and their centres are at least `distance` apart.
    pub fn ignore(&mut self, bodies: &Bodies, [a, b]: [BodyId; 2], distance: f64) {
        let due = next_check(bodies, [a, b]);
        self.pairs.insert([a.min(b), a.max(b)], (distance, due));
        self.due = self.due.min(due);
    }

    /// Brings forward the checks of the pairs that may have got faster, now that these bodies have `changed`.
    #[inline]
    pub(super) fn refresh(&mut self, bodies: &Bodies, changed: &[BodyId]) {
        for (&ids, (_, due)) in
            self.pairs.iter_mut().filter(|(ids, _)| ids.iter().any(|id| changed.contains(id)))
        {
            *due = due.min(next_check(bodies, ids));
            self.due = self.due.min(*due);
        }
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
            *due = next_check(bodies, ids);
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
