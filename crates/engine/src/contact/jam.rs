//! Jams: bursts of bounces that would never end, and are cut short.

use super::cluster::{Cluster, gather};
use super::{ContactSolver, Touch};
use crate::body::{Bodies, BodyId, Collider, Pair, TICK};
use crate::geometry::{ContactPoint, pair_size};
use crate::prediction::materials;
use crate::spacetime::FourVelocity;
use std::collections::BTreeSet;

/// Bounces between which a body moves by less than this part of its size are one burst.
const HARDLY: f64 = 1e-3;
/// A burst of this many lossy bounces is a jam: it would go on for ever, with ever less motion.
const LONGEST_LOSSY_BURST: u32 = 32;
/// A script never tires, so what it rattles can gain energy without end. A burst that it has brought to
/// this gamma is a jam too.
const RUNAWAY_GAMMA: f64 = 1e3;

/// Whether a pair of this `size` has hardly moved in the time `since` the last bounce.
#[inline]
pub fn continues_burst(since: f64, closing: f64, size: f64) -> bool {
    since < TICK && closing * since < HARDLY * size
}

/// Whether a script moves either of a pair, or its parts.
fn is_driven(bodies: &Bodies, (a, b): Pair) -> bool {
    [Collider::Body(a), b].into_iter().any(|collider| matches!(collider, Collider::Body(id) if !bodies[id].yields() || bodies[id].has_scripted_parts()))
}

impl ContactSolver<'_> {
    /// Counts the bounces between which the bodies have hardly moved, and returns whether they have jammed.
    pub fn count_bursts(&mut self, cluster: &Cluster) -> bool {
        let (now, mut is_jam, mut counted) = (self.bodies.now(), false, BTreeSet::new());
        for &Touch { pair, point } in &cluster.touches {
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
            is_jam |= longest >= self.longest_burst(pair, &point);
        }
        is_jam
    }

    /// A script that squeezes something in a wedge would have to drive it out faster than light. If a cluster
    /// comes to too high a `gamma`, its scripts pass over what they touch, and this returns true.
    pub fn gives_way_if_crushing(&mut self, cluster: &Cluster, gamma: f64, rebounds: bool) -> bool {
        // A rebound off a script at some gamma has up to twice its square.
        if gamma < if rebounds { RUNAWAY_GAMMA.powi(4) } else { RUNAWAY_GAMMA } {
            return false;
        }
        let mut gives_way = false;
        for touch in &cluster.touches {
            if let (id, Collider::Body(other)) = touch.pair
                && is_driven(self.bodies, touch.pair)
                && touch.point.velocities[1] != FourVelocity::REST
            {
                self.predictor.filter_mut().ignore([id, other], 0.0, self.bodies.now());
                self.bodies.log_change(id);
                gives_way = true;
            }
        }
        gives_way
    }

    /// The count of bounces at which a burst of this contact is a jam.
    fn longest_burst(&self, pair: Pair, point: &ContactPoint) -> u32 {
        let bodies = &*self.bodies;
        let (restitution, friction) = materials(bodies, pair);
        let is_moving_script = is_driven(bodies, pair) && point.velocities[1] != FourVelocity::REST;
        let gamma = point.velocities[0].relative_to(point.velocities[1]).gamma();
        if is_moving_script && gamma > RUNAWAY_GAMMA {
            // Even bounces far apart would multiply it without end.
            return if gamma > RUNAWAY_GAMMA.powi(2) { 0 } else { 2 };
        } else if restitution < 1.0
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
