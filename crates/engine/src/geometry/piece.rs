//! The convex pieces of an outline at one world time: a whole convex polygon, or single sides.

use super::manifold::ManifoldBuilder;
use super::pair_frame::PairFrame;
use super::pose::{Corner, Pose, ellipse};
use crate::body::Body;
use crate::common::effort;
use crate::shape::{Aabb, Graph, segment_distance, segment_gap};
use crate::spacetime::{FourVelocity, Frame, Locator, Surface};
use crate::{DVec2, Event, Sight};
use smallvec::{SmallVec, smallvec};

/// A side that leaves a corner at less than this angle does not hide it. The corner then has a contact
/// point ready, if a slight turn makes it the one that touches.
const FLAT: f64 = 0.03;

/// At a hub, only this many sides are asked whether they hide it, or each spoke would look at all the others.
const MOST_NEIGHBOURS: usize = 8;

#[derive(Clone, Debug)]
pub struct ConvexPiece<'a> {
    /// The same for this piece at all times.
    pub id: u32,
    /// One for a point, two for a side, and more, anticlockwise, for a polygon.
    pub corners: SmallVec<[Corner; 4]>,
    /// For each corner, the far ends of the sides of the outline that meet there. It is empty if the piece
    /// is a whole polygon.
    pub neighbours: SmallVec<[SmallVec<[DVec2; 2]>; 2]>,
    /// For each corner, whether the face that starts there lies inside the outline. It may be empty if none does.
    pub cuts: &'a [bool],
    /// The centre about which it spins, and the rate in radians per second.
    pub spin: (DVec2, f64),
    /// The reach of its body; infinite for a wall.
    pub reach: f64,
}

impl ConvexPiece<'_> {
    pub fn centroid(&self) -> DVec2 {
        self.corners.iter().map(|corner| corner.at).sum::<DVec2>() / self.corners.len() as f64
    }

    /// The low and the high corner of a box that holds it.
    pub fn extent(&self) -> [DVec2; 2] {
        let grown =
            |[low, high]: [DVec2; 2], corner: &Corner| [low.min(corner.at), high.max(corner.at)];
        self.corners.iter().fold([DVec2::INFINITY, DVec2::NEG_INFINITY], grown)
    }

    /// Whether it is a side with an end that no other side meets.
    pub fn has_tip(&self) -> bool {
        self.corners.len() == 2 && self.neighbours.iter().any(|neighbours| neighbours.is_empty())
    }

    /// Whether both are sides, and each reaches through the other by more than `depth`.
    pub fn crosses(&self, other: &Self, depth: f64) -> bool {
        let ([a, b], [c, d]) = (&self.corners[..], &other.corners[..]) else { return false };
        let straddles = |ends: [&Corner; 2], [from, to]: [&Corner; 2]| {
            let [one, two] =
                ends.map(|end| (to.at - from.at).normalize_or_zero().perp_dot(end.at - from.at));
            one.min(two) < -depth && one.max(two) > depth
        };
        straddles([a, b], [c, d]) && straddles([c, d], [a, b])
    }

    /// Whether nothing of the outline round this corner sticks out beyond it along `direction`. If
    /// something does, that takes the contact, which is why a seam gives no bump.
    pub fn is_exposed(&self, corner: usize, direction: DVec2) -> bool {
        let rises = |&far: &DVec2| {
            let departure = far - self.corners[corner].at;
            direction.dot(departure) > FLAT * departure.length()
        };
        self.neighbours.get(corner).is_none_or(|neighbours| !neighbours.iter().any(rises))
    }
}

/// A solid graph at one world time.
pub struct PlacedOutline<'a> {
    pub graph: &'a Graph,
    pub pose: Pose,
    /// Whether its closed loop has an inside.
    pub is_filled: bool,
    /// Each vertex, for a script whose places no affine map gives.
    traced: Option<Vec<Corner>>,
}

pub type Pieces<'a> = SmallVec<[ConvexPiece<'a>; 1]>;

impl<'a> PlacedOutline<'a> {
    #[inline]
    pub fn vertex(&self, vertex: usize) -> Corner {
        match &self.traced {
            Some(corners) => corners[vertex],
            None => self.pose.corner(self.graph.drawn_vertex(vertex, self.pose.tau)),
        }
    }

    /// Whether it is a single convex piece.
    pub fn is_one_piece(&self) -> bool {
        let outline = &self.graph.outline;
        outline.sides.len() == 1
            || (self.is_filled
                && outline.parts.len() == 1
                && outline.ring.len() == outline.sides.len())
    }

    /// A circle that holds it, as a capsule of no length.
    pub fn bounding_circle(&self) -> ([DVec2; 2], f64) {
        let radius = match &self.traced {
            Some(corners) => corners
                .iter()
                .map(|corner| corner.at.distance(self.pose.centre))
                .fold(0.0, f64::max),
            None => self.graph.reach,
        };
        ([self.pose.centre; 2], radius)
    }

    /// The ends of every side.
    pub fn sides(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.graph.outline.sides.iter().map(|side| side.ends.map(|end| self.vertex(end).at))
    }

    /// The piece with these vertices. Unless it `is_whole`, it is told what the outline has round them.
    fn piece(&self, id: usize, vertices: &[usize], is_whole: bool) -> ConvexPiece<'a> {
        let others = |&vertex: &usize| {
            let far = self.graph.outline.vertices[vertex].neighbours.iter().take(MOST_NEIGHBOURS);
            far.filter(|far| vertices.len() > 2 || !vertices.contains(far))
                .map(|&far| self.vertex(far).at)
                .collect()
        };
        ConvexPiece {
            id: id as u32,
            corners: vertices.iter().map(|&vertex| self.vertex(vertex)).collect(),
            neighbours: vertices.iter().filter(|_| !is_whole).map(others).collect(),
            cuts: &[],
            spin: (self.pose.centre, self.pose.turning_rate()),
            reach: self.graph.reach,
        }
    }

    pub fn side(&self, index: usize) -> ConvexPiece<'a> {
        let ends = self.graph.outline.sides[index].ends;
        self.piece(index + 1, &ends[..if ends[0] == ends[1] { 1 } else { 2 }], false)
    }

    /// The pieces that may come within the margin of a capsule. `out` is told how far off the others are.
    pub fn pieces_near(
        &self,
        (ends, radius): ([DVec2; 2], f64),
        out: &mut ManifoldBuilder,
    ) -> Pieces<'a> {
        let (outline, mut pieces) = (&self.graph.outline, Pieces::new());
        let parts = if self.is_filled { &outline.parts[..] } else { &[] };
        if let [part] = parts {
            pieces.push(self.piece(0, &part.corners, true));
        } else {
            for (index, part) in parts.iter().enumerate() {
                let corners = part.corners.iter().map(|&vertex| self.vertex(vertex).at);
                let (low, high) = corners
                    .fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(low, high), at| {
                        (low.min(at), high.max(at))
                    });
                if out.keeps(
                    segment_distance(low.midpoint(high), ends[0], ends[1])
                        - 0.5 * low.distance(high)
                        - radius,
                ) {
                    pieces.push(ConvexPiece {
                        cuts: &part.cuts,
                        ..self.piece(outline.sides.len() + 1 + index, &part.corners, false)
                    });
                }
            }
        }
        if !parts.is_empty() && outline.ring.len() == outline.sides.len() {
            return pieces;
        }
        let mut offer = |index: usize, out: &mut ManifoldBuilder| {
            let side = outline.sides[index];
            if (parts.is_empty() || !side.is_in_ring)
                && out.keeps(segment_gap(side.ends.map(|end| self.vertex(end).at), ends) - radius)
            {
                pieces.push(self.side(index));
            }
        };
        match outline.index.as_ref().filter(|_| self.traced.is_none() && outline.sides.len() > 8) {
            None => (0..outline.sides.len()).for_each(|index| offer(index, out)),
            Some(index) => {
                // No distance is shorter in the world than as drawn by more than this factor.
                let shrinking = ellipse(self.pose.matrix, self.pose.matrix.determinant()).0[1];
                let drawn = ends.map(|end| self.pose.drawn(end));
                let (bounds, mut traversal) = (Aabb::of(drawn), index.traverse(drawn[0]));
                while let Some(near) = traversal
                    .next(|node| out.matters(node.bounds.distance(bounds) * shrinking - radius))
                {
                    near.iter().for_each(|&index| offer(index, out));
                }
            }
        }
        pieces
    }
}

impl<'w> PairFrame<'w> {
    pub fn wall_piece(&self, edge: u32) -> ConvexPiece<'static> {
        let (walls, wall) = (self.bodies.walls(), self.bodies.walls().edge(edge));
        let others = |end: usize| {
            let far = walls.neighbours(wall, end).iter().filter(|&&far| far != wall.ends[1 - end]);
            far.map(|&far| self.local(far)).collect()
        };
        let [from, to] = wall.ends.map(|end| Corner { at: self.local(end), beta: DVec2::ZERO });
        ConvexPiece {
            id: 0,
            corners: smallvec![from, to],
            neighbours: SmallVec::from_buf([0, 1].map(others)),
            cuts: &[],
            spin: (DVec2::ZERO, 0.0),
            reach: f64::INFINITY,
        }
    }

    /// A body's solid graph, if it has one. An inside that it has counts unless `is_hollow`.
    pub fn outline(&self, body: &'w Body, is_hollow: bool) -> Option<PlacedOutline<'w>> {
        let (graph, pose) = (body.solid_graph()?, Pose::new(body, self.moment(body), self.c));
        // A script's points are taken on their true worldlines, which only contraction describes while
        // it has always coasted with still points, or has always been at rest.
        let is_affine =
            body.script().is_none() && (body.is_still() || pose.velocity == FourVelocity::REST);
        let traced = (self.is_born_rigid(body) && !is_affine).then(|| {
            let present = Surface::new(
                Frame::at_rest(Event::new(self.time, DVec2::ZERO)),
                Sight::Now,
                self.c,
            );
            let locator = Locator::new(&present, &body.worldline, graph.reach);
            let trace = |vertex| match locator
                .moving(|tau| body.spun(graph.drawn_vertex(vertex, tau), tau))
            {
                Some(crossing) => {
                    Corner { at: crossing.offset.space, beta: crossing.velocity.beta() }
                }
                None => pose.corner(graph.drawn_vertex(vertex, pose.tau)),
            };
            self.bodies.effort().spend(effort::PAIR / 2 * graph.outline.vertices.len() as u64);
            (0..graph.outline.vertices.len()).map(trace).collect()
        });
        let is_filled = body.is_filled() && !is_hollow;
        Some(PlacedOutline { graph, pose, is_filled, traced })
    }
}
