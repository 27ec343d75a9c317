//! The light that one source sends in a span of time: two rays, and all the rays between them.

use crate::body::{Bodies, BodyId, Collider};
use crate::common::effort;
use crate::spacetime::{FourVelocity, Frame, Spacetime, Worldline};
use crate::{DVec2, Event};
use std::sync::Arc;

/// The `gamma v / c` of a worldline that stands for a ray. Its frequency in any other frame is in
/// proportion to its gamma there.
pub const RAY_GAMMA: f64 = 1e20;
/// A beam that bends, turns or speeds up is within this part of its range of where it should be.
const TOLERANCE: f64 = 1e-4;
/// The part of its range that a beam is thick, so that rounding lets nothing by.
const THICKNESS: f64 = 1e-9;
/// A ribbon of bent rays is no longer than this part of its range.
pub const LONGEST_BENT: f64 = 0.25;

/// What all the light of one laser has in common, also after mirrors.
#[derive(Clone, Copy, Debug)]
pub struct Light {
    pub sender: BodyId,
    pub is_deadly: bool,
    /// Infinite unless the beam is low.
    pub height: f64,
    pub range: f64,
}

impl Light {
    pub fn tolerance(&self) -> f64 {
        TOLERANCE * self.range
    }
}

/// How a ray starts, as an observer at rest there measures it.
#[derive(Clone, Copy, Debug)]
pub struct Launch {
    pub origin: Event,
    pub direction: DVec2,
    pub frequency: f64,
    /// The world time at which it has flown its range.
    pub expires: f64,
}

impl Launch {
    pub fn frame(&self) -> Frame {
        Frame::new(self.origin, FourVelocity::from_proper(self.direction * RAY_GAMMA))
    }
}

#[derive(Debug)]
pub struct Ray {
    pub launch: Launch,
    /// At the start, in world coordinates.
    pub velocity: DVec2,
    /// Its frequency times the lapse, which stays the same along it.
    colour: f64,
    /// `None` unless gravity bends it enough to matter.
    pub path: Option<Worldline>,
}

impl Ray {
    pub fn new(bodies: &Bodies, launch: Launch, light: &Light) -> Self {
        let (spacetime, c) = (bodies.spacetime(), bodies.c());
        let chart = spacetime.chart(launch.origin.position);
        let velocity = chart.to_map(launch.direction) * (c * chart.lapse);
        let straight =
            Self { launch, velocity, colour: launch.frequency * chart.lapse, path: None };
        if spacetime.is_flat() {
            return straight;
        }
        // Its ribbon needs it for as long as the ray behind it lasts.
        let needed = launch.expires + LONGEST_BENT * light.range / c;
        let mut path = spacetime.worldline(launch.frame(), false);
        while path.last().end_time() < needed && !bodies.is_effort_exhausted() {
            bodies.effort().spend(effort::CURVE);
            let Ok(piece) = spacetime.carry_on(path.last()) else { break };
            path.extend(piece);
        }
        let bent = Self { path: Some(path), ..straight };
        let bend = bent.at(launch.expires, c).distance(straight.at(launch.expires, c));
        if bend > 0.1 * light.tolerance() { bent } else { straight }
    }

    /// Its frame at a world time after its start, if it is bent. One that is swallowed stays where it ends.
    fn bent_frame(&self, time: f64, c: f64) -> Option<Frame> {
        let path = self.path.as_ref().filter(|_| time > self.launch.origin.time)?;
        Some(path.at_time(time.min(path.last().end_time()), c).frame)
    }

    pub fn at(&self, time: f64, c: f64) -> DVec2 {
        let Event { time: born, position } = self.launch.origin;
        self.bent_frame(time, c)
            .map_or(position + self.velocity * (time - born), |frame| frame.origin.position)
    }

    fn direction_at(&self, time: f64, c: f64) -> DVec2 {
        self.bent_frame(time, c).map_or(self.launch.direction, |frame| frame.velocity.beta())
    }
}

/// Each of its rays is named by a share, from 0 for the first to 1 for the last. At any one time they lie
/// on a straight line.
#[derive(Debug)]
pub struct Ribbon {
    pub rays: [Arc<Ray>; 2],
    pub light: Light,
    /// The feature of the mirror that it comes from, which it cannot hit.
    pub mirror: Option<(Collider, u32)>,
    /// Nothing stops a ray this near its start, which may be off by as much.
    pub muzzle: f64,
    /// The same for all the ribbons that follow each other from one source.
    pub beam: u64,
}

/// A ribbon at one world time.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    /// A share near the rays that are alive, and its place.
    pub share: f64,
    pub place: DVec2,
    /// The change of place for a change of share by 1. It points toward the source.
    pub slope: DVec2,
}

impl Line {
    pub fn at(&self, share: f64) -> DVec2 {
        self.place + self.slope * (share - self.share)
    }

    pub fn share_of(&self, place: DVec2) -> f64 {
        self.share + self.slope.dot(place - self.place) / self.slope.length_squared()
    }
}

impl Ribbon {
    fn between(&self, share: f64, of: impl Fn(&Ray) -> f64) -> f64 {
        of(&self.rays[0]) + (of(&self.rays[1]) - of(&self.rays[0])) * share
    }

    fn share_where(&self, value: f64, of: impl Fn(&Ray) -> f64) -> f64 {
        (value - of(&self.rays[0])) / (of(&self.rays[1]) - of(&self.rays[0])).max(f64::MIN_POSITIVE)
    }

    /// The world time at which a ray starts.
    pub fn birth(&self, share: f64) -> f64 {
        self.between(share, |ray| ray.launch.origin.time)
    }

    /// The world time at which a ray has flown its range.
    pub fn expiry(&self, share: f64) -> f64 {
        self.between(share, |ray| ray.launch.expires)
    }

    pub fn share_born_at(&self, time: f64) -> f64 {
        self.share_where(time, |ray| ray.launch.origin.time)
    }

    pub fn share_expiring_at(&self, time: f64) -> f64 {
        self.share_where(time, |ray| ray.launch.expires)
    }

    pub fn is_bent(&self) -> bool {
        self.rays.iter().any(|ray| ray.path.is_some())
    }

    pub fn thickness(&self) -> f64 {
        THICKNESS * self.light.range
            + 16.0 * f64::EPSILON * self.rays[0].launch.origin.position.abs().element_sum()
    }

    /// The distance along it that the digits of a world time can tell apart.
    pub fn resolution(&self, c: f64) -> f64 {
        self.thickness() + 8.0 * f64::EPSILON * c * self.expiry(1.0)
    }

    pub fn line(&self, time: f64, c: f64) -> Line {
        self.line_around(self.share_born_at(time).clamp(0.0, 1.0), time, c)
    }

    /// Its line at a world time, with the most digits near one ray.
    pub fn line_around(&self, share: f64, time: f64, c: f64) -> Line {
        let [first, last] = &self.rays;
        if self.is_bent() {
            let place = first.at(time, c);
            return Line { share: 0.0, place, slope: last.at(time, c) - place };
        }
        // The first and the last ray may be far away, so their places are not subtracted.
        let (from, to) = (first.launch.origin, last.launch.origin);
        let (duration, turn, travel) =
            (to.time - from.time, last.velocity - first.velocity, to.position - from.position);
        let flown = (first.velocity + turn * share) * (time - self.birth(share));
        Line {
            share,
            place: from.position + travel * share + flown
                - turn * (share * (1.0 - share) * duration),
            slope: travel + turn * (time - from.time) - last.velocity * duration,
        }
    }

    /// One of its rays as it is at a world time.
    pub fn ray_at(&self, share: f64, time: f64, spacetime: &Spacetime) -> Launch {
        let position = self.line_around(share, time, spacetime.c()).at(share);
        let [first, last] = self.rays.each_ref().map(|ray| ray.direction_at(time, spacetime.c()));
        Launch {
            origin: Event::new(time, position),
            direction: first.lerp(last, share).normalize_or(first),
            frequency: self.between(share, |ray| ray.colour) / spacetime.chart(position).lapse,
            expires: self.expiry(share),
        }
    }

    /// How far its ray with the same start is from `ray`: there, and at most. A frequency that is off by
    /// some part counts as that part of the range.
    pub fn errors(&self, ray: &Ray, c: f64) -> [f64; 2] {
        let (born, expires) = (ray.launch.origin.time, ray.launch.expires);
        let share = self.share_born_at(born);
        let off = |time| self.line_around(share, time, c).at(share).distance(ray.at(time, c));
        let shift = (self.between(share, |ray| ray.colour) / ray.colour - 1.0).abs();
        [
            off(born),
            off(born)
                .max(off(born.midpoint(expires)))
                .max(off(expires))
                .max(shift * self.light.range),
        ]
    }
}
