//! The area that something covers at one world time, for sensors and queries. Unlike in a contact, only
//! whether and where two areas touch matters, and every closed outline has an inside.

use super::disc_disc::{ContractedDisc, Pairing};
use super::feature::{Feature, visit_features};
use crate::DVec2;
use crate::body::{Bodies, BodyId, Collider};
use crate::shape::{nearest_share, segment_crossing, sides};
use crate::spacetime::FourVelocity;
use glam::DMat2;

#[derive(Clone, Debug, Default)]
pub struct Silhouette {
    discs: Vec<Ellipse>,
    /// Each has whether it is part of a closed outline. A point is a side of no length.
    sides: Vec<([DVec2; 2], bool)>,
}

#[derive(Clone, Copy, Debug)]
struct Ellipse {
    disc: ContractedDisc,
    /// Makes an offset from the centre into one in the disc's own frame, where it is round.
    to_rest: DMat2,
    /// The most by which that lengthens one.
    stretch: f64,
}

/// How two silhouettes lie to each other.
#[derive(Clone, Copy, Debug)]
pub struct Separation {
    /// They overlap at 0 and below. Their borders are at least its size apart, or else cross.
    pub gap: f64,
    /// Where their borders are nearest.
    pub point: DVec2,
    /// From the second toward the first; zero if the borders cross.
    pub normal: DVec2,
}

impl Separation {
    fn flipped(self) -> Self {
        Self { normal: -self.normal, ..self }
    }
}

fn nearest_on(point: DVec2, [from, to]: [DVec2; 2]) -> DVec2 {
    if from == to { from } else { from.lerp(to, nearest_share(point, from, to)) }
}

fn two_sides(ours: [DVec2; 2], theirs: [DVec2; 2]) -> Separation {
    if let Some((share, _)) = segment_crossing(ours.into(), theirs.into()) {
        return Separation { gap: 0.0, point: ours[0].lerp(ours[1], share), normal: DVec2::ZERO };
    }
    let pairs = ours
        .map(|end| (end, nearest_on(end, theirs)))
        .into_iter()
        .chain(theirs.map(|end| (nearest_on(end, ours), end)));
    let (from, to) =
        pairs.min_by(|a, b| a.0.distance(a.1).total_cmp(&b.0.distance(b.1))).unwrap_or_default();
    Separation {
        gap: from.distance(to),
        point: from.midpoint(to),
        normal: (from - to).normalize_or_zero(),
    }
}

impl Ellipse {
    fn against_side(&self, ends: [DVec2; 2]) -> Separation {
        let nearest =
            nearest_on(DVec2::ZERO, ends.map(|end| self.to_rest * (end - self.disc.position)));
        Separation {
            gap: (nearest.length() - self.disc.radius) / self.stretch,
            point: self.disc.position + self.to_rest.inverse() * nearest,
            normal: -(self.to_rest.transpose() * nearest).normalize_or_zero(),
        }
    }

    fn against(&self, other: &Self, bodies: &Bodies) -> Separation {
        let (centre, chart) = (other.disc.position, bodies.spacetime().chart(other.disc.position));
        let ours =
            ContractedDisc { position: chart.to_local(self.disc.position - centre), ..self.disc };
        let touch = Pairing::new(&ours, &ContractedDisc { position: DVec2::ZERO, ..other.disc })
            .touch(bodies.c());
        Separation {
            gap: touch.gap / chart.distortion(),
            point: centre + chart.to_map(touch.point),
            normal: touch.normal,
        }
    }
}

impl Silhouette {
    /// A disc at rest.
    pub fn disc(position: DVec2, radius: f64) -> Self {
        let disc = ContractedDisc { position, velocity: FourVelocity::REST, radius };
        Self {
            discs: vec![Ellipse { disc, to_rest: DMat2::IDENTITY, stretch: 1.0 }],
            sides: Vec::new(),
        }
    }

    /// A polygon; or for one corner a point, and for two a line.
    pub fn polygon(corners: &[DVec2]) -> Self {
        let sides = match *corners {
            [point] => vec![([point; 2], false)],
            _ => sides(corners, corners.len() > 2)
                .map(|ends| (ends.into(), corners.len() > 2))
                .collect(),
        };
        Self { discs: Vec::new(), sides }
    }

    /// A body with its `parts`, at a world time. One with no solid disc or edges is its centre.
    pub fn of(bodies: &Bodies, id: BodyId, parts: impl Iterator<Item = BodyId>, time: f64) -> Self {
        let mut found = Self::default();
        for id in parts.filter(|&part| bodies[part].ended().is_none()).chain([id]) {
            let outline = bodies[id].solid_graph().map(|graph| &graph.outline);
            visit_features(
                bodies,
                Collider::Body(id),
                (time, None),
                |number, feature| match feature {
                    Feature::Disc { centre, radius, to_rest, stretches, velocity } => {
                        let disc = ContractedDisc { position: centre, velocity, radius };
                        found.discs.push(Ellipse { disc, to_rest, stretch: stretches[0] });
                    }
                    Feature::Side(ends) => {
                        let is_in_ring = outline
                            .is_some_and(|outline| outline.sides[number as usize - 1].is_in_ring);
                        found.sides.push((ends.map(|end| end.at), is_in_ring));
                    }
                },
            );
        }
        if found.discs.is_empty() && found.sides.is_empty() {
            return Self::polygon(&[bodies[id].at(time, bodies.c()).frame.origin.position]);
        }
        found
    }

    fn encloses(&self, point: DVec2) -> bool {
        let is_crossed = |&&([from, to], is_in_ring): &&([DVec2; 2], bool)| {
            is_in_ring
                && (from.y > point.y) != (to.y > point.y)
                && ((to - from).perp_dot(point - from) > 0.0) == (to.y > from.y)
        };
        self.sides.iter().filter(is_crossed).count() % 2 == 1
    }

    fn encloses_part_of(&self, other: &Self) -> bool {
        let mut places = other
            .discs
            .iter()
            .map(|one| one.disc.position)
            .chain(other.sides.iter().map(|side| side.0[0]));
        places.any(|place| self.encloses(place))
    }

    pub fn against(&self, other: &Self, bodies: &Bodies) -> Separation {
        let mut least = Separation { gap: f64::INFINITY, point: DVec2::ZERO, normal: DVec2::ZERO };
        let mut offer =
            |found: Separation| least = if found.gap < least.gap { found } else { least };
        for ours in &self.discs {
            other.discs.iter().for_each(|theirs| offer(ours.against(theirs, bodies)));
            other.sides.iter().for_each(|theirs| offer(ours.against_side(theirs.0)));
        }
        for ours in &self.sides {
            other.discs.iter().for_each(|theirs| offer(theirs.against_side(ours.0).flipped()));
            other.sides.iter().for_each(|theirs| offer(two_sides(ours.0, theirs.0)));
        }
        let is_inside =
            least.gap > 0.0 && (self.encloses_part_of(other) || other.encloses_part_of(self));
        Separation { gap: if is_inside { -least.gap } else { least.gap }, ..least }
    }
}
