//! A collider's disc and sides at one world time, in world coordinates, for things that are lines: beams and ropes.

use super::pair_frame::PairFrame;
use super::pose::{Corner, ellipse};
use crate::DVec2;
use crate::body::{Bodies, Collider};
use crate::common::effort;
use crate::shape::{segment_distance, segment_gap};
use crate::spacetime::FourVelocity;
use glam::DMat2;

#[derive(Clone, Copy, Debug)]
pub enum Feature {
    Disc {
        centre: DVec2,
        radius: f64,
        /// Makes an offset from the centre into one in the disc's own frame, where it is round.
        to_rest: DMat2,
        /// The most and the least by which that lengthens one.
        stretches: [f64; 2],
        velocity: FourVelocity,
    },
    Side([Corner; 2]),
}

impl Feature {
    /// A distance by which it is at least away from a segment. It is 0 or less only if they meet.
    pub fn distance_to(&self, ends: [DVec2; 2]) -> f64 {
        match *self {
            Self::Side(corners) => segment_gap(corners.map(|corner| corner.at), ends),
            Self::Disc { centre, radius, to_rest, stretches: [widest, narrowest], .. } => {
                let [from, to] = ends.map(|end| to_rest * (end - centre));

                let at_rest = (segment_distance(DVec2::ZERO, from, to) - radius) / widest;
                at_rest.max(segment_distance(centre, ends[0], ends[1]) - radius / narrowest)
            }
        }
    }
}

/// Calls `found` with the number and the shape of each feature of a collider, or of the one that is `wanted`.
pub fn visit_features(
    bodies: &Bodies,
    collider: Collider,
    (time, wanted): (f64, Option<u32>),
    mut found: impl FnMut(u32, Feature),
) {
    bodies.effort().spend(effort::PAIR / 2);
    let body = match collider {
        Collider::Body(id) => &bodies[id],
        Collider::Wall(edge) => {
            let ends = bodies.walls().edge(edge).ends;
            return found(0, Feature::Side(ends.map(|at| Corner { at, beta: DVec2::ZERO })));
        }
    };
    if let Some(ends) = PairFrame::new(bodies, time).strut(body) {
        let corner =
            |end: super::ContractedDisc| Corner { at: end.position, beta: end.velocity.beta() };
        return found(0, Feature::Side(ends.map(corner)));
    }
    if body.has_solid_disc() && wanted.is_none_or(|number| number == 0) {
        let frame = body.at(time, bodies.c()).frame;
        let (centre, velocity) = (frame.origin.position, frame.velocity);
        let column = |axis| velocity.stretch(bodies.spacetime().chart(centre).to_local(axis));
        let to_rest = DMat2::from_cols(column(DVec2::X), column(DVec2::Y));
        let stretches = ellipse(to_rest, to_rest.determinant()).0;
        found(0, Feature::Disc { centre, radius: body.radius, to_rest, stretches, velocity });
    }
    let pair_frame = PairFrame::new(bodies, time).around(body);
    let Some(outline) = (wanted != Some(0)).then(|| pair_frame.outline(body, true)).flatten()
    else {
        return;
    };
    let sides = &outline.graph.outline.sides;
    let numbers = wanted.map_or(1..=sides.len() as u32, |number| number..=number);
    bodies.effort().spend(effort::NEIGHBOUR * numbers.clone().count() as u64);
    for number in numbers {
        let corners = sides[number as usize - 1].ends.map(|end| outline.vertex(end));
        found(
            number,
            Feature::Side(
                corners.map(|corner| Corner { at: pair_frame.on_map(corner.at), ..corner }),
            ),
        );
    }
}

/// A distance by which a collider is at least away from a segment at a world time. It is 0 or less only if they meet.
pub fn distance_to_segment(
    bodies: &Bodies,
    collider: Collider,
    time: f64,
    ends: [DVec2; 2],
) -> f64 {
    let mut least = f64::INFINITY;
    visit_features(bodies, collider, (time, None), |_, feature| {
        least = least.min(feature.distance_to(ends))
    });
    least
}

/// The length against which a collider's motion counts as small.
pub fn extent(bodies: &Bodies, collider: Collider) -> f64 {
    match collider {
        Collider::Wall(edge) => {
            bodies.walls().edge(edge).ends[0].distance(bodies.walls().edge(edge).ends[1])
        }
        Collider::Body(id) => super::pair_size(bodies, (id, collider)),
    }
}
