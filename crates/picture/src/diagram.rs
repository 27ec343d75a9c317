//! The small spacetime diagram that follows a play as it runs, in the world's frame, with light at 45 degrees.

use crate::captions::{Caption, Plates};
use crate::{Light, Pen, Picture, Style, Trails, round_step};
use propertime::{BodyKind, DVec2, Event, View};
use propertime_level::units::{Dimension, Units};
use propertime_level::{Colour, Looks};
use std::f64::consts::TAU;

const THIN: Pen = Pen { width: 1.0, glow: 0.0 };
const PLAIN: Pen = Pen { width: 1.4, glow: 0.0 };
const BOLD: Pen = Pen { width: 2.2, glow: 6.0 };
const CONE: Colour = Colour::Pure(0.8);
const SLICE: Colour = Colour::Pure(1.25);
const GRID: Colour = Colour::Pure(1.5);
/// Room for the numbers along the edges, in points.
const MARGIN: f64 = 44.0;

fn light(colour: Colour, strength: f32) -> Light {
    Light::received(colour, 1.0).dimmed(strength)
}

/// How a spacetime diagram is laid out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagram {
    /// The size of the picture, in points.
    pub size: DVec2,
    /// Metres to each side of the observer. `None` zooms to fit the trails, and adds axes and names.
    pub range: Option<f64>,
    /// The direction in the level that runs to the right, in radians anticlockwise from x.
    pub direction: f64,
    /// Radians by which the diagram is tipped toward the viewer to show both dimensions of space. At 0
    /// it shows one.
    pub tilt: f64,
}

/// A diagram that is being drawn.
struct Canvas<'a> {
    picture: Picture,
    plates: Plates,
    now: &'a View<'a>,
    /// The observer's present event.
    here: Event,
    /// Where `here` is in the picture, in points.
    origin: DVec2,
    /// The unit vector in the level that runs to the right.
    along: DVec2,
    /// `(cos, sin)` of the tilt.
    tilt: DVec2,
    /// Points for each metre.
    scale: f64,
}

impl Diagram {
    /// An x-t diagram that fits the trails in.
    pub fn new(size: DVec2) -> Self {
        Self { size, range: None, direction: 0.0, tilt: 0.0 }
    }

    /// Draws `trails`, and the light cone and the plane of simultaneity of the view `now`.
    pub fn draw(&self, now: &View, trails: &Trails, looks: &Looks, style: Style) -> Picture {
        let mut canvas = Canvas {
            picture: Picture::new(self.size),
            plates: Plates::default(),
            now,
            here: now.frame().origin,
            origin: DVec2::ZERO,
            along: DVec2::from_angle(self.direction),
            tilt: DVec2::from_angle(self.tilt),
            scale: 1.0,
        };
        match self.range {
            Some(range) => {
                (canvas.origin, canvas.scale) =
                    (self.size * DVec2::new(0.5, 0.375), 0.5 * self.size.x / range)
            }
            None => canvas.fit(trails),
        }
        let range = self.range.unwrap_or(self.size.max_element() / canvas.scale);
        if self.range.is_none() && !canvas.is_tilted() {
            canvas.draw_axes(looks.units());
        }
        canvas.draw_walls(range);
        if now.observer().is_some() {
            canvas.draw_cone_and_slice(range);
            let at = |x: f64| DVec2::new(x, 12.0);
            canvas.picture.label(
                at(self.size.x - 110.0),
                style.language.words().get("picture-light-cone"),
                12.0,
                light(CONE, 1.0),
            );
            canvas.picture.label(
                at(self.size.x - 38.0),
                style.language.words().get("picture-your-now"),
                12.0,
                light(SLICE, 1.0),
            );
        }
        canvas.draw_worldlines(trails, looks, self.range.is_none().then_some(style));
        let caption = style.language.words().get("picture-time-axis");
        canvas.picture.label(DVec2::new(42.0, 12.0), caption, 12.0, light(Colour::White, 0.6));
        if trails.left_out() > 0 {
            let count = trails.left_out();
            let note =
                format!("{}: {count}", style.language.words().get("picture-objects-not-drawn"));
            canvas.picture.label(
                DVec2::new(0.5 * self.size.x, 28.0),
                note,
                12.0,
                light(Colour::White, 0.6),
            );
        }
        canvas.picture
    }
}

impl Canvas<'_> {
    fn c(&self) -> f64 {
        self.now.world().c()
    }

    fn is_tilted(&self) -> bool {
        self.tilt != DVec2::X
    }

    /// Where a world-frame event is in the picture, in points.
    fn project(&self, event: Event) -> DVec2 {
        let apart = event.position - self.here.position;
        let up = self
            .tilt
            .dot(DVec2::new((event.time - self.here.time) * self.c(), self.along.perp_dot(apart)));
        self.origin + DVec2::new(self.along.dot(apart), -up) * self.scale
    }

    fn line(&mut self, events: impl IntoIterator<Item = Event>, pen: Pen, light: Light) {
        let points: Vec<_> = events.into_iter().map(|event| (self.project(event), light)).collect();
        self.picture.line(pen, points);
    }

    /// Sets `scale` and `origin` so that all trails fit in the picture.
    fn fit(&mut self, trails: &Trails) {
        let points = trails.lines.values().flatten().map(|sample| self.project(sample.0));
        let (low, high) = points
            .fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(low, high), point| {
                (low.min(point), high.max(point))
            });
        let (low, high) = if low.is_finite() { (low, high) } else { (DVec2::ZERO, DVec2::ZERO) };
        let (size, extent) = (
            self.picture.size(),
            if low == high { DVec2::splat(0.1 * self.c()) } else { high - low },
        );
        self.scale = ((size - 2.0 * MARGIN).max(0.3 * size) / extent).min_element();
        self.origin = 0.5 * (size - (low + high) * self.scale);
    }

    /// Draws labelled grid lines at round values of position and world time.
    fn draw_axes(&mut self, units: &Units) {
        let (size, quiet) = (self.picture.size(), light(Colour::White, 0.6));
        let axes = [
            (DVec2::X, self.along.dot(self.here.position), self.scale, Dimension::Length),
            (DVec2::Y, self.here.time, -self.scale * self.c(), Dimension::Time),
        ];
        for (axis, here, points_per_unit, dimension) in axes {
            let unit = units
                .choose(dimension, here.abs().max(0.5 * size.dot(axis) / points_per_unit.abs()));
            let (here, points_per_unit, unit) =
                (here / unit.size, points_per_unit * unit.size, unit.name);
            let (step, start) = (round_step(60.0 / points_per_unit.abs()), self.origin.dot(axis));
            let middle = ((here + (0.5 * size.dot(axis) - start) / points_per_unit) / step).round();
            for value in (-70..=70).map(|count| (middle + f64::from(count)) * step) {
                let at = start + (value - here) * points_per_unit;
                if (30.0..size.dot(axis) - 24.0).contains(&at) {
                    let across = DVec2::ONE - axis;
                    self.picture.line(
                        THIN,
                        [axis * at, axis * at + across * size].map(|end| (end, light(GRID, 0.25))),
                    );
                    let decimals = (-step.log10().floor()).clamp(0.0, 12.0) as usize;
                    let place = axis * at + across * DVec2::new(22.0, size.y - 11.0);
                    self.picture.label(
                        place,
                        format!("{:.decimals$} {unit}", value + 0.0),
                        12.0,
                        quiet,
                    );
                }
            }
        }
    }

    /// Draws the trails, each with a dot at every round reading of its clock. With `names`,
    /// each also gets its name and age.
    fn draw_worldlines(&mut self, trails: &Trails, looks: &Looks, names: Option<Style>) {
        let (world, seconds_per_point) = (self.now.world(), (self.scale * self.c()).recip());
        let unit = looks.units().choose(Dimension::Time, 100.0 * seconds_per_point).size;
        // Dots come each whole unit, unless that would crowd them or leave hardly any.
        let period = unit
            * round_step(
                (100.0 * seconds_per_point / unit).min(1.0).max(9.0 * seconds_per_point / unit),
            );
        for (&(id, point), samples) in &trails.lines {
            let (look, is_own) = (looks.object(world, id), self.now.observer() == Some(id));
            let colour =
                if is_own { Colour::White } else { look.colour.unwrap_or(Colour::Pure(1.0)) };
            let shade = light(colour, if point.is_some() { 0.4 } else { 0.9 });
            self.line(
                samples.iter().map(|sample| sample.0),
                if is_own { BOLD } else { PLAIN },
                shade,
            );
            let Some(&(end, tau)) = samples.back().filter(|_| point.is_none()) else { continue };
            for tick in trails.ticks(id, period) {
                self.picture.dot(Pen { width: 4.5, glow: 0.0 }, self.project(tick), shade);
            }
            if let Some(style) = names.filter(|_| world.swarm_of(id).is_none()) {
                let name = looks.name(world, id, style.language);
                // Worldlines can end at one event, as twins' do, so the labels must avoid each other.
                let at = self.project(end) - DVec2::Y * 13.0;
                let is_light =
                    self.now.object(id).is_some_and(|object| object.kind() == BodyKind::Light);
                let caption = Caption {
                    text: if is_light {
                        name
                    } else {
                        format!("{name} {}", looks.units().duration(tau))
                    },
                    size: 13.0,
                    light: shade,
                    at,
                    away: 1.0,
                };
                let room = [DVec2::ZERO, self.picture.size()];
                self.plates.place(&mut self.picture, caption, room);
            }
        }
    }

    /// Draws the walls: their plan at the present time if the diagram is tilted, or else the worldlines
    /// of the points where they cross the space axis.
    fn draw_walls(&mut self, range: f64) {
        let (here, c) = (self.here, self.c());
        for (from, to) in self.now.world().walls().iter().flat_map(|wall| wall.edges()) {
            let [near, far] = [from, to].map(|end| self.along.perp_dot(end - here.position));
            if self.is_tilted() {
                self.line(
                    [from, to].map(|end| Event::new(here.time, end)),
                    PLAIN,
                    light(GRID, 0.6),
                );
            } else if (near < 0.0) != (far < 0.0) {
                let crossing = from.lerp(to, near / (near - far));
                self.line(
                    [-2.0, 2.0].map(|side| Event::new(here.time + side * range / c, crossing)),
                    PLAIN,
                    light(GRID, 0.6),
                );
            }
        }
    }

    /// Draws the observer's light cone and plane of simultaneity. `range` is the diagram's reach in
    /// metres.
    fn draw_cone_and_slice(&mut self, range: f64) {
        let (now, here, along) = (self.now, self.here, self.along);
        let (spokes, reach, strength) =
            if self.is_tilted() { (12, 0.6 * range, 0.35) } else { (2, 1.3 * range, 0.9) };
        let place = |turns: f64, distance: f64| {
            here.position + DVec2::from_angle(TAU * turns).rotate(along) * distance
        };
        let spacetime = now.world().spacetime();
        let is_outside = |place: &DVec2| !spacetime.is_beyond_reach(*place);
        let spoke = |spoke: u32| {
            let step = |step: u32| {
                place(f64::from(spoke) / f64::from(spokes), reach * f64::from(step) / 16.0)
            };
            ((0..=16).map(step).take_while(is_outside).collect::<Vec<_>>(), strength)
        };
        let rim = (0..=48).map(|step| place(f64::from(step) / 48.0, reach)).filter(is_outside);
        let rim = self.is_tilted().then(|| (rim.collect(), 0.9));
        for (places, strength) in (0..spokes).map(spoke).chain(rim) {
            for side in [-1.0, 1.0] {
                let on_cone = |&place| {
                    Event::new(here.time + side * spacetime.light_time(place, here.position), place)
                };
                self.line(places.iter().map(on_cone), THIN, light(CONE, strength));
            }
            let on_slice = |&place| now.place(place).map(|seen| Event::new(seen.time, place));
            self.line(places.iter().filter_map(on_slice), PLAIN, light(SLICE, strength));
        }
        self.picture.dot(Pen { width: 7.0, glow: 6.0 }, self.origin, light(Colour::White, 1.0));
    }
}
