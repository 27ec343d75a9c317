//! Objects: their outlines, clock faces and labels.

use super::{BOLD, CYAN, FINE, GREEN, HAIR, ORANGE, Scene};
use crate::{Light, Pen};
use propertime::{BodyKind, DVec2, ObjectView, Sight, Sighting};
use propertime_level::{Colour, Look, Symbol};
use std::f64::consts::TAU;

/// Seconds for one turn of a clock's hand.
const CLOCK_PERIOD: f64 = 4.0;
/// The rest radius of the clock face on an object without a disc, unless the object is small.
const CLOCK_RADIUS: f64 = 0.55;
/// Octaves of colour for each unit of strain: compressed edges turn blue, and stretched ones red.
const STRAIN_OCTAVES: f64 = 9.0;
/// A jumper is drawn this many metres up the screen for each metre of height. Its shadow stays put.
const LIFT: f64 = 1.3;

impl Scene<'_> {
    /// The radius of the clock face of an object that has no disc. In a very small world it would fill the picture.
    fn bare_face(&self) -> f64 {
        CLOCK_RADIUS.min(self.points_to_metres(40.0))
    }

    pub(super) fn draw_objects(&mut self) {
        let (view, world, only) = (self.view, self.view.world(), self.only);
        for object in
            view.objects().filter(|object| only.is_none_or(|only| only.contains(&object.id())))
        {
            self.draw_wires(&object);
            // Approaching at speed, an object looks longer than it is by the Doppler factor.
            let is_far = |centre: Sighting| {
                let stretch =
                    if view.sight() == Sight::Seen { centre.doppler.max(1.0) } else { 1.0 };
                let beyond = (self.camera.to_screen(centre.position) - 0.5 * self.camera.size)
                    .abs()
                    - 0.5 * self.camera.size;
                beyond.max_element()
                    > 2.0
                        * (object.reach() + object.zone().unwrap_or(0.0))
                        * stretch
                        * self.camera.scale
                        + 60.0
            };
            // Lensing can carry part of a large body far from its centre.
            let is_compact = object.kind() != BodyKind::Elastic
                && (world.spacetime().is_flat() || object.radius().is_some());
            if is_compact && object.centre().is_some_and(is_far) {
                continue;
            }
            let is_pilot = world.pilots().any(|pilot| pilot.id() == object.id());
            let carrier = world.loads().find(|pair| pair[1] == object.id());
            let height = carrier
                .and_then(|pair| view.object(pair[0]))
                .map_or(object.height(), |carrier| carrier.height());
            let ground = self.camera;
            if height > 0.0 {
                self.draw_shadow(&object, height);
                self.camera.focus =
                    ground.to_view(0.5 * ground.size + DVec2::Y * (LIFT * height * ground.scale));
            }
            self.draw_object(&object, self.looks.object(world, object.id()), is_pilot);
            self.camera = ground;
        }
    }

    fn draw_object(&mut self, object: &ObjectView, look: &Look, is_pilot: bool) {
        let in_swarm = self.view.world().swarm_of(object.id()).is_some();
        let colour = look.colour.unwrap_or(match object.kind() {
            _ if is_pilot || object.is_mirror() => Colour::White,
            _ if let Some(symbol) = look.symbol => super::devices::default_colour(symbol, look),
            BodyKind::Scripted if object.is_solid() && !object.is_low() => CYAN,
            BodyKind::Free => ORANGE,
            BodyKind::Light => Colour::White,
            _ => GREEN,
        });
        if look.symbol == Some(Symbol::Door) && object.is_on() {
            object.trace_edges(self.resolution, |_, run| {
                self.stroke(run, Pen { width: 1.5, glow: 0.0 }, colour, 0.45)
            });
            for post in object.points().filter_map(|point| point.1) {
                self.picture.dot(
                    Pen { width: 7.0, glow: 12.0 },
                    self.camera.to_screen(post.position),
                    self.light(colour, &post),
                );
            }
        } else {
            self.draw_disc(object, colour, in_swarm);
            self.draw_edges(object, colour);
        }
        if let Some(symbol) = look.symbol {
            self.draw_device(object, symbol, look, colour);
        }
        let Some(centre) = object.centre() else { return };
        let (at, light) = (self.camera.to_screen(centre.position), self.light(colour, &centre));
        let face =
            object.radius().map_or(self.bare_face(), |radius| radius.min(2.0 * CLOCK_RADIUS));
        let shows_clock = look.clock.unwrap_or(
            !in_swarm
                && object.kind() != BodyKind::Light
                && look
                    .symbol
                    .is_none_or(|symbol| matches!(symbol, Symbol::Clock | Symbol::Platform)),
        );
        if shows_clock && face * self.camera.scale > 4.0 {
            self.draw_clock(object, &centre, face, colour);
        } else if object.reach() * self.camera.scale < 1.5 && look.symbol.is_none() {
            self.picture.dot(
                Pen { width: if in_swarm { 3.5 } else { 7.0 }, glow: 10.0 },
                at,
                light,
            );
        }
        self.draw_captions(object, &centre, (look, light), shows_clock);
    }

    /// Writes an object's label above it, its clock's reading below, and its Doppler factor beside it
    /// if the style asks for that.
    fn draw_captions(
        &mut self,
        object: &ObjectView,
        centre: &Sighting,
        (look, light): (&Look, Light),
        shows_clock: bool,
    ) {
        let at = self.camera.to_screen(centre.position);
        let half_height = object
            .rest_points()
            .map(|point| point.y.abs())
            .fold(object.radius().unwrap_or(self.bare_face()), f64::max);
        let clearance = half_height * self.camera.scale + 12.0;
        let (above, below) = (at - DVec2::Y * clearance, at + DVec2::Y * clearance);
        let (is_self, is_second_image) =
            (self.view.observer() == Some(object.id()), self.view.is_second_image());
        if is_self && is_second_image {
            self.label(above, self.text("picture-you-earlier"), 14.0, light);
        }
        if let Some(label) = &look.label {
            let name = label.get(self.style.language).into();
            self.caption(above, -1.0, name, 14.0, light.dimmed(1.2));
        }
        if shows_clock && (!is_self || is_second_image) {
            let reading = self.looks.units().reading(centre.tau);
            self.caption(below, 1.0, reading, 13.0, light.dimmed(1.2));
        }
        let is_shifted = self.view.sight() == Sight::Seen && (centre.doppler - 1.0).abs() > 0.05;
        if self.style.spells_colours
            && is_shifted
            && self.view.world().swarm_of(object.id()).is_none()
        {
            let sign = if centre.doppler > 1.0 { '▲' } else { '▼' };
            let (beside, white) =
                (at + DVec2::X * (clearance + 22.0), Light::received(Colour::White, 1.0));
            self.label(beside, format!("{sign} ×{:.2}", centre.doppler), 12.0, white);
        }
    }

    /// Draws the outline and faint fill of an object's disc, if it has one.
    fn draw_disc(&mut self, object: &ObjectView, colour: Colour, in_swarm: bool) {
        let (Some(radius), centre) = (object.radius(), object.centre()) else { return };
        let pen = if in_swarm || object.is_low() || object.is_sensor() { FINE } else { BOLD };
        // A glow that is wider than the rim's tightest bend would fold over itself.
        let beta = centre.map_or(0.0, |centre| centre.velocity.length() / self.view.world().c());
        let bend = radius * (1.0 - beta * beta) * self.camera.scale;
        let pen = Pen { glow: pen.glow.min(bend as f32), ..pen };
        object.trace_rim(self.resolution, |run| {
            if let Some(centre) = &centre {
                self.fill_fan(centre, run, self.light(colour, centre).dimmed(0.1));
            }
            self.stroke(run, pen, colour, 1.0);
        });
        // Two spots show the spin of a disc that has no edges to show it.
        if object.has_spun() && object.edges().next().is_none() {
            let width = (0.25 * radius * self.camera.scale).min(7.0) as f32;
            for spot in
                [-0.72, 0.72].into_iter().filter_map(|side| object.spun(DVec2::X * (side * radius)))
            {
                self.picture.dot(
                    Pen { width, glow: width },
                    self.camera.to_screen(spot.position),
                    self.light(colour, &spot),
                );
            }
        }
    }

    /// Fills the triangle fan from `centre` to the points of `run`.
    fn fill_fan(&mut self, centre: &Sighting, run: &[Sighting], light: Light) {
        let camera = self.camera;
        self.picture.area(
            run.windows(2).map(|pair| {
                [centre, &pair[0], &pair[1]].map(|corner| camera.to_screen(corner.position))
            }),
            light,
        );
    }

    /// Draws an object's edges, tinted by their strain, and dots on the points that no edge shows.
    fn draw_edges(&mut self, object: &ObjectView, colour: Colour) {
        let is_elastic = object.kind() == BodyKind::Elastic;
        let (pen, strength) = if is_elastic || (object.is_solid() && !object.is_low()) {
            (BOLD, 1.0)
        } else {
            (FINE, 0.85)
        };
        let edges: Vec<_> = object.edges().collect();
        object.trace_edges(self.resolution, |edge, run| {
            let octaves = (-STRAIN_OCTAVES * edges[edge].strain).clamp(-1.0, 1.0);
            let colour = if let Colour::Pure(frequency) = colour {
                Colour::Pure(frequency * octaves.exp2())
            } else {
                colour
            };
            self.stroke(run, pen, colour, strength * (1.0 + 0.5 * octaves.abs() as f32));
        });
        let is_loose = |name: &str| edges.iter().all(|edge| edge.from != name && edge.to != name);
        for (_, point) in
            object.points().filter(|point| is_elastic || edges.len() > 256 || is_loose(point.0))
        {
            if let Some(point) = point {
                self.picture.dot(
                    Pen { width: 4.5, glow: 9.0 },
                    self.camera.to_screen(point.position),
                    self.light(colour, &point),
                );
            }
        }
    }

    /// Draws a clock face of this rest `radius`, in metres, with a hand that shows the object's proper
    /// time.
    fn draw_clock(&mut self, object: &ObjectView, centre: &Sighting, radius: f64, colour: Colour) {
        if object.radius() != Some(radius) {
            object
                .trace_circle(radius, self.resolution, |run| self.stroke(run, FINE, colour, 0.75));
        }
        let mut spoke = |turns: f64, (inner, outer): (f64, f64), pen| {
            let direction = DVec2::from_angle(TAU * (0.25 - turns)) * radius;
            if let [Some(from), Some(to)] =
                [inner, outer].map(|fraction| object.at(direction * fraction))
                && from.position.distance(to.position) <= 2.0 * radius * to.doppler.max(1.0)
            {
                self.stroke(&[from, to], pen, colour, 1.0);
            }
        };
        for mark in 0..4 {
            spoke(f64::from(mark) / 4.0, (0.78, 0.97), HAIR);
        }
        spoke(centre.tau / CLOCK_PERIOD, (0.0, 0.74), Pen { width: 1.8, glow: 4.0 });
    }

    /// Draws a jumper's shadow on the floor, fainter the greater its `height`.
    fn draw_shadow(&mut self, object: &ObjectView, height: f64) {
        let strength = (0.6 / (1.0 + 0.5 * height)) as f32;
        let centre = object.centre();
        object.trace_rim(self.resolution, |run| {
            if let Some(centre) = &centre {
                self.fill_fan(centre, run, Light { hue: [0.3, 0.36, 0.55], strength });
            }
            self.stroke(run, HAIR, Colour::White, strength);
        });
        object
            .trace_edges(self.resolution, |_, run| self.stroke(run, HAIR, Colour::White, strength));
    }
}
