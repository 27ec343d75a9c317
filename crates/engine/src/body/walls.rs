//! The edges of all walls, as colliders.

use crate::DVec2;
use crate::common::{Groups, Wall};
use crate::shape::{Bvh, segment_crossing};
use std::collections::BTreeMap;

/// The edges of all walls, joined wherever they share a corner, so that seams are smooth.
#[derive(Debug)]
pub struct Walls {
    pub edges: Vec<WallEdge>,
    /// For each corner, the far ends of the edges that meet there.
    corners: Vec<Vec<DVec2>>,
    pub index: Bvh,
}

#[derive(Clone, Copy, Debug)]
pub struct WallEdge {
    pub ends: [DVec2; 2],
    /// The index of the wall that it belongs to.
    pub wall: usize,
    pub restitution: f64,
    pub friction: f64,
    pub height: f64,
    pub mirror: bool,
    pub groups: Groups,
    /// A wall that is removed keeps its edges, so that no other edge's index changes.
    pub is_removed: bool,
    corners: [usize; 2],
}

impl Walls {
    /// `friction` is for the walls that have none of their own.
    pub fn new(walls: &[Wall], friction: f64) -> Self {
        let (mut edges, mut far_ends, mut known) = (Vec::new(), Vec::new(), BTreeMap::new());
        for (index, wall) in walls.iter().enumerate() {
            let height = wall.height.unwrap_or(f64::INFINITY);
            for (from, to) in wall.edges().filter(|(from, to)| from != to) {
                let corners = [(from, to), (to, from)].map(|(at, far_end)| {
                    // Walls of different heights or groups stay apart: a body may pass only one of them.
                    let key = (
                        [at.x + 0.0, at.y + 0.0, height].map(f64::to_bits),
                        wall.groups.memberships,
                        wall.groups.filter,
                    );
                    let corner = *known.entry(key).or_insert_with(|| {
                        far_ends.push(Vec::new());
                        far_ends.len() - 1
                    });
                    far_ends[corner].push(far_end);
                    corner
                });
                edges.push(WallEdge {
                    ends: [from, to],
                    wall: index,
                    restitution: wall.restitution,
                    friction: wall.friction.unwrap_or(friction),
                    height,
                    mirror: wall.mirror,
                    groups: wall.groups,
                    is_removed: false,
                    corners,
                });
            }
        }
        let index = Bvh::with_slabs(edges.len(), |edge| edges[edge].ends);
        Self { edges, corners: far_ends, index }
    }

    /// The same with one wall removed.
    pub fn without(&self, wall: usize) -> Self {
        let (mut edges, mut corners) = (self.edges.clone(), vec![Vec::new(); self.corners.len()]);
        for edge in &mut edges {
            edge.is_removed |= edge.wall == wall;
            for end in (0..2).filter(|_| !edge.is_removed) {
                corners[edge.corners[end]].push(edge.ends[1 - end]);
            }
        }
        Self { index: Bvh::with_slabs(edges.len(), |edge| edges[edge].ends), edges, corners }
    }

    /// Calls `found` with each edge that may come within `margin` of a segment.
    #[inline]
    pub fn visit_near(&self, segment: [DVec2; 2], margin: f64, mut found: impl FnMut(u32)) {
        // Rounding must not hide an edge that only just reaches the segment.
        let margin =
            margin + 8.0 * f64::EPSILON * segment[0].abs().max(segment[1].abs()).element_sum();
        let mut traversal = self.index.traverse(segment[0]);
        while let Some(near) = traversal.next(|node| node.distance_to_segment(segment) <= margin) {
            near.iter()
                .filter(|&&edge| !self.edges[edge].is_removed)
                .for_each(|&edge| found(edge as u32));
        }
    }

    /// Whether an edge crosses a segment.
    pub fn cross(&self, [from, to]: [DVec2; 2]) -> bool {
        let (mut traversal, margin) = (self.index.traverse(from), 1e-9 * from.distance(to));
        let crosses = |&edge: &usize| {
            !self.edges[edge].is_removed
                && segment_crossing((from, to), self.edges[edge].ends.into()).is_some()
        };
        while let Some(near) = traversal.next(|node| node.distance_to_segment([from, to]) <= margin)
        {
            if near.iter().any(crosses) {
                return true;
            }
        }
        false
    }

    #[inline]
    pub fn edge(&self, index: u32) -> &WallEdge {
        &self.edges[index as usize]
    }

    /// The far ends of all edges that meet at one end of `edge`.
    pub fn neighbours(&self, edge: &WallEdge, end: usize) -> &[DVec2] {
        &self.corners[edge.corners[end]]
    }
}
