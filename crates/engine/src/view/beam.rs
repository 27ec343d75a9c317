//! The beams in a view.

use super::View;
use crate::Sight;
use crate::body::Bodies;
use crate::common::crossing;
use crate::device::{RAY_GAMMA, Ray, Ribbon, Strip};
use crate::eye::Sighting;
use crate::spacetime::Worldline;

/// A beam has a point at least this many times in its range, so that a view can curve it.
const POINTS_PER_RANGE: f64 = 64.0;

/// One point of a beam in a [`View`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flash {
    /// Where it is.
    pub at: Sighting,
    /// Its frequency as the observer would measure it, as a multiple of green's.
    pub frequency: f64,
    /// Whether the beam goes on unbroken from the one before it.
    pub is_joined: bool,
    /// Whether a jump can clear it.
    pub is_low: bool,
    /// Whether a hit loses the level.
    pub is_deadly: bool,
}

impl Flash {
    fn lerp(self, other: Self, share: f64) -> Self {
        let blend = |ours: f64, theirs: f64| ours + (theirs - ours) * share;
        let at = Sighting {
            position: self.at.position.lerp(other.at.position, share),
            velocity: self.at.velocity.lerp(other.at.velocity, share),
            time: blend(self.at.time, other.at.time),
            ..self.at
        };
        Self { at, frequency: blend(self.frequency, other.frequency), ..self }
    }
}

impl View<'_> {
    /// Points along all beams, each beam from its front to its tail. The ends of each unbroken part are among them.
    pub fn flashes(&self) -> Vec<Flash> {
        // Light that is yet to be sent exists only in a copy that has run ahead.
        let world = self.futures.first().filter(|_| self.sight == Sight::Now).unwrap_or(self.world);
        let beams = world.layers().devices.beams();
        let mut strips: Vec<_> = beams.past().iter().chain(beams.live()).collect();
        let start = |strip: &Strip| strip.ribbon.birth(strip.ends[0].share);
        strips
            .sort_by(|a, b| a.ribbon.beam.cmp(&b.ribbon.beam).then(start(a).total_cmp(&start(b))));
        let (mut flashes, mut last, mut last_ray) =
            (Vec::new(), None::<(u64, f64)>, None::<(&Ray, Option<Flash>)>);
        for strip @ Strip { ribbon, .. } in strips {
            let ends = ribbon.is_bent().then(|| {
                ribbon.rays.each_ref().map(|ray| {
                    let known = last_ray.filter(|known| std::ptr::eq(known.0, &**ray));
                    last_ray.insert(known.unwrap_or_else(|| (ray, self.bent_ray(ribbon, ray)))).1
                })
            });
            let point = |share: f64| match ends {
                Some([first, last]) => Some(first?.lerp(last?, share)),
                None => self.straight_ray(ribbon, share),
            };
            let Some([front, tail]) = shown_shares(world.bodies(), strip, &point) else { continue };
            let length = (ribbon.birth(tail) - ribbon.birth(front)) * world.c();
            let count = (POINTS_PER_RANGE * length / ribbon.light.range)
                .ceil()
                .clamp(1.0, 4.0 * POINTS_PER_RANGE) as u32;
            let follows =
                last.replace((ribbon.beam, ribbon.birth(tail))).is_some_and(|(beam, birth)| {
                    beam == ribbon.beam
                        && (ribbon.birth(front) - birth) * world.c()
                            <= 0.01 * ribbon.light.tolerance()
                });
            flashes.extend((0..=count).filter_map(|step| {
                let flash = point(front + (tail - front) * f64::from(step) / f64::from(count))?;
                Some(Flash { is_joined: follows || step > 0, ..flash })
            }));
        }
        flashes
    }

    fn straight_ray(&self, ribbon: &Ribbon, share: f64) -> Option<Flash> {
        let spacetime = self.world.spacetime();
        let ray = ribbon.ray_at(share, ribbon.birth(share), spacetime);
        self.flash_on(
            ribbon,
            &Worldline::new(spacetime.glide(ray.frame(), 0.0, 0.0)),
            ray.frequency,
        )
    }

    fn bent_ray(&self, ribbon: &Ribbon, ray: &Ray) -> Option<Flash> {
        match &ray.path {
            Some(path) => self.flash_on(ribbon, path, ray.launch.frequency),
            None => self.straight_ray(ribbon, ribbon.share_born_at(ray.launch.origin.time)),
        }
    }

    /// Where the view meets the worldline of a ray that has started with this `frequency`.
    fn flash_on(&self, ribbon: &Ribbon, worldline: &Worldline, frequency: f64) -> Option<Flash> {
        let crossing = self.eye.cross(worldline)?;
        Some(Flash {
            at: self.eye.sighting(crossing),
            frequency: frequency * crossing.velocity.gamma() / RAY_GAMMA,
            is_joined: false,
            is_low: ribbon.light.height.is_finite(),
            is_deadly: ribbon.light.is_deadly,
        })
    }
}

/// The shares between which a strip's rays are alive where the view meets them.
fn shown_shares(
    bodies: &Bodies,
    strip: &Strip,
    point: &impl Fn(f64) -> Option<Flash>,
) -> Option<[f64; 2]> {
    let mut shares = strip.ends.map(|end| end.share);
    for (end, sign) in [(0, 1.0), (1, -1.0)] {
        // A ray that the view does not meet is yet to come into it.
        let outside = |share: f64| {
            point(share)
                .map_or(-sign, |flash| sign * (strip.alive(bodies, flash.at.time)[end] - share))
        };
        let [own, other] = [end, 1 - end].map(|end| (shares[end], outside(shares[end])));
        if other.1 > 0.0 || shares[0] >= shares[1] {
            return None;
        } else if own.1 > 0.0 {
            shares[end] = crossing(own, other, outside);
        }
    }
    Some(shares)
}
