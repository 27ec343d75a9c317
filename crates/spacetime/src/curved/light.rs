//! The paths of light from any place to one eye, in each spacetime.

use super::star_light::{EXACT, QUICK};
use super::star_rays;
use super::star_table::{MAX_EYE_RADIUS, StarTable};
use crate::{Chart, DVec2, Gravity, Spacetime};
use std::f64::consts::{PI, TAU};
use std::sync::Arc;

/// A path of light from a source to the eye. Its vectors are measured by observers at rest there.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    /// The world time that the light takes.
    pub delay: f64,
    /// From the eye toward the source's image. Its length is the affine distance, which in flat
    /// spacetime is the ordinary one.
    pub offset: DVec2,
    /// The unit direction in which the light leaves the source.
    pub leaving: DVec2,
    /// Whether the path exists: a cone's second image does so only in a wedge behind the tip.
    pub arrives: bool,
}

/// Which way light goes round the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Winding {
    Short,
    Long,
    /// Whichever way sweeps an angle nearer to this one, in radians.
    Like(f64),
}

/// Where light has come from. In the shadow of a horizon that is on or behind it, with an infinite delay.
#[derive(Clone, Copy, Debug)]
pub struct Source {
    pub position: DVec2,
    /// In world time.
    pub delay: f64,
}

/// An observer at rest at one place, to which rays are traced.
#[derive(Clone, Debug)]
pub struct Eye {
    spacetime: Spacetime,
    pub position: DVec2,
    pub chart: Chart,
    table: Option<Arc<StarTable>>,
}

#[inline]
fn unit(vector: DVec2) -> DVec2 {
    let length = vector.length_squared().sqrt();
    if length > 0.0 { vector / length } else { DVec2::ZERO }
}

impl Eye {
    pub fn new(spacetime: Spacetime, position: DVec2) -> Self {
        Self { spacetime, position, chart: spacetime.chart(position), table: None }
    }

    /// Makes later rays round a star come from a table, which is faster and less exact.
    pub fn use_ray_table(&mut self) {
        if let Gravity::Star { gm } = self.spacetime.gravity() {
            let radius = self.position.length() * self.spacetime.c().powi(2) / gm;
            self.table =
                (2.01..MAX_EYE_RADIUS).contains(&radius).then(|| Arc::new(StarTable::new(radius)));
        }
    }

    /// The angle about the origin from the eye to `source`.
    #[inline]
    pub fn angle_to(&self, source: DVec2, winding: Winding) -> f64 {
        let short = libm::atan2(self.position.perp_dot(source), self.position.dot(source));
        let long = short - TAU.copysign(short);
        match winding {
            Winding::Like(angle) if (long - angle).abs() < (short - angle).abs() => long,
            Winding::Long => long,
            _ => short,
        }
    }

    /// The delay of the quickest light from `source`, to about 1e-5. What is at a horizon counts as just above it.
    pub fn rough_delay(&self, source: DVec2) -> f64 {
        let (Gravity::Star { gm }, c) = (self.spacetime.gravity(), self.spacetime.c()) else {
            return self.ray(source, Winding::Short).delay;
        };
        let mass = gm / (c * c);
        let [eye, radius] = [self.position, source].map(|at| (at.length() / mass).max(2.01));
        let ray = QUICK.ray(eye, radius, self.angle_to(source, Winding::Short).abs(), None);
        ray.slowness * ray.offset.length() * mass / c
    }

    /// The path of light from `source`, a position in world coordinates, to the eye.
    #[inline]
    pub fn ray(&self, source: DVec2, winding: Winding) -> Ray {
        let (c, apart, outward) = (self.spacetime.c(), source - self.position, self.chart.outward);
        match self.spacetime.gravity() {
            Gravity::Uniform { g } => {
                // Flat spacetime, seen from hyperbolas whose radii are the heights above the horizon.
                let [ours, theirs] =
                    [self.chart, self.spacetime.chart(source)].map(|chart| chart.lapse * c * c / g);
                let rise = |height: f64| DVec2::new(0.0, 0.5 * apart.length_squared() / height);
                let delay =
                    2.0 * c / g * libm::asinh(0.5 * apart.length() / (ours * theirs).sqrt());
                Ray {
                    delay,
                    offset: apart + rise(ours),
                    leaving: unit(rise(theirs) - apart),
                    arrives: true,
                }
            }
            Gravity::Cone { .. } => {
                // Straight lines, once the cone is unrolled.
                let angle = self.angle_to(source, winding) * self.chart.scales.1;
                let turn = DVec2::from_angle(angle.clamp(-PI, PI));
                let offset = turn * source.length() - DVec2::X * self.position.length();
                let leaving =
                    unit(source).rotate(DVec2::new(turn.x, -turn.y).rotate(-unit(offset)));
                Ray {
                    delay: offset.length() / c,
                    offset: outward.rotate(offset),
                    leaving,
                    arrives: angle.abs() < PI,
                }
            }
            Gravity::Star { gm } => {
                let (mass, angle, distance) =
                    (gm / (c * c), self.angle_to(source, winding), source.length_squared().sqrt());
                let radius = (distance / mass).max(2.0 + 1e-12);
                let ray = match &self.table {
                    Some(table) => table.ray(radius, angle.abs()),
                    None => EXACT.ray(
                        (self.position.length() / mass).max(2.0 + 1e-12),
                        radius,
                        angle.abs(),
                        None,
                    ),
                };
                let mirror = DVec2::new(1.0, angle.signum());
                let (offset, leaving) = (
                    outward.rotate(ray.offset * mirror) * mass,
                    unit(source.rotate(ray.leaving * mirror)),
                );
                Ray {
                    delay: ray.slowness * offset.length_squared().sqrt() / c,
                    offset,
                    leaving,
                    arrives: true,
                }
            }
            Gravity::None => Ray {
                delay: apart.length() / c,
                offset: apart,
                leaving: -unit(apart),
                arrives: true,
            },
        }
    }

    /// Follows back the light whose images are at `offsets`: the inverse of [`ray`](Self::ray). Past a star,
    /// each step is the part `stride` of the distance from it.
    pub fn sources(&self, offsets: &[DVec2], stride: f64) -> Vec<Source> {
        let (Gravity::Star { gm }, c) = (self.spacetime.gravity(), self.spacetime.c()) else {
            return offsets.iter().map(|&offset| self.source_in_closed_form(offset)).collect();
        };
        let follow = |some: &[DVec2]| {
            let lanes = std::array::from_fn(|lane| some[lane % some.len()]);
            star_rays::follow(self, lanes, gm / (c * c), c, stride).into_iter().take(some.len())
        };
        offsets.chunks(star_rays::LANES).flat_map(follow).collect()
    }

    /// One such source, in any spacetime but a star's.
    fn source_in_closed_form(&self, offset: DVec2) -> Source {
        let (c, outward) = (self.spacetime.c(), self.chart.outward);
        let position = match self.spacetime.gravity() {
            Gravity::Uniform { g } => {
                let height = self.chart.lapse * c * c / g;
                let squares = (2.0 * height * offset.y - offset.x * offset.x).max(-height * height);
                let theirs = (height * height + squares).sqrt();
                let position = self.position + DVec2::new(offset.x, squares / (theirs + height));
                if theirs == 0.0 {
                    return Source { position, delay: f64::INFINITY };
                }
                position
            }
            Gravity::Cone { .. } => {
                let unrolled = self.position + offset;
                let turn = DVec2::from_angle(outward.angle_to(unrolled) / self.chart.scales.1);
                let position = outward.rotate(turn) * unrolled.length();
                return Source { position, delay: offset.length() / c };
            }
            Gravity::None | Gravity::Star { .. } => self.position + offset,
        };
        Source { position, delay: self.ray(position, Winding::Short).delay }
    }
}
