//! Marks for what gravity does: horizons, special orbits, and how slowly clocks run.

use super::{BOLD, FINE, GREEN, HAIR, Scene, YELLOW};
use crate::{Light, Pen, round_step};
use propertime::{DVec2, Gravity, Sight};
use propertime_level::Colour;
use std::f64::consts::TAU;

const HORIZON: Colour = Colour::Pure(0.5);
const CONTOUR: Colour = Colour::Pure(1.8);
const DARK: Light = Light { hue: [0.0; 3], strength: 1.0 };
/// Light from a horizon never arrives, so the seen view draws it where clocks run at this rate.
const DRAWN_LAPSE: f64 = 0.1;

impl Scene<'_> {
    pub(super) fn draw_gravity(&mut self) {
        let spacetime = self.view.world().spacetime();
        match spacetime.gravity() {
            Gravity::Uniform { g } => self.draw_uniform_field(spacetime.c().powi(2) / g),
            Gravity::Star { gm } => self.draw_star(gm / spacetime.c().powi(2)),
            Gravity::Cone { .. } => self.draw_cone_tip(),
            _ => {}
        }
    }

    fn draw_caption(&mut self, place: DVec2, text: impl Into<String>, colour: Colour) {
        if let Some(at) = self.on_screen(place).filter(|_| !self.view.is_second_image()) {
            self.label(at, text, 12.0, Light::received(colour, 1.0));
        }
    }

    /// Draws a guide curve that is at rest in the level. It is an annotation, so it is never Doppler
    /// shifted.
    fn draw_guide(&mut self, curve: impl Fn(f64) -> DVec2, segments: u32, pen: Pen, light: Light) {
        self.view.trace(curve, segments, self.resolution, |run| {
            self.picture
                .line(pen, run.iter().map(|point| (self.camera.to_screen(point.position), light)));
        });
    }

    /// Draws a horizon along `curve`, and blacks out what lies beyond. In the now view the black is
    /// filled toward `centre`, if there is one; otherwise it runs away from the observer.
    fn draw_horizon(&mut self, curve: impl Fn(f64) -> DVec2, centre: Option<DVec2>) {
        let (camera, far) = (self.camera, 4.0 * self.resolution.range);
        let centre = centre
            .and_then(|centre| self.on_screen(centre))
            .filter(|_| self.view.sight() == Sight::Now);
        self.view.trace(&curve, 16, self.resolution, |run| {
            let beyond = |point: DVec2| {
                centre.unwrap_or_else(|| camera.to_screen(point + point.normalize_or_zero() * far))
            };
            let quads = run.windows(2).flat_map(|pair| {
                let [from, to] = [pair[0].position, pair[1].position];
                [
                    [camera.to_screen(from), camera.to_screen(to), beyond(to)],
                    [camera.to_screen(from), beyond(to), beyond(from)],
                ]
            });
            self.picture.area(quads, DARK);
        });
        self.draw_guide(curve, 16, BOLD, Light::received(HORIZON, 1.0).dimmed(0.85));
    }

    /// Draws uniform gravity: lines of equal clock rate, and the horizon, which is `depth` metres below
    /// y = 0.
    fn draw_uniform_field(&mut self, depth: f64) {
        let (low, high) = self.visible_bounds();
        let across =
            |y: f64| move |fraction: f64| DVec2::new(low.x + (high.x - low.x) * fraction, y);
        let own = self.view.frame().origin.position;
        let beside = own.x - self.points_to_metres(0.42 * self.camera.size.x);
        // A round step of the clocks' rate that leaves about 120 points between lines.
        let step = round_step(self.points_to_metres(120.0) / depth);
        for line in (-8..=8).map(|line| (own.y / (depth * step)).round() + f64::from(line)) {
            let (lapse, digits) = (1.0 + line * step, (-step.log10()).ceil().max(1.0) as usize);
            if lapse > DRAWN_LAPSE && digits <= 6 {
                self.draw_guide(
                    across(line * step * depth),
                    4,
                    HAIR,
                    Light::received(CONTOUR, 1.0).dimmed(0.45),
                );
                self.draw_caption(
                    DVec2::new(beside, line * step * depth),
                    format!("{} ×{lapse:.digits$}", self.text("picture-clocks")),
                    CONTOUR,
                );
            }
        }
        let edge = depth * (if self.view.sight() == Sight::Seen { DRAWN_LAPSE } else { 0.0 } - 1.0);
        if edge > low.y {
            self.draw_horizon(across(edge), None);
            self.draw_caption(DVec2::new(own.x, edge), self.text("picture-horizon"), HORIZON);
        }
    }

    /// Draws a star's horizon, special orbits and circles of equal clock rate. `mass` is gm/c^2, in
    /// metres.
    fn draw_star(&mut self, mass: f64) {
        // Circles begin on the far side of the star, where their two lensed images separate.
        let near = self.view.frame().origin.position.normalize_or(DVec2::X);
        let circle = |radius: f64| {
            move |fraction: f64| DVec2::from_angle(TAU * (fraction - 0.5)).rotate(near) * radius
        };
        let radius_at = |lapse: f64| 2.0 * mass / (1.0 - lapse * lapse);
        let edge = radius_at(if self.view.sight() == Sight::Seen { DRAWN_LAPSE } else { 0.0 });
        self.draw_horizon(circle(edge), Some(DVec2::ZERO));
        if mass * self.camera.scale < 4.0 {
            return self.on_screen(DVec2::ZERO).into_iter().for_each(|at| {
                self.picture.dot(Pen { width: 6.0, glow: 22.0 }, at, Light::received(YELLOW, 1.0))
            });
        }
        let is_seen = self.view.sight() == Sight::Seen;
        let side =
            |angle: f64| if is_seen { DVec2::from_angle(angle).rotate(near) } else { DVec2::Y };
        self.draw_caption(
            if is_seen { near * edge } else { DVec2::ZERO },
            self.text("picture-horizon"),
            HORIZON,
        );
        for (radius, name, colour, angle) in [
            (3.0 * mass, self.text("picture-light-orbit"), YELLOW, -1.1),
            (6.0 * mass, self.text("picture-last-stable-orbit"), GREEN, -0.9),
        ] {
            for dash in 0..32 {
                self.draw_guide(
                    |fraction| circle(radius)((f64::from(dash) + 0.55 * fraction) / 32.0),
                    1,
                    FINE,
                    Light::received(colour, 1.0).dimmed(0.7),
                );
            }
            self.draw_caption(side(angle) * radius, name, colour);
        }
        for lapse in [0.7, 0.9, 0.95, 0.98] {
            self.draw_guide(
                circle(radius_at(lapse)),
                16,
                HAIR,
                Light::received(CONTOUR, 1.0).dimmed(0.55),
            );
            self.draw_caption(
                side(0.7) * radius_at(lapse) * if is_seen { 1.0 } else { -1.0 },
                format!("{} ×{lapse}", self.text("picture-clocks")),
                CONTOUR,
            );
        }
    }

    /// Marks the point mass at the tip of a conical spacetime.
    fn draw_cone_tip(&mut self) {
        let beside = self.view.frame().origin.position.normalize_or(DVec2::X)
            * self.points_to_metres(0.01).max(1e-8);
        if let Some(at) = self.on_screen(beside).filter(|_| !self.view.is_second_image()) {
            let light = Light::received(HORIZON, 1.0);
            self.picture.dot(Pen { width: 7.0, glow: 24.0 }, at, light.dimmed(1.3));
            self.label(at + DVec2::Y * 20.0, self.text("picture-point-mass"), 12.0, light);
        }
    }
}
