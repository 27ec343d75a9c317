//! Filled shapes as triangles with a colour at each corner. Their edges fade over one pixel, so they need no
//! multisampling.

use crate::picture::clip;
use glam::{DVec2, Vec4};
use propertime_level::place::triangles;

/// Shapes are cut off this many points outside the screen, where `f32` is still exact to a pixel.
const MARGIN: f64 = 4000.0;

/// The rows of a round end: how far each lies beyond the line, and how wide it is, as parts of the line's width.
const ROUND_END: [(f64, f64); 2] = [(0.3, 0.8), (0.47, 0.35)];

/// A point of an outline, with its colour: sRGB, multiplied by its opacity. With no opacity it adds light.
pub type Node = (DVec2, Vec4);

/// A corner of a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    /// The position on the screen, in points.
    pub at: [f32; 2],
    /// sRGB multiplied by opacity, and opacity.
    pub colour: [u8; 4],
}

/// Triangles, from back to front.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// Their corners.
    pub corners: Vec<Corner>,
    /// Three indices of corners for each.
    pub indices: Vec<u32>,
    size: DVec2,
    /// The width of a pixel, in points.
    pixel: f64,
}

impl Mesh {
    pub(crate) fn new(size: DVec2, density: f64) -> Self {
        Self { size, pixel: density.recip(), ..Self::default() }
    }

    /// Whether a circle reaches the screen.
    pub(crate) fn shows(&self, centre: DVec2, radius: f64) -> bool {
        (centre + radius).cmpgt(DVec2::ZERO).all() && (centre - radius).cmplt(self.size).all()
    }

    fn window(&self) -> [DVec2; 2] {
        [DVec2::splat(-MARGIN), self.size + MARGIN]
    }

    /// `None` if an outline with this reach misses the screen, and else whether it needs to be cut.
    fn needs_cutting(&self, nodes: &[Node], reach: f64) -> Option<bool> {
        let (low, high) =
            nodes.iter().fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(low, high), node| {
                (low.min(node.0), high.max(node.0))
            });
        let is_shown =
            (high + reach).cmpgt(DVec2::ZERO).all() && (low - reach).cmplt(self.size).all();
        let [least, most] = self.window();
        (is_shown && nodes.iter().all(|node| node.0.is_finite()))
            .then(|| low.cmplt(least).any() || high.cmpgt(most).any())
    }

    fn push(&mut self, at: DVec2, colour: Vec4) {
        let colour = (colour * 255.0 + 0.5).to_array().map(|channel| channel as u8);
        self.corners.push(Corner { at: at.as_vec2().to_array(), colour });
    }

    /// Joins two rows of `columns` corners, which start at these indices.
    fn join(&mut self, [first, second]: [u32; 2], columns: u32) {
        for column in 0..columns - 1 {
            let (ours, theirs) = (first + column, second + column);
            self.indices.extend([ours, ours + 1, theirs, ours + 1, theirs + 1, theirs]);
        }
    }

    /// Fills a polygon that does not cross itself.
    pub(crate) fn fill(&mut self, nodes: &[Node]) {
        match self.needs_cutting(nodes, 1.0) {
            Some(true) => self.fill_uncut(&cut_polygon(nodes, self.window())),
            Some(false) => self.fill_uncut(nodes),
            None => {}
        }
    }

    fn fill_uncut(&mut self, nodes: &[Node]) {
        let (count, first) = (nodes.len(), self.corners.len() as u32);
        if count < 3 {
            return;
        }
        let at = |index: usize| nodes[index % count].0;
        let winding = (0..count)
            .map(|index| (at(index) - at(0)).perp_dot(at(index + 1) - at(0)))
            .sum::<f64>()
            .signum();
        let mut is_convex = true;
        for (index, &(point, colour)) in nodes.iter().enumerate() {
            let sides = [point - at(index + count - 1), at(index + 1) - point];
            is_convex &= winding * sides[0].perp_dot(sides[1]) > -1e-6;
            let inward = mitre(sides) * (0.5 * winding * self.pixel);
            self.push(point + inward, colour);
            self.push(point - inward, Vec4::ZERO);
            self.join([index, (index + 1) % count].map(|index| first + 2 * index as u32), 2);
        }
        if is_convex {
            self.indices.extend(
                (2..count as u32)
                    .flat_map(|index| [first, first + 2 * index - 2, first + 2 * index]),
            );
        } else {
            let outline: Vec<_> = nodes.iter().map(|node| node.0).collect();
            self.indices.extend(triangles(&outline).into_iter().map(|index| first + 2 * index));
        }
    }

    /// Draws a line with round ends, or a loop if its last point is its first.
    pub(crate) fn stroke(&mut self, nodes: &[Node], width: f64) {
        self.stroke_with_ends(
            nodes,
            width,
            if width < 2.0 * self.pixel { &[] } else { &ROUND_END },
        );
    }

    /// Draws a line that stops at its ends.
    pub(crate) fn stroke_square(&mut self, nodes: &[Node], width: f64) {
        self.stroke_with_ends(nodes, width, &[]);
    }

    fn stroke_with_ends(&mut self, nodes: &[Node], width: f64, end: &[(f64, f64)]) {
        match self.needs_cutting(nodes, width) {
            Some(false) if nodes.len() > 1 => self.stroke_uncut(nodes, width, end),
            Some(true) => {
                for pair in nodes.windows(2) {
                    if let Some(shares) = clip([pair[0].0, pair[1].0], self.window()) {
                        self.stroke_uncut(
                            &<[f64; 2]>::from(shares).map(|share| between(pair[0], pair[1], share)),
                            width,
                            end,
                        );
                    }
                }
            }
            _ => {}
        }
    }

    fn stroke_uncut(&mut self, nodes: &[Node], width: f64, end: &[(f64, f64)]) {
        let (last, first, pixel) = (nodes.len() - 1, self.corners.len() as u32, self.pixel);
        let is_loop = last > 2 && nodes[0].0.distance_squared(nodes[last].0) < 1e-4;
        let mut row = |at: DVec2, across: DVec2, width: f64, colour: Vec4| {
            let (inner, start) = (0.5 * (width - pixel).max(0.0), self.corners.len() as u32);
            let colour = colour * (width / pixel).min(1.0) as f32;
            for (side, colour) in [
                (-inner - pixel, Vec4::ZERO),
                (-inner, colour),
                (inner, colour),
                (inner + pixel, Vec4::ZERO),
            ] {
                self.push(at + across * side, colour);
            }
            if start > first {
                self.join([start - 4, start], 4);
            }
        };
        let cap = if is_loop { &[] } else { end };
        for (index, &(at, colour)) in nodes.iter().enumerate() {
            let before = if index == 0 && is_loop { last - 1 } else { index.saturating_sub(1) };
            let after = if index == last && is_loop { 1 } else { (index + 1).min(last) };
            let across = mitre([at - nodes[before].0, nodes[after].0 - at]);
            for &(ahead, part) in cap.iter().rev().filter(|_| index == 0) {
                row(at + across.perp() * (ahead * width), across, part * width, colour);
            }
            row(at, across, width, colour);
            for &(ahead, part) in cap.iter().filter(|_| index == last) {
                row(at - across.perp() * (ahead * width), across, part * width, colour);
            }
        }
    }

    /// A soft spot that fades to nothing at the ellipse with these half axes.
    pub(crate) fn glow(&mut self, centre: DVec2, [across, up]: [DVec2; 2], colour: Vec4) {
        const SPOKES: u32 = 14;
        let reach = across.length().max(up.length());
        if !self.shows(centre, reach) || reach > MARGIN {
            return;
        }
        let (first, turn) = (
            self.corners.len() as u32,
            DVec2::from_angle(std::f64::consts::TAU / f64::from(SPOKES)),
        );
        let mut direction = DVec2::X;
        for spoke in 0..SPOKES {
            for (radius, strength) in [(0.0, 1.0), (0.3, 0.72), (0.62, 0.22), (1.0, 0.0)] {
                self.push(
                    centre + (across * direction.x + up * direction.y) * radius,
                    colour * strength,
                );
            }
            self.join([spoke, (spoke + 1) % SPOKES].map(|spoke| first + 4 * spoke), 4);
            direction = turn.rotate(direction);
        }
    }
}

/// The step to the left of a corner that moves both its sides by 1. A side of no length is ignored.
fn mitre(sides: [DVec2; 2]) -> DVec2 {
    let [incoming, outgoing] = sides.map(|side| side.normalize_or_zero().perp());
    let normal = (incoming + outgoing).normalize_or(DVec2::Y);
    normal / normal.dot(incoming).max(normal.dot(outgoing)).max(0.6)
}

fn between(from: Node, to: Node, share: f64) -> Node {
    (from.0.lerp(to.0, share), from.1.lerp(to.1, share as f32))
}

/// The part of a polygon that is inside a box (Sutherland and Hodgman).
fn cut_polygon(nodes: &[Node], [low, high]: [DVec2; 2]) -> Vec<Node> {
    let sides =
        [(DVec2::X, high.x), (DVec2::Y, high.y), (DVec2::NEG_X, -low.x), (DVec2::NEG_Y, -low.y)];
    sides.into_iter().fold(nodes.to_vec(), |nodes, (normal, offset)| {
        let mut kept = Vec::new();
        for (&from, &to) in nodes.iter().zip(nodes.iter().cycle().skip(1)) {
            let [ours, theirs] = [from, to].map(|node| normal.dot(node.0) - offset);
            kept.extend((ours <= 0.0).then_some(from));
            kept.extend((ours * theirs < 0.0).then(|| between(from, to, ours / (ours - theirs))));
        }
        kept
    })
}
