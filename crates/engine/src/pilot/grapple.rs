//! The hook, and the rope that it becomes.

use super::{Pilot, PilotView};
use crate::body::{Body, BodyId, Role};
use crate::contact::{Collider, ContactPoint};
use crate::force::{End, Link};
use crate::shape::{signed_distance, undoing};
use crate::spacetime::{Drive, FourVelocity, Frame, Moment};
use crate::{DVec2, Event, Who, World};

/// The aim is drawn to a disc that lies within this angle of the place that is pointed at.
const AIMING_ANGLE: f64 = 0.2;
/// The hook's radius, as a part of the thrower's.
const HOOK_SIZE: f64 = 0.1;
/// Seconds after which a spent hook or rope gives its place to a new one.
const REMEMBERED_FOR: f64 = 60.0;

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
    /// From end to end.
    pub length: f64,
    /// In newtons.
    pub tension: f64,
    /// `v^2 / L`, for the speed across the rope.
    pub centripetal: f64,
}

/// How to throw the hook at a place; see [`World::aim_grapple`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aim {
    /// For [`Input::Grapple`](crate::Input::Grapple).
    pub direction: DVec2,
    /// The place in the level at which it should catch, if there is one within range.
    pub catch: Option<DVec2>,
}

#[derive(Clone, Copy, Debug)]
pub enum Hook {
    Idle,
    Flying { body: BodyId, gives_up: f64 },
    Caught { link: usize },
}

impl Hook {
    /// The reading of the thrower's clock at which it has flown its range.
    pub fn gives_up(self) -> f64 {
        if let Self::Flying { gives_up, .. } = self { gives_up } else { f64::INFINITY }
    }
}

impl World {
    /// In the frame of the throw.
    fn hook_speed(&self) -> f64 {
        (0.99 * self.c()).min(80.0)
    }

    fn hook_velocity(&self, thrower: &Frame, direction: DVec2) -> FourVelocity {
        let own =
            FourVelocity::from_beta(direction.normalize_or_zero() * (self.hook_speed() / self.c()));
        thrower.world_velocity(own.unwrap_or(FourVelocity::REST))
    }

    fn rope(&self, pilot: &Pilot) -> Option<&Link> {
        let Hook::Caught { link } = pilot.hook else { return None };
        Some(&self.forces.links[link]).filter(|link| link.is_whole())
    }

    /// What the player's grapple is doing.
    pub fn grapple_state(&self) -> GrappleState {
        self.pilot(Who::Player).map_or(GrappleState::Idle, PilotView::grapple_state)
    }

    /// The rope's read-outs, while the player is attached.
    pub fn swing(&self) -> Option<Swing> {
        self.pilot(Who::Player)?.swing()
    }

    pub(super) fn swing_of(&self, pilot: &Pilot) -> Option<Swing> {
        let rope = self.rope(pilot)?;
        let [(player, velocity), (anchor, anchor_velocity)] =
            rope.ends.map(|end| self.present(end));
        let across = (player - anchor)
            .normalize_or_zero()
            .perp_dot(velocity.relative_to(anchor_velocity).beta())
            * self.c();
        let length = rope.stretched_length;
        Some(Swing {
            length,
            tension: rope.tension,
            centripetal: across * across / length.max(f64::MIN_POSITIVE),
        })
    }

    /// The throw that reaches `place` in the level, or a disc near the line to it. It allows for the
    /// player's motion and the disc's.
    pub fn aim_grapple(&self, place: DVec2) -> Option<Aim> {
        let (pilot, c) = (self.pilots.get(Who::Player).ok()?, self.c());
        let thrower = self.body(pilot.body).at(self.time, c).frame;
        let (from, range) = (thrower.origin.position, pilot.handling.grapple.max_length);
        let aim_at = |position: DVec2, velocity: FourVelocity| {
            // In the thrower's frame, the target is at  start + w t  and the hook at the distance  s t.
            let offset = self.spacetime.chart(from).to_local(position - from);
            let (event, w) = (
                thrower.coordinates(Event::new(self.time, from + offset), c),
                thrower.own_velocity(velocity).beta(),
            );
            let (start, s) = (event.space - w * event.ct, self.hook_speed() / c);
            let root = (start.dot(w).powi(2)
                + (s * s - w.length_squared()) * start.length_squared())
            .sqrt();
            let flight = start.length_squared() / (root - start.dot(w));
            let direction = Some(start + w * flight)
                .filter(|_| flight > 0.0)
                .and_then(DVec2::try_normalize)
                .or(start.try_normalize())?;
            let heading = self
                .spacetime
                .chart(from)
                .to_map(self.hook_velocity(&thrower, direction).proper())
                .normalize_or_zero();
            let line = if velocity == FourVelocity::REST {
                heading
            } else {
                (position - from).normalize_or_zero()
            };
            let hit = self.raycast(from, from + line * range, self.player());
            Some(Aim { direction, catch: hit.map(|hit| hit.point) })
        };
        let discs = self
            .bodies
            .iter()
            .filter(|body| body.is_solid() && body.family != pilot.body && body.radius > 0.0);
        let off_line = |frame: &Frame| (place - from).angle_to(frame.origin.position - from).abs();
        let nearest = (discs.filter(|body| matches!(body.role, Role::Scripted | Role::Free)))
            .map(|body| body.at(self.time, c).frame)
            .filter(|frame| {
                frame.origin.position.distance(from) <= range && off_line(frame) < AIMING_ANGLE
            })
            .min_by(|a, b| {
                a.origin.position.distance(place).total_cmp(&b.origin.position.distance(place))
            });
        nearest
            .and_then(|disc| aim_at(disc.origin.position, disc.velocity))
            .or_else(|| aim_at(place, FourVelocity::REST))
    }

    pub(super) fn throw_hook(&mut self, who: Who, direction: DVec2, Moment { frame, tau }: Moment) {
        self.release(who);
        let (fresh, speed, velocity) =
            (self.next_id(), self.hook_speed(), self.hook_velocity(&frame, direction));
        let pilot = &mut self.pilots[who];
        // Each hook had ended by the next throw.
        let is_forgotten =
            pilot.throws.get(1).is_some_and(|next| next.0 + REMEMBERED_FOR < self.now);
        let id = pilot.throws.pop_front_if(|_| is_forgotten).map_or(fresh, |throw| throw.1);
        pilot.throws.push_back((self.now, id));
        // A throw from a fast pilot is slow to leave it, on the pilot's own clock too.
        pilot.hook = Hook::Flying {
            body: id,
            gives_up: tau + 1.5 * pilot.handling.grapple.max_length / speed,
        };
        let drive = Drive { supported: true, ..Drive::default() };
        let worldline = self.spacetime.worldline(Frame::new(frame.origin, velocity), true);
        let (family, radius) = (pilot.body, HOOK_SIZE * self.bodies[pilot.body as usize].size());
        let mut hook = Body { radius, family, drive, ..Body::new(id, Role::Hook, worldline, 1.0) };
        hook.rare_mut().spawned = true;
        if id == fresh {
            self.bodies.push(hook);
            self.admit_bodies(id);
        } else {
            *self.body_mut(id) = hook;
            self.contacts.mark(id);
        }
    }

    /// `hook` has touched `collider`.
    pub(crate) fn catch(&mut self, hook: BodyId, collider: Collider, touch: &ContactPoint) {
        let Some(thrower) = self.pilots.of(self.body(hook).family) else { return };
        let (who, body, grapple) = (thrower.who, thrower.body, thrower.handling.grapple);
        let anchor = match collider {
            Collider::Wall(_) => End::Fixed(touch.point),
            Collider::Body(id) => match self.body(id).role {
                Role::Strut { ends } => End::centre(ends[usize::from(touch.share > 0.5)]),
                _ => End::On(id, self.drawn_place(id, touch.point)),
            },
        };
        self.release(who);
        let ends = [End::centre(body), anchor];
        let length = self.rest_distance(ends);
        if length > grapple.max_length {
            return;
        }
        let rope =
            Link::rope(ends, length.max(grapple.min_length), grapple.stiffness, grapple.damping);
        let mut link = self.tie(Link {
            made: self.now,
            breaks_at: grapple.breaks_at,
            stretched_length: length,
            ..rope
        });
        // Only the grapple's ropes are made in play. The new one takes the place of one long gone.
        let is_forgotten =
            |old: &Link| old.made.is_finite() && old.broken + REMEMBERED_FOR < self.now;
        if let Some(old) = self.forces.links.iter().position(is_forgotten) {
            self.forces.links.swap_remove(old);
            link = old;
            // The other pilot may never have let go of that rope after it broke.
            for pilot in &mut self.pilots.all {
                if matches!(pilot.hook, Hook::Caught { link } if link == old) {
                    pilot.hook = Hook::Idle;
                }
            }
        }
        self.pilots[who].hook = Hook::Caught { link };
        for id in ends.map(|end| self.yielding_body(end)).into_iter().flatten() {
            self.stop_autopilot(id);
            self.relaunch(id);
        }
    }

    /// Where `point` lies on a body as it is drawn. A plain disc is held by its centre, so that a
    /// swing round a peg is a circle.
    fn drawn_place(&self, id: BodyId, point: DVec2) -> DVec2 {
        let (Some(graph), Moment { frame, tau }) = (self.body(id).solid_graph(), self.moment(id))
        else {
            return DVec2::ZERO;
        };
        let offset =
            self.spacetime.chart(frame.origin.position).to_local(point - frame.origin.position);
        let turn = frame.turn.rotate(graph.turn(tau));
        undoing(turn).rotate(frame.velocity.stretch(offset))
    }

    pub(super) fn release(&mut self, who: Who) {
        match std::mem::replace(&mut self.pilots[who].hook, Hook::Idle) {
            Hook::Flying { body, .. } => self.end(body),
            Hook::Caught { link } => self.untie(link),
            Hook::Idle => {}
        }
        self.schedule_pilot(who);
    }

    /// Reels, and breaks the rope if something has come between its ends.
    pub(super) fn tend_grapple(&mut self, who: Who, tick: f64) -> bool {
        let pilot = &self.pilots[who];
        let (Hook::Caught { link }, Some(rope)) = (pilot.hook, self.rope(pilot)) else {
            return false;
        };
        let grapple = pilot.handling.grapple;
        let [(from, velocity), (to, _)] = rope.ends.map(|end| self.present(end));
        let reeled = pilot.reel * grapple.reel_speed * tick / velocity.gamma();
        let length = (rope.length + reeled).clamp(grapple.min_length, grapple.max_length);
        let families = rope.ends.map(|end| end.body().map(|id| self.body(id).family));
        let blocks = |collider| match collider {
            Collider::Body(id) => {
                !families.contains(&Some(self.body(id).family))
                    && self.body(id).height.is_infinite()
            }
            Collider::Wall(edge) => self.scenery.edges.edge(edge).height.is_infinite(),
        };
        // A wall that points at the anchor is swept over between two ticks, never met at one.
        let swept = [from, from.lerp(to, 0.999), self.end_at(rope.ends[0], self.now - tick).0];
        let mut walls = self.scenery.edges.edges.iter().filter(|edge| edge.height.is_infinite());
        let sweeps_a_corner =
            walls.any(|edge| edge.ends.iter().any(|&corner| signed_distance(corner, &swept) < 0.0));
        if sweeps_a_corner || self.cast((swept[0], swept[1]), self.now, blocks).is_some() {
            self.snap(link);
        } else {
            self.forces.links[link].length = length;
        }
        true
    }
}
