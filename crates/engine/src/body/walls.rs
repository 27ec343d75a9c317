//! The edges of all walls, as colliders.

use crate::DVec2;
use crate::common::Wall;
use std::collections::BTreeMap;

/// The edges of all walls, joined wherever they share a corner, so that seams are smooth.
#[derive(Debug)]
pub struct Walls {
    pub edges: Vec<WallEdge>,
    /// For each corner, the far ends of the edges that meet there.
    corners: Vec<Vec<DVec2>>,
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
    corners: [usize; 2],
}

impl Walls {
    /// `friction` is for the walls that have none of their own.
    pub fn new(walls: &[Wall], friction: f64) -> Self {
        let mut joined = Self { edges: Vec::new(), corners: Vec::new() };
        let mut known = BTreeMap::new();
        for (index, wall) in walls.iter().enumerate() {
            let height = wall.height.unwrap_or(f64::INFINITY);
            for (from, to) in wall.edges().filter(|(from, to)| from != to) {
                let corners = [(from, to), (to, from)].map(|(at, far_end)| {
                    // Walls of different heights stay apart: a jump may clear only one of them.
                    let key = [at.x + 0.0, at.y + 0.0, height].map(f64::to_bits);
                    let corner = *known.entry(key).or_insert_with(|| {
                        joined.corners.push(Vec::new());
                        joined.corners.len() - 1
                    });
                    joined.corners[corner].push(far_end);
                    corner
                });
                joined.edges.push(WallEdge {
                    ends: [from, to],
                    wall: index,
                    restitution: wall.restitution,
                    friction: wall.friction.unwrap_or(friction),
                    height,
                    mirror: wall.mirror,
                    corners,
                });
            }
        }
        joined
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
