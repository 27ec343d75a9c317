//! The grid that is painted on the level's floor. Contraction crowds it, and aberration bends it.

use super::{HAIR, Scene};
use crate::Light;
use propertime::{DVec2, Sight};
use propertime_level::Colour;

const COLOUR: Colour = Colour::Pure(1.4);
/// Each coarser grid keeps one line in this many.
const COARSENING: f64 = 5.0;
/// Lines start to fade when their spacing, in points, falls to the second of these, and vanish at the
/// first.
const FADE_SPACING: (f64, f64) = (2.0, 22.0);
/// Of one grid, at most this many lines are drawn on each side of the observer.
const MAX_LINES: f64 = 120.0;

impl Scene<'_> {
    pub(super) fn draw_grid(&mut self) {
        // The finest spacing is 2 m at an ordinary zoom, and changes by factors of five.
        let finest =
            2.0 * COARSENING.powf((self.points_to_metres(14.0) / 2.0).log(COARSENING).ceil());
        let bounds = self.visible_bounds();
        for (level, strength) in
            [(0, 0.24), (1, 0.46), (2, 0.46)].into_iter().skip(self.view.is_second_image().into())
        {
            for axis in [DVec2::X, DVec2::Y] {
                self.draw_grid_lines(
                    axis,
                    finest * COARSENING.powi(level),
                    bounds,
                    strength,
                    level < 2,
                );
            }
        }
    }

    /// A bounding box, in world coordinates, of all that the screen shows.
    pub(super) fn visible_bounds(&self) -> (DVec2, DVec2) {
        const SAMPLES: u32 = 8;
        let size = self.camera.size;
        let border = (0..=SAMPLES).flat_map(|sample| {
            let fraction = f64::from(sample) / f64::from(SAMPLES);
            [(fraction, 0.0), (fraction, 1.0), (0.0, fraction), (1.0, fraction)]
                .map(|corner| DVec2::from(corner) * size)
        });
        let places = border
            .filter_map(|point| self.view.event_at(self.camera.to_view(point)))
            .map(|event| event.position);
        let own = self.view.frame().origin.position;
        let (low, high) = places
            .filter(|place| place.is_finite())
            .fold((own, own), |(low, high), place| (low.min(place), high.max(place)));
        // The screen's border may lie in a horizon's shadow, with floor to be seen in front of it.
        let margin = 0.05 * (high - low)
            + if self.view.world().spacetime().is_flat() {
                0.0
            } else {
                0.5 * self.resolution.range
            };
        (low - margin, high + margin)
    }

    /// Draws the lines on which the coordinate along `axis` is a multiple of `spacing`. With
    /// `has_coarser`, it skips those that the next coarser grid draws.
    fn draw_grid_lines(
        &mut self,
        axis: DVec2,
        spacing: f64,
        (low, high): (DVec2, DVec2),
        strength: f32,
        has_coarser: bool,
    ) {
        let (view, camera, along) = (self.view, self.camera, DVec2::ONE - axis);
        let middle = view
            .event_at(camera.focus)
            .map_or(view.frame().origin.position, |event| event.position);
        let extent = MAX_LINES * spacing;
        let (low, high) = (low.max(middle - extent), high.min(middle + extent));
        let contraction = view.frame().velocity.stretch(axis).length().recip();
        let is_flat = view.world().spacetime().is_flat();
        let first = (low.dot(axis) / spacing).ceil();
        for line in (0..=2 * MAX_LINES as u32)
            .map(|count| first + f64::from(count))
            .take_while(|line| line * spacing <= high.dot(axis))
        {
            if has_coarser && line % COARSENING == 0.0 {
                continue;
            }
            let [from, to] = [low, high].map(|end| end * along + axis * (line * spacing));
            let edge_fade =
                (4.0 * (1.0 - (line * spacing - middle.dot(axis)).abs() / extent)).min(1.0);
            view.trace(
                |fraction| from.lerp(to, fraction),
                4,
                self.resolution,
                |run| {
                    let points = run.iter().map(|point| {
                        let (squeeze, doppler) = match view.sight() {
                            Sight::Seen => (point.doppler.min(1.0), point.doppler),
                            // Under gravity the hue shows how fast clocks run, against the observer's.
                            Sight::Now => {
                                (contraction, if is_flat { 1.0 } else { point.doppler.powi(3) })
                            }
                        };
                        let room = (spacing * camera.scale * squeeze - FADE_SPACING.0)
                            / (FADE_SPACING.1 - FADE_SPACING.0);
                        let fade = room.clamp(0.0, 1.0).sqrt() * edge_fade;
                        (
                            camera.to_screen(point.position),
                            Light::received(COLOUR, doppler).dimmed(strength * fade as f32),
                        )
                    });
                    self.picture.line(HAIR, points);
                },
            );
        }
    }
}
