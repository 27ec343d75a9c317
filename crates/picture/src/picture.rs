use crate::Light;
use propertime::DVec2;
use std::ops::Range;

/// Shapes on a screen, back to front, with text on top.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    size: DVec2,
    vertices: Vec<Vertex>,
    shapes: Vec<(Shape, Range<usize>)>,
    labels: Vec<Label>,
}

/// A corner of a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// On the screen.
    pub at: [f32; 2],
    /// It blends into that of the next one.
    pub light: Light,
}

/// How a line is drawn, in points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    /// Of its core.
    pub width: f32,
    /// How far its glow reaches to each side; 0 for none.
    pub glow: f32,
}

/// What to make of some vertices.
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
    /// On the screen.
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

/// Text gives way to this many of the labels before it.
const LABELS_AVOIDED: usize = 400;

/// About how wide a text is, with a little room. Hangul is twice as wide as Latin.
fn width(text: &str, size: f32) -> f64 {
    let ems = |letter: char| if letter.len_utf8() > 2 { 0.95 } else { 0.55 };
    f64::from(size) * (0.3 + text.chars().map(ems).sum::<f64>())
}

impl Picture {
    /// An empty screen of this size.
    pub fn new(size: DVec2) -> Self {
        Self { size, ..Self::default() }
    }

    /// Of the screen, in points.
    pub fn size(&self) -> DVec2 {
        self.size
    }

    /// The shapes, back to front.
    pub fn shapes(&self) -> impl Iterator<Item = (Shape, &[Vertex])> {
        self.shapes.iter().map(|(shape, range)| (*shape, &self.vertices[range.clone()]))
    }

    /// The text.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// Adds the parts of a line that are on the screen. They are cut out before going to `f32`, so a
    /// wall a light year long is drawn as truly as a short one.
    pub fn line(&mut self, pen: Pen, points: impl IntoIterator<Item = (DVec2, Light)>) {
        let mut points = points.into_iter();
        let Some(mut from) = points.next() else { return };
        let mut start = self.vertices.len();
        for to in points {
            let inside = self.shares_inside(from.0, to.0);
            if let Some((enters, leaves)) = inside {
                if self.vertices.len() == start {
                    self.push(from.0.lerp(to.0, enters), from.1);
                }
                self.push(if leaves < 1.0 { from.0.lerp(to.0, leaves) } else { to.0 }, to.1);
            }
            if inside.is_none_or(|shares| shares.1 < 1.0) {
                start = self.finish(Shape::Line(pen), start);
            }
            from = to;
        }
        self.finish(Shape::Line(pen), start);
    }

    /// Adds a round spot as wide as the pen.
    pub fn dot(&mut self, pen: Pen, at: DVec2, light: Light) {
        self.line(pen, [(at, light); 2]);
    }

    /// Fills triangles with one light.
    pub fn area(&mut self, triangles: impl IntoIterator<Item = [DVec2; 3]>, light: Light) {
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
        self.finish(Shape::Area, start);
    }

    /// Adds text, if its middle is on or near the screen. It is either bright enough to
    /// read, or left out.
    pub fn label(&mut self, at: DVec2, text: impl Into<String>, size: f32, light: Light) {
        if self.shares_inside(at, at).is_some() && light.strength > 0.2 {
            self.labels.push(Label {
                at: [at.x as f32, at.y as f32],
                text: text.into(),
                size,
                light: Light { strength: light.strength.max(1.1), ..light },
            });
        }
    }

    /// Like [`label`](Self::label), but it gives way to earlier text, a row at a time, down the screen
    /// if `way` is 1 and up if -1. In a crowd it is left out.
    pub(crate) fn label_clear(
        &mut self,
        at: DVec2,
        way: f64,
        text: String,
        size: f32,
        light: Light,
    ) {
        if self.shares_inside(at, at).is_none() {
            return;
        }
        let own = width(&text, size);
        let is_clear = |at: &DVec2| {
            self.labels.iter().rev().take(LABELS_AVOIDED).all(|other| {
                let apart = (DVec2::from(other.at.map(f64::from)) - *at).abs();
                apart.y >= 0.5 * f64::from(size + other.size)
                    || apart.x >= 0.5 * (own + width(&other.text, other.size))
            })
        };
        let row = |row: u32| at + DVec2::Y * (way * f64::from(row) * f64::from(size + 2.0));
        if let Some(at) = (0..4).map(row).find(is_clear) {
            self.label(at, text, size, light);
        }
    }

    /// Dims whatever shines more strongly than `most`.
    pub(crate) fn cap_strength(&mut self, most: f32) {
        self.vertices
            .iter_mut()
            .filter(|vertex| vertex.light.hue != [0.0; 3])
            .for_each(|vertex| vertex.light.strength = vertex.light.strength.min(most));
    }

    fn push(&mut self, at: DVec2, light: Light) {
        self.vertices.push(Vertex { at: [at.x as f32, at.y as f32], light });
    }

    fn finish(&mut self, shape: Shape, start: usize) -> usize {
        if self.vertices.len() > start {
            self.shapes.push((shape, start..self.vertices.len()));
        }
        self.vertices.len()
    }

    /// The shares of a segment between which it is on the screen or its margin.
    #[inline]
    fn shares_inside(&self, from: DVec2, to: DVec2) -> Option<(f64, f64)> {
        let (low, high) = (DVec2::splat(-MARGIN), self.size + MARGIN);
        let holds = |point: DVec2| point.cmpge(low).all() && point.cmple(high).all();
        if holds(from) && holds(to) {
            return Some((0.0, 1.0));
        }
        let (first, second) = ((low - from) / (to - from), (high - from) / (to - from));
        let (enters, leaves) =
            (first.min(second).max_element().max(0.0), first.max(second).min_element().min(1.0));
        (enters < leaves && from.is_finite() && to.is_finite()).then_some((enters, leaves))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use propertime_level::Colour;

    #[test]
    fn names_in_one_place_stand_in_rows_and_a_distant_one_stays_put() {
        let (mut picture, light) =
            (Picture::new(DVec2::splat(400.0)), Light::received(Colour::White, 1.0));
        for x in [100.0, 104.0, 96.0, 200.0] {
            picture.label_clear(DVec2::new(x, 100.0), -1.0, "bot 17".into(), 14.0, light);
        }
        let rows: Vec<_> = picture.labels().iter().map(|label| label.at[1]).collect();
        assert_eq!(rows, [100.0, 84.0, 68.0, 100.0]);
    }
}
