//! Acts on a predicted hit: a bounce, the start of a resting contact, or a jam.

use super::ContactSolver;
use super::bounce::bounce;
use crate::body::{BodyId, Collider, Pair, Role, TICK};
use crate::common::{Contact, Happening};
use crate::geometry::{ContactPoint, in_order, may_touch, pair_size};
use crate::prediction::{Ignore, MARGIN, creep_speed, is_pressed, predicted_touch, settling_speed};
use crate::spacetime::FourVelocity;
use crate::{DVec2, Event};

/// From this many bounces in a burst, a lossy pair that closes slowly comes to rest.
const BUSY: u32 = 6;
/// A burst of this many lossy, or lossless, bounces is a jam. A light disc between a wall and a
/// body `n` times heavier needs `pi sqrt(n)` lossless ones. Outlines that overlap count as lossy.
const JAMMED: [u32; 2] = [100, 4000];

/// A hook or a flash has touched something. What follows is up to its pilot or its device.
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
            _ => self.resolve_general_hit(a, b),
        }
    }

    fn resolve_general_hit(&mut self, a: BodyId, b: Collider) -> Option<ProbeHit> {
        let pair = in_order(self.bodies, a, b);
        let mut touches = std::mem::take(&mut self.contacts.latest_manifold);
        self.find_contacts(pair, MARGIN * pair_size(self.bodies, pair), &mut touches);
        let touch = predicted_touch(self.bodies, pair, &touches)
            .filter(|_| may_touch(self.bodies, pair.0, pair.1));
        self.contacts.latest_manifold = touches;
        let Some(touch) = touch else {
            self.predictor.predict_after_miss(self.bodies, a, b);
            return None;
        };
        if self.bodies[pair.0].is_probe() {
            return Some(ProbeHit { probe: pair.0, target: pair.1, point: touch });
        } else if self.remove_biases(pair) {
            // The hit is predicted again from the true velocities.
        } else if self.is_overheated(pair) {
            self.ignore(pair, Ignore::Push(touch.normal));
            self.bodies.log_change(pair.0);
        } else {
            self.collide(pair, &touch);
        }
        // A scripted body keeps its course, but its entry in the agenda has been used up.
        self.bodies.log_change(a);
        None
    }

    /// Removes the bias velocities of a pair, since a bounce would turn them into real momentum.
    /// Returns whether there was any.
    #[inline]
    fn remove_biases(&mut self, (a, b): Pair) -> bool {
        let colliders = [Some(a), self.bodies.yielding(b)].into_iter().flatten();
        let carriers = colliders.flat_map(|id| self.bodies.carriers(id, 0.5)).flatten();
        let lent: Vec<_> =
            carriers.filter_map(|(id, _)| Some((id, self.bodies.bias(id)?))).collect();
        for &(id, bias) in &lent {
            self.bodies.forget_bias(id);
            self.bodies.kick(
                id,
                FourVelocity::from_proper(self.bodies.moment(id).frame.velocity.proper() - bias),
            );
        }
        !lent.is_empty()
    }

    #[inline]
    fn collide(&mut self, pair: Pair, touch: &ContactPoint) {
        let restitution = self.bodies[pair.0].restitution.min(match pair.1 {
            Collider::Body(b) => self.bodies[b].restitution,
            Collider::Wall(edge) => self.bodies.walls().edge(edge).restitution,
        });
        let burst = self.count_burst(pair, touch);
        let (closing, settling) = (touch.own_closing(), settling_speed(self.bodies, pair, touch));
        let has_graph = self.solid_graph_in(pair);
        // Curved space, or a side that turns, can bring them together again as soon as they have bounced.
        let is_faint = closing < 1e-6 * creep_speed(self.bodies, pair, touch);
        let may_creep =
            is_pressed(self.bodies, pair) || (burst > BUSY && (restitution < 1.0 || is_faint));
        let rests =
            closing < settling || (may_creep && closing < creep_speed(self.bodies, pair, touch));
        // A graph that stops has grown, and the ticks must ease it out of what it hit.
        let stays = rests || restitution * closing < settling || (has_graph && restitution < 0.01);
        let colliders = [Some(pair.0), self.bodies.yielding(pair.1)];
        for id in colliders.into_iter().flatten() {
            self.bodies.end_manoeuvre(self.bodies.root(id));
            if stays {
                self.bodies.press(id);
            }
        }

        // A disc in a closing vice gets ever faster and thinner, until rounding would let it out.
        let is_too_thin = burst > BUSY && touch.give < 1e-7 * pair_size(self.bodies, pair);
        let runs_away = burst > 1 && self.is_pumped(pair, touch, burst > BUSY && restitution < 1.0);
        let is_tangled = has_graph && touch.gap < -1e-4 * pair_size(self.bodies, pair);
        if burst > JAMMED[usize::from(restitution == 1.0 && !is_tangled)]
            || is_too_thin
            || runs_away
        {
            return self.clear_jam(pair, touch, runs_away);
        }
        if let Some(skimming) = touch.skimming(self.bodies.c()) {
            self.bounce_rigid(pair, &skimming, 1.0);
            return;
        }
        let restitution = if rests { 0.0 } else { restitution };
        let bends = colliders
            .into_iter()
            .flatten()
            .any(|id| matches!(self.bodies[id].role, Role::Strut { .. }));
        let before = self.frames_if_edged(pair);
        let impulse = if bends {
            self.bounce_on_strut(pair, touch, restitution)
        } else {
            self.bounce_rigid(pair, touch, restitution)
        };
        if let Some(before) = before {
            self.ignore_shifted_edges(pair, touch, before);
        } else if let Some(other) = colliders[1].filter(|_| has_graph) {
            self.ignore_edge_that_passed_over(pair, touch, other);
        }
        if !rests {
            self.contacts.impacts += 1;
            if self.contacts.is_reporting {
                self.report(pair, touch, impulse);
            }
        }
    }

    /// Whether either collider yields and has solid edges, and so changes its shape when it bounces.
    #[inline]
    pub(super) fn solid_graph_in(&self, pair: Pair) -> bool {
        [Some(pair.0), self.bodies.yielding(pair.1)]
            .into_iter()
            .flatten()
            .any(|id| self.bodies[id].solid_graph().is_some())
    }

    /// Returns the first collider's change of momentum.
    #[inline]
    fn bounce_rigid(&mut self, pair: Pair, touch: &ContactPoint, restitution: f64) -> DVec2 {
        let roots = [
            Some(self.bodies.root(pair.0)),
            self.bodies.yielding(pair.1).map(|b| self.bodies.root(b)),
        ];
        let masses =
            roots.map(|root| root.map_or(f64::INFINITY, |root| self.bodies.mass_with_load(root)));
        let bounced = bounce(masses, touch.velocities, touch.rebound, restitution);
        for (side, root) in roots.into_iter().enumerate() {
            let Some(root) = root else { continue };
            let (before, after) = (touch.velocities[side], bounced.velocities[side]);
            let mut velocity = after;
            if self.bodies[root].graph.is_some() {
                // A spinning body's centre keeps its velocity against the place that was hit.
                let centre = self.bodies.moment(root).frame.velocity;
                velocity = if centre == before {
                    after
                } else {
                    after.compose(centre.relative_to(before))
                };
            }
            self.bodies.scale_mass(root, bounced.heating);
            self.bodies.apply_impact(root, velocity);
        }
        (bounced.velocities[0].proper() * bounced.heating - touch.velocities[0].proper())
            * (masses[0] * self.bodies.c())
    }

    /// Counts the bounces between which the pair's bodies have hardly moved.
    #[inline]
    fn count_burst(&mut self, pair: Pair, touch: &ContactPoint) -> u32 {
        let (now, hardly) = (self.bodies.now(), 1e-3 * pair_size(self.bodies, pair));
        let mut longest = 0;
        let ids = [Some(pair.0), self.bodies.yielding(pair.1)];
        for (id, partner) in [(ids[0], ids[1]), (ids[1], ids[0])] {
            let Some(id) = id else { continue };
            let record = self.bodies.bounces_mut(id);
            record.partner = partner.unwrap_or(id);
            let since = now - std::mem::replace(&mut record.time, now);
            let goes_on = touch.closing * since < hardly && since < TICK;
            (record.burst, record.jams) =
                if goes_on { (record.burst + 1, record.jams) } else { (0, 0) };
            longest = longest.max(record.burst);
        }
        longest
    }

    pub(super) fn report(&mut self, (a, b): Pair, touch: &ContactPoint, impulse: DVec2) {
        let (event, object, obstacle) = (
            Event::new(self.bodies.now(), touch.point),
            self.bodies.owner(a),
            self.bodies.obstacle(b),
        );
        self.happenings.push(Happening::Contact(Contact {
            event,
            object,
            obstacle,
            normal: touch.normal,
            impulse,
        }));
    }
}
