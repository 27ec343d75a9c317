//! Where the line of a ribbon meets one feature of a collider.

use super::ribbon::{Launch, Line};
use crate::DVec2;
use crate::body::{Bodies, Collider};
use crate::geometry::{Feature, visit_features};
use crate::spacetime::{FourVector, FourVelocity, Spacetime};

/// A place at which a line enters or leaves a feature.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub share: f64,
    /// In world coordinates, out of the feature.
    pub normal: DVec2,
    /// The velocity of the feature there, over `c`.
    pub beta: DVec2,
    /// Whether it is the tip of a side that lies along the line, and so has no face to mirror in.
    pub is_tip: bool,
}

impl Surface {
    /// The normal as an observer at rest there measures it, and how fast `ray` closes in along it, over `c`.
    pub fn closing(&self, ray: &Launch, spacetime: &Spacetime) -> (DVec2, f64) {
        let normal = spacetime.chart(ray.origin.position).to_map(self.normal).normalize();
        (normal, normal.dot(self.beta - ray.direction))
    }

    /// The frequency of `ray` in the feature's frame.
    pub fn received(&self, ray: &Launch) -> f64 {
        ray.frequency
            * FourVelocity::along(FourVector::new(1.0, self.beta)).gamma()
            * (1.0 - self.beta.dot(ray.direction))
    }

    /// The ray that a mirror here makes of `ray`: its wave vector, reflected in the mirror's worldsheet.
    pub fn reflect(&self, ray: Launch, spacetime: &Spacetime) -> Launch {
        let (normal, closing) = self.closing(&ray, spacetime);
        let speed = normal.dot(self.beta);
        let kick = 2.0 * closing / ((1.0 - speed) * (1.0 + speed));
        let direction = (ray.direction + normal * kick).normalize_or(normal);
        Launch { direction, frequency: ray.frequency * (1.0 + kick * speed), ..ray }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    /// How far the line could move aside and still meet the feature; negative if it misses.
    pub margin: f64,
    /// Its ends: that of the lower share, and that of the higher.
    pub surfaces: [Surface; 2],
}

/// Where a line of this `thickness` meets a feature. A side goes on beyond its corners if the line has none.
pub fn cross(line: &Line, feature: &Feature, thickness: f64) -> Crossing {
    let along = line.slope.normalize_or(DVec2::X);
    match *feature {
        Feature::Disc { centre, radius, to_rest, stretches: [widest, _], velocity } => {
            let (offset, slope) = (to_rest * (line.place - centre), to_rest * line.slope);
            let (radius, miss) =
                (radius + thickness * widest, offset.perp_dot(slope).abs() / slope.length());
            let middle = -offset.dot(slope) / slope.length_squared();
            let half = ((radius - miss) * (radius + miss)).max(0.0).sqrt() / slope.length();
            let surface = |step: f64| Surface {
                share: line.share + step,
                normal: (to_rest.transpose() * (offset + slope * step)).normalize_or(along),
                beta: velocity.beta(),
                is_tip: false,
            };
            Crossing {
                margin: (radius - miss) / widest,
                surfaces: [middle - half, middle + half].map(surface),
            }
        }
        Feature::Side([from, to]) => {
            let [first, second] = [from, to].map(|corner| along.perp_dot(corner.at - line.place));
            let is_tip = first.abs().max(second.abs()) <= thickness || first == second;
            let parts =
                match [-thickness, thickness].map(|height| (height - first) / (second - first)) {
                    _ if is_tip => [0.0, 1.0],
                    parts if thickness == 0.0 => parts,
                    parts => parts.map(|part| part.clamp(0.0, 1.0)),
                };
            let face = if is_tip { along } else { (to.at - from.at).perp().normalize() };
            let normal = face * face.dot(along).signum();
            let mut surfaces = parts.map(|part| from.lerp(to, part)).map(|corner| Surface {
                share: line.share_of(corner.at),
                normal,
                beta: corner.beta,
                is_tip,
            });
            surfaces.sort_by(|a, b| a.share.total_cmp(&b.share));
            surfaces[0].normal = -normal;
            let nearest = first.abs().min(second.abs());
            Crossing {
                margin: thickness
                    + if (first < 0.0) != (second < 0.0) { nearest } else { -nearest },
                surfaces,
            }
        }
    }
}

/// The same for one feature of a collider, as it is at a world time.
pub fn cross_collider(
    bodies: &Bodies,
    (collider, number): (Collider, u32),
    (line, time): (&Line, f64),
    thickness: f64,
) -> Option<Crossing> {
    let mut found = None;
    visit_features(bodies, collider, (time, Some(number)), |_, feature| {
        found = Some(cross(line, &feature, thickness))
    });
    found
}
