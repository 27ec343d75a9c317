//! A graph as vertices and straight sides, which is what collides with walls and other graphs.

use super::decompose::{ConvexPart, decompose};
use super::{Bvh, Graph, signed_distance};
use crate::DVec2;
use crate::spacetime::RestState;

/// An arc counts as chords that each turn by at most this angle.
const CHORD_ANGLE: f64 = 0.1;

#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// The graph's points come first, in their order.
    pub vertices: Vec<Vertex>,
    pub sides: Vec<Side>,
    /// The vertices of its closed loop, anticlockwise. It is empty unless there is exactly one loop.
    pub ring: Vec<usize>,
    /// The convex parts of what that loop encloses. There are none if any point moves.
    pub parts: Vec<ConvexPart>,
    /// The sides as drawn, if no point moves.
    pub index: Option<Bvh>,
}

#[derive(Clone, Debug)]
pub struct Vertex {
    /// As drawn, when the clock reads 0.
    pub at: DVec2,
    /// The edge and the share of it, for a vertex on an arc.
    on_arc: Option<(usize, f64)>,
    /// The far ends of the sides that meet here.
    pub neighbours: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Side {
    /// The same vertex twice, for a point with no edge.
    pub ends: [usize; 2],
    /// Whether it is part of the ring. It then runs anticlockwise, with the outside on its right.
    pub is_in_ring: bool,
}

impl Outline {
    /// The graph's edges must already know their outsides.
    pub fn of(graph: &Graph) -> Self {
        let vertex = |at, on_arc| Vertex { at, on_arc, neighbours: Vec::new() };
        let mut vertices: Vec<_> =
            graph.points.iter().map(|path| vertex(path.at(0.0).0, None)).collect();
        let mut sides = Vec::new();
        for (index, edge) in graph.edges.iter().enumerate() {
            let curve = graph.curve(index, 0.0);
            let (chords, mut chain) = ((curve.turning() / CHORD_ANGLE).ceil(), vec![edge.from]);
            for share in (1..chords as u32).map(|chord| f64::from(chord) / chords) {
                chain.push(vertices.len());
                vertices.push(vertex(curve.at(share).0, Some((index, share))));
            }
            chain.push(edge.to);
            if edge.outside > 0.0 {
                chain.reverse();
            }
            let is_in_ring = edge.outside != 0.0;
            sides
                .extend(chain.windows(2).map(|ends| Side { ends: [ends[0], ends[1]], is_in_ring }));
        }
        for &Side { ends: [from, to], .. } in &sides {
            vertices[from].neighbours.push(to);
            vertices[to].neighbours.push(from);
        }
        let ring = only_ring(&sides, vertices.len());
        sides.iter_mut().for_each(|side| side.is_in_ring &= !ring.is_empty());
        let lone = (0..vertices.len()).filter(|&vertex| vertices[vertex].neighbours.is_empty());
        sides.extend(lone.map(|vertex| Side { ends: [vertex; 2], is_in_ring: false }));
        let is_rigid = graph.points.iter().all(|path| path.is_constant());
        let at = |vertex: usize| vertices[vertex].at;
        let parts = match is_rigid {
            true if is_convex(&ring.iter().copied().map(at).collect::<Vec<_>>()) => {
                vec![ConvexPart { corners: ring.clone(), cuts: Vec::new() }]
            }
            true => decompose(&ring, at),
            false => Vec::new(),
        };
        Self {
            parts,
            index: is_rigid.then(|| {
                Bvh::new(sides.len(), |side| sides[side].ends.map(|end| vertices[end].at))
            }),
            vertices,
            sides,
            ring,
        }
    }
}

/// The vertices of the loop that the marked sides make, if they make exactly one.
fn only_ring(sides: &[Side], vertices: usize) -> Vec<usize> {
    let (marked, mut next) = (|| sides.iter().filter(|side| side.is_in_ring), vec![0; vertices]);
    marked().for_each(|side| next[side.ends[0]] = side.ends[1]);
    let Some(first) = marked().next().map(|side| side.ends[0]) else { return Vec::new() };
    let walk = std::iter::successors(Some(first), |&at| Some(next[at]).filter(|&to| to != first));
    let ring: Vec<_> = walk.take(vertices).collect();
    if ring.len() == marked().count() { ring } else { Vec::new() }
}

/// Whether an anticlockwise polygon turns left or goes straight on at each corner, and goes round once.
fn is_convex(corners: &[DVec2]) -> bool {
    let side = |index: usize| corners[(index + 1) % corners.len()] - corners[index % corners.len()];
    let turn = |index| {
        libm::atan2(side(index).perp_dot(side(index + 1)), side(index).dot(side(index + 1)))
    };
    corners.len() >= 3
        && (0..corners.len()).all(|index| side(index) != DVec2::ZERO && turn(index) > -1e-9)
        && (0..corners.len()).map(turn).sum::<f64>() < 1.5 * std::f64::consts::TAU
}

impl Graph {
    /// A vertex of the outline as drawn, before the spin.
    #[inline]
    pub fn drawn_vertex(&self, vertex: usize, tau: f64) -> RestState {
        match self.outline.vertices[vertex] {
            Vertex { at, .. } if self.outline.index.is_some() => {
                RestState { at, rate: DVec2::ZERO }
            }
            Vertex { on_arc: Some((edge, share)), .. } => self.drawn_place(edge, share, tau),
            _ => self.drawn_point(vertex, tau),
        }
    }

    /// Whether a place, as drawn, is inside the outline's ring, or on it.
    pub fn encloses(&self, place: DVec2, tau: f64) -> bool {
        let ring = self.outline.ring.iter().map(|&vertex| self.drawn_vertex(vertex, tau).at);
        ring.len() > 0
            && place.length() <= self.reach
            && signed_distance(place, &ring.collect::<Vec<_>>()) <= 0.0
    }

    /// The moment of inertia about the centre, for each kilogram: that of a uniform plate if the outline
    /// is closed, else of uniform rods, else of equal points.
    pub fn unit_inertia(&self) -> f64 {
        let Outline { vertices, sides, ring, .. } = &self.outline;
        let (mut weight, mut moment) = (0.0, 0.0);
        for side in sides.iter().filter(|side| side.is_in_ring || ring.is_empty()) {
            let [a, b] = side.ends.map(|end| vertices[end].at);
            let spread = a.dot(a) + a.dot(b) + b.dot(b);
            // A triangle from the centre to the side, or the side itself.
            let (own, divisor) =
                if side.is_in_ring { (a.perp_dot(b), 6.0) } else { (a.distance(b), 3.0) };
            (weight, moment) = (weight + own, moment + own * spread / divisor);
        }
        if weight > 0.0 {
            return moment / weight;
        }
        vertices.iter().map(|vertex| vertex.at.length_squared()).sum::<f64>()
            / vertices.len() as f64
    }
}
