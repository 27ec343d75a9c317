//! A straight or circular edge.

use super::{nearest_share, segment_distance};
use crate::DVec2;
use crate::spacetime::{FourVelocity, find_root};

/// The shape of an edge in one slice. A place on it is given by its share: the parameter from 0 at
/// `from` to 1 at `to`.
#[derive(Clone, Copy, Debug)]
pub struct Curve {
    pub from: DVec2,
    pub to: DVec2,
    /// `None` for a straight edge. An arc's radius is positive if it bulges to the left.
    pub radius: Option<f64>,
}

/// An arc is `middle + along sin(angle) + outward (cos(angle) - 1)` for angles within `half`.
struct ArcForm {
    middle: DVec2,
    along: DVec2,
    outward: DVec2,
    half: f64,
}

impl ArcForm {
    /// The place at `angle`, and its derivative by the angle.
    fn at(&self, angle: f64) -> (DVec2, DVec2) {
        let (sin, cos) = libm::sincos(0.5 * angle);
        let (sine, versine) = (2.0 * sin * cos, 2.0 * sin * sin);
        (
            self.middle + self.along * sine - self.outward * versine,
            self.along * (1.0 - versine) - self.outward * sine,
        )
    }
}

impl Curve {
    pub fn straight(from: DVec2, to: DVec2) -> Self {
        Self { from, to, radius: None }
    }

    fn arc(&self) -> Option<ArcForm> {
        let radius = self.radius?;
        let direction = (self.to - self.from).try_normalize()?;
        let sine = (0.5 * self.from.distance(self.to) / radius.abs()).min(1.0);
        let versine = sine * sine / (1.0 + (1.0 - sine * sine).sqrt());
        let outward = direction.perp() * radius;
        Some(ArcForm {
            middle: self.from.midpoint(self.to) + outward * versine,
            along: direction * radius.abs(),
            outward,
            half: libm::asin(sine),
        })
    }

    /// The angle through which it turns; 0 if it is straight.
    pub fn turning(&self) -> f64 {
        self.arc().map_or(0.0, |arc| 2.0 * arc.half)
    }

    /// The place at `share`, and its derivative by the share.
    pub fn at(&self, share: f64) -> (DVec2, DVec2) {
        match self.arc() {
            Some(arc) => {
                let (place, slope) = arc.at((2.0 * share - 1.0) * arc.half);
                (place, slope * (2.0 * arc.half))
            }
            None => (self.from + (self.to - self.from) * share, self.to - self.from),
        }
    }

    /// The centre of an arc's circle.
    pub fn arc_centre(&self) -> Option<DVec2> {
        self.arc().map(|arc| arc.middle - arc.outward)
    }

    pub fn distance(&self, point: DVec2) -> f64 {
        let Some(arc) = self.arc() else { return segment_distance(point, self.from, self.to) };
        let spoke = point - arc.middle + arc.outward;
        if libm::atan2(spoke.dot(arc.along), spoke.dot(arc.outward)).abs() <= arc.half {
            (spoke.length() - arc.along.length()).abs()
        } else {
            point.distance(self.from).min(point.distance(self.to))
        }
    }

    /// The greatest distance of any place from the origin.
    pub fn reach(&self) -> f64 {
        let ends = self.from.length().max(self.to.length());
        self.arc().map_or(ends, |arc| {
            let hub = arc.middle - arc.outward;
            let angle = libm::atan2(hub.dot(arc.along), hub.dot(arc.outward));
            ends.max(arc.at(angle.clamp(-arc.half, arc.half)).0.length())
        })
    }

    /// Calls `found` with each share at which a disc at `centre`, contracted by `velocity`, would
    /// first touch as it grew. A segment has one such place; an arc can have up to three.
    pub fn nearest_places(
        &self,
        centre: DVec2,
        velocity: FourVelocity,
        mut found: impl FnMut(f64),
    ) {
        // Stretching undoes the contraction: the disc is round again, and an arc is an ellipse.
        let stretched = |point: DVec2| velocity.stretch(point - centre);
        let Some(arc) = self.arc() else {
            return found(nearest_share(DVec2::ZERO, stretched(self.from), stretched(self.to)));
        };
        let (along, outward) = (velocity.stretch(arc.along), velocity.stretch(arc.outward));
        let ellipse = ArcForm { middle: stretched(arc.middle), along, outward, half: arc.half };
        let receding = |angle: f64| {
            let (place, slope) = ellipse.at(angle);
            let inward = ellipse.middle - outward - place;
            (place.dot(slope), slope.length_squared() + place.dot(inward))
        };
        // Its slope has at most one root between the ends of the ellipse's axes and the two angles at which
        // tan^3 = -b y / (a x), with a and b the half axes, and x and y the centre's place along them.
        let major = velocity.proper().normalize_or(DVec2::X);
        let offset = centre - arc.middle + arc.outward;
        let between = DVec2::new(
            libm::cbrt(major.dot(offset) * velocity.gamma().powi(2)),
            -libm::cbrt(major.perp_dot(offset)),
        );
        // Even samples in between keep a root that falls on one of those from hiding its neighbour.
        let mut bounds = [1.0, 1.0, 1.0, -0.75, -0.5, -0.25, 0.0, 0.25, 0.5, 0.75, 1.0]
            .map(|part| part * arc.half);
        for (bound, spoke) in bounds.iter_mut().zip([major, major.perp(), major.rotate(between)]) {
            let angle = libm::atan(spoke.dot(arc.along) / spoke.dot(arc.outward));
            *bound = if angle.abs() < arc.half { angle } else { arc.half };
        }
        bounds.sort_by(f64::total_cmp);
        let (mut low, mut before) = (-arc.half, receding(-arc.half).0);
        if before >= 0.0 {
            found(0.0);
        }
        for &high in bounds.chunk_by(PartialEq::eq).map(|same| &same[0]) {
            let after = receding(high).0;
            if before < 0.0 && after >= 0.0 {
                let guess = low + (high - low) * before / (before - after);
                // A positive slope keeps Newton's first step on the side of the minimum.
                let rising = |angle| {
                    let (value, slope) = receding(angle);
                    (value, slope.abs())
                };
                let nearest = find_root(rising, (low, high), guess, 1e-15).unwrap_or(guess);
                found(0.5 + 0.5 * nearest / arc.half);
            }
            (low, before) = (high, after);
        }
        if before < 0.0 {
            found(1.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_place_on_an_arc_is_found_for_a_disc_of_any_speed() {
        let curve =
            Curve { from: DVec2::new(-7.0, 0.0), to: DVec2::new(7.0, 0.0), radius: Some(7.0) };
        for step in (0..3000).map(f64::from) {
            let centre = DVec2::from_angle(step) * (9.0 * (step * 0.618).fract());
            let speed = libm::exp(8.0 * (step * 0.414).fract() - 3.0);
            let velocity = FourVelocity::from_proper(DVec2::from_angle(2.3 * step) * speed);
            let distance = |share: f64| velocity.stretch(curve.at(share).0 - centre).length();
            let mut found = f64::INFINITY;
            curve.nearest_places(centre, velocity, |share| found = found.min(distance(share)));
            let sampled = (0..=2000).map(|share| distance(f64::from(share) / 2e3));
            assert!(found <= sampled.fold(f64::INFINITY, f64::min) + 1e-9, "{centre} {velocity:?}");
        }
    }
}
