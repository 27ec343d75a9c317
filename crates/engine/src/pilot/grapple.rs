//! The hook, and the rope that it becomes.

use super::state::Pilot;
use crate::DVec2;
use crate::body::{Bodies, Body, BodyId, Collider, EndCause, Role};
use crate::contact::ProbeHit;
use crate::link::{End, Link, LinkId, Links, rest_distance};
use crate::physics::Physics;
use crate::shape::{inverse_rotation, signed_distance};
use crate::spacetime::{Drive, FourVelocity, Frame, Moment};

/// The hook's radius, as a fraction of the thrower's.
const HOOK_SIZE: f64 = 0.1;
/// Seconds after which a spent hook's body is used again, and a broken rope is forgotten.
const REUSE_DELAY: f64 = 60.0;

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
    (0.99 * c).min(80.0)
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
    /// The pilot's rope, while that is intact.
    fn rope<'l>(&self, links: &'l Links) -> Option<(LinkId, &'l Link)> {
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
            Some(swing) if self.reel == 0.0 && swing.centripetal > 1e-6 => GrappleState::Swinging,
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
            self.throws.get(1).is_some_and(|next| next.0 + REUSE_DELAY < bodies.now());
        let id =
            self.throws.pop_front_if(|_| is_forgotten).map_or(bodies.next_id(), |throw| throw.1);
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
        let (Physics { bodies, links, .. }, grapple) = (physics, self.handling.grapple);
        let ends = [End::centre(self.body), anchor];
        let length = rest_distance(bodies, ends);
        if length > grapple.max_length {
            return;
        }
        let rope = Link {
            made: bodies.now(),
            breaks_at: grapple.breaks_at,
            stretched_length: length,
            ..Link::rope(ends, length.max(grapple.min_length), grapple.stiffness, grapple.damping)
        };
        links.forget_broken_before(bodies.now() - REUSE_DELAY);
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

    /// Reels by one tick, and breaks the rope if something has come between its ends. Returns whether
    /// there was a rope.
    pub(super) fn tick_grapple(&self, physics: &mut Physics, tick: f64) -> bool {
        let Some((link, rope)) = self.rope(&physics.links) else { return false };
        if is_obstructed(physics, rope, tick) {
            let report = physics.links.snap(&mut physics.bodies, link);
            physics.happenings.push(report);
        } else {
            let (grapple, gamma) =
                (self.handling.grapple, rope.ends[0].now(&physics.bodies).1.gamma());
            let length = rope.length + self.reel * grapple.reel_speed * tick / gamma;
            physics.links.set_length(link, length.clamp(grapple.min_length, grapple.max_length));
        }
        true
    }
}

/// Whether anything tall lies across a rope, or has been swept over by it in the last tick.
fn is_obstructed(physics: &Physics, rope: &Link, tick: f64) -> bool {
    let bodies = &physics.bodies;
    let [from, to] = rope.ends.map(|end| end.now(bodies).0);
    let families = rope.ends.map(|end| end.body().map(|id| bodies[id].family));
    let blocks = |collider| match collider {
        Collider::Body(id) => {
            !families.contains(&Some(bodies[id].family)) && bodies[id].height.is_infinite()
        }
        Collider::Wall(edge) => bodies.walls().edge(edge).height.is_infinite(),
    };
    // A wall that points at the anchor is swept over between two ticks, never met at one.
    let swept = [from, from.lerp(to, 0.999), rope.ends[0].at(bodies, bodies.now() - tick).0];
    let mut walls = bodies.walls().edges.iter().filter(|edge| edge.height.is_infinite());
    walls.any(|edge| edge.ends.iter().any(|&corner| signed_distance(corner, &swept) < 0.0))
        || physics.raycast((swept[0], swept[1]), bodies.now(), blocks).is_some()
}
