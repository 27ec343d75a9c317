//! A disc against the edges of a free body, which has its rest shape under an affine map.
//!
//! As drawn, the edges keep their true arcs and the disc is an ellipse. Any ellipse is a contracted disc,
//! so the nearest places are found as they are for one.

use super::disc_disc::{ContractedDisc, Pairing};
use super::disc_edge::{find, is_exposed, is_inner, place_below};
use super::manifold::ManifoldBuilder;
use super::pair_frame::PairFrame;
use super::piece::PlacedOutline;
use super::point::{ContactPoint, LocalContact, Rebound};
use super::pose::{Pose, ellipse};
use crate::DVec2;
use crate::shape::Curve;
use crate::spacetime::{FourVector, FourVelocity, RestState};
use glam::DMat2;

impl PairFrame<'_> {
    pub fn disc_and_outline(
        &self,
        disc: &ContractedDisc,
        outline: &PlacedOutline,
        out: &mut ManifoldBuilder,
    ) {
        let PlacedOutline { graph, pose, .. } = outline;
        let (to_drawn, area) = (pose.matrix.inverse(), pose.matrix.determinant());
        let contraction =
            DMat2::from_cols(disc.velocity.contract(DVec2::X), disc.velocity.contract(DVec2::Y));
        let ([long, short], heading) =
            ellipse(to_drawn * contraction, (disc.velocity.gamma() * area).recip());
        let drawn = ContractedDisc {
            position: pose.drawn(disc.position),
            velocity: FourVelocity::from_proper(
                heading * ((long - short) * (long + short)).sqrt() / short,
            ),
            radius: long * disc.radius,
        };
        let shrinking = ellipse(pose.matrix, area).0[1];
        let edge = |index| graph.curve(index, pose.tau);
        let point = |index: usize, share: f64| {
            let place = graph.drawn_place(index, share, pose.tau);
            self.placed(
                disc,
                pose,
                find(&drawn, &edge(index), share, FourVelocity::REST).0,
                (place, share),
                &edge(index),
            )
        };

        if outline.is_filled && graph.encloses(drawn.position, pose.tau) {
            let ring = (0..graph.edges.len()).filter(|&index| graph.edges[index].outside != 0.0);
            let depth = |&index: &usize| edge(index).distance(drawn.position);
            let index = ring.min_by(|a, b| depth(a).total_cmp(&depth(b))).unwrap_or(0);
            let share = place_below(drawn.position, &edge(index)).unwrap_or_else(|| {
                let Curve { from, to, .. } = edge(index);
                f64::from(drawn.position.distance(to) < drawn.position.distance(from))
            });
            let (place, slope) = edge(index).at(share);
            // The chords that stand for an arc enclose a sliver that the arc does not.
            if !is_inner(share)
                || graph.edges[index].outside * slope.perp_dot(drawn.position - place) <= 0.0
            {
                let outward = (place - drawn.position)
                    .normalize_or(slope.perp().normalize_or(DVec2::X) * graph.edges[index].outside);
                let thickness = drawn.radius * drawn.velocity.contract(outward).length();
                let gap = -place.distance(drawn.position) - thickness;
                let found = LocalContact {
                    gap,
                    thickness,
                    normal: outward,
                    place_velocity: FourVelocity::REST,
                    angle: None,
                    bend: 0.0,
                };
                out.is_near(gap * shrinking);
                let place = graph.drawn_place(index, share, pose.tau);
                return out.add(ContactPoint {
                    feature: index as u64,
                    ..self.placed(disc, pose, found, (place, share), &edge(index))
                });
            }
        }

        for index in 0..graph.edges.len() {
            if !out.is_near((edge(index).distance(drawn.position) - drawn.radius) * shrinking) {
                continue;
            }
            let feature = index as u64;
            edge(index).nearest_places(drawn.position, drawn.velocity, |share| {
                let nearest = point(index, share);
                let corner =
                    if share > 0.5 { graph.edges[index].to } else { graph.edges[index].from };
                let normal = (pose.matrix.transpose() * nearest.normal).normalize();
                if is_inner(share) || is_exposed(normal, graph.departures(corner, pose.tau)) {
                    out.add(ContactPoint { feature, ..nearest });
                } else if let Some(below) = place_below(drawn.position, &edge(index)) {
                    let face = point(index, below);
                    out.add(ContactPoint { feature, gap: face.gap.max(nearest.gap), ..face });
                }
            });
        }
        for index in (0..graph.points.len()).filter(|&index| graph.incident[index].is_empty()) {
            let place = graph.drawn_point(index, pose.tau);
            if out.is_near((place.at.distance(drawn.position) - drawn.radius) * shrinking) {
                let curve = Curve::straight(place.at, place.at);
                let found = find(&drawn, &curve, 0.0, FourVelocity::REST).0;
                let feature = (graph.edges.len() + index) as u64;
                out.add(ContactPoint {
                    feature,
                    ..self.placed(disc, pose, found, (place, 0.0), &curve)
                });
            }
        }
    }

    /// Brings a contact with a `place` that is `share` of the way along `curve`, found as drawn, into the pair's coordinates.
    fn placed(
        &self,
        disc: &ContractedDisc,
        pose: &Pose,
        found: LocalContact,
        (place, share): (RestState, f64),
        curve: &Curve,
    ) -> ContactPoint {
        let gradient = pose.matrix.inverse().transpose() * found.normal;
        let (scale, corner) = (gradient.length().recip(), pose.corner(place));
        let (normal, is_steady) =
            (gradient * scale, pose.turning_rate() == 0.0 && place.rate == DVec2::ZERO);
        let velocities = [disc.velocity, if is_steady { pose.velocity } else { corner.velocity() }];
        let is_corner = !is_inner(share);
        // Against a corner or an arc, the disc's centre goes round that centre of curvature.
        let hub = if is_corner { Some(place.at) } else { curve.arc_centre() };
        let curving = match hub.map(|at| pose.corner(RestState { at, ..place })) {
            Some(hub) => {
                let sliding = self.c * normal.perp_dot(disc.velocity.beta() - hub.beta);
                found.bend * sliding * sliding - normal.dot(pose.centripetal(hub.at))
            }
            None => {
                let face = pose.corner(RestState { at: pose.drawn(disc.position), ..place });
                let sliding = self.c * normal.perp_dot(disc.velocity.beta() - face.beta);
                2.0 * pose.turning_rate() * sliding - normal.dot(pose.centripetal(face.at))
            }
        };
        let rebound = match is_corner && is_steady && found.bend > 0.0 {
            // A corner is a disc of no size.
            true => {
                Pairing::new(
                    disc,
                    &ContractedDisc { position: corner.at, velocity: pose.velocity, radius: 0.0 },
                )
                .touch(self.c)
                .rebound
            }
            false => Rebound::Face(FourVector::new(normal.dot(corner.beta), normal)),
        };
        ContactPoint {
            gap: found.gap * scale,
            give: 0.5 * found.thickness * scale,
            normal,
            point: corner.at,
            closing: self.c * normal.dot(corner.beta - disc.velocity.beta()),
            lapse: 1.0,
            velocities,
            rebound,
            curving,
            feature: 0,
            share: 0.0,
            is_thin: false,
        }
    }
}
