//! Pairs that pass through each other until they have come apart: a pilot and what it has dropped, a
//! script and what it has crushed, and a shot and the ship in which it has started.

use crate::body::{Bodies, BodyId, Collider, Pace, Pair};
use crate::common::time_after;
use crate::geometry::{find_all_contacts, in_order, pair_size};
use std::collections::{BTreeMap, BTreeSet};

/// An ignored pair is checked each time that it may have moved by this part of its size.
const STRIDE: f64 = 0.25;

#[derive(Clone, Debug)]
pub struct ContactFilter {
    /// By the lower id and the higher.
    pairs: BTreeMap<[BodyId; 2], Rule>,
    due: f64,
}

#[derive(Clone, Copy, Debug)]
struct Rule {
    /// How far apart their centres must get.
    distance: f64,
    /// When that is next checked.
    due: f64,
    needs_motion: bool,
}

/// Whether two bodies have the same velocity and the same thrust, to within rounding.
pub fn move_together(bodies: &Bodies, ids: [BodyId; 2]) -> bool {
    let [ours, theirs] = ids.map(|id| {
        let (id, now) = (bodies.movers(id).next().unwrap_or(id), bodies.now());
        let (body, frame) = (&bodies[id], bodies.moment(id).frame);
        let thrust = if body.yields() {
            body.drive.thrust
        } else {
            body.worldline.piece_at_time(now).thrust()
        };
        [frame.velocity.proper(), frame.turn.rotate(thrust)]
    });
    ours.iter().zip(theirs).all(|(ours, theirs)| ours.distance(theirs) <= 1e-12 * theirs.length())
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
        self.pairs.insert([a.min(b), a.max(b)], Rule { distance, due, needs_motion: false });
        self.due = self.due.min(due);
    }

    /// Drops the rules for bodies that have been freed.
    pub(super) fn forget(&mut self, freed: &BTreeSet<BodyId>) {
        self.pairs.retain(|ids, _| !ids.iter().any(|id| freed.contains(id)));
    }

    /// Like `ignore`, for two that have started in each other. If they come to rest before they are clear,
    /// `expire_rules` gives them up.
    pub fn let_pass(&mut self, bodies: &Bodies, [a, b]: [BodyId; 2]) {
        self.ignore(bodies, [a, b], 0.0);
        self.pairs.entry([a.min(b), a.max(b)]).and_modify(|rule| rule.needs_motion = true);
    }

    /// Brings forward the checks of the pairs that may have got faster, now that these bodies have `changed`.
    #[inline]
    pub(super) fn refresh(&mut self, bodies: &Bodies, changed: &[BodyId]) {
        for (&ids, Rule { due, .. }) in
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

    /// Stops ignoring what has come apart. Returns each such pair, in order, and whether it is stuck and overlaps still.
    #[must_use]
    pub fn expire_rules(&mut self, bodies: &Bodies) -> Vec<(Pair, bool)> {
        let (now, mut points, mut freed) = (bodies.now(), Vec::new(), Vec::new());
        self.pairs.retain(|&ids @ [a, b], Rule { distance, due, needs_motion }| {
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
            let is_stuck = lasts && *needs_motion && move_together(bodies, ids);
            freed.extend((!lasts || is_stuck).then_some((pair, is_stuck)));
            lasts && !is_stuck
        });
        self.due = self.pairs.values().fold(f64::INFINITY, |due, rule| due.min(rule.due));
        freed
    }
}
