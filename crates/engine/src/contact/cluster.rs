//! Finds the contacts that close at one instant and share bodies.

use super::{ContactSolver, Contacts, Touch};
use crate::body::{Bodies, BodyId, Collider};
use crate::common::effort;
use crate::geometry::{Rebound, pair_size};
use crate::prediction::Predictor;
use std::collections::BTreeSet;

/// Contacts whose gaps differ by less than this part of their size close at the same instant.
pub const SIMULTANEOUS: f64 = 1e-9;
/// The contact that was predicted is let off more lightly, or noise in its gap could have it predicted,
/// and found not due, for ever.
pub const PREDICTED: f64 = 1e-4;
/// Contacts and hinges that share bodies, and so are solved together.
#[derive(Default)]
pub struct Cluster {
    pub touches: Vec<Touch>,
    pub hinges: BTreeSet<usize>,
    pub movers: Vec<BodyId>,
}

impl Cluster {
    /// Whether it is one pair, which touches along one normal.
    pub fn is_one_push(&self) -> bool {
        let Touch { pair, point } = self.touches[0];
        let is_alike = |touch: &Touch| {
            touch.pair == pair && touch.point.normal.dot(point.normal) > 1.0 - 1e-12
        };
        self.hinges.is_empty() && self.touches.iter().all(is_alike)
    }
}

impl ContactSolver<'_> {
    /// The clusters of closing contacts round these bodies. The `predicted` contact counts as one of them.
    pub fn closing_clusters(
        &mut self,
        suspects: &[BodyId],
        predicted: Option<Touch>,
    ) -> Vec<Cluster> {
        let (bodies, predictor, now) = (&*self.bodies, &*self.predictor, self.bodies.now());
        let tolerance = |pair| match predicted {
            Some(touch) if touch.pair == pair => {
                SIMULTANEOUS + touch.point.gap.max(0.0) / pair_size(bodies, pair)
            }
            _ => SIMULTANEOUS,
        };
        // Two discs bounce once, even if their change of shape leaves them overlapping.
        let has_bounced = |touch: &Touch| {
            let ids = [touch.pair.0, bodies.yielding(touch.pair.1).unwrap_or(touch.pair.0)];
            let is_over = |own: usize| {
                let record = bodies[bodies.root(ids[own])].bounces;
                record.time == now && record.partner == ids[1 - own]
            };
            predicted.is_none()
                && matches!(touch.point.rebound, Rebound::Angle(_))
                && is_over(0)
                && (ids[0] == ids[1] || is_over(1))
        };
        let is_closing = |touch: &Touch| {
            predictor.is_impact(bodies, touch.pair, &touch.point, (now, tolerance(touch.pair)))
                && !has_bounced(touch)
        };
        let (mut seen, mut clusters) = (BTreeSet::new(), Vec::new());
        for &id in suspects {
            let cluster = gather(
                bodies,
                predictor,
                self.contacts,
                &mut seen,
                &[id],
                (2.0 * PREDICTED, &is_closing),
            );
            clusters.extend(Some(cluster).filter(|cluster| !cluster.touches.is_empty()));
        }
        // The broad phase can lose a pair to rounding that the search for its hit has found.
        if let Some(touch) = predicted.filter(|touch| {
            clusters
                .iter()
                .flat_map(|cluster| &cluster.touches)
                .all(|found| found.pair != touch.pair)
        }) {
            clusters.push(Cluster {
                touches: vec![touch],
                movers: bodies.movers_of(touch.pair).collect(),
                ..Cluster::default()
            });
        }
        clusters
    }
}

/// Floods from `seeds` through hinges, and through the contacts within a margin that are `wanted`. The
/// margin is a part of each pair's size. Bodies that have been `seen` are not visited again.
pub fn gather(
    bodies: &Bodies,
    predictor: &Predictor,
    contacts: &mut Contacts,
    seen: &mut BTreeSet<BodyId>,
    seeds: &[BodyId],
    (margin, wanted): (f64, &dyn Fn(&Touch) -> bool),
) -> Cluster {
    let (mut cluster, mut waiting, mut done) =
        (Cluster::default(), seeds.to_vec(), BTreeSet::new());
    while let Some(id) = waiting.pop() {
        if !seen.insert(id) || bodies.is_effort_exhausted() {
            continue;
        }
        cluster.movers.push(id);
        for index in contacts.hinges.on(bodies, id).filter(|&index| cluster.hinges.insert(index)) {
            waiting.extend(bodies.movers_of(contacts.hinges.touches(bodies, index)[0].pair));
        }
        for collider in bodies.colliders(id) {
            if !done.insert(collider) {
                continue;
            }
            let margin = |other| {
                let is_new = !matches!(other, Collider::Body(other) if done.contains(&other));
                is_new.then(|| margin * pair_size(bodies, (collider, other)))
            };
            predictor.visit_manifolds(
                bodies,
                collider,
                &mut contacts.manifold,
                margin,
                |pair, points| {
                    for touch in points.iter().map(|&point| Touch { pair, point }).filter(wanted) {
                        bodies.effort().spend(effort::TOUCH);
                        cluster.touches.push(touch);
                        waiting.extend(bodies.movers_of(pair));
                    }
                },
            );
        }
    }
    cluster
}
