//! Devices, each drawn as what it is. Each shows its state by its shape as well as its colour.

use super::people::star;
use super::wares::{draw_bell, draw_parcel, ware};
use super::{Town, doppler, hue};
use crate::brush::{
    BRASS, Brush, GOLD, INK, IRON, IVORY, MINT, Paint, Placement, SCARLET, Tone, WOOD,
    premultiplied, rgb, rounded_box, tinted,
};
use glam::DVec2;
use propertime::{ObjectView, Sighting, View};
use propertime_level::{Colour, Figure, Look, Symbol};
use std::f64::consts::TAU;

/// The radius of a device's figure: in metres of the town if it has no disc, and the least in points.
pub const SIZE: (f64, f64) = (0.62, 14.0);
pub const WARNING: Paint = rgb(0xffcc20);
const LILAC: Paint = rgb(0xc8b0ff);

/// A round base with black and yellow stripes, for what can lose the level.
fn draw_warning_base(brush: &mut Brush) {
    brush.shadow(1.0);
    brush.shining().ball([0.0, 0.0], 1.05, WARNING);
    for stripe in (0..6).map(|stripe| f64::from(stripe) / 6.0) {
        let mut wedge = brush.arc([0.0, 0.0], [1.03, 1.03], [stripe, stripe + 0.08]);
        wedge.push(DVec2::ZERO);
        brush.fill(wedge, INK);
    }
}

/// A tick in a green badge, for a device that is on.
pub fn draw_tick(brush: &mut Brush, at: [f64; 2]) {
    let mut brush = brush.shining();
    let mut badge = brush.part(at, 0.48 * DVec2::X);
    badge.ball([0.0, 0.0], 1.0, MINT);
    badge.line([[-0.5, 0.0], [-0.12, -0.4], [0.5, 0.42]], 0.3, INK);
}

/// Red chevrons along the brush's x axis, which warn of a gun before it fires.
fn draw_line_of_fire(brush: &mut Brush) {
    for (along, opacity) in [(2.0, 1.0), (2.65, 0.8), (3.3, 0.55)] {
        let chevron = [[along - 0.2, 0.36], [along + 0.2, 0.0], [along - 0.2, -0.36]];
        brush.shining().line(chevron, 0.32, INK.with_w(0.6 * opacity));
        brush.shining().line(chevron, 0.2, SCARLET.with_w(opacity));
    }
}

/// Points along the brush's x axis.
fn draw_gun(brush: &mut Brush, lens: Paint, is_on: bool) {
    brush.solid(rounded_box([0.72, 0.0], [0.72, 0.3], 0.06), tinted(IRON, 0.55));
    brush.ball([0.0, 0.0], 0.62, IRON);
    let lens = if is_on { lens } else { tinted(lens, -0.3) };
    brush.shining().disc([0.0, 0.0], if is_on { 0.36 } else { 0.2 }, lens);
    brush.shining().solid(rounded_box([1.38, 0.0], [0.12, 0.32], 0.04), lens);
}

fn draw_lamp(brush: &mut Brush, flame: Paint, is_on: bool) {
    brush.shadow(0.8);
    if is_on {
        brush.shining().glow([0.0, 0.0], 2.6, flame.with_w(0.35));
        for ray in (0..8).map(|ray| DVec2::from_angle(TAU * f64::from(ray) / 8.0)) {
            brush.shining().line([1.02 * ray, 1.36 * ray], 0.14, tinted(flame, 0.5));
        }
    }
    brush.ball([0.0, 0.0], 0.8, BRASS);
    brush.shining().disc([0.0, 0.0], 0.58, if is_on { flame } else { tinted(flame, -0.65) });
    brush.shining().disc(
        [-0.1, 0.1],
        if is_on { 0.28 } else { 0.12 },
        IVORY.with_w(if is_on { 0.9 } else { 0.4 }),
    );
}

/// An eye, whose iris has the colour that it looks for.
fn draw_sensor(brush: &mut Brush, wanted: Paint, is_on: bool) {
    brush.shadow(0.9);
    brush.ball([0.0, 0.0], 1.0, IRON);
    brush.shining().ring(0.86, [0.0, 1.0], 0.17, wanted);
    let lid = |side: f64| {
        (-4..4)
            .map(move |step| f64::from(step) / 4.0)
            .map(move |x| DVec2::new(0.72 * x, 0.44 * (1.0 - x * x)) * side)
    };
    brush.fill(lid(1.0).chain(lid(-1.0)), IVORY);
    brush.shining().disc([0.0, 0.0], 0.36, wanted);
    brush.disc([0.0, 0.0], 0.17, INK);
    if is_on {
        draw_tick(brush, [0.85, 0.8]);
    }
}

fn draw_switch(brush: &mut Brush, is_on: bool) {
    brush.shadow(0.85);
    let knob = DVec2::new(if is_on { 0.62 } else { -0.62 }, 0.72);
    brush.line([DVec2::new(0.0, -0.3), knob], 0.3, INK);
    brush.line([DVec2::new(0.0, -0.3), knob], 0.17, IVORY);
    brush.solid(brush.arc([0.0, -0.45], [0.55, 0.5], [0.0, 0.5]), BRASS);
    brush.solid(rounded_box([0.0, -0.62], [0.92, 0.24], 0.1), WOOD);
    brush.shining().ball(knob, 0.32, if is_on { MINT } else { rgb(0x68b0ff) });
}

/// A cord round the figure, of which the part `left` has yet to burn.
fn draw_cord(brush: &mut Brush, left: f64, flicker: Option<f64>) {
    let mut brush = brush.shining();
    brush.ring(1.25, [0.0, 1.0], 0.1, INK.with_w(0.45));
    brush.ring(1.25, [0.25, 0.25 + left], 0.32, INK);
    brush.ring(1.25, [0.25, 0.25 + left], 0.18, IVORY);
    if let Some(flicker) = flicker {
        let mut spark =
            brush.part(DVec2::from_angle(TAU * (0.25 + left)) * 1.25, DVec2::from_angle(flicker));
        spark.glow([0.0, 0.0], 1.3, rgb(0xff9030));
        spark.fill(star(6, [0.5, 0.2]), GOLD);
    } else {
        brush.ball(DVec2::from_angle(TAU * (0.25 + left)) * 1.25, 0.2, GOLD);
    }
}

fn is_gate(symbol: Symbol) -> bool {
    matches!(symbol, Symbol::And | Symbol::Or | Symbol::Not | Symbol::Delay | Symbol::Latch)
}

impl Town<'_> {
    /// Whether a device only wires others together, and the player has not asked to see such.
    pub(super) fn is_hidden_logic(&self, object: &ObjectView, look: &Look) -> bool {
        let is_logic =
            |symbol| is_gate(symbol) || matches!(symbol, Symbol::Trigger | Symbol::Clock);
        look.symbol.is_some_and(is_logic)
            && look.label.is_none()
            && look.clock != Some(true)
            && object.reach() == 0.0
            && !self.style.shows_logic
    }

    /// Draws the figure of any device but a door, and returns where.
    pub(super) fn draw_device(
        &mut self,
        view: &View,
        (object, centre): (&ObjectView, &Sighting),
        (symbol, look): (Symbol, &Look),
        tone: Tone,
    ) -> Option<Placement> {
        let (is_on, shift) = (object.is_on(), doppler(view, centre));
        if self.is_hidden_logic(object, look) {
            return None;
        } else if symbol == Symbol::Clock {
            return self.draw_town_clock(object, centre, tone, Some(is_on));
        }
        let sizes = (object.radius().unwrap_or(SIZE.0 * self.setting.unit), SIZE.1);
        let placement = match symbol {
            Symbol::Laser => self.spun_placement_on(object, sizes)?,
            _ => self.placement_on(object, sizes)?,
        };
        let (own, flicker) = (
            |usual| look.colour.unwrap_or(Colour::Pure(usual)),
            if self.style.is_calm { 0.0 } else { 9.0 * centre.tau },
        );
        let left = object.countdown().map(|(left, whole)| left / whole);
        let to_observer = self.camera.to_screen(DVec2::ZERO) - placement.origin;
        let mut brush = self.brush(placement, tone);
        match symbol {
            Symbol::Laser | Symbol::Turret => {
                if look.is_deadly {
                    draw_warning_base(&mut brush)
                } else {
                    brush.ball([0.0, 0.0], 0.9, BRASS)
                }
                let [across, up] = placement.axes;
                let at_observer =
                    DVec2::new(to_observer.perp_dot(up), across.perp_dot(to_observer))
                        * across.perp_dot(up);
                let aim = look.direction.unwrap_or(at_observer).normalize_or(DVec2::X);
                let mut gun = brush.part([0.0, 0.0], aim);
                if look.is_deadly {
                    draw_line_of_fire(&mut gun);
                }
                draw_gun(&mut gun, hue(own(0.5), shift), is_on || symbol == Symbol::Turret);
            }
            Symbol::Switch | Symbol::Lamp if look.figure == Some(Figure::Bell) => {
                draw_bell(&mut brush, is_on);
                left.inspect(|&left| draw_cord(&mut brush, left, None));
            }
            Symbol::Lamp => draw_lamp(&mut brush, hue(own(1.0), shift), is_on),
            Symbol::Sensor => {
                let wanted =
                    super::locks::band_colour(look).map_or(LILAC, |colour| hue(colour, 1.0));
                draw_sensor(&mut brush, wanted, is_on);
                left.inspect(|&left| draw_cord(&mut brush, left, None));
            }
            Symbol::Switch => {
                draw_switch(&mut brush, is_on);
                left.inspect(|&left| draw_cord(&mut brush, left, None));
            }
            Symbol::Plate => {
                let rise = if is_on { 0.0 } else { 0.16 };
                brush.solid(rounded_box([0.0, -0.08], [0.8, 0.62], 0.2), IRON);
                brush.solid(
                    rounded_box([0.0, rise - 0.08], [0.62, 0.46], 0.14),
                    if is_on { MINT } else { LILAC },
                );
                match is_on {
                    true => draw_tick(&mut brush, [0.8, 0.6]),
                    false => brush.line([[-0.26, 0.22], [0.0, -0.08], [0.26, 0.22]], 0.14, INK),
                }
            }
            Symbol::Fuse => {
                if look.is_deadly {
                    draw_warning_base(&mut brush);
                    brush.ball([0.0, 0.0], 0.74, rgb(0x383444));
                    brush.shining().glow([-0.25, 0.28], 0.4, IVORY.with_w(0.6));
                } else {
                    ware(look.figure).unwrap_or(draw_parcel)(&mut brush);
                }
                draw_cord(
                    &mut brush,
                    left.unwrap_or(1.0),
                    left.map(|_| flicker).filter(|_| look.is_deadly),
                );
            }
            Symbol::Lock | Symbol::Scale | Symbol::Judge => {
                return Some(self.draw_gauge(
                    view,
                    (object, centre),
                    (symbol, look),
                    (placement, tone),
                ));
            }
            _ => {
                brush.solid(rounded_box([0.0, 0.0], [0.62, 0.62], 0.2), IRON);
                if is_on {
                    draw_tick(&mut brush, [0.0, 0.0])
                } else {
                    brush.ring(0.28, [0.0, 1.0], 0.12, LILAC)
                }
            }
        }
        self.draw_notes(
            object,
            (symbol, look),
            placement.origin + DVec2::Y * (1.45 * placement.size()),
        );
        Some(placement)
    }

    /// Writes what a device's figure cannot show, or what the player has asked to have in writing.
    pub(super) fn draw_notes(
        &mut self,
        object: &ObjectView,
        (symbol, look): (Symbol, &Look),
        below: DVec2,
    ) {
        let gates = [
            (Symbol::And, "all-on"),
            (Symbol::Or, "any-on"),
            (Symbol::Not, "not"),
            (Symbol::Delay, "delay"),
            (Symbol::Latch, "stays-on"),
        ];
        let gate = gates.into_iter().find(|gate| gate.0 == symbol && self.style.shows_logic);
        let mut notes: Vec<_> =
            gate.map(|gate| self.text(&format!("picture-{}", gate.1))).into_iter().collect();
        notes.extend(object.countdown().map(|(left, _)| format!("{left:.1} s")));
        notes.extend(
            crate::goal_terms::colour_terms(look).into_iter().filter(|_| self.style.spells_colours),
        );
        if !notes.is_empty() {
            self.caption(below, 1.0, notes.join(", "), IVORY);
        }
    }

    /// Marks the ground in which a plate or a lock senses: dashed while it is off, and whole once it is on.
    pub(super) fn draw_zone(&mut self, view: &View, object: &ObjectView) {
        let look = self.looks.object(view.world(), object.id());
        let paint = match look.symbol {
            Some(Symbol::Fuse) if look.is_deadly => SCARLET,
            Some(Symbol::Plate | Symbol::Lock | Symbol::Scale) if object.is_on() => MINT,
            Some(Symbol::Plate | Symbol::Lock | Symbol::Scale) => LILAC,
            Some(Symbol::Trigger) if self.style.shows_logic => IVORY,
            _ => return,
        };
        let Some(radius) = object.zone() else { return };
        object.trace_circle(radius, self.resolution, |run| {
            self.mesh.fill(&self.sign_nodes(&run[1..], paint.with_w(0.13)));
            let nodes = self.sign_nodes(run, paint.with_w(0.8));
            if object.is_on() {
                self.mesh.stroke(&nodes, 2.0)
            } else {
                self.stroke_dashed(&nodes, 1.6, 6.0)
            }
        });
    }

    /// A gate between posts. Both have warning stripes if it can crush, and only its posts and its sill stay when it is open.
    pub(super) fn draw_door(&mut self, view: &View, object: &ObjectView, look: &Look) {
        let (width, paint) = (
            self.width(0.5, [6.0, 14.0]),
            look.colour.map_or(rgb(0xd89040), |colour| hue(colour, 1.0)),
        );
        let resolution = self.resolution;
        let mut draw = |run: &[Sighting]| {
            if object.is_on() && look.is_deadly {
                // The sill is painted, to show where it will come down.
                self.mesh.stroke(&self.sign_nodes(run, INK.with_w(0.45)), width);
                return self.stroke_dashed(
                    &self.sign_nodes(run, WARNING.with_w(0.6)),
                    width,
                    0.6 * width,
                );
            } else if object.is_on() {
                return self.stroke_dashed(&self.sign_nodes(run, MINT.with_w(0.7)), 1.6, 4.0);
            }
            self.mesh.stroke(&self.sign_nodes(run, INK), width + 2.4);
            let (face, bars) =
                if look.is_deadly { (WARNING, INK) } else { (paint, tinted(paint, -0.45)) };
            self.mesh.stroke(&self.nodes(view, run, glam::Vec3::ONE, face), width);
            self.stroke_dashed(&self.sign_nodes(run, bars), 0.55 * width, 0.9 * width);
        };
        object.trace_edges(resolution, |_, run| draw(run));
        object.trace_rim(resolution, draw);
        for post in object.points().take(64).filter_map(|point| point.1) {
            let mut brush = self.brush(
                Placement::upright(self.camera.to_screen(post.position), 0.85 * width),
                Tone::UNCHANGED,
            );
            if look.is_deadly {
                draw_warning_base(&mut brush.part([0.0, 0.0], 1.7 * DVec2::X));
            }
            brush.solid(rounded_box([0.0, 0.0], [1.0, 1.0], 0.3), IRON);
            if object.is_on() {
                brush.disc([0.0, 0.0], 0.55, MINT)
            } else {
                brush.line([[-0.45, 0.0], [0.45, 0.0]], 0.4, premultiplied(SCARLET))
            }
        }
    }
}
