//! The hook, and the rope that it becomes.

use super::Scene;
use super::state::Pilot;
use crate::DVec2;
use crate::body::{Bodies, Body, BodyId, Collider, EndCause, Role};
use crate::common::{Found, Look, first_time, time_after};
use crate::contact::ProbeHit;
use crate::geometry::{distance_to_segment, extent};
use crate::link::{End, Link, LinkId, Links, rest_distance};
use crate::physics::Physics;
use crate::prediction::Predictor;
use crate::shape::{inverse_rotation, segment_distance, segment_gap};
use crate::spacetime::{Drive, FourVelocity, Frame, Moment};

/// The hook's radius, as a fraction of the thrower's.
const HOOK_SIZE: f64 = 0.1;
/// A spent hook's body is used again, and a broken rope is forgotten, once light has gone this many
/// times the rope's greatest length.
const REUSE_AFTER: f64 = 30.0;
/// The part of a rope, at its anchor, that nothing cuts. It is where the wall that holds it is.
const UNCUT: f64 = 1e-3;
/// Something cuts a rope if it comes within this part of its length.
const THICKNESS: f64 = 1e-9;

/// What the grapple is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GrappleState {
    /// Nothing is out.
    Idle,
    /// The hook is flying.
    Aiming,
    /// It has caught, and the pilot is reeling or at rest.
    Grappling,
    /// It has caught, and the pilot is moving on a rope of fixed length.
    Swinging,
}

/// Read-outs of the rope that a pilot hangs on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Swing {
    /// The rope's present length, in metres.
    pub length: f64,
    /// The rope's tension, in newtons.
    pub tension: f64,
    /// The centripetal acceleration `v^2 / L`, where `v` is the speed across the rope.
    pub centripetal: f64,
}

#[derive(Clone, Copy, Debug)]
pub enum Hook {
    Idle,
    Flying { body: BodyId, expiry_tau: f64 },
    Caught { link: LinkId },
}

impl Hook {
    /// The reading of the thrower's clock at which it has flown its range.
    pub fn expiry_tau(self) -> f64 {
        if let Self::Flying { expiry_tau, .. } = self { expiry_tau } else { f64::INFINITY }
    }
}

/// The hook's speed in the thrower's frame, in m/s.
pub fn hook_speed(c: f64) -> f64 {
    0.99 * c
}

pub fn hook_velocity(thrower: &Frame, direction: DVec2, c: f64) -> FourVelocity {
    let own = FourVelocity::from_beta(direction.normalize_or_zero() * (hook_speed(c) / c));
    thrower.world_velocity(own.unwrap_or(FourVelocity::REST))
}

/// The rest coordinates, before the spin, of the world position `point` on a body. A body with no solid
/// edges is held by its centre, so that a swing round a peg is a circle.
fn drawn_place(bodies: &Bodies, id: BodyId, point: DVec2) -> DVec2 {
    let (Some(_), Moment { frame, tau }) = (bodies[id].solid_graph(), bodies.moment(id)) else {
        return DVec2::ZERO;
    };
    let offset =
        bodies.spacetime().chart(frame.origin.position).to_local(point - frame.origin.position);
    let turn = frame.turn.rotate(bodies[id].turn(tau));
    inverse_rotation(turn).rotate(frame.velocity.stretch(offset))
}

impl Pilot {
    fn reuse_delay(&self, c: f64) -> f64 {
        REUSE_AFTER * self.handling.grapple.max_length / c
    }

    /// The pilot's rope, while that is intact.
    pub fn rope<'l>(&self, links: &'l Links) -> Option<(LinkId, &'l Link)> {
        let Hook::Caught { link } = self.hook else { return None };
        Some((link, links.get(link).filter(|rope| rope.is_intact())?))
    }

    pub fn swing(&self, physics: &Physics) -> Option<Swing> {
        let (_, rope) = self.rope(&physics.links)?;
        let [(position, velocity), (anchor, anchor_velocity)] =
            rope.ends.map(|end| end.now(&physics.bodies));
        let across = (position - anchor)
            .normalize_or_zero()
            .perp_dot(velocity.relative_to(anchor_velocity).beta())
            * physics.bodies.c();
        let length = rope.stretched_length;
        Some(Swing {
            length,
            tension: rope.tension,
            centripetal: across * across / length.max(f64::MIN_POSITIVE),
        })
    }

    pub fn grapple_state(&self, physics: &Physics) -> GrappleState {
        match self.swing(physics) {
            Some(swing)
                if self.reel == 0.0
                    && swing.centripetal
                        > 1e-9 * self.handling.grapple.stiffness * swing.length
                            / physics.bodies[self.body].mass =>
            {
                GrappleState::Swinging
            }
            Some(_) => GrappleState::Grappling,
            None if matches!(self.hook, Hook::Flying { .. }) => GrappleState::Aiming,
            None => GrappleState::Idle,
        }
    }

    pub(super) fn throw_hook(
        &mut self,
        physics: &mut Physics,
        direction: DVec2,
        Moment { frame, tau }: Moment,
    ) {
        self.release(physics);
        let (bodies, c) = (&physics.bodies, physics.bodies.c());
        // The oldest hook ended no later than the throw after it, so that says when its body is free.
        let is_forgotten =
            self.throws.get(1).is_some_and(|next| next.0 + self.reuse_delay(c) < bodies.now());
        let id = self
            .throws
            .pop_front_if(|_| is_forgotten)
            .map_or(bodies.find_slots(1), |throw| throw.1);
        self.throws.push_back((bodies.now(), id));
        // The factor 1.5 is for a pilot that speeds up behind its hook, which then takes longer to get
        // away.
        let expiry_tau = tau + 1.5 * self.handling.grapple.max_length / hook_speed(c);
        self.hook = Hook::Flying { body: id, expiry_tau };
        let start = Frame::new(frame.origin, hook_velocity(&frame, direction, c));
        let hook = Body {
            radius: HOOK_SIZE * bodies[self.body].size(),
            family: self.body,
            drive: Drive { supported: true, ..Drive::default() },
            ..Body::new(id, Role::Hook, bodies.spacetime().worldline(start, true), 1.0)
        };
        physics.spawn(id, hook.spawned());
    }

    /// Ties a rope to what its hook has hit, if that is within range.
    pub fn catch(&mut self, physics: &mut Physics, ProbeHit { target, point, .. }: ProbeHit) {
        let anchor = match target {
            Collider::Wall(_) => End::Fixed(point.point),
            Collider::Body(id) => match physics.bodies[id].role {
                Role::Strut { ends } => End::centre(ends[usize::from(point.share > 0.5)]),
                _ => End::On(id, drawn_place(&physics.bodies, id, point.point)),
            },
        };
        self.release(physics);
        let length = rest_distance(&physics.bodies, [End::centre(self.body), anchor]);
        if length <= self.handling.grapple.max_length {
            self.tie(physics, anchor, length);
        }
    }

    /// Hangs the pilot on a rope of this rest length.
    pub fn tie(&mut self, Physics { bodies, links, .. }: &mut Physics, anchor: End, length: f64) {
        let (ends, grapple) = ([End::centre(self.body), anchor], self.handling.grapple);
        let rope = Link {
            made: bodies.now(),
            breaks_at: grapple.breaks_at,
            stretched_length: rest_distance(bodies, ends),
            ..Link::rope(ends, length.max(grapple.min_length), grapple.stiffness, grapple.damping)
        };
        links.forget_broken_before(bodies.now() - self.reuse_delay(bodies.c()));
        self.hook = Hook::Caught { link: links.tie(bodies, rope) };
        for id in ends.map(|end| end.yielding_body(bodies)).into_iter().flatten() {
            bodies.end_manoeuvre(id);
            bodies.relaunch(id);
        }
    }

    pub(super) fn release(&mut self, physics: &mut Physics) {
        match std::mem::replace(&mut self.hook, Hook::Idle) {
            Hook::Flying { body, .. } => physics.end(body, EndCause::Removed),
            Hook::Caught { link } => physics.links.untie(&mut physics.bodies, link),
            Hook::Idle => {}
        }
    }

    /// Reels by one tick, and returns whether that has changed the rope.
    pub(super) fn tick_grapple(&self, physics: &mut Physics, tick: f64) -> bool {
        let Some((link, rope)) = self.rope(&physics.links) else { return false };
        let (grapple, gamma) = (self.handling.grapple, rope.ends[0].now(&physics.bodies).1.gamma());
        let length = rope.length + self.reel * grapple.reel_speed * tick / gamma;
        physics.links.set_length(link, length.clamp(grapple.min_length, grapple.max_length))
    }

    /// Breaks the rope if something has come between its ends.
    pub(super) fn check_rope(&mut self, physics: &mut Physics) {
        let Some((link, rope)) = self.rope(&physics.links) else { return };
        let (Physics { bodies, predictor, .. }, now) = (&*physics, physics.bodies.now());
        if first_cut(bodies, predictor, rope, now, None) == Found::At(now) {
            let report = physics.links.snap(&mut physics.bodies, link);
            physics.happenings.push(report);
        }
    }

    /// The world time at which `check_rope` must be called, for the sake of the bodies that have `changed` or of all.
    pub(super) fn next_rope_check(
        &self,
        (bodies, predictor, links): Scene,
        changed: Option<&[BodyId]>,
    ) -> f64 {
        let Some((_, rope)) = self.rope(links) else { return f64::INFINITY };
        let ends = || rope.ends.into_iter().filter_map(End::body);
        let changed = changed.filter(|changed| !ends().any(|id| changed.contains(&id)));
        let until = ends().map(|id| bodies.course_ends(id)).fold(f64::INFINITY, f64::min);
        first_cut(bodies, predictor, rope, until, changed).time()
    }
}

/// When something tall first lies across a rope, up to the world time `until`. Only the bodies `among` are
/// tried, if any are given.
fn first_cut(
    bodies: &Bodies,
    predictor: &Predictor,
    rope: &Link,
    until: f64,
    among: Option<&[BodyId]>,
) -> Found {
    let line = |time| {
        let [from, to] = rope.ends.map(|end| end.at(bodies, time).0);
        [from, from.lerp(to, 1.0 - UNCUT)]
    };
    let pace = |time| {
        let anchor =
            rope.ends[1].body().map(|id| bodies.pace(id, time).plus(bodies[id].edge_speed()));
        let own = bodies.pace(rope.ends[0].body().unwrap_or_default(), time);
        anchor.map_or(own, |anchor| own.against(anchor))
    };
    let (now, ends @ [from, to]) = (bodies.now(), line(bodies.now()));
    // Nothing that is farther off than the rope is long need be tried until the rope has come that far.
    let (length, own_pace) = (from.distance(to).max(rope.length), pace(now));
    let mut first = Found::NotBefore(until.min(time_after(now, own_pace.time_for(length))));
    let mut try_cut = |collider, distance: f64| {
        let speed = predictor.top_speed(collider);
        let until = first.time().min(predictor.bounded_until(collider));
        if distance > UNCUT * length && now + own_pace.plus(speed).time_for(distance) > until {
            return;
        }
        let found = first_time((now, until), |time| {
            let pace = pace(time).plus(speed);
            let thickness = THICKNESS * length + 4.0 * f64::EPSILON * pace.speed * time;
            let gap = distance_to_segment(bodies, collider, time, line(time)) - thickness;
            Look {
                gap,
                safe: pace.time_for(gap),
                smooth: pace.time_for(0.05 * extent(bodies, collider).min(length)),
            }
        });
        if matches!(found, Found::At(_)) || found.time() < until {
            first = found;
        }
    };
    let families = rope.ends.map(|end| end.body().map(|id| bodies[id].family));
    let mut try_body = |id: BodyId| {
        let (body, proxy) = (&bodies[id], predictor.proxy(id));
        if body.is_solid()
            && !body.is_probe()
            && body.height.is_infinite()
            && !families.contains(&Some(body.family))
        {
            try_cut(Collider::Body(id), segment_distance(proxy.at(now), from, to) - proxy.radius);
        }
    };
    match among {
        Some(ids) => ids.iter().copied().for_each(try_body),
        None => {
            (0..bodies.next_id()).for_each(&mut try_body);
            bodies.walls().visit_near(ends, length, |edge| {
                let wall = bodies.walls().edge(edge);
                if wall.height.is_infinite() {
                    try_cut(Collider::Wall(edge), segment_gap(wall.ends, ends));
                }
            });
        }
    }
    first
}
