//! The contact points of two convex pieces, by separating axes and clipping.

use super::manifold::ManifoldBuilder;
use super::pair_frame::PairFrame;
use super::piece::{ConvexPiece, PlacedOutline};
use super::point::{ContactPoint, LocalContact, Rebound};
use super::pose::Corner;
use crate::DVec2;
use crate::shape::{nearest_share, segment_distance};
use crate::spacetime::FourVector;

/// Two outlines may overlap by this part of their size while a tick sees to them.
const GIVE: f64 = 0.05;
/// The side from which two pieces last touched counts while they overlap by less than this part.
pub const DEEPEST_KNOWN: f64 = 0.2;

/// A face of the reference piece, and the corner of the incident piece that is least far out along its
/// normal.
#[derive(Clone, Copy)]
struct Axis {
    normal: DVec2,
    separation: f64,
    face: [usize; 2],
    support: usize,
    /// Whether the reference piece is the first of the pair.
    is_first: bool,
}

impl Axis {
    /// From the second piece toward the first.
    fn contact_normal(&self) -> DVec2 {
        if self.is_first { -self.normal } else { self.normal }
    }
}

/// Calls `found` with each face of `reference`, and whether the outlines round the two pieces let them
/// touch along it. A side has two faces, and an end of no length at each tip.
#[inline]
fn visit_axes(
    reference: &ConvexPiece,
    incident: &ConvexPiece,
    is_first: bool,
    found: &mut impl FnMut(Axis, bool),
) {
    let (ours, theirs) = (&reference.corners[..], &incident.corners[..]);
    let mut support = None;
    let mut offer = |face: [usize; 2], normal: DVec2, is_open: bool| {
        let height = |corner: usize| normal.dot(theirs[corner].at - ours[face[0]].at);
        let lowest = match support.filter(|_| ours.len() > 2 && theirs.len() > 8) {
            // As the faces go round, so does the support.
            Some(mut corner) => {
                for _ in 0..theirs.len() {
                    if height((corner + 1) % theirs.len()) > height(corner) {
                        break;
                    }
                    corner = (corner + 1) % theirs.len();
                }
                corner
            }
            None => (1..theirs.len())
                .fold(0, |low, next| if height(next) < height(low) { next } else { low }),
        };
        support = Some(lowest);
        let is_open = is_open && incident.is_exposed(lowest, -normal);
        found(
            Axis { normal, separation: height(lowest), face, support: lowest, is_first },
            is_open,
        );
    };
    for from in 0..if ours.len() > 1 { ours.len() } else { 0 } {
        let to = if from + 1 == ours.len() { 0 } else { from + 1 };
        let Some(along) = (ours[to].at - ours[from].at).try_normalize() else { continue };
        offer([from, to], -along.perp(), reference.cuts.get(from) != Some(&true));
        if ours.len() == 2 {
            offer([to, to], along, reference.neighbours[to].is_empty());
        }
    }
}

/// The axis that separates two pieces most; the best that is open; and the best that is open on the
/// `known` side.
#[inline]
fn best_axes(pair: [&ConvexPiece; 2], known: Option<DVec2>, size: f64) -> [Option<Axis>; 3] {
    let mut bests = [None::<Axis>; 3];
    // A tip wins a tie, so that two rods in one line meet end on.
    let rank = |axis: &Axis| {
        axis.separation + if axis.face[0] == axis.face[1] { 1e-9 * size } else { 0.0 }
    };
    let mut consider = |axis: Axis, is_open: bool| {
        let is_known = is_open && known.is_some_and(|known| known.dot(axis.contact_normal()) > 0.5);
        for (best, qualifies) in bests.iter_mut().zip([true, is_open, is_known]) {
            if qualifies && best.is_none_or(|best| rank(&axis) > rank(&best)) {
                *best = Some(axis);
            }
        }
    };
    visit_axes(pair[0], pair[1], true, &mut consider);
    visit_axes(pair[1], pair[0], false, &mut consider);
    bests
}

fn feature_of(pair: [&ConvexPiece; 2]) -> u64 {
    u64::from(pair[0].id) << 30 | u64::from(pair[1].id)
}

/// The face by which a polygon that is deep in a side of something larger goes back to where its centre is.
fn way_back(pair: [&ConvexPiece; 2], smaller: usize) -> Option<Axis> {
    let (polygon, side, mut found) = (pair[smaller], pair[1 - smaller], None);
    if polygon.corners.len() > 2 && side.corners.len() == 2 {
        visit_axes(side, polygon, smaller == 1, &mut |axis, _| {
            found = found.or(Some(axis)
                .filter(|axis| axis.face[0] != axis.face[1] && leads_to_centre(pair, axis)));
        });
    }
    found
}

/// Whether an axis pushes the smaller body of a pair to the side on which its centre is.
fn leads_to_centre(pair: [&ConvexPiece; 2], axis: &Axis) -> bool {
    let face = pair[usize::from(!axis.is_first)].corners[axis.face[0]].at;
    let (smaller, sign) =
        if pair[0].reach <= pair[1].reach { (pair[0], 1.0) } else { (pair[1], -1.0) };
    sign * axis.contact_normal().dot(smaller.spin.0 - face) > 0.0
}

impl PairFrame<'_> {
    /// Adds the contact points of two pieces of a pair of this `size`. `near` has all the pieces of each
    /// collider that are near the other.
    pub fn pieces(
        &self,
        pair: [&ConvexPiece; 2],
        near: [&[ConvexPiece]; 2],
        size: f64,
        out: &mut ManifoldBuilder,
    ) {
        let known = out.known_side(feature_of(pair));
        let [widest, open, mut as_known] = best_axes(pair, known, size);
        out.count_looks(4 * (pair[0].corners.len() + pair[1].corners.len()));
        let Some(widest) = widest.filter(|widest| out.is_near(widest.separation)) else { return };
        // A chain of edges that has gone partly through an edge belongs on the side of its centre.
        let smaller = usize::from(pair[0].reach > pair[1].reach);
        if known.is_none()
            && !leads_to_centre(pair, &widest)
            && near[smaller]
                .iter()
                .inspect(|_| out.count_looks(4))
                .any(|piece| piece.crosses(pair[1 - smaller], 1e-6 * size))
        {
            as_known = best_axes(pair, Some(-widest.contact_normal()), size)[2];
        }
        let alignment = |axis: &Axis| axis.contact_normal().dot(widest.contact_normal());
        if let Some(axis) = as_known
            && alignment(&axis) < 0.5
            && axis.separation > -DEEPEST_KNOWN * size
            && self.clip(pair, axis, size, f64::NEG_INFINITY, out)
        {
            return;
        }
        // If the shallowest way out is closed, a neighbouring piece takes the contact, as at a seam. An axis
        // that is nearly as shallow stands in for it, unless it leads out by the wrong side.
        let stands_in = |open: &Axis| {
            let is_opposed = || alignment(open) < -0.5 && !leads_to_centre(pair, open);
            (alignment(open) > 0.5 || (widest.separation <= 0.0 && !is_opposed()))
                && open.separation > widest.separation - DEEPEST_KNOWN * size
        };
        let axis = open.filter(stands_in).map(|open| {
            if known.is_none() { self.approached_side(pair, open, size) } else { open }
        });
        let axis =
            axis.or_else(|| way_back(pair, smaller).filter(|_| widest.separation < -GIVE * size));
        let touches = axis.is_some_and(|axis| self.clip(pair, axis, size, widest.separation, out));
        if !touches && pair.iter().all(|piece| piece.has_tip()) {
            out.note_tips(widest.separation);
        }
    }

    /// Two sides that lie exactly in one line could be on either side of each other. They are taken to
    /// be on the one from which they approach, or else from which gravity would have them do so.
    fn approached_side(&self, pair: [&ConvexPiece; 2], axis: Axis, size: f64) -> Axis {
        let [reference, incident] = if axis.is_first { pair } else { [pair[1], pair[0]] };
        let origin = reference.corners[axis.face[0]];
        let is_in_line = |piece: &ConvexPiece| {
            piece
                .corners
                .iter()
                .all(|corner| axis.normal.dot(corner.at - origin.at).abs() < 1e-9 * size)
        };
        if axis.face[0] == axis.face[1] || !is_in_line(reference) || !is_in_line(incident) {
            return axis;
        }
        let parting = match axis.normal.dot(incident.corners[axis.support].beta - origin.beta) {
            0.0 => axis.contact_normal().dot(self.bodies.spacetime().pull(origin.at)),
            parting => parting,
        };
        let reversed = Axis { normal: -axis.normal, face: [axis.face[1], axis.face[0]], ..axis };
        if parting > 0.0 { reversed } else { axis }
    }

    /// Adds the ends of the incident piece's nearest edge, as far as that lies over the reference face,
    /// with gaps of at least `least_gap`. Returns whether there were any.
    fn clip(
        &self,
        pair: [&ConvexPiece; 2],
        axis: Axis,
        size: f64,
        least_gap: f64,
        out: &mut ManifoldBuilder,
    ) -> bool {
        let [reference, incident] = if axis.is_first { pair } else { [pair[1], pair[0]] };
        let (corners, normal, along) = (&incident.corners, axis.normal, axis.normal.perp());
        let [from, to] = axis.face.map(|corner| reference.corners[corner]);
        let (near, length) = (corners[axis.support], along.dot(to.at - from.at));
        let [before, after] =
            [corners.len() - 1, 1].map(|step| corners[(axis.support + step) % corners.len()]);
        let slope = |far: Corner| normal.dot((far.at - near.at).normalize_or_zero());
        let far = if slope(before) < slope(after) { before } else { after };
        let places = [near, far].map(|corner| along.dot(corner.at - from.at));
        let slack = 1e-9 * size;
        if places[0].max(places[1]) < -slack || places[0].min(places[1]) > length + slack {
            return false;
        }
        let share_at = |end: usize| match places[end].clamp(-slack, length + slack) {
            place if place == places[end] => end as f64,
            place => (place - places[0]) / (places[1] - places[0]),
        };
        let (shares, mut has_added) = ([share_at(0), share_at(1)], false);
        for &share in &shares[..if corners.len() == 1 || shares[0] == shares[1] { 1 } else { 2 }] {
            let corner = near.lerp(far, share);
            let gap = normal.dot(corner.at - from.at).max(least_gap);
            if gap > out.margin() {
                continue;
            }
            let face = if length > 0.0 {
                from.lerp(to, along.dot(corner.at - from.at) / length)
            } else {
                from
            };
            let velocity = (corner.beta - face.beta) * self.c;
            // In the frame that turns with the face, the corner has centripetal and Coriolis terms.
            let inward =
                |(centre, rate): (DVec2, f64)| normal.dot(centre - corner.at) * rate * rate;
            let point = ContactPoint {
                gap,
                give: GIVE * size,
                normal,
                point: corner.at,
                closing: -normal.dot(velocity),
                lapse: 1.0,
                velocities: [corner.velocity(), face.velocity()],
                rebound: Rebound::Face(FourVector::new(normal.dot(face.beta), normal)),
                curving: inward(incident.spin) - inward(reference.spin)
                    + 2.0 * reference.spin.1 * along.dot(velocity),
                feature: feature_of(pair),
                share: 0.0,
                is_thin: pair.iter().all(|piece| piece.corners.len() <= 2),
            };
            out.add(if axis.is_first { point.flipped() } else { point });
            has_added = true;
        }
        has_added
    }

    /// If a convex `piece` has its middle inside a filled outline that is not convex, adds the contact
    /// that eases it out through the nearest side, and returns true.
    pub fn engulfed(
        &self,
        piece: &ConvexPiece,
        outline: &PlacedOutline,
        size: f64,
        out: &mut ManifoldBuilder,
    ) -> bool {
        let (middle, sides) = (piece.centroid(), &outline.graph.outline.sides);
        if !outline.is_filled
            || outline.graph.outline.parts.len() == 1
            || !outline.graph.encloses(outline.pose.drawn(middle), outline.pose.tau)
        {
            return false;
        }
        out.count_looks(4 * sides.len());
        let distances =
            outline.sides().map(|[from, to]| segment_distance(middle, from, to)).enumerate();
        let nearest = distances
            .filter(|&(index, _)| sides[index].is_in_ring)
            .min_by(|a, b| a.1.total_cmp(&b.1));
        let Some((side, depth)) = nearest.map(|(index, depth)| (outline.side(index), depth)) else {
            return false;
        };
        let (from, to) = (side.corners[0], side.corners[side.corners.len() - 1]);
        let exit = from.lerp(to, nearest_share(middle, from.at, to.at));
        let normal =
            (exit.at - middle).normalize_or(-(to.at - from.at).normalize_or(DVec2::X).perp());
        let beta = piece.corners.iter().map(|corner| corner.beta).sum::<DVec2>()
            / piece.corners.len() as f64;
        let found = LocalContact {
            gap: -depth - GIVE * size,
            thickness: 2.0 * GIVE * size,
            normal,
            place_velocity: exit.velocity(),
            angle: None,
            bend: 0.0,
        };
        out.is_near(found.gap);
        out.add(found.in_world(
            &self.resting_frame(),
            middle,
            [Corner { at: middle, beta }.velocity(), exit.velocity()],
            self.c,
        ));
        true
    }
}
