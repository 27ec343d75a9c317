//! The pictures on the map: each district with its road, and a small view of each level.

use crate::geometry::to_dvec2;
use eframe::egui::{ColorImage, Pos2, Rect, Vec2, pos2, vec2};
use propertime_level::Level;
use propertime_level::place::District;
use propertime_picture::{Camera, Drawing, Framing, Scene, Style};

/// Points for each metre of the map.
const SCALE: f64 = 7.0;
/// The room for a district's name, and that round each card, in points.
const HEADING: f32 = 120.0;
const GAP: Vec2 = vec2(62.0, 64.0);
/// The size of a level's picture, and the height of the text under it.
pub const PICTURE: Vec2 = vec2(200.0, 120.0);
const CAPTION: f32 = 44.0;

/// Where a district's cards lie, in points from its top left corner. Its road winds through them in order.
pub struct Plan {
    pub size: Vec2,
    pub cards: Vec<Rect>,
}

impl Plan {
    pub fn new(width: f32, count: usize) -> Self {
        let gap = GAP * (width / 900.0).clamp(0.35, 1.0);
        let picture = PICTURE * ((0.5 * width - 1.4 * gap.x) / PICTURE.x).min(1.0);
        let card = picture + Vec2::Y * CAPTION;
        let columns = (((width - gap.x) / (card.x + gap.x)) as usize).clamp(2, 5).min(count);
        let (pitch, rows) = (card + gap + Vec2::Y * 16.0, count.div_ceil(columns));
        let place = |index: usize| {
            let (row, step) = (index / columns, index % columns);
            let column = if row % 2 == 0 { step } else { columns - 1 - step };
            let across = (column as f32 - 0.5 * (columns - 1) as f32) * pitch.x;
            // Cards stand off the line a little, as houses do.
            let down =
                HEADING + (row as f32 + 0.5) * pitch.y + 0.3 * gap.y * (2.1 * index as f32).sin();
            Rect::from_center_size(pos2(0.5 * width + across, down), card)
        };
        Self {
            size: vec2(width, HEADING + rows as f32 * pitch.y + 50.0),
            cards: (0..count).map(place).collect(),
        }
    }

    /// The level that shows the district: a road that comes over a canal at the top, and leaves over another.
    pub fn level(&self, district: District) -> Option<Level> {
        let in_metres = |point: Pos2| {
            let at = to_dvec2(point - 0.5 * self.size - Pos2::ZERO) / SCALE;
            format!("[{}, {}]", at.x, -at.y)
        };
        let area = |kind: &str, width: f64, path: &[Pos2]| {
            let path: Vec<_> = path.iter().copied().map(in_metres).collect();
            format!("[[scenery]]\nkind = '{kind}'\nwidth = {width}\npath = [{}]\n", path.join(", "))
        };
        let (middle, bottom) = (0.5 * self.size.x, self.size.y);
        let (first, last) = (self.cards.first()?.center(), self.cards.last()?.center());
        let mut road =
            vec![pos2(middle, -60.0), pos2(middle, HEADING - 22.0), pos2(first.x, HEADING - 22.0)];
        road.extend(self.cards.iter().map(Rect::center));
        road.extend([
            pos2(last.x, bottom - 52.0),
            pos2(middle, bottom - 52.0),
            pos2(middle, bottom + 60.0),
        ]);
        let mut text = format!("format = 2\ndistrict = '{}'\n", district.name());
        for y in [0.0, bottom] {
            text += &area("water", 5.0, &[pos2(-60.0, y), pos2(self.size.x + 60.0, y)]);
        }
        text += &area("paving", 3.6, &road);
        for corner in &road[1..road.len() - 1] {
            text += &format!(
                "[[scenery]]\nkind = 'lamp'\nposition = {}\n",
                in_metres(*corner + vec2(14.0, 14.0))
            );
        }
        Level::parse("map", &text).ok()
    }

    /// Metres from the middle of the district to its nearer edge.
    pub fn range(&self) -> f64 {
        0.5 * f64::from(self.size.min_elem()) / SCALE
    }
}

/// A level as it starts, from close by.
pub fn picture_of(level: &Level) -> Option<ColorImage> {
    let (world, size) = (level.world(), 1.5 * PICTURE);
    let view = world.view(world.default_observer()?, level.sight()).ok()?;
    let (mut camera, mut framing, mut style) =
        (Camera::new(to_dvec2(size), 0.62 * level.range()), Framing::default(), Style::default());
    (style.drawing, style.hides_labels) = (Drawing::Town, true);
    framing.follow(&view, level.looks(), &camera, 0.0);
    framing.aim(&mut camera);
    let pixels =
        Scene::draw(&view, level.looks(), camera, style).into_picture().to_pixels().ok()?;
    Some(ColorImage::from_rgba_premultiplied([size.x as usize, size.y as usize], &pixels))
}
