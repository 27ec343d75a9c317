//! Draws what is in a view.

mod devices;
mod goals;
mod gravity;
mod grid;
mod objects;
mod overlays;
mod plans;
mod scenery;

pub use plans::{Pin, Way};

use crate::captions::{Caption, Plates};
use crate::town::Town;
use crate::{Camera, Light, Pen, Picture};
use propertime::{DVec2, ObjectId, Resolution, Sight, Sighting, View};
use propertime_level::{Colour, Language, Looks};

const BOLD: Pen = Pen { width: 2.2, glow: 15.0 };
const FINE: Pen = Pen { width: 1.3, glow: 7.0 };
const HAIR: Pen = Pen { width: 1.0, glow: 0.0 };

const ORANGE: Colour = Colour::Pure(0.63);
const YELLOW: Colour = Colour::Pure(0.8);
const GREEN: Colour = Colour::Pure(1.0);
const CYAN: Colour = Colour::Pure(1.25);

/// The two ways to draw a view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Drawing {
    /// Glowing lines on a grid.
    #[default]
    Lines,
    /// Ground, scenery, light and figures, as in the game.
    Town,
}

/// The kind of a picture, its language and its accessibility settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Style {
    /// Whether it is a line drawing or the town.
    pub drawing: Drawing,
    /// Whether the town has the reading of every clock, and gravity's guides. A line drawing always has.
    pub shows_numbers: bool,
    /// Whether the town has its gates and triggers. A line drawing always has.
    pub shows_logic: bool,
    /// Whether it has no text at all.
    pub hides_labels: bool,
    /// The language of the labels.
    pub language: Language,
    /// Whether frequencies and Doppler shifts are also written out, for those who cannot go by hue.
    pub spells_colours: bool,
    /// Whether things that switch, and Doppler brightening, are toned down.
    pub is_calm: bool,
}

/// A view that is being drawn.
#[derive(Debug)]
pub struct Scene<'a> {
    view: &'a View<'a>,
    looks: &'a Looks,
    camera: Camera,
    style: Style,
    /// The objects that a line drawing has, if not all.
    only: Option<&'a [ObjectId]>,
    resolution: Resolution,
    picture: Picture,
    town: Option<Town<'a>>,
    /// The labels that are yet to be placed, the most important first.
    captions: Vec<Caption>,
}

impl<'a> Scene<'a> {
    /// The real seconds for which [`outcome`](Self::outcome) has something to show.
    pub const OUTCOME_TIME: f64 = crate::town::OUTCOME_TIME;
    /// Draws the scenery and every object. Overlays can then be added.
    pub fn draw(view: &'a View<'a>, looks: &'a Looks, camera: Camera, style: Style) -> Self {
        Self::draw_only(view, looks, camera, style, None)
    }

    pub(crate) fn draw_only(
        view: &'a View<'a>,
        looks: &'a Looks,
        camera: Camera,
        style: Style,
        only: Option<&'a [ObjectId]>,
    ) -> Self {
        let mut scene = Self {
            only,
            view,
            looks,
            camera,
            style,
            resolution: camera.resolution(),
            picture: Picture::new(camera.size),
            town: None,
            captions: Vec::new(),
        };
        if style.drawing == Drawing::Town {
            let mut town = Town::new(view, looks, camera, style);
            view.second_image().iter().chain([view]).for_each(|image| town.draw_image(image));
            scene.captions = town.take_captions();
            scene.town = Some(town);
            if style.shows_numbers {
                scene.draw_gravity();
            }
            return scene;
        }
        scene.draw_image();
        if let Some(view) = view.second_image() {
            let mut second = Scene { view: &view, town: None, ..scene };
            second.draw_image();
            (scene.picture, scene.captions) = (second.picture, second.captions);
        }
        scene
    }

    /// Draws one image of the view, back to front. A lensed view has a second image.
    fn draw_image(&mut self) {
        self.draw_grid();
        self.draw_gravity();
        self.draw_pits();
        self.draw_goals();
        self.draw_walls();
        self.draw_ropes();
        self.draw_hinges();
        self.draw_objects();
        self.draw_beams();
    }

    /// The catalogue's text for `key`, in the picture's language.
    fn text(&self, key: &str) -> String {
        self.style.language.words().get(key)
    }

    /// The finished picture.
    pub fn into_picture(mut self) -> Picture {
        self.captions.retain(|_| !self.style.hides_labels);
        match self.town.take() {
            Some(town) => {
                if !town.finish(self.view, std::mem::take(&mut self.captions), &mut self.picture) {
                    self.draw_pits();
                    self.draw_walls();
                }
            }
            None => {
                let (mut plates, room) = (Plates::default(), self.camera.room());
                self.captions
                    .drain(..)
                    .for_each(|caption| _ = plates.place(&mut self.picture, caption, room));
            }
        }
        if self.style.is_calm {
            self.picture.cap_strength(0.85);
        }
        self.picture
    }

    /// Adds a label that makes room for others: down the screen if `away` is 1, and up if -1.
    fn caption(&mut self, at: DVec2, away: f64, text: String, size: f32, light: Light) {
        self.captions.push(Caption { text, size, light, at, away });
    }

    fn label(&mut self, at: DVec2, text: impl Into<String>, size: f32, light: Light) {
        self.caption(at, 1.0, text.into(), size, light);
    }

    /// Adds a label for which all that are there already make room.
    fn notice(&mut self, at: DVec2, text: impl Into<String>, size: f32, light: Light) {
        self.captions.insert(0, Caption { text: text.into(), size, light, at, away: 1.0 });
    }

    /// How `colour` appears at `sighting`: Doppler shifted in the seen view, and unchanged in the now
    /// view.
    fn light(&self, colour: Colour, sighting: &Sighting) -> Light {
        Light::received(
            colour,
            if self.view.sight() == Sight::Seen { sighting.doppler } else { 1.0 },
        )
    }

    /// Draws a polyline through `run`, Doppler shifted point by point in the seen view.
    fn stroke(&mut self, run: &[Sighting], pen: Pen, colour: Colour, strength: f32) {
        let unshifted = (self.view.sight() == Sight::Now).then(|| Light::received(colour, 1.0));
        let light = |point: &Sighting| {
            unshifted.unwrap_or_else(|| Light::received(colour, point.doppler)).dimmed(strength)
        };
        self.picture.line(
            pen,
            run.iter().map(|point| (self.camera.to_screen(point.position), light(point))),
        );
    }

    /// Draws a curve that is at rest in the level. `curve` maps 0 to 1 onto world positions, and
    /// `segments` is how many pieces it has before it is refined.
    fn draw_static_curve(
        &mut self,
        curve: impl Fn(f64) -> DVec2,
        segments: u32,
        (pen, colour, strength): (Pen, Colour, f32),
    ) {
        self.view
            .trace(curve, segments, self.resolution, |run| self.stroke(run, pen, colour, strength));
    }

    /// Draws a circle that is at rest in the level.
    fn draw_ring(&mut self, centre: DVec2, radius: f64, style: (Pen, Colour, f32)) {
        self.draw_static_curve(
            |fraction| centre + DVec2::from_angle(fraction * std::f64::consts::TAU) * radius,
            8,
            style,
        );
    }

    /// Draws an arrowhead in screen points. `back` runs from its tip to the middle of its base.
    fn draw_arrowhead(&mut self, pen: Pen, tip: DVec2, back: DVec2, light: Light) {
        for side in [-0.7, 0.7] {
            self.picture.line(pen, [(tip, light), (tip + back + back.perp() * side, light)]);
        }
    }

    /// Where a place in the level is on the screen.
    fn on_screen(&self, place: DVec2) -> Option<DVec2> {
        self.view.place(place).map(|place| self.camera.to_screen(place.position))
    }

    /// Converts a length on the screen, in points, to metres in the view.
    fn points_to_metres(&self, points: f64) -> f64 {
        points / self.camera.scale
    }
}
