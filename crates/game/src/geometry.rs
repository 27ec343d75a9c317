//! Between the window's points and the engine's vectors.

use eframe::egui::Vec2;
use propertime::DVec2;

pub fn extent(size: Vec2) -> DVec2 {
    DVec2::new(size.x.into(), size.y.into())
}

pub fn distance_to_segment(at: DVec2, from: DVec2, to: DVec2) -> f64 {
    let share = (at - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
    at.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}
