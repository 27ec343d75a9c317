//! The key under a graph.

use super::TYPE;
use crate::captions::text_width;
use crate::sheet::{Ink, Mark, Sheet, Stroke, fitted};
use propertime::DVec2;

const SIZE: f64 = TYPE - 1.0;
const ROW: f64 = 17.0;
const SAMPLE: f64 = 26.0;

/// What an entry shows beside its text.
#[derive(Clone, Copy, Debug)]
pub enum Sample {
    Line(Stroke),
    Dot(Ink),
}

/// Entries in rows.
pub struct Legend(Vec<(DVec2, Sample, String)>);

impl Legend {
    pub fn new(entries: Vec<(Sample, String)>, width: f64) -> Self {
        let mut next = DVec2::ZERO;
        let place = |(sample, text): (Sample, String)| {
            let text = fitted(&text, SIZE, width - SAMPLE - 6.0);
            let length = SAMPLE + 6.0 + text_width(&text, SIZE);
            let at = if next.x > 0.0 && next.x + length > width {
                DVec2::new(0.0, next.y + ROW)
            } else {
                next
            };
            next = at + DVec2::X * (length + 14.0);
            (at, sample, text)
        };
        Self(entries.into_iter().map(place).collect())
    }

    pub fn height(&self) -> f64 {
        self.0.last().map_or(0.0, |last| last.0.y + ROW)
    }

    pub fn draw(&self, sheet: &mut Sheet, origin: DVec2, ink: Ink) {
        for (at, sample, text) in &self.0 {
            let left = origin + *at + DVec2::Y * 0.5 * ROW;
            match *sample {
                Sample::Line(stroke) => sheet.line([left, left + DVec2::X * SAMPLE], stroke),
                Sample::Dot(ink) => sheet.add(Mark::Dot(
                    left + DVec2::X * (SAMPLE - 4.0),
                    super::worldlines::TICK_RADIUS,
                    ink,
                )),
            }
            sheet.text(text, (left + DVec2::X * (SAMPLE + 6.0), 0.0), SIZE, ink);
        }
    }
}
