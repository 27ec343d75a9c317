//! Marks the source of gravity where the ground cannot show it.

use super::Town;
use crate::brush::{GOLD, INK, Placement, SCARLET, Tone, rgb, tinted};
use glam::DVec2;
use propertime::{Gravity, Sight, View};
use std::f64::consts::TAU;

impl Town<'_> {
    /// In the seen view, the rim of a star's shadow. Light from there has circled the star, and is finer than the
    /// ground can follow.
    pub(super) fn draw_shadow_rim(&mut self, view: &View) {
        let spacetime = view.world().spacetime();
        let (Gravity::Star { gm }, Sight::Seen) = (spacetime.gravity(), view.sight()) else {
            return;
        };
        // Each image of it runs from the far side of the star, and the second's ends run off along the edges of the shadow.
        let near = view.frame().origin.position.normalize_or(DVec2::X)
            * (2.02 * gm / spacetime.c().powi(2));
        let (mut rim, range) = (Vec::new(), self.resolution.range);
        let second = view.second_image();
        let quarters = [
            (second.as_ref(), 0.0),
            (Some(view), -0.5),
            (Some(view), 0.0),
            (second.as_ref(), -0.5),
        ];
        for (image, start) in
            quarters.into_iter().filter_map(|(image, start)| Some((image?, start)))
        {
            let place =
                |share: f64| DVec2::from_angle(TAU * (start + 0.001 + 0.498 * share)).rotate(near);
            image.trace(place, 4, self.resolution, |run| {
                rim.extend(run.iter().map(|point| point.position))
            });
        }
        let (Some(&first), Some(&last), Some(_)) = (rim.first(), rim.last(), second) else {
            return;
        };
        let [first, last] = [first, last].map(|end| end.clamp_length_min(range));
        let rim: Vec<_> = [first]
            .into_iter()
            .chain(rim)
            .chain([last])
            .map(|at| self.camera.to_screen(at))
            .collect();
        self.draw_embers(&rim, (0.1 * near.length() * self.camera.scale).min(1.0));
    }

    /// In the now view, the horizon of uniform gravity. Its light never arrives, so the seen view only fades toward it.
    pub(super) fn draw_level_horizon(&mut self, view: &View) {
        let spacetime = view.world().spacetime();
        let (Gravity::Uniform { g }, Sight::Now) = (spacetime.gravity(), view.sight()) else {
            return;
        };
        let (own, depth) = (view.frame().origin.position, spacetime.c().powi(2) / g);
        let place = |share: f64| {
            DVec2::new(
                own.x + (2.0 * share - 1.0) * self.resolution.range * view.frame().velocity.gamma(),
                -depth,
            )
        };
        let mut runs = Vec::new();
        view.trace(place, 16, self.resolution, |run| {
            runs.push(
                run.iter().map(|point| self.camera.to_screen(point.position)).collect::<Vec<_>>(),
            )
        });
        runs.iter().for_each(|run| self.draw_embers(run, 0.6));
    }

    /// A glowing line through points of the screen.
    fn draw_embers(&mut self, line: &[DVec2], thickness: f64) {
        let glow = |strength: f32| {
            (rgb(0xff9840) * strength * if self.style.is_calm { 0.4 } else { 1.0 }).with_w(0.0)
        };
        for (width, colour) in
            [(30.0, glow(0.12)), (18.0, glow(0.2)), (9.0, rgb(0xffb050)), (3.5, rgb(0xfff0c0))]
        {
            let nodes: Vec<_> = line.iter().map(|&at| (at, colour)).collect();
            self.mesh.stroke_square(&nodes, width * thickness);
        }
    }

    /// A star whose horizon is too small to see is a sun, and the tip of a cone a dark bead.
    pub(super) fn draw_point_mass(&mut self, view: &View) {
        let spacetime = view.world().spacetime();
        let (paint, radius) = match spacetime.gravity() {
            Gravity::Star { gm } if gm / spacetime.c().powi(2) * self.camera.scale < 2.0 => {
                (GOLD, 4.0 * gm / spacetime.c().powi(2))
            }
            Gravity::Cone { .. } => (SCARLET, 1e-8),
            _ => return,
        };
        let beside = view.frame().origin.position.normalize_or(DVec2::X)
            * radius.max(0.01 / self.camera.scale);
        if let Some(at) = view.place(beside).filter(|_| !view.is_second_image()) {
            let mut brush = self.brush(
                Placement::upright(self.camera.to_screen(at.position), 7.0),
                Tone::UNCHANGED,
            );
            brush.glow([0.0, 0.0], 4.5, paint);
            brush.disc([0.0, 0.0], 1.0, if paint == GOLD { tinted(GOLD, 0.7) } else { INK });
        }
    }
}
