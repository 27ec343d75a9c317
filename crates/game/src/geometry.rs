//! Converts between the interface's vectors and the engine's.

use eframe::egui::Vec2;
use propertime::DVec2;

pub fn to_dvec2(size: Vec2) -> DVec2 {
    DVec2::new(size.x.into(), size.y.into())
}

pub fn to_vec2(size: DVec2) -> Vec2 {
    Vec2::new(size.x as f32, size.y as f32)
}
