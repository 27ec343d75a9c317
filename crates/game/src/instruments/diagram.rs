//! The spacetime diagram, in the world's frame, with light at 45 degrees.

use super::Trails;
use crate::theme::{CYAN, GOLD, QUIET, RULE, TEXT};
use crate::words::Words;
use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Sense, Slider, Stroke, Ui, vec2};
use propertime::{DVec2, Event, View};
use std::f64::consts::TAU;

const SIDE: f32 = 300.0;
const OBJECT: Color32 = Color32::from_rgb(110, 255, 150);

#[derive(Debug)]
pub struct Diagram {
    shows_both_axes: bool,
    /// Of the direction in the level that runs to the right, in degrees.
    direction: f64,
    /// By which the x-y-t view is tipped toward the viewer, in radians.
    tilt: f64,
}

impl Default for Diagram {
    fn default() -> Self {
        Self { shows_both_axes: false, direction: 0.0, tilt: 0.4 }
    }
}

struct Sheet {
    painter: Painter,
    origin: Pos2,
    here: Event,
    along: DVec2,
    /// `(cos, sin)` of the tilt.
    tilt: DVec2,
    scale: f64,
    c: f64,
}

impl Sheet {
    fn project(&self, event: Event) -> Pos2 {
        let apart = event.position - self.here.position;
        let up = self
            .tilt
            .dot(DVec2::new((event.time - self.here.time) * self.c, self.along.perp_dot(apart)));
        let point = (DVec2::new(self.along.dot(apart), -up) * self.scale).clamp_length_max(1e5);
        self.origin + vec2(point.x as f32, point.y as f32)
    }

    fn line(&self, events: impl IntoIterator<Item = Event>, width: f32, colour: Color32) {
        self.painter.line(
            events.into_iter().map(|event| self.project(event)).collect(),
            Stroke::new(width, colour),
        );
    }
}

impl Diagram {
    /// `now` is the observer's "now" view, and `range` the metres to each side of it.
    pub fn show(&mut self, ui: &mut Ui, now: &View, trails: &Trails, range: f64, words: &Words) {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.shows_both_axes, false, "x-t");
            ui.selectable_value(&mut self.shows_both_axes, true, "x-y-t");
            ui.spacing_mut().slider_width = 110.0;
            ui.add(
                Slider::new(&mut self.direction, -180.0..=180.0).step_by(15.0).show_value(false),
            )
            .on_hover_text(words.get("diagram-direction"));
            ui.small(format!("{:.0}°", self.direction));
        });
        let (response, painter) = ui.allocate_painter(vec2(SIDE, 0.8 * SIDE), Sense::drag());
        if self.shows_both_axes {
            self.direction = (self.direction - 0.7 * f64::from(response.drag_delta().x) + 180.0)
                .rem_euclid(360.0)
                - 180.0;
            self.tilt = (self.tilt + 0.01 * f64::from(response.drag_delta().y)).clamp(0.05, 1.4);
        }
        let sheet = Sheet {
            painter,
            origin: response.rect.center() - vec2(0.0, 0.1 * SIDE),
            here: now.frame().origin,
            along: DVec2::from_angle(self.direction.to_radians()),
            tilt: if self.shows_both_axes { DVec2::from_angle(self.tilt) } else { DVec2::X },
            scale: 0.5 * f64::from(SIDE) / range,
            c: now.world().c(),
        };
        self.walls(&sheet, now, range);
        self.cone_and_slice(&sheet, now, range);
        for (&(id, point), events) in &trails.lines {
            let (width, colour) =
                if now.observer() == Some(id) { (2.2, TEXT) } else { (1.3, OBJECT) };
            sheet.line(
                events.iter().copied(),
                width,
                colour.gamma_multiply(if point.is_some() { 0.4 } else { 0.9 }),
            );
        }
        sheet.painter.circle_filled(sheet.origin, 3.5, TEXT);
        let turn = if self.shows_both_axes { words.get("diagram-turn") } else { String::new() };
        for (anchor, text, colour) in [
            (Align2::LEFT_TOP, words.get("diagram-cone"), GOLD),
            (Align2::RIGHT_TOP, words.get("diagram-slice"), CYAN),
            (Align2::LEFT_BOTTOM, format!("↑ {}", words.get("world-time")), QUIET),
            (Align2::RIGHT_BOTTOM, turn, QUIET),
        ] {
            sheet.painter.text(
                anchor.pos_in_rect(&response.rect),
                anchor,
                text,
                FontId::proportional(12.0),
                colour,
            );
        }
    }

    /// The floor plan at the present time, or the worldlines of the walls that the axis crosses.
    fn walls(&self, sheet: &Sheet, now: &View, range: f64) {
        for (from, to) in now.world().walls().iter().flat_map(|wall| wall.edges()) {
            let [near, far] = [from, to].map(|end| sheet.along.perp_dot(end - sheet.here.position));
            if self.shows_both_axes {
                sheet.line(
                    [from, to].map(|end| Event::new(sheet.here.time, end)),
                    1.5,
                    RULE.gamma_multiply(2.0),
                );
            } else if (near < 0.0) != (far < 0.0) {
                let crossing = from.lerp(to, near / (near - far));
                sheet.line(
                    [-2.0, 1.0]
                        .map(|side| Event::new(sheet.here.time + side * range / sheet.c, crossing)),
                    1.5,
                    RULE.gamma_multiply(2.0),
                );
            }
        }
    }

    fn cone_and_slice(&self, sheet: &Sheet, now: &View, range: f64) {
        let (spokes, reach) =
            if self.shows_both_axes { (12, 0.6 * range) } else { (2, 1.3 * range) };
        let place = |turns: f64, distance: f64| {
            sheet.here.position + DVec2::from_angle(TAU * turns).rotate(sheet.along) * distance
        };
        let spacetime = now.world().spacetime();
        let on_cone = |side: f64| {
            move |place| {
                Event::new(
                    sheet.here.time + side * spacetime.light_time(place, sheet.here.position),
                    place,
                )
            }
        };
        let on_slice = |place| now.place(place).map(|seen| Event::new(seen.time, place));
        let is_outside = |place: &DVec2| !spacetime.is_beyond_reach(*place);
        for spoke in 0..spokes {
            let outward = || {
                (0..=16)
                    .map(|step| {
                        place(f64::from(spoke) / f64::from(spokes), reach * f64::from(step) / 16.0)
                    })
                    .take_while(is_outside)
            };
            let strength = if self.shows_both_axes { 0.35 } else { 0.9 };
            [-1.0, 1.0].into_iter().for_each(|side| {
                sheet.line(outward().map(on_cone(side)), 1.0, GOLD.gamma_multiply(strength))
            });
            sheet.line(outward().filter_map(on_slice), 1.4, CYAN.gamma_multiply(strength));
        }
        if self.shows_both_axes {
            let around =
                || (0..=48).map(|step| place(f64::from(step) / 48.0, reach)).filter(is_outside);
            [-1.0, 1.0]
                .into_iter()
                .for_each(|side| sheet.line(around().map(on_cone(side)), 1.0, GOLD));
            sheet.line(around().filter_map(on_slice), 1.4, CYAN);
        }
    }
}
