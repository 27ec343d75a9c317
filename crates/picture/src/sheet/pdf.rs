//! Writes sheets as the pages of a PDF.

use super::{BASELINE, Ink, Mark, Sheet, corners};
use crate::{ExportError, FONT};
use krilla::color::{luma, rgb};
use krilla::geom::{Path, PathBuilder, Point};
use krilla::num::NormalizedF32;
use krilla::page::PageSettings;
use krilla::paint::{Fill, LineCap, LineJoin, Paint, Stroke, StrokeDash};
use krilla::surface::Surface;
use krilla::text::{Font, TextDirection};
use propertime::DVec2;

/// Greys are written as greys, so that a printer uses only its black.
fn paint(ink: Ink) -> (Paint, NormalizedF32) {
    let [red, green, blue] = ink.rgb;
    let paint = if red == green && green == blue {
        luma::Color::new(red).into()
    } else {
        rgb::Color::new(red, green, blue).into()
    };
    (paint, NormalizedF32::new(ink.opacity).unwrap_or(NormalizedF32::ONE))
}

fn path(points: &[DVec2]) -> Option<Path> {
    let mut path = PathBuilder::new();
    path.move_to(points.first()?.x as f32, points[0].y as f32);
    points[1..].iter().for_each(|point| path.line_to(point.x as f32, point.y as f32));
    path.finish()
}

fn set_fill(surface: &mut Surface, ink: Ink) {
    let (paint, opacity) = paint(ink);
    surface.set_stroke(None);
    surface.set_fill(Some(Fill { paint, opacity, ..Fill::default() }));
}

fn set_stroke(surface: &mut Surface, stroke: super::Stroke, line_cap: LineCap) {
    let ((paint, opacity), width) = (paint(stroke.ink), stroke.width as f32);
    let dash = stroke
        .dashes
        .map(|dashes| StrokeDash { array: dashes.map(|length| length as f32).into(), offset: 0.0 });
    surface.set_fill(None);
    surface.set_stroke(Some(Stroke {
        paint,
        opacity,
        width,
        dash,
        line_cap,
        line_join: LineJoin::Round,
        ..Stroke::default()
    }));
}

fn draw(surface: &mut Surface, mark: &Mark, font: &Font) {
    let outline = match mark {
        Mark::Line(points, stroke) => {
            set_stroke(surface, *stroke, LineCap::Butt);
            path(points)
        }
        Mark::Area(corners, ink) => {
            set_fill(surface, *ink);
            path(corners)
        }
        // A disc is a very short line with round ends.
        Mark::Dot(at, radius, ink) => {
            set_stroke(surface, super::Stroke::solid(*ink, 2.0 * radius), LineCap::Round);
            path(&[*at, *at + DVec2::X * 0.01])
        }
        Mark::Text(words) => {
            set_fill(surface, words.ink);
            let start = Point::from_xy(
                words.bounds()[0].x as f32,
                (words.at.y + BASELINE * words.size) as f32,
            );
            return surface.draw_text(
                start,
                font.clone(),
                words.size as f32,
                &words.text,
                false,
                TextDirection::Auto,
            );
        }
    };
    outline.iter().for_each(|outline| surface.draw_path(outline));
}

impl Sheet {
    /// A PDF with a page for each sheet, at 72 points to the inch. Its text is text, and it holds the letters of the font that it uses.
    pub fn to_pdf(pages: &[Self]) -> Result<Vec<u8>, ExportError> {
        let font = Font::new(FONT.into(), 0)
            .ok_or_else(|| ExportError::encoding("the font is damaged"))?;
        let mut document = krilla::Document::new();
        for sheet in pages {
            let settings = PageSettings::from_wh(sheet.size.x as f32, sheet.size.y as f32);
            let mut page = document
                .start_page_with(settings.ok_or_else(|| ExportError::encoding("it is too large"))?);
            let (mut surface, background) = (
                page.surface(),
                Mark::Area(corners([DVec2::ZERO, sheet.size]).into(), sheet.background),
            );
            [&background]
                .into_iter()
                .chain(&sheet.marks)
                .for_each(|mark| draw(&mut surface, mark, &font));
            surface.finish();
            page.finish();
        }
        document.finish().map_err(|error| ExportError::encoding(format!("{error:?}")))
    }
}
