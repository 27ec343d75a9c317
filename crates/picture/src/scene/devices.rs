//! Devices: their symbols, zones, wires and beams.

use super::{FINE, GREEN, HAIR, ORANGE, Scene, YELLOW};
use crate::goal_terms::colour_terms;
use crate::{Light, Pen};
use propertime::{DVec2, Event, ObjectView, Sighting, Window};
use propertime_level::{Colour, Look, Symbol};

const RED: Colour = Colour::Pure(0.5);
const VIOLET: Colour = Colour::Pure(2.0);

type Strokes = &'static [&'static [[f64; 2]]];
const SQUARE: &[[f64; 2]] =
    &[[-0.55, -0.55], [0.55, -0.55], [0.55, 0.55], [-0.55, 0.55], [-0.55, -0.55]];
const EYE: &[[f64; 2]] = &[
    [-0.45, 0.0],
    [-0.2, 0.22],
    [0.2, 0.22],
    [0.45, 0.0],
    [0.2, -0.22],
    [-0.2, -0.22],
    [-0.45, 0.0],
];

/// The colour of a device whose level gives none.
pub fn default_colour(symbol: Symbol, look: &Look) -> Colour {
    match (symbol, look.band) {
        (_, Some(Window { min: Some(low), max: Some(high) })) => Colour::Pure((low * high).sqrt()),
        (_, Some(Window { min, max })) => min.or(max).map_or(VIOLET, Colour::Pure),
        (Symbol::Laser | Symbol::Turret, _) => RED,
        (Symbol::Door | Symbol::Fuse, _) => ORANGE,
        (Symbol::Lamp | Symbol::Character, _) => GREEN,
        _ => VIOLET,
    }
}

/// The polylines of a device's symbol, in metres of rest coordinates.
fn symbol_strokes(symbol: Symbol, is_on: bool) -> Strokes {
    match symbol {
        Symbol::Laser => &[
            &[[-0.3, 0.0], [0.3, 0.0]],
            &[[0.0, -0.3], [0.0, 0.3]],
            &[[-0.2, -0.2], [0.2, 0.2]],
            &[[-0.2, 0.2], [0.2, -0.2]],
        ],
        Symbol::Turret => &[
            &[[-0.8, 0.0], [-0.25, 0.0]],
            &[[0.25, 0.0], [0.8, 0.0]],
            &[[0.0, -0.8], [0.0, -0.25]],
            &[[0.0, 0.25], [0.0, 0.8]],
        ],
        Symbol::Lamp => &[&[[0.0, 0.5], [0.5, 0.0], [0.0, -0.5], [-0.5, 0.0], [0.0, 0.5]]],
        Symbol::Sensor => &[EYE, &[[0.0, -0.1], [0.0, 0.1]]],
        Symbol::Switch if is_on => &[SQUARE, &[[0.0, -0.35], [0.3, 0.35]]],
        Symbol::Switch => &[SQUARE, &[[0.0, -0.35], [-0.3, 0.35]]],
        Symbol::Plate => {
            &[&[[-0.4, -0.15], [0.4, -0.15]], &[[-0.25, 0.3], [0.0, 0.05], [0.25, 0.3]]]
        }
        Symbol::Lock if is_on => &[
            &[[-0.4, -0.5], [0.4, -0.5], [0.4, 0.1], [-0.4, 0.1], [-0.4, -0.5]],
            &[[0.25, 0.1], [0.25, 0.55], [0.7, 0.55], [0.7, 0.3]],
        ],
        Symbol::Lock => &[
            &[[-0.4, -0.5], [0.4, -0.5], [0.4, 0.1], [-0.4, 0.1], [-0.4, -0.5]],
            &[[0.25, 0.1], [0.25, 0.5], [-0.25, 0.5], [-0.25, 0.1]],
        ],
        Symbol::Scale | Symbol::Judge => &[
            &[[-0.55, 0.0], [-0.55, 0.35], [0.55, 0.35], [0.55, 0.0]],
            &[[0.0, 0.35], [0.0, -0.5]],
            &[[-0.3, -0.5], [0.3, -0.5]],
        ],
        Symbol::Fuse => &[&[[0.0, 0.0], [0.15, 0.3], [0.0, 0.55], [0.25, 0.8]]],
        Symbol::Character => &[
            &[
                [-0.5, -0.3],
                [0.0, -0.6],
                [0.5, -0.3],
                [0.5, 0.4],
                [0.0, 0.65],
                [-0.5, 0.4],
                [-0.5, -0.3],
            ],
            &[[-0.2, 0.25], [-0.2, 0.1]],
            &[[0.2, 0.25], [0.2, 0.1]],
            &[[-0.22, -0.15], [0.0, -0.28], [0.22, -0.15]],
        ],
        Symbol::And | Symbol::Or | Symbol::Not | Symbol::Delay | Symbol::Latch => &[SQUARE],
        _ => &[],
    }
}

impl Scene<'_> {
    /// Draws a device's symbol, its zone and the notes under it.
    pub(super) fn draw_device(
        &mut self,
        object: &ObjectView,
        symbol: Symbol,
        look: &Look,
        colour: Colour,
    ) {
        let (Some(centre), is_on) = (object.centre(), object.is_on()) else { return };
        let (at, light) = (self.camera.to_screen(centre.position), self.light(colour, &centre));
        let is_lit = is_on || matches!(symbol, Symbol::Character | Symbol::Fuse);
        for stroke in symbol_strokes(symbol, is_on) {
            let run: Option<Vec<Sighting>> =
                stroke.iter().map(|&corner| object.at(corner.into())).collect();
            if let Some(run) = &run {
                self.stroke(run, FINE, colour, if is_lit { 1.2 } else { 0.7 });
            }
        }
        if let Some(zone) =
            object.zone().filter(|_| matches!(symbol, Symbol::Plate | Symbol::Lock | Symbol::Scale))
        {
            object.trace_circle(zone, self.resolution, |run| {
                self.stroke(run, FINE, colour, if is_on { 1.1 } else { 0.55 })
            });
        }
        if is_on
            && !self.style.is_calm
            && matches!(symbol, Symbol::Lamp | Symbol::Sensor | Symbol::Clock)
        {
            self.picture.dot(Pen { width: 5.0, glow: 34.0 }, at, light.dimmed(1.3));
        }
        let sign = match symbol {
            Symbol::And => self.text("picture-all-on"),
            Symbol::Or => self.text("picture-any-on"),
            Symbol::Not => self.text("picture-not"),
            Symbol::Delay => self.text("picture-delay"),
            Symbol::Latch => self.text("picture-stays-on"),
            _ => String::new(),
        };
        let mut notes: Vec<_> = (!sign.is_empty()).then_some(sign).into_iter().collect();
        notes.extend(object.countdown().map(|(left, _)| format!("{left:.1} s")));
        notes.extend(
            (symbol == Symbol::Lock && look.clock.is_none())
                .then(|| self.looks.units().reading(centre.tau)),
        );
        let dials = self.looks.dials(self.view, object, self.view.observer());
        notes.extend(
            dials
                .iter()
                .map(|dial| dial.describe((self.view.world(), self.looks), self.style.language)),
        );
        notes.extend(colour_terms(look).into_iter().filter(|_| self.style.spells_colours));
        if !notes.is_empty() {
            let below = 0.8 * self.camera.scale + 10.0;
            self.label(at + DVec2::Y * below, notes.join(", "), 13.0, light);
        }
    }

    /// Draws a dotted wire from each of `object`'s inputs, lit as far as the signal has travelled. A
    /// wire is left out if either end is moving.
    pub(super) fn draw_wires(&mut self, object: &ObjectView) {
        let (view, world) = (self.view, self.view.world());
        let resting_place = |id| {
            world
                .state(id)
                .ok()
                .filter(|state| state.velocity == DVec2::ZERO)
                .map(|state| state.position)
        };
        for source in object.inputs() {
            if let Some((from, to)) = resting_place(source).zip(resting_place(object.id())) {
                let count =
                    (from.distance(to) / self.points_to_metres(12.0)).ceil().clamp(2.0, 300.0);
                for place in (1..count as u32).map(|dot| from.lerp(to, f64::from(dot) / count)) {
                    let Some(seen) = view.place(place) else { continue };
                    let (pen, colour, strength) =
                        match view.is_heard_on(source, Event::new(seen.time, place)) {
                            true => (Pen { width: 2.6, glow: 5.0 }, YELLOW, 0.9),
                            false => (Pen { width: 1.8, glow: 0.1 }, VIOLET, 0.45),
                        };
                    self.picture.dot(
                        pen,
                        self.camera.to_screen(seen.position),
                        Light::received(colour, 1.0).dimmed(strength),
                    );
                }
            }
        }
    }

    /// Draws the beams, each in the colour that the observer would measure in it.
    pub(super) fn draw_beams(&mut self) {
        let flashes = self.view.flashes();
        let is_near = |a: DVec2, b: DVec2| a.distance(b) < 0.5 * self.resolution.range;
        for beam in flashes
            .chunk_by(|before, flash| {
                flash.is_joined && is_near(before.at.position, flash.at.position)
            })
            .collect::<Vec<_>>()
        {
            let points =
                beam.iter().map(|flash| {
                    (
                        self.camera.to_screen(flash.at.position),
                        Light::received(Colour::Pure(flash.frequency), 1.0)
                            .dimmed(if flash.is_low { 0.7 } else { 1.15 }),
                    )
                });
            let points: Vec<_> = points.collect();
            self.picture.line(
                if beam[0].is_low { HAIR } else { Pen { width: 2.0, glow: 12.0 } },
                points.iter().copied(),
            );
            self.picture.dot(Pen { width: 5.0, glow: 14.0 }, points[0].0, points[0].1);
        }
    }
}
