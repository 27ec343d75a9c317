//! Jams: bursts of bounces that would never end, and are cut short.

use super::cluster::{Cluster, gather};
use super::{ContactSolver, Touch};
use crate::body::{BodyId, Pair};
use crate::geometry::pair_size;
use crate::prediction::materials;
use std::collections::BTreeSet;

/// Bounces between which a body moves by less than this part of its size are one burst.
const HARDLY: f64 = 1e-3;
/// A burst of this many lossy bounces is a jam: it would go on for ever, with ever less motion.
const LONGEST_LOSSY_BURST: u32 = 32;

/// Whether a pair of this `size` has hardly moved in the time `since` the last bounce.
#[inline]
pub fn continues_burst(since: f64, closing: f64, size: f64) -> bool {
    closing * since < HARDLY * size
}

impl ContactSolver<'_> {
    /// Counts the bounces between which the bodies have hardly moved, and returns whether they have jammed.
    pub fn count_bursts(&mut self, cluster: &Cluster) -> bool {
        let (now, mut is_jam, mut counted) = (self.bodies.now(), false, BTreeSet::new());
        for touch @ &Touch { pair, point } in &cluster.touches {
            let (size, mut longest) = (pair_size(self.bodies, pair), 0);
            let partners = [self.bodies.yielding(pair.1).unwrap_or(pair.0), pair.0];
            for (id, partner) in
                [Some(pair.0), self.bodies.yielding(pair.1)].into_iter().zip(partners)
            {
                for mover in id.map(|id| self.bodies.movers(id)).into_iter().flatten() {
                    let record = self.bodies.bounces_mut(mover);
                    if counted.insert(mover) {
                        let since = now - std::mem::replace(&mut record.time, now);
                        let goes_on = continues_burst(since, point.closing, size);
                        (record.burst, record.partner) =
                            (if goes_on { record.burst + 1 } else { 0 }, partner);
                    } else {
                        record.partner = BodyId::MAX;
                    }
                    longest = longest.max(record.burst);
                }
            }
            is_jam |= longest >= self.longest_burst(pair) || touch.is_crushing(self.bodies);
        }
        is_jam
    }

    /// The count of bounces at which a burst of this contact is a jam.
    fn longest_burst(&self, pair: Pair) -> u32 {
        let bodies = &*self.bodies;
        let (restitution, friction) = materials(bodies, pair);
        if restitution < 1.0
            || (friction > 0.0 && bodies.movers_of(pair).any(|id| bodies[id].turns()))
        {
            return LONGEST_LOSSY_BURST;
        }
        // A disc between a wall and a body n times heavier bounces pi sqrt(n) times.
        let lightest =
            bodies.movers_of(pair).map(|id| bodies[id].mass).fold(f64::INFINITY, f64::min);
        (500.0 + 4.0 * (bodies.greatest_free_mass() / lightest).sqrt()).min(1e7) as u32
    }

    /// A jammed cluster with all that is wedged against it, which stops approaching at once.
    pub fn wedged_with(&mut self, mut cluster: Cluster) -> Cluster {
        let closing = std::mem::take(&mut cluster.touches);
        cluster = gather(
            self.bodies,
            self.predictor,
            self.contacts,
            &mut BTreeSet::new(),
            &cluster.movers,
            (HARDLY, &|_| true),
        );
        let known: BTreeSet<_> =
            cluster.touches.iter().map(|touch| (touch.pair, touch.point.feature)).collect();
        cluster.touches.extend(
            closing.into_iter().filter(|touch| !known.contains(&(touch.pair, touch.point.feature))),
        );
        cluster
    }
}
