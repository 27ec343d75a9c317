//! Converts the interface's vectors to the engine's.

use eframe::egui::Vec2;
use propertime::DVec2;

pub fn to_dvec2(size: Vec2) -> DVec2 {
    DVec2::new(size.x.into(), size.y.into())
}
