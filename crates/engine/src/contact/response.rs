//! Acts on a predicted hit: a bounce, the start of a resting contact, or a jam.

use super::bounce::bounce;
use super::time_of_impact::MARGIN;
use super::{Collider, ContactPoint, Ignore};
use crate::body::{BodyId, Role};
use crate::force::TICK;
use crate::spacetime::FourVelocity;
use crate::{Contact, DVec2, Event, Happening, ObjectId, Obstacle, World};

/// A contact that carries no force for this many ticks is let go.
pub const PRESSED_TICKS: u8 = 3;
/// From this many bounces in a burst, a lossy pair that closes slowly comes to rest.
const BUSY: u32 = 6;
/// A burst of this many lossy, or lossless, bounces is a jam. A light disc between a wall and a
/// body `n` times heavier needs `pi sqrt(n)` lossless ones. Outlines that overlap count as lossy.
const JAMMED: [u32; 2] = [100, 4000];

impl World {
    /// A probe comes first, and a body that does not yield last. Whether a graze closes can depend on the
    /// order, so a hit is searched for in the same order as it is met in.
    #[inline]
    pub(super) fn in_order(&self, a: BodyId, b: Collider) -> (BodyId, Collider) {
        match b {
            Collider::Body(b) if !self.body(a).yields() || self.body(b).is_probe() => {
                (b, Collider::Body(a))
            }
            _ => (a, b),
        }
    }

    #[inline]
    pub(super) fn resolve_hit(&mut self, a: BodyId, b: Collider) {
        let pair = self.in_order(a, b);
        let mut touches = std::mem::take(&mut self.contacts.latest_manifold);
        self.find_contacts(pair, self.now, MARGIN * self.pair_size(pair), &mut touches);
        let touch = self.predicted_touch(pair, &touches).filter(|_| self.may_touch(pair.0, pair.1));
        self.contacts.latest_manifold = touches;
        match touch {
            None => self.predict_after_miss(a, b),
            Some(touch) if self.body(pair.0).role == Role::Hook => {
                self.catch(pair.0, pair.1, &touch)
            }
            Some(touch) if self.body(pair.0).role == Role::Photon => {
                self.illuminate(pair.0, pair.1, &touch)
            }
            Some(_) if self.remove_biases(pair) => {}
            Some(touch) if self.is_overheated(pair) => {
                self.ignore_pair(pair.0, pair.1, Ignore::Push(touch.normal));
                self.contacts.mark(pair.0);
            }
            Some(touch) => self.collide(pair, &touch),
        }
        // A scripted body keeps its course, but its entry has been used up.
        if touch.is_some() {
            self.contacts.mark(a);
        }
    }

    /// Removes the bias velocities of a pair, since a bounce would turn them into real momentum.
    /// Returns whether there was any.
    #[inline]
    fn remove_biases(&mut self, (a, b): (BodyId, Collider)) -> bool {
        let colliders = [Some(a), self.yielding(b)].into_iter().flatten();
        let carriers = colliders.flat_map(|id| self.carriers(id, 0.5)).flatten();
        let lent: Vec<_> =
            carriers.filter_map(|(id, _)| Some((id, self.forces.bias(id)?))).collect();
        for &(id, bias) in &lent {
            self.forces.forget_bias(id);
            self.kick(
                id,
                FourVelocity::from_proper(self.moment(id).frame.velocity.proper() - bias),
            );
        }
        !lent.is_empty()
    }

    #[inline]
    fn collide(&mut self, pair: (BodyId, Collider), touch: &ContactPoint) {
        let restitution = self.body(pair.0).restitution.min(match pair.1 {
            Collider::Body(b) => self.body(b).restitution,
            Collider::Wall(edge) => self.scenery.edges.edge(edge).restitution,
        });
        let burst = self.count_burst(pair, touch);
        let (closing, settling) = (touch.own_closing(), self.settling_speed(pair, touch));
        let has_graph = self.solid_graph_in(pair);
        // Curved space, or a side that turns, can bring them together again as soon as they have bounced.
        let is_faint = closing < 1e-6 * self.creep(pair, touch);
        let may_creep = self.is_pressed(pair) || (burst > BUSY && (restitution < 1.0 || is_faint));
        let rests = closing < settling || (may_creep && closing < self.creep(pair, touch));
        // A graph that stops has grown, and the ticks must ease it out of what it hit.
        let stays = rests || restitution * closing < settling || (has_graph && restitution < 0.01);
        let colliders = [Some(pair.0), self.yielding(pair.1)];
        for id in colliders.into_iter().flatten() {
            self.stop_autopilot(self.root(id));
            if stays {
                self.press(id);
            }
        }
        self.note_disturbance(pair);
        // A disc in a closing vice gets ever faster and thinner, until rounding would let it out.
        let is_too_thin = burst > BUSY && touch.give < 1e-7 * self.pair_size(pair);
        let runs_away = burst > 1 && self.is_pumped(pair, touch, burst > BUSY && restitution < 1.0);
        let is_tangled = has_graph && touch.gap < -1e-4 * self.pair_size(pair);
        if burst > JAMMED[usize::from(restitution == 1.0 && !is_tangled)]
            || is_too_thin
            || runs_away
        {
            return self.clear_jam(pair, touch, runs_away);
        }
        if let Some(skimming) = touch.skimming(self.c()) {
            self.bounce_rigid(pair, &skimming, 1.0);
            return;
        }
        let restitution = if rests { 0.0 } else { restitution };
        let bends = colliders
            .into_iter()
            .flatten()
            .any(|id| matches!(self.body(id).role, Role::Strut { .. }));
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
            self.collisions += 1;
            if self.report_contacts {
                self.report(pair, touch, impulse);
            }
        }
    }

    /// Whether either collider yields and has solid edges, and so changes its shape when it bounces.
    #[inline]
    pub(super) fn solid_graph_in(&self, pair: (BodyId, Collider)) -> bool {
        [Some(pair.0), self.yielding(pair.1)]
            .into_iter()
            .flatten()
            .any(|id| self.body(id).solid_graph().is_some())
    }

    /// Returns the first collider's change of momentum.
    #[inline]
    fn bounce_rigid(
        &mut self,
        pair: (BodyId, Collider),
        touch: &ContactPoint,
        restitution: f64,
    ) -> DVec2 {
        let roots = [Some(self.root(pair.0)), self.yielding(pair.1).map(|b| self.root(b))];
        let masses = roots.map(|root| root.map_or(f64::INFINITY, |root| self.mass_with_load(root)));
        let bounced = bounce(masses, touch.velocities, touch.rebound, restitution);
        for (side, root) in roots.into_iter().enumerate() {
            let Some(root) = root else { continue };
            let (before, after) = (touch.velocities[side], bounced.velocities[side]);
            let mut velocity = after;
            if self.body(root).graph.is_some() {
                // A spinning body's centre keeps its velocity against the place that was hit.
                let centre = self.moment(root).frame.velocity;
                velocity = if centre == before {
                    after
                } else {
                    after.compose(centre.relative_to(before))
                };
            }
            self.heat(root, bounced.heating);
            self.strike(root, velocity);
        }
        (bounced.velocities[0].proper() * bounced.heating - touch.velocities[0].proper())
            * (masses[0] * self.c())
    }

    /// A kick from outside, of which the rest of an elastic body or a chain has yet to hear.
    #[inline]
    pub(super) fn strike(&mut self, id: BodyId, velocity: FourVelocity) {
        if self.body(id).ties > 0 {
            let change =
                (velocity.vector() - self.moment(id).frame.velocity.vector()) * self.body(id).mass;
            self.forces.note_impact(id, change, self.now);
        }
        self.forces.forget_bias(id);
        self.kick(id, velocity);
    }

    /// Counts the bounces between which the pair's bodies have hardly moved.
    #[inline]
    fn count_burst(&mut self, pair: (BodyId, Collider), touch: &ContactPoint) -> u32 {
        let (now, hardly) = (self.now, 1e-3 * self.pair_size(pair));
        let mut longest = 0;
        let ids = [Some(pair.0), self.yielding(pair.1)];
        for (id, partner) in [(ids[0], ids[1]), (ids[1], ids[0])] {
            let Some(id) = id else { continue };
            let body = self.body_mut(id);
            body.last_partner = partner.unwrap_or(id);
            let since = now - std::mem::replace(&mut body.last_bounce, now);
            let goes_on = touch.closing * since < hardly && since < TICK;
            (body.burst, body.jams) = if goes_on { (body.burst + 1, body.jams) } else { (0, 0) };
            longest = longest.max(body.burst);
        }
        longest
    }

    #[inline]
    pub(super) fn yielding(&self, collider: Collider) -> Option<BodyId> {
        match collider {
            Collider::Body(id) if self.body(id).yields() => Some(id),
            _ => None,
        }
    }

    /// Hands a body's slow contacts to the ticks. It takes effect with its next change of course.
    pub(crate) fn press(&mut self, id: BodyId) {
        for carrier in self.carriers(id, 0.5).into_iter().flatten() {
            self.body_mut(carrier.0).pressed = PRESSED_TICKS;
        }
    }

    #[inline]
    pub(super) fn is_pressed(&self, (a, b): (BodyId, Collider)) -> bool {
        let pressed = |id| {
            self.carriers(id, 0.5)
                .into_iter()
                .flatten()
                .any(|carrier| self.body(carrier.0).pressed > 0)
        };
        pressed(a) || matches!(b, Collider::Body(b) if pressed(b))
    }

    /// The speed of parting that the forces on a pair would undo within a few ticks.
    #[inline]
    fn settling_speed(&self, (a, b): (BodyId, Collider), touch: &ContactPoint) -> f64 {
        let pressing = |id| {
            let body = self.body(self.carriers(id, 0.5)[0].map_or(id, |carrier| carrier.0));
            let thrust = if body.yields() {
                body.drive.thrust
            } else {
                body.worldline.piece_at_time(self.now).thrust()
            };
            let weight = if body.yields() && !self.spacetime.is_flat() {
                self.spacetime.pull(touch.point).length()
            } else {
                0.0
            };
            thrust.abs().element_sum() + body.pull + weight
        };
        let acceleration = pressing(a) + if let Collider::Body(b) = b { pressing(b) } else { 0.0 };
        (4.0 * TICK * acceleration / touch.velocities[0].gamma()).min(0.1 * self.c())
    }

    /// Pressed bodies that close more slowly than this do not bounce.
    pub(super) fn creep(&self, pair: (BodyId, Collider), touch: &ContactPoint) -> f64 {
        self.settling_speed(pair, touch)
            .max((0.002 * self.pair_size(pair) / TICK).min(0.02 * self.c()))
    }

    #[inline]
    pub(super) fn note_disturbance(&mut self, (a, b): (BodyId, Collider)) {
        let with_pilot = |id| self.is_piloted(self.body(id).family);
        if self.yielding(b).is_some_and(|b| with_pilot(a) || with_pilot(b)) {
            self.disturbances += 1;
        }
    }

    /// The object that a body is, or is a hidden part of.
    pub(crate) fn obstacle(&self, collider: Collider) -> Obstacle {
        match collider {
            Collider::Wall(edge) => Obstacle::Wall(self.scenery.edges.edge(edge).wall),
            Collider::Body(id) => Obstacle::Object(self.owner(id)),
        }
    }

    fn owner(&self, id: BodyId) -> ObjectId {
        let is_part =
            matches!(self.body(id).role, Role::Particle { .. } | Role::Strut { .. } | Role::Hook);
        ObjectId(if is_part { self.body(id).family } else { id })
    }

    pub(super) fn report(
        &mut self,
        (a, b): (BodyId, Collider),
        touch: &ContactPoint,
        impulse: DVec2,
    ) {
        let (event, object, obstacle) =
            (Event::new(self.now, touch.point), self.owner(a), self.obstacle(b));
        self.happenings.push(Happening::Contact(Contact {
            event,
            object,
            obstacle,
            normal: touch.normal,
            impulse,
        }));
    }
}
