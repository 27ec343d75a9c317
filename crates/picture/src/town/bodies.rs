//! Objects as filled bodies, whose spin and strain can be seen.

use super::people::Person;
use super::pilots::is_handheld;
use super::wares::{draw_plinth, ware};
use super::{Town, doppler, hue};
use crate::brush::{
    BRASS, GOLD, INK, IRON, IVORY, Paint, SCARLET, Tone, WOOD, outline, premultiplied, rgb, shade,
    tinted,
};
use crate::mesh::Node;
use glam::{DVec2, Vec3, Vec4};
use propertime::{BodyKind, ObjectView, Sight, Sighting, View};
use propertime_level::{Figure, Look, Symbol};

/// Squeezed springs turn toward blue and thicken, and stretched ones toward red and thin, fully at this strain.
const FULL_STRAIN: f64 = 0.11;
/// A disc with a radius of fewer points is a plain spot.
const LEAST_DETAILED: f64 = 4.0;

/// How the surface of one body is coloured.
#[derive(Clone, Copy)]
pub(super) struct Coat {
    paint: Paint,
    pub light: Vec3,
    /// The level's own colour, which shifts as a lamp's does.
    colour: Option<propertime_level::Colour>,
}

fn usual_paint(object: &ObjectView, look: &Look) -> Paint {
    match (look.figure, object.kind()) {
        _ if object.is_mirror() => rgb(0xc4e4f8),
        (Some(Figure::Carriage), _) => rgb(0xc04848),
        (Some(Figure::House), _) => rgb(0xcc6044),
        (Some(Figure::Parcel), _) => rgb(0xdca868),
        (_, BodyKind::Elastic) => rgb(0x7cd890),
        (_, BodyKind::Free) if object.radius().is_some() => rgb(0xf89838),
        (_, BodyKind::Free) => WOOD,
        _ => rgb(0x8ca0bc),
    }
}

impl Town<'_> {
    pub(super) fn draw_object(&mut self, view: &View, object: &ObjectView) {
        if self.is_courier(view, object.id()) {
            let coat = Coat { paint: WOOD, light: Vec3::ONE, colour: None };
            self.draw_outlines(view, object, self.looks.object(view.world(), object.id()), coat);
            if view.observer() != Some(object.id()) || view.is_second_image() {
                self.draw_courier(view, object, None);
            }
        } else if !view.world().loads().any(|pair| pair[1] == object.id() && is_handheld(object)) {
            self.draw_shifted(view, object, self.lift(view, object.id()));
        }
    }

    /// Draws anything but a courier, `shift` points from where the view has it.
    pub(super) fn draw_shifted(&mut self, view: &View, object: &ObjectView, shift: DVec2) {
        let (look, ground) = (self.looks.object(view.world(), object.id()), self.camera);
        self.camera.focus = ground.to_view(0.5 * ground.size - shift);
        let centre = object.centre();
        let is_tiny = object.reach() * ground.scale < LEAST_DETAILED && object.reach() > 0.0;
        let tone = centre.map_or(Tone::UNCHANGED, |centre| match is_tiny {
            true => Tone { light: Vec3::ONE, doppler: doppler(view, &centre).sqrt() },
            false => self.tone(view, object.frame().origin, &centre),
        });
        let colour =
            look.colour.filter(|_| look.symbol.is_none_or(|symbol| symbol == Symbol::Platform));
        let coat = Coat { paint: usual_paint(object, look), light: tone.light, colour };
        if look.symbol == Some(Symbol::Door) {
            self.draw_door(view, object, look);
        } else if object.is_sensor() {
            self.draw_sensor(view, object, coat);
        } else {
            self.draw_outlines(view, object, look, coat);
        }
        if let Some(centre) = centre {
            let clearance =
                match object.is_sensor() && look.symbol.is_none() && look.figure.is_none() {
                    true => 0.0,
                    false => self.draw_centre(view, (object, &centre), look, (coat, tone)),
                };
            self.draw_captions(view, (object, &centre), look, clearance);
        }
        self.camera = ground;
    }

    /// Draws an object's disc, device or clock. Returns how many points that reaches from its centre.
    fn draw_centre(
        &mut self,
        view: &View,
        (object, centre): (&ObjectView, &Sighting),
        look: &Look,
        (coat, tone): (Coat, Tone),
    ) -> f64 {
        let unit = self.setting.unit;
        let (radius, has_edges) = (object.radius(), object.edges().next().is_some());
        let figure =
            look.figure.or((look.symbol == Some(Symbol::Character)).then_some(Figure::Person));
        let placement = match (figure, look.symbol) {
            (Some(Figure::Person), _) if look.conditions.is_empty() => self
                .placement_on(object, (radius.unwrap_or(0.6 * unit), 15.0))
                .inspect(|&placement| {
                    self.townsperson(view, (object, centre), look)
                        .draw(&mut self.brush(placement, tone))
                }),
            (_, Some(symbol)) if !matches!(symbol, Symbol::Platform | Symbol::Door) => {
                self.draw_device(view, (object, centre), (symbol, look), tone)
            }
            (_, Some(Symbol::Door)) => None,
            _ if object.kind() == BodyKind::Light => self
                .placement_on(object, (0.2 * unit, 4.0))
                .or(Some(crate::brush::Placement::upright(
                    self.camera.to_screen(centre.position),
                    4.0,
                )))
                .inspect(|placement| {
                    let paint = hue(
                        look.colour.unwrap_or(propertime_level::Colour::White),
                        doppler(view, centre),
                    );
                    let mut brush = self.brush(
                        crate::brush::Placement::upright(placement.origin, 4.0),
                        Tone::UNCHANGED,
                    );
                    brush.glow([0.0, 0.0], 4.0, paint);
                    brush.disc([0.0, 0.0], 0.7, tinted(paint, 0.7));
                }),
            _ if self.is_town_clock(view, object, look) => {
                self.draw_town_clock(object, centre, tone, None)
            }
            _ if radius.is_none() && !has_edges => {
                self.placement_on(object, (0.22 * unit, 3.0)).inspect(|&placement| {
                    // What is only a label needs no post.
                    if look.label.is_none() || !object.is_fixture() {
                        self.brush(placement, tone).ball([0.0, 0.0], 1.0, BRASS);
                    }
                })
            }
            _ => {
                self.draw_disc(view, object, look, coat);
                self.draw_body_clock(view, (object, centre), look, tone);
                let least = if ware(look.figure).is_some() { 13.0 } else { 0.0 };
                return (radius.unwrap_or(0.55 * unit) * self.camera.scale).max(least);
            }
        };
        placement
            .filter(|placement| placement.size() > 6.0)
            .inspect(|placement| self.reserve(placement));
        let centre = self.camera.to_screen(centre.position);
        placement.map_or(0.0, |placement| {
            1.1 * placement.axes[1].length() + (centre.y - placement.origin.y).abs()
        })
    }

    pub(super) fn townsperson(
        &self,
        view: &View,
        (object, centre): (&ObjectView, &Sighting),
        look: &Look,
    ) -> Person {
        let seed = view.world().name(object.id()).bytes().map(u64::from).sum();
        let person = Person::townsfolk(seed, self.age_of_townsfolk(centre.tau), -centre.position);
        let coat = look.colour.map_or(person.coat, |colour| tinted(hue(colour, 1.0), -0.25));
        Person { coat, ..person }
    }

    /// Writes an object's label above it, and below it its clock's reading and its Doppler factor if they are wanted.
    fn draw_captions(
        &mut self,
        view: &View,
        (object, centre): (&ObjectView, &Sighting),
        look: &Look,
        clearance: f64,
    ) {
        let at = self.camera.to_screen(centre.position);
        let (above, below) = (at - DVec2::Y * (clearance + 1.0), at + DVec2::Y * (clearance + 1.0));
        let label = look.label.as_ref().map(|label| label.get(self.style.language));
        let reading =
            self.has_reading(view, object, look).then(|| self.looks.units().reading(centre.tau));
        match (label, reading) {
            // Small things crowd together, and one label is easier to tell from its neighbours' than two.
            (Some(label), Some(_)) if ware(look.figure).is_some() => {
                let reading = self.looks.units().duration(centre.tau);
                self.caption(above, -1.0, format!("{label} · {reading}"), IVORY)
            }
            (label, reading) => {
                label.inspect(|&label| self.caption(above, -1.0, label.into(), IVORY));
                reading.into_iter().for_each(|reading| self.caption(below, 1.0, reading, GOLD));
            }
        }
        let is_shifted = view.sight() == Sight::Seen && (centre.doppler - 1.0).abs() > 0.05;
        if self.style.spells_colours && is_shifted && view.world().swarm_of(object.id()).is_none() {
            let sign = if centre.doppler > 1.0 { '▲' } else { '▼' };
            self.caption(below, 1.0, format!("{sign} ×{:.2}", centre.doppler), IVORY);
        }
    }

    /// The points of a traced curve on a body, in its coat tinted by `amount`.
    pub(super) fn coated(
        &self,
        view: &View,
        run: &[Sighting],
        coat: Coat,
        amount: f32,
    ) -> Vec<Node> {
        let Some(colour) = coat.colour else {
            return self.nodes(view, run, coat.light, tinted(coat.paint, amount));
        };
        let paint = |point| {
            (tinted(tinted(hue(colour, doppler(view, point)), 0.12), amount)
                * (0.9 * coat.light).extend(1.0))
            .with_w(coat.paint.w)
        };
        run.iter()
            .map(|point| {
                (self.camera.to_screen(point.position), premultiplied(paint(point).min(Vec4::ONE)))
            })
            .collect()
    }

    /// Fills a body's outline with shading, an edge of ink, and a shadow on the ground.
    fn fill_body(&mut self, view: &View, run: &[Sighting], coat: Coat) {
        let mut nodes = self.coated(view, run, coat, 0.0);
        if !view.world().is_side_view() && coat.paint.w == 1.0 {
            let offset = DVec2::new(0.6, 0.8) * self.width(0.2, [1.0, 6.0]);
            self.mesh.fill(
                &nodes
                    .iter()
                    .map(|node| (node.0 + offset, premultiplied(INK.with_w(0.35))))
                    .collect::<Vec<_>>(),
            );
        }
        shade(&mut nodes);
        self.mesh.fill(&nodes);
        let width = self.width(0.07, [1.0, 2.2]);
        outline(&mut self.mesh, nodes, width, premultiplied(INK));
    }

    fn draw_disc(&mut self, view: &View, object: &ObjectView, look: &Look, coat: Coat) {
        let Some((radius, centre)) = object.radius().zip(object.centre()) else { return };
        let tone = Tone { light: coat.light, doppler: doppler(view, &centre).sqrt() };
        if let Some(draw) = ware(look.figure) {
            let Some(placement) = self.spun_placement_on(object, (radius, 13.0)) else { return };
            draw(&mut self.brush(placement, tone));
            return self.reserve(&placement);
        } else if radius * self.camera.scale < LEAST_DETAILED {
            let [(origin, colour)] = self.coated(view, &[centre], coat, 0.1)[..] else { return };
            let placement =
                crate::brush::Placement::upright(origin, (radius * self.camera.scale).max(1.6));
            let placement = self
                .placement_on(object, (radius, 1.6))
                .filter(|found| found.size() >= 1.5)
                .unwrap_or(placement);
            return self.brush(placement, Tone::UNCHANGED).disc([0.0, 0.0], 1.0, colour);
        }
        let upright = self.placement_on(object, (radius, 0.0));
        let is_bollard = object.is_fixture() && object.edges().next().is_none();
        if let Some(placement) = upright.filter(|_| is_bollard && radius < 2.0 * self.setting.unit)
        {
            draw_plinth(&mut self.brush(placement, tone));
        }
        object.trace_circle(radius, self.resolution, |run| self.fill_body(view, &run[1..], coat));
        if let Some(placement) = upright.filter(|_| is_bollard) {
            let mut brush = self.brush(placement, tone);
            brush.ring(0.72, [0.0, 1.0], 0.07, INK.with_w(0.4));
            brush.ball([0.0, 0.0], 0.42, BRASS);
        } else if object.has_spun() || object.kind() == BodyKind::Free {
            // Two pale quarters show its spin, each of their points at its own event.
            for start in [0.0, 0.5] {
                let spoke = |turn: f64, part: f64| {
                    DVec2::from_angle(std::f64::consts::TAU * (start + turn))
                        * (0.9 * radius * part)
                };
                let rim = (0..=5).map(|step| spoke(0.05 * f64::from(step), 1.0));
                let places = [spoke(0.0, 0.0), spoke(0.0, 0.5)]
                    .into_iter()
                    .chain(rim)
                    .chain([spoke(0.25, 0.5)]);
                if let Some(run) = places.map(|at| object.spun(at)).collect::<Option<Vec<_>>>() {
                    self.mesh.fill(&self.coated(view, &run, coat, 0.5));
                }
            }
        }
        if let Some(placement) = upright.filter(|_| !is_bollard) {
            self.brush(placement, Tone::UNCHANGED).glow([-0.35, 0.4], 0.55, IVORY.with_w(0.45));
        }
    }

    /// A sensor is a pale patch with a thin border, through which the ground shows.
    fn draw_sensor(&mut self, view: &View, object: &ObjectView, coat: Coat) {
        let coat = Coat { paint: rgb(0x7ce0e8), ..coat };
        let (mut areas, mut borders) = (Vec::new(), Vec::new());
        object.trace_loops(self.resolution, |run| areas.push(run.to_vec()));
        object.trace_edges(self.resolution, |_, run| borders.push(run.to_vec()));
        object.trace_rim(self.resolution, |run| {
            [&mut areas, &mut borders].into_iter().for_each(|runs| runs.push(run.to_vec()))
        });
        for run in areas {
            let nodes =
                self.coated(view, &run, Coat { paint: coat.paint.with_w(0.2), ..coat }, 0.0);
            self.mesh.fill(&nodes);
        }
        for run in borders {
            let nodes = self.coated(view, &run, coat, 0.3);
            self.mesh.stroke(&nodes, 1.6);
        }
    }

    /// Fills an object's closed loops, and draws its other edges as beams.
    fn draw_outlines(&mut self, view: &View, object: &ObjectView, look: &Look, coat: Coat) {
        let edges: Vec<_> = object.edges().collect();
        let is_elastic = object.kind() == BodyKind::Elastic;
        // What nothing can hit is seen through, unless it is scenery.
        let is_ghost = !object.is_solid() && !is_elastic && look.figure.is_none();
        let filling = Coat { paint: coat.paint.with_w(if is_ghost { 0.6 } else { 1.0 }), ..coat };
        let mut filled = 0;
        object.trace_loops(self.resolution, |run| {
            filled += 1;
            self.fill_body(view, run, filling);
        });
        if filled == 1 {
            self.draw_markings(view, object, look, coat);
        }
        let width = self
            .width(if is_elastic { 0.2 } else { 0.24 }, [3.0, 9.0])
            .min(0.3 * object.reach() * self.camera.scale + 1.0);
        let mut beams = Vec::new();
        object.trace_edges(self.resolution, |edge, run| {
            let strain = (edges[edge].strain / FULL_STRAIN).clamp(-1.0, 1.0);
            if edges[edge].is_in_loop && filled > 0 && strain == 0.0 {
                // Of an opaque body only the faces that are turned to the viewer are bright.
                return beams.extend(
                    object.is_opaque().then(|| (self.coated(view, run, coat, 0.65), 0.6 * width)),
                );
            }
            let mut nodes = self.coated(view, run, coat, 0.1);
            let stressed = if strain > 0.0 { SCARLET } else { rgb(0x4890ff) };
            nodes.iter_mut().for_each(|node| node.1 = node.1.lerp(stressed, strain.abs() as f32));
            beams.push((nodes, width * (1.0 - 0.4 * strain)));
        });
        for (nodes, width) in &beams {
            self.mesh.stroke(
                &nodes.iter().map(|node| (node.0, premultiplied(INK))).collect::<Vec<_>>(),
                width + 2.2,
            );
        }
        beams.iter().for_each(|(nodes, width)| self.mesh.stroke(nodes, *width));
        // A loose pole has bands, which tell it from a rail.
        if let ([(nodes, width)], BodyKind::Free, false) =
            (&beams[..], object.kind(), object.is_mirror())
        {
            let length: f64 = nodes.windows(2).map(|pair| pair[0].0.distance(pair[1].0)).sum();
            let pale: Vec<_> =
                nodes.iter().map(|node| (node.0, node.1.lerp(IVORY, 0.75))).collect();
            self.stroke_dashed(&pale, *width, (length / 9.0).max(1.0));
        }
        let is_loose = |name: &str| edges.iter().all(|edge| edge.from != name && edge.to != name);
        for point in object
            .points()
            .filter(|point| is_elastic || (edges.len() <= 256 && is_loose(point.0)))
            .filter_map(|point| point.1)
        {
            let placement = crate::brush::Placement::upright(
                self.camera.to_screen(point.position),
                0.6 * width,
            );
            self.brush(placement, Tone::UNCHANGED).ball(
                [0.0, 0.0],
                1.0,
                if is_elastic { IVORY } else { IRON },
            );
        }
    }
}
