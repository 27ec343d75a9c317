//! Walls, pits, ropes and hinges.

use super::{BOLD, CYAN, FINE, HAIR, ORANGE, Scene, YELLOW};
use crate::{Light, Pen};
use propertime::DVec2;
use propertime_level::Colour;

const PIT: Colour = Colour::Pure(0.5);

impl Scene<'_> {
    pub(super) fn draw_walls(&mut self) {
        for (index, wall) in self.view.world().walls().iter().enumerate() {
            let colour = self.looks.wall(index).colour;
            for (from, to) in wall.edges() {
                match wall.height {
                    Some(_) => self.draw_dashes(from, to, (FINE, colour.unwrap_or(ORANGE), 1.0)),
                    None if wall.mirror => self.draw_static_curve(
                        |fraction| from.lerp(to, fraction),
                        2,
                        (BOLD, colour.unwrap_or(Colour::White), 1.3),
                    ),
                    None => self.draw_static_curve(
                        |fraction| from.lerp(to, fraction),
                        2,
                        (BOLD, colour.unwrap_or(CYAN), 1.0),
                    ),
                }
            }
        }
    }

    /// Draws a dashed line that is at rest in the level, so its dashes contract with the floor.
    pub(super) fn draw_dashes(&mut self, from: DVec2, to: DVec2, style: (Pen, Colour, f32)) {
        let count = (from.distance(to) / self.points_to_metres(14.0)).ceil().clamp(1.0, 300.0);
        for dash in 0..count as u32 {
            self.draw_static_curve(
                |fraction| from.lerp(to, (f64::from(dash) + 0.2 + 0.6 * fraction) / count),
                1,
                style,
            );
        }
    }

    pub(super) fn draw_pits(&mut self) {
        for pit in self.view.world().pits() {
            let sides: Vec<_> =
                pit.path.iter().copied().zip(pit.path.iter().copied().cycle().skip(1)).collect();
            for &(from, to) in &sides {
                self.draw_static_curve(|fraction| from.lerp(to, fraction), 2, (FINE, PIT, 0.9));
            }
            // Hatching: each diagonal is cut where it passes in and out of the polygon.
            let level = |point: DVec2| point.x - point.y;
            let (low, high) =
                pit.path.iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &corner| {
                    (low.min(level(corner)), high.max(level(corner)))
                });
            let count = ((high - low) / self.points_to_metres(16.0)).ceil().clamp(2.0, 200.0);
            for diagonal in
                (0..count as u32).map(|step| low + (high - low) * (f64::from(step) + 0.5) / count)
            {
                let crossed = sides
                    .iter()
                    .filter(|(from, to)| (level(*from) < diagonal) != (level(*to) < diagonal));
                let mut cuts: Vec<_> = crossed
                    .map(|&(from, to)| {
                        from.lerp(to, (diagonal - level(from)) / (level(to) - level(from)))
                    })
                    .collect();
                cuts.sort_by(|a, b| a.x.total_cmp(&b.x));
                for &[from, to] in cuts.as_chunks().0 {
                    self.draw_static_curve(
                        |fraction| from.lerp(to, fraction),
                        1,
                        (HAIR, PIT, 0.45),
                    );
                }
            }
        }
    }

    /// Draws each hinge as a pin in a ring.
    pub(super) fn draw_hinges(&mut self) {
        for pin in self.view.hinges() {
            let (at, light) = (self.camera.to_screen(pin.position), self.light(YELLOW, &pin));
            let ring = (0..=16).map(|step| {
                (
                    at + DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 16.0) * 6.0,
                    light,
                )
            });
            self.picture.line(FINE, ring);
            self.picture.dot(Pen { width: 3.5, glow: 6.0 }, at, light);
        }
    }

    /// Draws the ropes. A slack one hangs in waves, and a taut one brightens with its strain.
    pub(super) fn draw_ropes(&mut self) {
        const SEGMENTS: u32 = 32;
        for rope in self.view.ropes() {
            let [from, to] = rope.ends.map(|end| self.camera.to_screen(end.position));
            let [first, second] = rope.ends.map(|end| {
                self.light(YELLOW, &end).dimmed((0.7 + 12.0 * rope.strain).clamp(0.5, 1.5) as f32)
            });
            let sag = 0.07 * (-rope.strain).clamp(0.0, 1.0).sqrt();
            let point = |step: u32| -> (DVec2, Light) {
                let fraction = f64::from(step) / f64::from(SEGMENTS);
                let wave = (fraction * 4.0 * std::f64::consts::PI).sin()
                    * (fraction * std::f64::consts::PI).sin();
                (
                    from.lerp(to, fraction) + (to - from).perp() * (sag * wave),
                    if fraction < 0.5 { first } else { second },
                )
            };
            self.picture.line(FINE, (0..=SEGMENTS).map(point));
            self.picture.dot(Pen { width: 5.0, glow: 10.0 }, to, second);
        }
    }
}
