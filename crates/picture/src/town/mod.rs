//! Draws a view as the town: the ground, and on it the figures of all that moves or switches.

mod bodies;
mod clocks;
mod devices;
mod feedback;
mod goals;
mod gravity;
mod lamps;
mod lines;
mod locks;
mod markings;
mod marks;
mod people;
mod pilots;
mod plans;
mod shadows;
mod wares;

pub use feedback::OUTCOME_TIME;

use crate::brush::{Brush, INK, Paint, Placement, Tone, premultiplied, rounded_box};
use crate::captions::{Caption, Plates};
use crate::ground::{Cells, Lighting, Setting};
use crate::mesh::{Mesh, Node};
use crate::{Camera, Light, Picture, Style};
use glam::{DVec2, Vec3};
use pilots::Heading;
use propertime::{Event, ObjectView, Resolution, Sight, Sighting, View};
use propertime_level::place::Layout;
use propertime_level::{Colour, Dial, Looks};
use std::borrow::Cow;

/// A figure is enlarged by no more than this, to be big enough to read.
const MOST_ENLARGEMENT: f64 = 4.0;
/// On a screen whose shorter side has fewer points than this, the least sizes of figures shrink a little.
const FULL_SIZE_SCREEN: f64 = 640.0;
/// How much of the sky's colour a figure takes on. It stays brighter than the ground, so that it stands out.
const DUSK_SHARE: f32 = 0.22;

/// The seconds by which townspeople look older in one district than in the one before.
const AGEING: f64 = 2.2;

/// A picture of the town that is being drawn.
#[derive(Debug)]
pub struct Town<'a> {
    looks: &'a Looks,
    layout: Cow<'a, Layout>,
    camera: Camera,
    style: Style,
    resolution: Resolution,
    setting: Setting,
    cells: Cells,
    lighting: Lighting,
    mesh: Mesh,
    captions: Vec<Caption>,
    /// The figures that labels must not cover.
    plates: Plates,
    /// The dials that have been drawn.
    dial_faces: Vec<(Dial, Placement)>,
    heading: Option<Heading>,
    /// The real time since the level ended.
    since_outcome: f64,
}

impl<'a> Town<'a> {
    pub fn new(view: &View, looks: &'a Looks, camera: Camera, style: Style) -> Self {
        let layout = looks.layout(view.world(), 0.5 * camera.size.min_element() / camera.scale);
        let setting = Setting::new(view, &layout, &camera, style);
        let mut town = Self {
            looks,
            cells: Cells::new(view, &camera, &setting),
            layout,
            camera,
            style,
            resolution: camera.resolution(),
            setting,
            lighting: Lighting::default(),
            mesh: Mesh::new(camera.size, camera.density),
            captions: Vec::new(),
            plates: Plates::default(),
            dial_faces: Vec::new(),
            heading: None,
            since_outcome: 0.0,
        };
        town.light_lamps(view);
        town
    }

    /// Draws one image of the view, back to front. A lensed view has two.
    pub fn draw_image(&mut self, view: &View) {
        let mut objects: Vec<_> =
            view.objects().filter(|object| self.may_show(view, object)).collect();
        // The large go first, so that a carriage does not hide its passengers, nor a scale its load.
        let size = |object: &ObjectView| {
            object.reach().max(object.zone().filter(|_| object.is_fixture()).unwrap_or(0.0))
        };
        objects.sort_by(|a, b| size(b).total_cmp(&size(a)));
        self.draw_shadow_rim(view);
        self.draw_level_horizon(view);
        self.draw_point_mass(view);
        self.draw_wires(view);
        objects.iter().for_each(|object| self.draw_zone(view, object));
        self.draw_goals(view);
        self.draw_street(view);
        objects.iter().for_each(|object| self.draw_object(view, object));
        self.draw_ropes(view);
        self.draw_beams(view);
    }

    pub fn take_captions(&mut self) -> Vec<Caption> {
        std::mem::take(&mut self.captions)
    }

    /// Adds what lies on top, and hands it all to `picture`. Returns whether the ground had room for all the
    /// walls and pits.
    pub fn finish(mut self, view: &View, captions: Vec<Caption>, picture: &mut Picture) -> bool {
        picture.on_top = self.mesh.indices.len();
        self.draw_observer(view);
        self.draw_edge_marks(view);
        let [low, high] = self.camera.room();
        self.captions.retain(|_| !self.style.hides_labels);
        for caption in self.take_captions().into_iter().chain(captions) {
            if let Some([middle, half]) =
                self.plates.place(picture, caption, [low + 3.0, high - 3.0])
            {
                let plate = rounded_box(middle, half, 5.0)
                    .into_iter()
                    .map(|at| (at, premultiplied(INK.with_w(0.72))));
                self.mesh.fill(&plate.collect::<Vec<_>>());
            }
        }
        let (ground, is_whole) = self.cells.fill(
            &self.setting,
            (&self.layout, view.world(), self.looks),
            &self.lighting,
        );
        picture.set_town(ground, self.mesh);
        is_whole
    }

    fn may_show(&self, view: &View, object: &ObjectView) -> bool {
        let Some(centre) = object.centre() else { return true };
        // Approaching at speed an object looks longer, and lensing can carry part of a large one far away.
        let reach =
            (object.reach() + object.zone().unwrap_or(0.0)) * doppler(view, &centre).max(1.0);
        let is_compact = view.world().spacetime().is_flat() || object.radius().is_some();
        !is_compact
            || self.mesh.shows(
                self.camera.to_screen(centre.position),
                2.0 * reach * self.camera.scale + 90.0,
            )
    }

    fn brush(&mut self, placement: Placement, tone: Tone) -> Brush<'_> {
        Brush { mesh: &mut self.mesh, setting: &self.setting, placement, tone }
    }

    /// The light on something that stands at `event`, where the view has `sighting`.
    fn tone(&self, view: &View, event: Event, sighting: &Sighting) -> Tone {
        let lamps = self.lighting.at(&self.setting, event).min(Vec3::ONE);
        Tone {
            light: Vec3::ONE.lerp(self.setting.dusk(), DUSK_SHARE) + 0.22 * lamps,
            doppler: doppler(view, sighting).sqrt(),
        }
    }

    /// A figure with units of `size` metres, or of `least` points if that is more. `locate` finds its places
    /// within `probe` metres of its centre.
    fn placement(
        &self,
        (size, least): (f64, f64),
        probe: f64,
        locate: impl Fn(DVec2) -> Option<Sighting>,
    ) -> Option<Placement> {
        let points = size * self.camera.scale;
        let least = least * (self.camera.size.min_element() / FULL_SIZE_SCREEN).clamp(0.72, 1.0);
        let points = points.max(least.min(MOST_ENLARGEMENT * points));
        let at = |step| locate(step).map(|sighting| self.camera.to_screen(sighting.position));
        let (origin, usual) = (at(DVec2::ZERO)?, probe * self.camera.scale);
        // The shorter of two opposite steps is taken, since a tear or the observer may lie across the other.
        let axis = |direction: DVec2| {
            let steps = [1.0, -1.0]
                .into_iter()
                .filter_map(|side| Some((at(direction * (side * probe))? - origin) * side));
            let step = steps.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
            Some((step / usual).clamp_length_max(8.0) * points)
        };
        Some(Placement { origin, axes: [axis(DVec2::X)?, axis(DVec2::Y)?] })
    }

    /// The same at an object's centre, along its own axes.
    fn placement_on(&self, object: &ObjectView, sizes: (f64, f64)) -> Option<Placement> {
        self.placement(sizes, self.probe(object), |step| object.at(step))
    }

    /// The same for a figure that turns as the object spins.
    fn spun_placement_on(&self, object: &ObjectView, sizes: (f64, f64)) -> Option<Placement> {
        self.placement(sizes, self.probe(object), |step| object.spun(step))
    }

    fn probe(&self, object: &ObjectView) -> f64 {
        0.5 * Some(object.reach())
            .filter(|&reach| reach > 0.0)
            // Among the stars, a metre would be lost to rounding.
            .unwrap_or(self.setting.unit.min(1.0).max(1e-6 * self.setting.unit))
            .min(self.setting.unit)
    }

    /// The placement and the tone of a figure that stands at a place in the level, if it is on the screen.
    fn standing_at(
        &self,
        view: &View,
        position: DVec2,
        sizes: (f64, f64),
    ) -> Option<(Placement, Tone, Sighting)> {
        let sighting = view
            .place(position)
            .filter(|at| self.mesh.shows(self.camera.to_screen(at.position), 150.0))?;
        let placement =
            self.placement(sizes, 0.3 * self.setting.unit, |step| view.place(position + step))?;
        Some((placement, self.tone(view, Event::new(sighting.time, position), &sighting), sighting))
    }

    /// The points of a traced curve, each in `paint` as the view shifts it there.
    fn nodes(&self, view: &View, run: &[Sighting], light: Vec3, paint: Paint) -> Vec<Node> {
        let colour = |point: &Sighting| {
            Tone { light, doppler: doppler(view, point).sqrt() }.apply(&self.setting, paint)
        };
        run.iter().map(|point| (self.camera.to_screen(point.position), colour(point))).collect()
    }

    /// The same in one colour, for a sign that must be known at any speed.
    fn sign_nodes(&self, run: &[Sighting], paint: Paint) -> Vec<Node> {
        run.iter()
            .map(|point| (self.camera.to_screen(point.position), premultiplied(paint)))
            .collect()
    }

    /// A width of this many metres of the town, in points, within bounds.
    fn width(&self, metres: f64, [least, most]: [f64; 2]) -> f64 {
        (metres * self.setting.unit * self.camera.scale).clamp(least, most)
    }

    /// Adds a label that makes room for others: down the screen if `away` is 1, and up if -1.
    fn caption(&mut self, at: DVec2, away: f64, text: String, paint: Paint) {
        let light = Light { hue: paint.truncate().to_array(), strength: 1.0 };
        self.captions.push(Caption {
            text,
            size: 14.0,
            light,
            at: at + DVec2::Y * (away * 11.0),
            away,
        });
    }

    /// The age that a townsperson looks, whose clock reads `tau`. The town is older in each district.
    fn age_of_townsfolk(&self, tau: f64) -> f64 {
        tau + AGEING * self.looks.district() as u8 as f64
    }

    /// Keeps labels off a figure.
    fn reserve(&mut self, placement: &Placement) {
        self.plates.0.push([placement.origin, placement.axes[0].abs() + placement.axes[1].abs()]);
    }

    fn text(&self, key: &str) -> String {
        self.style.language.words().get(key)
    }
}

/// The Doppler factor of what is drawn: the now view has none. Figures take only half of the shift in octaves, so
/// that they can still be told apart at speed. Lamps, beams and painted bodies take all of it.
fn doppler(view: &View, sighting: &Sighting) -> f64 {
    if view.sight() == Sight::Seen { sighting.doppler } else { 1.0 }
}

/// A colour from a level, as it arrives with this Doppler factor.
fn hue(colour: Colour, doppler: f64) -> Paint {
    let light = Light::received(colour, doppler);
    (Vec3::from(light.hue) * light.strength.sqrt().min(1.0)).extend(1.0)
}
