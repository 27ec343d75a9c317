//! `Picture`: a display list, clipped to the screen.

use crate::{Ground, Light, Mesh};
use propertime::DVec2;
use std::ops::Range;

/// What is on a screen. From back to front that is the town's ground and its mesh, glowing lines, and text.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    size: DVec2,
    ground: Option<Ground>,
    mesh: Mesh,
    vertices: Vec<Vertex>,
    shapes: Vec<(Shape, Range<usize>)>,
    labels: Vec<Label>,
    pub(crate) on_top: usize,
}

/// A corner of a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// The position on the screen, in points.
    pub at: [f32; 2],
    /// The colour here. A line blends from it to that of the next vertex.
    pub light: Light,
}

/// How a line is drawn, in points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    /// The width of the line's bright core.
    pub width: f32,
    /// How far its glow reaches to each side; 0 for none.
    pub glow: f32,
}

/// How a run of vertices is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// A line through them, with round ends.
    Line(Pen),
    /// Triangles, three vertices each, whose strength is their opacity. Unlike lines they cover what
    /// is behind them, so they can be dark.
    Area,
}

/// Text, centred on a point.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// The middle of the text on the screen, in points.
    pub at: [f32; 2],
    /// Plain text, never markup.
    pub text: String,
    /// Its height in points.
    pub size: f32,
    /// Its colour.
    pub light: Light,
}

/// Lines are cut off this far outside the screen, beyond any glow.
const MARGIN: f64 = 48.0;

/// Clips a segment to a box. Returns the fractions of its length at which it enters and leaves.
#[inline]
pub(crate) fn clip([from, to]: [DVec2; 2], [low, high]: [DVec2; 2]) -> Option<(f64, f64)> {
    let holds = |point: DVec2| point.cmpge(low).all() && point.cmple(high).all();
    if holds(from) && holds(to) {
        return Some((0.0, 1.0));
    }
    let (first, second) = ((low - from) / (to - from), (high - from) / (to - from));
    let (enters, leaves) =
        (first.min(second).max_element().max(0.0), first.max(second).min_element().min(1.0));
    (enters < leaves && from.is_finite() && to.is_finite()).then_some((enters, leaves))
}

impl Picture {
    /// An empty screen of this size.
    pub fn new(size: DVec2) -> Self {
        Self { size, ..Self::default() }
    }

    /// The size of the screen, in points.
    pub fn size(&self) -> DVec2 {
        self.size
    }

    /// The town's ground; `None` in a line drawing.
    #[doc(hidden)]
    pub fn ground(&self) -> Option<&Ground> {
        self.ground.as_ref()
    }

    /// What stands on that ground.
    #[doc(hidden)]
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    pub(crate) fn set_town(&mut self, ground: Ground, mesh: Mesh) {
        (self.ground, self.mesh) = (Some(ground), mesh);
    }

    /// The shapes, back to front.
    pub fn shapes(&self) -> impl Iterator<Item = (Shape, &[Vertex])> {
        self.shapes.iter().map(|(shape, range)| (*shape, &self.vertices[range.clone()]))
    }

    /// Where in the mesh's indices the observer, the badges and the labels' plates begin, which nothing should cover.
    pub fn on_top(&self) -> usize {
        self.on_top
    }

    /// The labels, which are drawn over the shapes.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// Adds the parts of a polyline that are on the screen. Clipping comes before rounding to `f32`, so
    /// a wall a light year long is drawn as accurately as a short one.
    pub fn line(&mut self, pen: Pen, points: impl IntoIterator<Item = (DVec2, Light)>) {
        let mut points = points.into_iter();
        let Some(mut from) = points.next() else { return };
        let mut start = self.vertices.len();
        for to in points {
            let inside = self.clip(from.0, to.0);
            if let Some((enters, leaves)) = inside {
                if self.vertices.len() == start {
                    self.push(from.0.lerp(to.0, enters), from.1);
                }
                self.push(if leaves < 1.0 { from.0.lerp(to.0, leaves) } else { to.0 }, to.1);
            }
            if inside.is_none_or(|fractions| fractions.1 < 1.0) {
                start = self.finish_shape(Shape::Line(pen), start);
            }
            from = to;
        }
        self.finish_shape(Shape::Line(pen), start);
    }

    /// Adds a round spot as wide as the pen.
    pub(crate) fn dot(&mut self, pen: Pen, at: DVec2, light: Light) {
        self.line(pen, [(at, light); 2]);
    }

    /// Fills triangles with one light.
    pub(crate) fn area(&mut self, triangles: impl IntoIterator<Item = [DVec2; 3]>, light: Light) {
        let start = self.vertices.len();
        for [a, b, c] in triangles {
            let (low, high) = (a.min(b).min(c), a.max(b).max(c));
            if low.cmplt(self.size).all()
                && high.cmpgt(DVec2::ZERO).all()
                && (high - low).max_element() < 1e7
            {
                [a, b, c].into_iter().for_each(|corner| self.push(corner, light));
            }
        }
        self.finish_shape(Shape::Area, start);
    }

    /// Adds text, if its middle is on or near the screen. It is either bright enough to
    /// read, or left out.
    pub fn label(&mut self, at: DVec2, text: impl Into<String>, size: f32, light: Light) {
        if self.clip(at, at).is_some() && light.strength > 0.2 {
            self.labels.push(Label {
                at: [at.x as f32, at.y as f32],
                text: text.into(),
                size,
                light: Light { strength: light.strength.max(1.1), ..light },
            });
        }
    }

    /// Limits the strength of every vertex to `max`. Black is exempt, so that it still covers what is
    /// behind.
    pub(crate) fn cap_strength(&mut self, max: f32) {
        self.vertices
            .iter_mut()
            .filter(|vertex| vertex.light.hue != [0.0; 3])
            .for_each(|vertex| vertex.light.strength = vertex.light.strength.min(max));
    }

    fn push(&mut self, at: DVec2, light: Light) {
        self.vertices.push(Vertex { at: [at.x as f32, at.y as f32], light });
    }

    /// Makes a shape of the vertices from index `start` on, if there are any. Returns where the next
    /// starts.
    fn finish_shape(&mut self, shape: Shape, start: usize) -> usize {
        if self.vertices.len() > start {
            self.shapes.push((shape, start..self.vertices.len()));
        }
        self.vertices.len()
    }

    /// Clips a segment to the screen and its margin.
    #[inline]
    fn clip(&self, from: DVec2, to: DVec2) -> Option<(f64, f64)> {
        clip([from, to], [DVec2::splat(-MARGIN), self.size + MARGIN])
    }
}
