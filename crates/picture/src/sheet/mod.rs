//! `Sheet`: a page of plain lines, areas and text, for diagrams, plots and handouts.

#[cfg(not(target_family = "wasm"))]
mod pdf;
mod svg;
mod theme;
mod tracing;

pub use theme::{Ink, Theme};

use crate::captions::text_width;
use crate::{ExportError, Still};
use propertime::DVec2;
use propertime_level::is_unprintable;

/// From the middle of a line of text down to its baseline, as a part of its size.
const BASELINE: f64 = 0.35;

/// A page of marks, from back to front. Lengths are in points, and y runs down.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    size: DVec2,
    background: Ink,
    marks: Vec<Mark>,
}

/// One thing on a [`Sheet`].
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    /// A line through these points.
    Line(Vec<DVec2>, Stroke),
    /// A polygon with these corners.
    Area(Vec<DVec2>, Ink),
    /// A disc with this centre and radius.
    Dot(DVec2, f64, Ink),
    /// One line of text.
    Text(Words),
}

/// How a line is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    /// Its colour.
    pub ink: Ink,
    /// Its width.
    pub width: f64,
    /// The lengths of its dashes and of the gaps between them, unless it is solid.
    pub dashes: Option<[f64; 2]>,
}

impl Stroke {
    pub(crate) fn solid(ink: Ink, width: f64) -> Self {
        Self { ink, width, dashes: None }
    }

    pub(crate) fn dashed(self, dash: f64, gap: f64) -> Self {
        Self { dashes: Some([dash, gap]), ..self }
    }
}

/// One line of plain text.
#[derive(Clone, Debug, PartialEq)]
pub struct Words {
    /// It has no control characters.
    pub text: String,
    /// The place of its anchor, halfway up the text.
    pub at: DVec2,
    /// Where its anchor is: 0 at its left end, 0.5 in its middle and 1 at its right end.
    pub anchor: f64,
    /// Its height.
    pub size: f64,
    /// Its colour.
    pub ink: Ink,
}

impl Words {
    /// The corners of the box that it fills.
    pub fn bounds(&self) -> [DVec2; 2] {
        let size = DVec2::new(text_width(&self.text, self.size), self.size);
        let low = self.at - size * DVec2::new(self.anchor, 0.5);
        [low, low + size]
    }
}

impl Mark {
    /// The corners of a polygon's triangles, three for each, as indices.
    pub fn triangles(polygon: &[DVec2]) -> Vec<u32> {
        let mut indices = Vec::new();
        earcut::Earcut::new().earcut(polygon.iter().map(DVec2::to_array), &[], &mut indices);
        indices
    }
}

/// `text`, cut short with an ellipsis if it is wider than `width`.
pub(crate) fn fitted(text: &str, size: f64, width: f64) -> String {
    if text_width(text, size) <= width {
        return text.into();
    }
    let mut left = width - text_width("…", size);
    let fits = |letter: &char| {
        left -= text_width(letter.encode_utf8(&mut [0; 4]), size);
        left >= 0.0
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

impl Sheet {
    pub(crate) fn new(size: DVec2, theme: Theme) -> Self {
        Self { size, background: theme.background(), marks: Vec::new() }
    }

    /// Its width and height.
    pub fn size(&self) -> DVec2 {
        self.size
    }

    /// The colour behind its marks.
    pub fn background(&self) -> Ink {
        self.background
    }

    /// Its marks, from back to front.
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// Its texts.
    pub fn texts(&self) -> impl Iterator<Item = &Words> {
        self.marks
            .iter()
            .filter_map(|mark| if let Mark::Text(words) = mark { Some(words) } else { None })
    }

    pub(crate) fn add(&mut self, mark: Mark) {
        self.marks.push(mark);
    }

    pub(crate) fn line(&mut self, points: impl IntoIterator<Item = DVec2>, stroke: Stroke) {
        self.add(Mark::Line(points.into_iter().collect(), stroke));
    }

    pub(crate) fn plate(&mut self, bounds: [DVec2; 2], ink: Ink) {
        self.add(Mark::Area(corners(bounds).into(), ink));
    }

    pub(crate) fn outline(&mut self, bounds: [DVec2; 2], stroke: Stroke) {
        self.line(corners(bounds).into_iter().chain([bounds[0]]), stroke);
    }

    /// Adds a line of text, and returns its box.
    pub(crate) fn text(
        &mut self,
        text: &str,
        (at, anchor): (DVec2, f64),
        size: f64,
        ink: Ink,
    ) -> [DVec2; 2] {
        let shown = |letter: char| match letter {
            _ if letter.is_whitespace() => ' ',
            _ if is_unprintable(letter) => char::REPLACEMENT_CHARACTER,
            _ => letter,
        };
        let words = Words { text: text.chars().map(shown).collect(), at, anchor, size, ink };
        let bounds = words.bounds();
        self.add(Mark::Text(words));
        bounds
    }

    /// Adds the marks of `other`, scaled, with its corner at `origin`.
    pub(crate) fn paste(&mut self, other: Self, origin: DVec2, scale: f64) {
        let moved =
            |points: Vec<DVec2>| points.into_iter().map(|point| origin + scale * point).collect();
        self.marks.extend(other.marks.into_iter().map(|mark| match mark {
            Mark::Line(points, Stroke { ink, width, dashes }) => {
                let dashes = dashes.map(|dashes| dashes.map(|length| scale * length));
                Mark::Line(moved(points), Stroke { ink, width: scale * width, dashes })
            }
            Mark::Area(corners, ink) => Mark::Area(moved(corners), ink),
            Mark::Dot(at, radius, ink) => Mark::Dot(origin + scale * at, scale * radius, ink),
            Mark::Text(words) => Mark::Text(Words {
                at: origin + scale * words.at,
                size: scale * words.size,
                ..words
            }),
        }));
    }

    /// The same drawing at another `size` of the same shape.
    #[must_use]
    pub fn resized(self, size: DVec2) -> Self {
        let mut resized = Self { size, background: self.background, marks: Vec::new() };
        let scale = size.x / self.size.x;
        resized.paste(self, DVec2::ZERO, scale);
        resized
    }

    /// The size at which to draw a figure that is then [resized](Self::resized) to `size`, so that its type is as large a part of it at
    /// any number of pixels.
    pub fn drawing_size(size: DVec2) -> DVec2 {
        size * (480.0 / size.min_element())
    }

    /// The sheet as a file. A PNG has one pixel for each point.
    pub fn to_file(&self, kind: Still) -> Result<Vec<u8>, ExportError> {
        match kind {
            Still::Svg => Ok(self.to_svg().into_bytes()),
            Still::Png => {
                let pixels = crate::png::with_svg(crate::png::blank(self.size)?, &self.to_svg())?;
                pixels.encode_png().map_err(ExportError::encoding)
            }
            #[cfg(not(target_family = "wasm"))]
            Still::Pdf => Self::to_pdf(std::slice::from_ref(self)),
        }
    }
}

pub(crate) fn corners([low, high]: [DVec2; 2]) -> [DVec2; 4] {
    [low, DVec2::new(high.x, low.y), high, DVec2::new(low.x, high.y)]
}
