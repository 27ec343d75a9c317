//! A laser or a mirror, which sends one ribbon after another.

use super::StripId;
use super::contact::cross_collider;
use super::ribbon::{LONGEST_BENT, Launch, Light, Ray, Ribbon};
use crate::DVec2;
use crate::body::{Bodies, BodyId, Collider};
use crate::common::time_after;
use crate::spacetime::{FourVector, Frame};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum Source {
    /// It shines along `direction` of the sender's own axes, which turn with its spin.
    Laser {
        direction: DVec2,
        frequency: f64,
    },
    Mirror {
        incoming: Arc<Ribbon>,
        feature: (Collider, u32),
    },
}

#[derive(Clone, Debug)]
pub struct Emitter {
    pub source: Source,
    pub light: Light,
    /// See [`Ribbon::beam`].
    pub beam: u64,
    /// The strip that it is adding to.
    pub strip: Option<StripId>,
    /// The ray with which the next ribbon starts, if that follows on smoothly.
    pub next_ray: Option<Arc<Ray>>,
    /// The duration to try first for the next ribbon.
    pub duration: f64,
    /// The world time at which the next ribbon starts.
    pub due: f64,
}

/// The ray that leaves `frame` along its own `direction`, with a `frequency` in that frame.
pub fn launch_from(frame: &Frame, direction: DVec2, frequency: f64, lasts: f64) -> Launch {
    let wave = frame.to_world(FourVector::new(1.0, direction));
    Launch {
        origin: frame.origin,
        direction: wave.space.normalize(),
        frequency: frequency * wave.ct,
        expires: frame.origin.time + lasts,
    }
}

impl Emitter {
    /// The body whose course it depends on.
    pub fn body(&self) -> Option<BodyId> {
        match self.source {
            Source::Laser { .. } => Some(self.light.sender),
            Source::Mirror { feature: (Collider::Body(id), _), .. } => Some(id),
            Source::Mirror { .. } => None,
        }
    }

    /// The ray that it sends at a world time, if its body keeps its course.
    fn ray_at(&self, bodies: &Bodies, time: f64) -> Option<Ray> {
        let launch = match &self.source {
            Source::Laser { direction, frequency } => {
                let body = &bodies[self.light.sender];
                let mut moment = body.at(time, bodies.c());
                moment.frame.origin.time = time;
                launch_from(
                    &moment.frame,
                    body.turn(moment.tau).rotate(*direction),
                    *frequency,
                    self.light.range / bodies.c(),
                )
            }
            Source::Mirror { incoming, feature } => {
                let surface = cross_collider(
                    bodies,
                    *feature,
                    (&incoming.line(time, bodies.c()), time),
                    0.0,
                )?
                .surfaces[1];
                let ray = incoming.ray_at(surface.share, time, bodies.spacetime());
                Some(surface.reflect(ray, bodies.spacetime()))
                    .filter(|ray| ray.frequency > 0.0 && ray.origin.position.is_finite())?
            }
        };
        Some(Ray::new(bodies, launch, &self.light))
    }

    /// The world time at which its body's course, or the motion of its parts, next bends.
    fn next_bend(&self, bodies: &Bodies) -> f64 {
        let (Some(id), now) = (self.body(), bodies.now()) else { return f64::INFINITY };
        let key = Some(bodies[id].next_key(bodies.moment(id).tau)).filter(|key| key.is_finite());
        (now + bodies.pace(id, now).lasts)
            .min(key.map_or(f64::INFINITY, |key| bodies[id].time_at_clock(key, bodies.c())))
    }

    /// Whether a ribbon that it is sending still holds, after a change of its body's course.
    pub fn still_sends(&self, bodies: &Bodies, ribbon: &Ribbon) -> bool {
        let fits = |time| {
            self.ray_at(bodies, time)
                .is_some_and(|ray| ribbon.errors(&ray, bodies.c())[1] <= self.light.tolerance())
        };
        // A stepped body is asked again at its next tick.
        let until =
            self.body().map_or(f64::INFINITY, |id| bodies.course_ends(id)).min(ribbon.birth(1.0));
        ribbon.birth(1.0) <= self.next_bend(bodies) && fits(bodies.now()) && fits(until)
    }

    /// The longest ribbon from the present on whose middle ray is within the tolerance.
    pub fn next_ribbon(&mut self, bodies: &Bodies) -> Option<Ribbon> {
        let (now, c, tolerance) = (bodies.now(), bodies.c(), self.light.tolerance());
        let (shortest, bend) =
            ((tolerance / c).max(16.0 * f64::EPSILON * now), self.next_bend(bodies));
        self.due = time_after(now, shortest);
        let first = self.next_ray.take().or_else(|| self.ray_at(bodies, now).map(Arc::new))?;
        let mirror =
            if let Source::Mirror { feature, .. } = self.source { Some(feature) } else { None };
        let longest =
            if first.path.is_some() { LONGEST_BENT * self.light.range / c } else { f64::INFINITY };
        let mut duration = self.duration.min(longest);
        loop {
            // A ribbon ends just before a bend, so that it has nothing of what follows a kick.
            let end = (now + duration).min(bend.next_down()).max(now + shortest);
            let rays = self.ray_at(bodies, end).zip(self.ray_at(bodies, now.midpoint(end)));
            let tried = rays.map(|(last, middle)| {
                let ribbon = Ribbon {
                    rays: [first.clone(), Arc::new(last)],
                    light: self.light,
                    mirror,
                    muzzle: 0.0,
                    beam: self.beam,
                };
                let [at_start, most] = ribbon.errors(&middle, c);
                (
                    Ribbon { muzzle: 2.0 * at_start + 1e3 * ribbon.thickness(), ..ribbon },
                    most / tolerance,
                )
            });
            // The error goes with the square of the duration.
            let error = tried.as_ref().map_or(f64::INFINITY, |tried| tried.1);
            duration = (end - now) * (0.8 / error.sqrt()).clamp(0.1, 4.0);
            if error <= 1.0 || end <= now + shortest || bodies.is_effort_exhausted() {
                let (ribbon, is_at_bend) = (tried?.0, end.next_up() >= bend);
                self.duration =
                    if is_at_bend && error < 0.1 { duration.max(self.duration) } else { duration };
                (self.due, self.next_ray) = if is_at_bend {
                    (end.next_up(), None)
                } else {
                    (end, Some(ribbon.rays[1].clone()))
                };
                return Some(ribbon);
            } else if duration.is_nan() {
                duration = 0.0;
            }
        }
    }
}
