//! Impacts. All that close at one instant are solved together, and then whichever that makes close.

use super::cluster::{Cluster, PREDICTED, SIMULTANEOUS};
use super::{ContactSolver, Touch};
use crate::body::{Bodies, BodyId, Collider, Pair};
use crate::common::{Contact, Happening};
use crate::geometry::{ContactPoint, in_order, pair_size};
use crate::prediction::{LastingContact, MARGIN, keeps_bounce, materials};
use crate::{DVec2, Event};
use std::collections::BTreeMap;

/// A hook has touched something. What follows is up to its pilot.
pub struct ProbeHit {
    pub probe: BodyId,
    pub target: Collider,
    pub point: ContactPoint,
}

impl ContactSolver<'_> {
    /// Responds to the hit that was predicted for `a`. A probe's hit is returned instead, and whoever
    /// acts on it must then log a change of `a`.
    #[inline]
    pub fn resolve_hit(&mut self, a: BodyId, b: Collider) -> Option<ProbeHit> {
        match b {
            Collider::Body(b) if self.bounce_plainly([a, b]) => None,
            Collider::Wall(edge) if self.bounce_plainly_off_wall(a, edge) => None,
            _ => self.resolve_general_hit(a, b),
        }
    }

    fn resolve_general_hit(&mut self, a: BodyId, b: Collider) -> Option<ProbeHit> {
        let (bodies, predictor, points) =
            (&*self.bodies, &*self.predictor, &mut self.contacts.manifold);
        let (pair, now) = (in_order(bodies, a, b), bodies.now());
        predictor.find_contacts(bodies, pair, MARGIN * pair_size(bodies, pair), points);
        let due = points
            .iter()
            .filter(|point| predictor.is_impact(bodies, pair, point, (now, PREDICTED)));
        let Some(&point) = due.min_by(|a, b| a.gap.total_cmp(&b.gap)) else {
            self.predictor.predict_after_miss(self.bodies, a, b);
            return None;
        };
        if bodies[pair.0].is_probe() {
            return Some(ProbeHit { probe: pair.0, target: pair.1, point });
        }
        let mut suspects: Vec<_> = bodies.movers_of(pair).collect();
        predictor.visit_hits_now(now, |(a, b)| {
            let other = in_order(bodies, a, b);
            suspects.extend(bodies.movers_of(other).filter(|_| !bodies[other.0].is_probe()));
        });
        let mut predicted = Some(Touch { pair, point });
        while !suspects.is_empty() && !self.bodies.is_effort_exhausted() {
            let clusters = self.closing_clusters(&suspects, predicted.take());
            // A jam can reach into other clusters, which must then be found anew.
            let mut has_jammed = false;
            suspects.clear();
            for cluster in clusters {
                if has_jammed {
                    suspects.extend(cluster.movers);
                } else {
                    has_jammed = self.count_bursts(&cluster);
                    suspects.extend(self.resolve_cluster(cluster, has_jammed));
                }
            }
        }
        // A scripted body keeps its course, but its entry in the agenda has been used up.
        self.bodies.log_change(a);
        None
    }

    /// Solves one cluster, and returns the bodies that it has moved.
    fn resolve_cluster(&mut self, mut cluster: Cluster, is_jam: bool) -> Vec<BodyId> {
        if is_jam {
            if self.give_way_where(&cluster.touches, Touch::is_crushing) {
                return cluster.movers;
            }
            cluster = self.wedged_with(cluster);
        }
        if self.bodies.is_effort_exhausted() {
            return Vec::new();
        }
        cluster.touches.sort_by(|a, b| a.order(b, self.bodies));
        let (mut restitutions, mut reported) = (Vec::new(), BTreeMap::new());
        for Touch { pair, point } in &cluster.touches {
            let load = self
                .predictor
                .recall(self.bodies, *pair, point)
                .map_or(0.0, |lasting| lasting.load);
            let keeps =
                |restitution| !is_jam && keeps_bounce(self.bodies, *pair, point, restitution, load);
            let restitution =
                Some(materials(self.bodies, *pair).0).filter(|&own| keeps(own)).unwrap_or(0.0);
            if keeps(1.0) {
                reported.entry(*pair).or_insert((*point, DVec2::ZERO));
            }
            restitutions.push(restitution);
        }
        self.share_restitutions(&cluster.touches, &mut restitutions);
        for (touch, _) in cluster
            .touches
            .iter()
            .zip(&restitutions)
            .filter(|(_, restitution)| **restitution == 0.0)
        {
            self.bodies.movers_of(touch.pair).for_each(|id| self.bodies.press(id));
        }
        for &id in &cluster.movers {
            self.bodies.end_manoeuvre(id);
            self.bodies.bounces_mut(id).is_jammed = is_jam;
        }
        let impulses = match self.lone_contact(&cluster) {
            Some(index) => vec![(
                cluster.touches[index].pair,
                self.bounce_rigid(&cluster.touches[index], restitutions[index]),
            )],
            None => self.solve_cluster(&cluster, &restitutions),
        };
        for touch in &cluster.touches {
            for id in self.bodies.movers_of(touch.pair) {
                if self.bodies[id].pressed > 0 && self.bodies[id].heap_grace == 0 {
                    self.bodies.set_tick_level(
                        id,
                        touch.tick_level(self.bodies).max(self.bodies[id].tick_level),
                    );
                }
            }
        }
        self.remember(&cluster.touches, is_jam);
        self.contacts.impacts += reported.len() as u64;
        if self.contacts.is_reporting {
            for (pair, impulse) in impulses {
                reported.entry(pair).and_modify(|(_, total)| *total += impulse);
            }
            let reports = reported.into_iter().map(|(pair, (point, total))| {
                report(self.bodies, pair, (point.point, point.normal), total)
            });
            self.happenings.extend(reports);
        }
        cluster.movers
    }

    /// Where walls meet, a body touches each at the one place. All those contacts take the lowest
    /// restitution, or the rebound would depend on how the solver shares the impulse among them.
    fn share_restitutions(&self, touches: &[Touch], restitutions: &mut [f64]) {
        let coincide = |a: &Touch, b: &Touch| {
            a.pair.0 == b.pair.0
                && a.point.point.distance(b.point.point)
                    <= SIMULTANEOUS * pair_size(self.bodies, a.pair)
        };
        let mut rest = restitutions;
        for together in touches.chunk_by(coincide) {
            let shared = rest.split_off_mut(..together.len()).unwrap_or_default();
            shared.fill(shared.iter().copied().fold(1.0, f64::min));
        }
    }

    /// Notes the side from which each contact touched, for as long as it may still be in doubt.
    fn remember(&mut self, touches: &[Touch], is_jammed: bool) {
        let now = self.bodies.now();
        let may_last = |touch: &&Touch| {
            [Some(touch.pair.0), self.bodies.yielding(touch.pair.1)]
                .into_iter()
                .flatten()
                .any(|id| self.bodies[id].graph.is_some())
                || self.bodies.movers_of(touch.pair).any(|id| self.bodies[id].pressed > 0)
        };
        for Touch { pair, point } in touches.iter().filter(may_last) {
            let fresh = LastingContact {
                is_jammed,
                ..LastingContact::new(self.bodies, *pair, point, self.bodies.step_of_pair(*pair))
            };
            let all = self.predictor.lasting_mut(pair.0);
            all.retain(|old| now <= old.until);
            let is_same = |old: &&mut LastingContact| {
                old.other == pair.1 && old.side.feature == point.feature
            };
            let mut same = all.iter_mut().filter(is_same).peekable();
            if same.peek().is_some() {
                same.for_each(|old| {
                    (old.side, old.is_jammed, old.until) =
                        (fresh.side, is_jammed, old.until.max(fresh.until))
                });
            } else {
                all.push(fresh);
            }
        }
    }
}

pub fn report(
    bodies: &Bodies,
    (a, b): Pair,
    (point, normal): (DVec2, DVec2),
    impulse: DVec2,
) -> Happening {
    let (event, object, obstacle) =
        (Event::new(bodies.now(), point), bodies.owner(a), bodies.obstacle(b));
    Happening::Contact(Contact { event, object, obstacle, normal, impulse })
}
