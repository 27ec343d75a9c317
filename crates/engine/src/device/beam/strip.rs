//! An unbroken run of a ribbon's rays. Each of its two ends flies on freely, or is being eaten by something.

use super::EmitterId;
use super::contact::{Crossing, Surface, cross_collider};
use super::ribbon::{Launch, Line, Ribbon};
use crate::body::{Bodies, Collider};
use crate::common::{Window, crossing};
use crate::geometry::extent;
use std::cmp::Ordering;
use std::sync::Arc;

/// The indices of a strip's ends. The front has the lower share.
pub const FRONT: usize = 0;
pub const TAIL: usize = 1;

/// An end's contact with the feature that absorbs its rays.
#[derive(Clone, Copy, Debug)]
pub struct Pin {
    pub feature: (Collider, u32),
    /// The world times between which it lasts.
    pub span: (f64, f64),
    /// The band of the device that it lights, and on which side of that the frequency is.
    pub band: (Window, Ordering),
    /// What sends the reflection, if the feature is a mirror.
    pub reflection: Option<EmitterId>,
}

#[derive(Clone, Copy, Debug)]
pub struct End {
    /// Its last ray; if it is pinned, the last when that began.
    pub share: f64,
    pub pin: Option<Pin>,
}

impl End {
    pub fn free(share: f64) -> Self {
        Self { share, pin: None }
    }
}

#[derive(Clone, Debug)]
pub struct Strip {
    pub ribbon: Arc<Ribbon>,
    pub ends: [End; 2],
}

/// On which side of a band a frequency lies.
pub fn side_of(band: Window, frequency: f64) -> Ordering {
    match band.gaps(frequency).map(|gap| gap > 0.0) {
        [true, _] => Ordering::Less,
        [_, true] => Ordering::Greater,
        _ => Ordering::Equal,
    }
}

impl Strip {
    /// Whether its source is still adding to its tail at a world time.
    pub fn is_growing(&self, time: f64) -> bool {
        self.ribbon.share_born_at(time) < self.ends[TAIL].share
    }

    fn crossing(&self, bodies: &Bodies, pin: &Pin, line: &Line, time: f64) -> Option<Crossing> {
        cross_collider(bodies, pin.feature, (line, time), self.ribbon.thickness())
    }

    /// The surface at which a pinned end is eaten at a world time, and the ray that gets there then.
    pub fn arrival(&self, bodies: &Bodies, end: usize, time: f64) -> Option<(Surface, Launch)> {
        let line = self.ribbon.line(time, bodies.c());
        let surface =
            self.crossing(bodies, self.ends[end].pin.as_ref()?, &line, time)?.surfaces[1 - end];
        Some((surface, self.ribbon.ray_at(surface.share, time, bodies.spacetime())))
    }

    /// The share of an end at a world time, as far as its pin goes.
    pub fn eaten_to(&self, bodies: &Bodies, end: usize, time: f64) -> f64 {
        let End { share, pin } = self.ends[end];
        let reached = pin.filter(|pin| time >= pin.span.0).and_then(|pin| {
            let time = time.min(pin.span.1);
            self.crossing(bodies, &pin, &self.ribbon.line(time, bodies.c()), time)
        });
        reached.map_or(share, |crossing| match end {
            FRONT => share.max(crossing.surfaces[1].share),
            _ => share.min(crossing.surfaces[0].share),
        })
    }

    /// The shares between which its rays are alive at a world time; the wrong way round if none is.
    pub fn alive(&self, bodies: &Bodies, time: f64) -> [f64; 2] {
        [
            self.eaten_to(bodies, FRONT, time).max(self.ribbon.share_expiring_at(time)),
            self.eaten_to(bodies, TAIL, time).min(self.ribbon.share_born_at(time)),
        ]
    }

    /// The world time, up to `until`, at which one of its rays was eaten or had flown its range.
    pub fn end_of_ray(&self, bodies: &Bodies, share: f64, until: f64) -> Option<f64> {
        let left = |time| {
            let front = self.eaten_to(bodies, FRONT, time).max(self.ribbon.share_expiring_at(time));
            (share - front).min(self.eaten_to(bodies, TAIL, time) - share).next_up()
        };
        let born = self.ribbon.birth(share);
        (left(until) <= 0.0).then(|| {
            if left(born) <= 0.0 {
                born
            } else {
                crossing((born, left(born)), (until, left(until)), left)
            }
        })
    }

    /// Above 0 while any of it is left. It outlasts its last ray by a little, so that a sensor has the
    /// next strip's light before it loses this one's.
    pub fn life(&self, bodies: &Bodies, time: f64) -> f64 {
        let [front, tail] = self.alive(bodies, time);
        let to_come = self.ends[TAIL].share - self.ribbon.share_born_at(time);
        let length = self.ribbon.line(time, bodies.c()).slope.length();
        ((tail - front) * length + 4.0 * self.ribbon.resolution(bodies.c())).max(to_come * length)
    }

    /// Above 0 while an end's pin holds: the feature lies across the line, within its reach, and rays run into it.
    pub fn grip(&self, bodies: &Bodies, end: usize, time: f64) -> f64 {
        let (Some(pin), ribbon) = (&self.ends[end].pin, &self.ribbon) else { return f64::INFINITY };
        let line = ribbon.line(time, bodies.c());
        let Some(Crossing { margin, surfaces }) = self.crossing(bodies, pin, &line, time) else {
            return -1.0;
        };
        let (surface, slack) = (surfaces[1 - end], ribbon.resolution(bodies.c()));
        let closing = surface
            .closing(&ribbon.ray_at(surface.share, time, bodies.spacetime()), bodies.spacetime())
            .1;
        let within_range =
            (surfaces[1].share - ribbon.share_expiring_at(time)) * line.slope.length() + slack;
        let ahead = match self.is_growing(time) {
            true => (ribbon.share_born_at(time) - surfaces[0].share) * line.slope.length() + slack,
            false => f64::INFINITY,
        };
        let below = -self.height_over(bodies, pin.feature.0, time);
        margin
            .min(closing * extent(bodies, pin.feature.0))
            .min(within_range)
            .min(ahead)
            .min(below.next_up())
    }

    /// Above 0 while the frequency at a pinned end stays on its side of the band.
    pub fn tuning(&self, bodies: &Bodies, end: usize, time: f64) -> f64 {
        let band =
            self.ends[end].pin.map(|pin| pin.band).filter(|band| band.0 != Window::default());
        let Some(((band, side), (surface, ray))) =
            band.and_then(|band| Some((band, self.arrival(bodies, end, time)?)))
        else {
            return f64::INFINITY;
        };
        let [below, above] = band.gaps(surface.received(&ray));
        match side {
            Ordering::Less => below,
            Ordering::Greater => above,
            Ordering::Equal => (-below.max(above)).next_up(),
        }
    }

    /// How far above the beam a collider has jumped; minus infinity unless the beam is low.
    pub fn height_over(&self, bodies: &Bodies, collider: Collider, time: f64) -> f64 {
        let height = match collider {
            Collider::Body(id) => bodies.height_at_time(bodies.root(id), time),
            Collider::Wall(_) => 0.0,
        };
        height - self.ribbon.light.height
    }
}
