//! Finds all the contact points of a pair at one world time, whatever their shapes.

use super::disc_disc::{ContractedDisc, Pairing};
use super::pair::pair_size;
use super::pair_frame::PairFrame;
use super::piece::PlacedOutline;
use super::point::{ContactPoint, KnownSide, Rebound};
use super::polygon::DEEPEST_KNOWN;
use super::pose::Corner;
use crate::DVec2;
use crate::body::{Bodies, Body, BodyId, Collider, Pair};
use crate::common::effort;
use crate::shape::{Aabb, Bvh};

/// The feature of the contact points of two outlines that are each one convex polygon.
pub const WHOLE_POLYGONS: u64 = 4 << 61;

/// Distances by which a pair is at least apart.
#[derive(Clone, Copy, Debug)]
pub struct Clearance {
    pub least: f64,
    /// That of the tips of thin edges that are near, but have no contact point to show their sides.
    pub between_tips: f64,
}

/// Collects the contact points that lie within a margin.
pub struct ManifoldBuilder<'t> {
    margin: f64,
    points: &'t mut Vec<ContactPoint>,
    known: &'t [KnownSide],
    /// The colliders are at least this far apart.
    clearance: f64,
    between_tips: f64,
    is_flipped: bool,
    /// The high bits of a feature, which say which parts of the two colliders are being tried.
    part: u64,
    /// How many distances have been measured.
    looks: u64,
}

impl ManifoldBuilder<'_> {
    pub fn margin(&self) -> f64 {
        self.margin
    }

    /// Notes that two features are at least `distance` apart, and says whether to look closer.
    #[inline]
    pub fn is_near(&mut self, distance: f64) -> bool {
        (self.clearance, self.looks) = (self.clearance.min(distance), self.looks + 1);
        distance <= self.margin
    }

    /// Like `is_near`, for a rough bound. What is near will be measured more closely, so that is not noted.
    #[inline]
    pub fn keeps(&mut self, distance: f64) -> bool {
        self.looks += 1;
        distance <= self.margin || self.is_near(distance)
    }

    /// Whether features that are at least `distance` apart could touch, or be the nearest so far.
    pub fn matters(&self, distance: f64) -> bool {
        distance <= self.margin || distance < self.clearance
    }

    /// Notes that two tips, which have no contact point, are at least `distance` apart.
    pub fn note_tips(&mut self, distance: f64) {
        self.between_tips = self.between_tips.min(distance);
    }

    pub fn count_looks(&mut self, looks: usize) {
        self.looks += looks as u64;
    }

    /// The normal along which these features were last seen to touch.
    pub fn known_side(&self, feature: u64) -> Option<DVec2> {
        self.known
            .iter()
            .find(|known| known.feature == feature | self.part)
            .map(|known| known.normal)
    }

    #[inline]
    pub fn add(&mut self, mut point: ContactPoint) {
        point.feature |= self.part;
        self.points.push(if self.is_flipped { point.flipped() } else { point });
    }

    /// A thin disc whose centre has just crossed an edge seems to touch it from behind. This turns such a
    /// contact round, unless that would make it deeper than `deepest`.
    fn keep_known_sides(&mut self, deepest: f64) {
        for point in self.points.iter_mut() {
            let sides = self.known.iter().filter(|known| known.feature == point.feature);
            let mut alignments = sides.map(|known| known.normal.dot(point.normal));
            // The two ends of an arc can hold a disc from opposite sides.
            let is_opposed = alignments.clone().any(|cosine| cosine < -0.95)
                && !alignments.any(|cosine| cosine > 0.95);
            let gap = -point.gap - 4.0 * point.give;
            if let Rebound::Face(normal) = point.rebound
                && gap > -deepest
                && is_opposed
            {
                let (rebound, closing, curving) =
                    (Rebound::Face(-normal), -point.closing, -point.curving);
                *point = ContactPoint {
                    gap,
                    normal: -point.normal,
                    closing,
                    curving,
                    rebound,
                    ..*point
                };
            }
        }
    }

    /// Starts on the pairing of parts with this number, with the second collider first if `is_flipped`.
    fn begin(&mut self, part: u64, is_flipped: bool) -> &mut Self {
        (self.part, self.is_flipped) = (part << 61 | u64::from(is_flipped) << 60, is_flipped);
        self
    }
}

/// Whether the closed outline of `container` is only walls to `other`, with no inside.
fn is_hollow_to(container: BodyId, other: &Body) -> bool {
    other.is_probe()
        || other.extras.as_ref().is_some_and(|extras| extras.cargo_of.contains(&container))
}

impl<'w> PairFrame<'w> {
    fn body_and_wall(&self, id: BodyId, edge: u32, out: &mut ManifoldBuilder) {
        let body = &self.bodies[id];
        if let Some(disc) = self.disc(body) {
            self.disc_and_wall(&disc, edge, out);
        }
        if let Some(outline) = self.outline(body, false) {
            let wall = self.wall_piece(edge);
            let near = outline.pieces_near(([0, 1].map(|end| wall.corners[end].at), 0.0), out);
            for piece in &near {
                self.pieces([piece, &wall], [&near, &[]], body.size(), out.begin(1, false));
            }
        } else if body.is_strut() {
            self.corners_and_strut(
                self.wall_piece(edge).corners.into_iter(),
                body,
                out.begin(2, true),
            );
        }
    }

    #[inline]
    fn two_bodies(&self, ids: [BodyId; 2], is_hollow: [bool; 2], out: &mut ManifoldBuilder) {
        let pair = ids.map(|id| &self.bodies[id]);
        let discs = pair.map(|body| self.disc(body));
        if let [Some(a), Some(b)] = &discs
            && out.is_near((a.position - b.position).length_squared().sqrt() - a.radius - b.radius)
        {
            out.add(Pairing::new(a, b).touch(self.c));
        }
        if pair.iter().any(|body| body.graph.is_some() || body.is_strut()) {
            self.edged_bodies(ids, discs, is_hollow, out);
        }
    }

    fn edged_bodies(
        &self,
        ids: [BodyId; 2],
        discs: [Option<ContractedDisc>; 2],
        is_hollow: [bool; 2],
        out: &mut ManifoldBuilder,
    ) {
        let pair = ids.map(|id| &self.bodies[id]);
        // A script's outline is placed only if something other than a disc needs it.
        let is_needed = |own: usize| {
            pair[own].yields()
                || pair[own].is_block
                || pair[1 - own].solid_graph().is_some()
                || pair[1 - own].is_strut()
        };
        let outlines = [0, 1]
            .map(|own| is_needed(own).then(|| self.outline(pair[own], is_hollow[own])).flatten());
        for (own, other) in [(0, 1), (1, 0)] {
            match (&discs[own], pair[other].solid_graph(), &outlines[other]) {
                (Some(disc), _, Some(outline)) if pair[other].yields() || pair[other].is_block => {
                    self.disc_and_outline(disc, outline, out.begin(1, own == 1))
                }
                (Some(disc), Some(graph), _) => {
                    self.disc_and_script(disc, pair[other], graph, out.begin(1, own == 1))
                }
                _ => {}
            }
            if let Some(ends) = self.strut(pair[other]) {
                if let Some(disc) = &discs[own] {
                    self.disc_and_strut(disc, ends, pair[other].radius, out.begin(3, own == 1));
                }
                if let Some(outline) = &outlines[own] {
                    let corners = (0..outline.graph.outline.vertices.len())
                        .map(|vertex| outline.vertex(vertex));
                    self.corners_and_strut(corners, pair[other], out.begin(2, own == 1));
                }
            }
        }
        if let [Some(ours), Some(theirs)] = &outlines {
            self.outlines([ours, theirs], pair[0].size().min(pair[1].size()), out);
        }
    }

    fn corners_and_strut(
        &self,
        corners: impl Iterator<Item = Corner>,
        strut: &Body,
        out: &mut ManifoldBuilder,
    ) {
        let Some(mut ends) = self.strut(strut) else { return };
        // A corner that lies exactly on a strut is outside the elastic body.
        let centre = self.moment(&self.bodies[strut.family]).frame.origin.position;
        ends.iter_mut().for_each(|end| end.position = end.position.lerp(centre, 1e-9));
        for (feature, corner) in (0..).zip(corners) {
            let found = out.points.len();
            self.disc_and_strut(&corner.as_disc(), ends, strut.radius, out);
            out.points[found..].iter_mut().for_each(|point| point.feature |= feature);
        }
    }

    fn outlines(&self, pair: [&PlacedOutline; 2], size: f64, out: &mut ManifoldBuilder) {
        let [ours, theirs] =
            [0, 1].map(|own| pair[own].pieces_near(pair[1 - own].bounding_circle(), out));
        for (own, pieces) in [(0, &ours), (1, &theirs)] {
            if let [piece] = &pieces[..]
                && pair[own].is_one_piece()
                && self.engulfed(piece, pair[1 - own], size, out.begin(5, own == 1))
            {
                return;
            }
        }
        out.begin(4, false);
        if ours.len().min(theirs.len()) <= 2 {
            return ours.iter().for_each(|a| {
                theirs.iter().for_each(|b| self.pieces([a, b], [&ours, &theirs], size, out))
            });
        }
        let index = Bvh::new(theirs.len(), |piece| theirs[piece].extent());
        out.count_looks(8 * theirs.len());
        for piece in &ours {
            self.bodies.effort().spend(effort::NEIGHBOUR * std::mem::take(&mut out.looks));
            if self.bodies.is_effort_exhausted() {
                return;
            }
            let (bounds, mut traversal) =
                (Aabb::of(piece.extent()), index.traverse(piece.corners[0].at));
            while let Some(near) =
                traversal.next(|node| out.keeps(node.bounds.distance(bounds).max(0.0)))
            {
                near.iter().for_each(|&other| {
                    self.pieces([piece, &theirs[other]], [&ours, &theirs], size, out)
                });
            }
        }
    }
}

/// Replaces `points` by the contact points of a pair that lie within about `margin`, and says how far
/// apart the two are. The pair must be [`in_order`](super::in_order).
#[inline]
pub fn find_all_contacts(
    bodies: &Bodies,
    (a, b): Pair,
    (time, margin): (f64, f64),
    known: &[KnownSide],
    points: &mut Vec<ContactPoint>,
) -> Clearance {
    points.clear();
    // What has gone through a thin edge seems as far from it as it is deep.
    let deepest = known.iter().fold(0.0, |deepest, known| known.gap.min(deepest));
    let mut out = ManifoldBuilder {
        margin: margin - 2.0 * deepest,
        points,
        known,
        clearance: f64::INFINITY,
        between_tips: f64::INFINITY,
        is_flipped: false,
        part: 0,
        looks: 0,
    };
    let pair_frame = PairFrame::of_pair(bodies, (a, b), time);
    match b {
        Collider::Wall(edge) => pair_frame.body_and_wall(a, edge, &mut out),
        Collider::Body(b) => {
            pair_frame.two_bodies(
                [a, b],
                [is_hollow_to(a, &bodies[b]), is_hollow_to(b, &bodies[a])],
                &mut out,
            );
        }
    }
    bodies.effort().spend(effort::PAIR + effort::NEIGHBOUR * out.looks);
    if !known.is_empty() {
        out.keep_known_sides(DEEPEST_KNOWN * pair_size(bodies, (a, b)));
    }

    if let Some((_, chart)) = pair_frame.anchor {
        out.points.iter_mut().for_each(|point| pair_frame.localise(point, chart));
        out.clearance /= chart.distortion();
    }
    if jumps_over(bodies, (a, b), time) {
        out.points.clear();
    }
    Clearance { least: out.clearance, between_tips: out.between_tips }
}

/// Whether `cargo` lies wholly within the closed outline of the free body `container`.
pub fn is_within(bodies: &Bodies, cargo: BodyId, container: BodyId) -> bool {
    let pair_frame = PairFrame::new(bodies, bodies.now()).around(&bodies[container]);
    let Some(outline) =
        pair_frame.outline(&bodies[container], false).filter(|outline| outline.is_filled)
    else {
        return false;
    };
    let centre = outline.pose.drawn(pair_frame.moment(&bodies[cargo]).frame.origin.position);
    let mut points = Vec::new();
    let mut out = ManifoldBuilder {
        margin: 0.0,
        points: &mut points,
        known: &[],
        clearance: f64::INFINITY,
        between_tips: f64::INFINITY,
        is_flipped: false,
        part: 0,
        looks: 0,
    };
    pair_frame.two_bodies([cargo, container], [false, true], &mut out);
    let size = pair_size(bodies, (cargo, Collider::Body(container)));
    outline.graph.encloses(centre, outline.pose.tau)
        && points.iter().all(|point| point.gap > -0.01 * size)
}

/// Whether one of a pair is a jumper that passes above the other.
fn jumps_over(bodies: &Bodies, (a, b): (BodyId, Collider), time: f64) -> bool {
    let clears = |jumper, height: f64| {
        height.is_finite() && bodies.height_at_time(bodies.root(jumper), time) > height
    };
    match b {
        Collider::Wall(edge) => clears(a, bodies.walls().edge(edge).height),
        Collider::Body(b) => clears(a, bodies[b].height) || clears(b, bodies[a].height),
    }
}
