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
        // It begins on the far side of the star, where its two images part.
        let near = view.frame().origin.position.normalize_or(DVec2::X)
            * (2.02 * gm / spacetime.c().powi(2));
        let glare = if self.style.is_calm { 0.4 } else { 1.0 };
        view.trace(
            |share| DVec2::from_angle(TAU * (share - 0.5)).rotate(near),
            16,
            self.resolution,
            |run| {
                let glow = |strength: f32| (rgb(0xff9840) * strength * glare).with_w(0.0);
                for (width, colour) in [
                    (30.0, glow(0.12)),
                    (18.0, glow(0.2)),
                    (9.0, rgb(0xffb050)),
                    (3.5, rgb(0xfff0c0)),
                ] {
                    let nodes: Vec<_> = run
                        .iter()
                        .map(|point| (self.camera.to_screen(point.position), colour))
                        .collect();
                    self.mesh
                        .stroke(&nodes, width * (0.1 * near.length() * self.camera.scale).min(1.0));
                }
            },
        );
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
