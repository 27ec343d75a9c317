//! Small things that are carried, weighed or rung. Each fills a circle of radius 1.

use crate::brush::{
    BRASS, Brush, GOLD, INK, IRON, IVORY, MINT, SCARLET, WOOD, rgb, rounded_box, tinted,
};
use glam::DVec2;
use propertime_level::Figure;

/// What draws a figure in place of an object's disc, if it is one of these.
pub fn ware(figure: Option<Figure>) -> Option<fn(&mut Brush)> {
    Some(match figure? {
        Figure::Parcel => draw_parcel,
        Figure::Cheese => draw_cheese,
        Figure::Milk => draw_milk,
        Figure::Key => draw_key,
        Figure::Bell => |brush| draw_bell(brush, false),
        Figure::Weight => draw_weight,
        _ => return None,
    })
}

pub fn draw_parcel(brush: &mut Brush) {
    brush.shadow(0.8);
    brush.solid(rounded_box([0.0, 0.0], [0.76, 0.7], 0.14), rgb(0xdca868));
    brush.line([[-0.7, 0.0], [0.7, 0.0]], 0.15, IVORY);
    brush.line([[0.0, -0.64], [0.0, 0.64]], 0.15, IVORY);
    brush.disc([0.0, 0.0], 0.19, SCARLET);
}

fn draw_cheese(brush: &mut Brush) {
    brush.shadow(0.85);
    brush.solid([[-0.95, 0.05], [0.35, 0.75], [0.75, 0.5], [0.92, 0.15]], rgb(0xffe888));
    brush.solid([[-0.95, 0.05], [0.92, 0.15], [0.92, -0.6], [-0.95, -0.62]], rgb(0xffc840));
    for (at, radius) in
        [([-0.5, -0.3], 0.16), ([0.05, -0.15], 0.12), ([0.5, -0.32], 0.18), ([0.3, 0.4], 0.1)]
    {
        brush.disc(at, radius, rgb(0xc88820));
    }
}

fn draw_milk(brush: &mut Brush) {
    brush.shadow(0.7);
    let side = [[0.55, -0.9], [0.55, 0.15], [0.27, 0.55], [0.27, 0.8]].map(DVec2::from);
    brush.solid(
        side.into_iter().chain(side.into_iter().rev().map(|at| at.with_x(-at.x))),
        rgb(0xffffff),
    );
    brush.fill(rounded_box([0.0, -0.35], [0.52, 0.22], 0.02), rgb(0x4890ff));
    brush.solid(rounded_box([0.0, 0.85], [0.35, 0.13], 0.06), rgb(0x4890ff));
}

/// It points along the brush's x axis, so that its turn can be seen.
fn draw_key(brush: &mut Brush) {
    brush.shadow(0.7);
    for x in [0.55, 0.9] {
        brush.solid(rounded_box([x, -0.27], [0.11, 0.22], 0.02), GOLD);
    }
    brush.solid(rounded_box([0.35, 0.0], [0.68, 0.13], 0.05), GOLD);
    brush.ball([-0.55, 0.0], 0.47, GOLD);
    brush.disc([-0.55, 0.0], 0.2, INK);
}

fn draw_weight(brush: &mut Brush) {
    brush.shadow(0.9);
    brush.line(brush.arc([0.0, 0.5], [0.32, 0.36], [0.0, 0.5]), 0.34, INK);
    brush.line(brush.arc([0.0, 0.5], [0.32, 0.36], [0.0, 0.5]), 0.18, tinted(IRON, 0.6));
    brush.solid([[-0.88, -0.68], [0.88, -0.68], [0.58, 0.5], [-0.58, 0.5]], tinted(IRON, 0.35));
    brush.line([[-0.5, -0.4], [0.5, -0.4]], 0.12, IVORY.with_w(0.6));
}

/// One that `is_ringing` swings, and has marks of sound beside it.
pub fn draw_bell(brush: &mut Brush, is_ringing: bool) {
    brush.shadow(0.85);
    let mut bell = brush.part([0.0, 0.7], DVec2::from_angle(if is_ringing { 0.35 } else { 0.0 }));
    bell.ball([0.0, -1.38], 0.2, IRON);
    let mut skirt = bell.arc([0.0, -0.5], [0.5, 0.5], [0.0, 0.5]);
    skirt.extend([[-0.56, -1.0], [-0.82, -1.3], [0.82, -1.3], [0.56, -1.0]].map(DVec2::from));
    bell.solid(skirt, if is_ringing { GOLD } else { BRASS });
    brush.solid(rounded_box([0.0, 0.78], [0.6, 0.14], 0.06), WOOD);
    for turns in [[-0.08, 0.08], [0.42, 0.58]].into_iter().filter(|_| is_ringing) {
        brush.shining().ring(1.5, turns, 0.14, MINT);
    }
}

/// A square of stone under something that is fixed to the ground, so that it does not look like a thing to pick up.
pub fn draw_plinth(brush: &mut Brush) {
    brush.solid(rounded_box([0.0, 0.0], [1.16, 1.16], 0.18), rgb(0x787088));
    for corner in [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]] {
        brush.disc(0.9 * DVec2::from(corner), 0.09, INK.with_w(0.6));
    }
}
