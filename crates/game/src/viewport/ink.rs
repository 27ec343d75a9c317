//! Paints a [`Sheet`].

use crate::geometry::to_vec2;
use crate::theme;
use eframe::egui::epaint::Mesh;
use eframe::egui::{Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, vec2};
use propertime::DVec2;
use propertime_picture::{Ink, Mark, Sheet};

/// The factor by which a projector's lines are thicker.
const PROJECTOR_WEIGHT: f64 = 1.6;

fn colour(Ink { rgb: [red, green, blue], opacity }: Ink) -> Color32 {
    Color32::from_rgb(red, green, blue).gamma_multiply(opacity)
}

/// Paints `sheet` and its background with its top left corner at `origin`.
pub fn paint_sheet(painter: &Painter, origin: Pos2, sheet: &Sheet) {
    painter.rect_filled(
        Rect::from_min_size(origin, to_vec2(sheet.size())),
        0.0,
        colour(sheet.background()),
    );
    paint_marks(painter, origin, sheet);
}

/// The same without its background.
pub fn paint_marks(painter: &Painter, origin: Pos2, sheet: &Sheet) {
    let (point, weight) = (
        |at: &DVec2| origin + to_vec2(*at),
        if theme::is_light() { PROJECTOR_WEIGHT } else { 1.0 },
    );
    for mark in sheet.marks() {
        match mark {
            Mark::Line(points, stroke) => {
                let (points, pen) = (
                    points.iter().map(point).collect::<Vec<_>>(),
                    Stroke::new((weight * stroke.width) as f32, colour(stroke.ink)),
                );
                match stroke.dashes.map(|dashes| dashes.map(|length| (weight * length) as f32)) {
                    Some([dash, gap]) => {
                        painter.extend(Shape::dashed_line(&points, pen, dash, gap))
                    }
                    None => _ = painter.line(points, pen),
                }
            }
            Mark::Area(corners, ink) => {
                let mut mesh = Mesh { indices: Mark::triangles(corners), ..Mesh::default() };
                corners.iter().for_each(|corner| mesh.colored_vertex(point(corner), colour(*ink)));
                painter.add(mesh);
            }
            Mark::Dot(at, radius, ink) => {
                _ = painter.circle_filled(point(at), (weight.sqrt() * radius) as f32, colour(*ink))
            }
            Mark::Text(words) => {
                let text = painter.layout_no_wrap(
                    words.text.clone(),
                    FontId::proportional(words.size as f32),
                    colour(words.ink),
                );
                painter.galley(
                    point(&words.at) - text.size() * vec2(words.anchor as f32, 0.5),
                    text,
                    Color32::WHITE,
                );
            }
        }
    }
}
