//! Cuts a polygon into convex parts: triangles first, and then every cut is dropped that convexity does
//! not need (Hertel and Mehlhorn).

use crate::DVec2;
use std::collections::BTreeMap;

/// A convex part of a polygon.
#[derive(Clone, Debug)]
pub struct ConvexPart {
    /// Its vertices, anticlockwise.
    pub corners: Vec<usize>,
    /// For each corner, whether the face that starts there is a cut, and so lies inside the polygon. It may be
    /// empty if none is.
    pub cuts: Vec<bool>,
}

/// One side of a part, which runs anticlockwise round it.
#[derive(Clone, Copy)]
struct HalfEdge {
    from: usize,
    previous: usize,
    next: usize,
    is_dropped: bool,
}

/// The parts of the anticlockwise polygon whose vertices are `ring`. `at` gives the place of a vertex.
pub fn decompose(ring: &[usize], at: impl Fn(usize) -> DVec2) -> Vec<ConvexPart> {
    let turn = |a, b, c| (at(b) - at(a)).perp_dot(at(c) - at(b));
    let mut triangles = Vec::<u32>::new();
    earcut::Earcut::new().earcut(
        ring.iter().map(|&vertex| at(vertex).to_array()),
        &[],
        &mut triangles,
    );
    let mut edges = Vec::new();
    for triangle in triangles.chunks_exact(3) {
        let ([a, b, c], first) =
            ([0, 1, 2].map(|corner| ring[triangle[corner] as usize]), edges.len());
        for (corner, from) in
            if turn(a, b, c) > 0.0 { [a, b, c] } else { [a, c, b] }.into_iter().enumerate()
        {
            edges.push(HalfEdge {
                from,
                previous: first + (corner + 2) % 3,
                next: first + (corner + 1) % 3,
                is_dropped: false,
            });
        }
    }
    let by_ends: BTreeMap<_, _> = edges
        .iter()
        .enumerate()
        .map(|(index, edge)| ((edge.from, edges[edge.next].from), index))
        .collect();
    for (&(from, to), &ours) in by_ends.iter().filter(|(ends, _)| ends.0 < ends.1) {
        let Some(&theirs) = by_ends.get(&(to, from)) else { continue };
        // Without the cut, these sides would follow each other at its two ends.
        let joints = [(ours, theirs), (theirs, ours)]
            .map(|(own, other)| (edges[own].previous, edges[other].next));
        let is_convex = |(into, out): (usize, usize)| {
            turn(edges[into].from, edges[out].from, edges[edges[out].next].from) >= 0.0
        };
        if joints.into_iter().all(is_convex) {
            joints
                .into_iter()
                .for_each(|(into, out)| (edges[into].next, edges[out].previous) = (out, into));
            (edges[ours].is_dropped, edges[theirs].is_dropped) = (true, true);
        }
    }
    let mut parts = Vec::new();
    for mut index in 0..edges.len() {
        let mut part = ConvexPart { corners: Vec::new(), cuts: Vec::new() };
        while !std::mem::replace(&mut edges[index].is_dropped, true) {
            let HalfEdge { from, next, .. } = edges[index];
            part.corners.push(from);
            part.cuts.push(by_ends.contains_key(&(edges[next].from, from)));
            index = next;
        }
        parts.extend(Some(part).filter(|part| part.corners.len() > 2));
    }
    parts
}
