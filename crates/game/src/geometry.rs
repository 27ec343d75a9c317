//! Small 2D helpers for UI code: egui-to-engine vectors, and distances for picking.

use eframe::egui::Vec2;
use propertime::DVec2;

pub fn to_dvec2(size: Vec2) -> DVec2 {
    DVec2::new(size.x.into(), size.y.into())
}

pub fn distance_to_segment(at: DVec2, from: DVec2, to: DVec2) -> f64 {
    let share = (at - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
    at.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}
