//! A lesson's picture of the world.

use super::{Canvas, HEADING};
use crate::sheet::{Sheet, Stroke, fitted};
use crate::{Camera, Drawing, Light, Pen, Picture, Scene, Style, round_step};
use propertime::{DVec2, Event, ObjectId, Sight, View, WorldError};
use propertime_level::Colour;
use propertime_level::lesson::ViewPanel;
use propertime_level::record::Recording;
use propertime_level::units::{Dimension, Quantity};

const THIN: Pen = Pen { width: 1.2, glow: 0.0 };

/// The view that a panel has at one moment.
#[derive(Debug)]
pub struct PanelView<'r> {
    recording: &'r Recording,
    panel: &'r ViewPanel,
    /// What is drawn.
    pub view: View<'r>,
}

impl<'r> PanelView<'r> {
    /// The points at the top that the heading takes.
    pub const HEADING_HEIGHT: f64 = HEADING + 16.0;

    /// The view that an object has at a world time, or as near to that as it exists. With `None` it is the world's frame.
    pub fn new(
        recording: &'r Recording,
        observer: Option<ObjectId>,
        panel: &'r ViewPanel,
        time: f64,
    ) -> Result<Self, WorldError> {
        let (world, time) = (recording.world(), time.min(recording.duration()));
        let view = match observer {
            Some(id) => world.view_at(
                id,
                world.worldline(id)?.at_time(time, world.c()).tau.min(world.clock(id)?).max(0.0),
                panel.sight,
            )?,
            None => world.snapshot_at(time)?,
        };
        Ok(Self { recording, panel, view })
    }

    /// The camera for a picture of this size.
    pub fn camera(&self, size: DVec2) -> Camera {
        let below_heading = Camera::new(size - DVec2::Y * Self::HEADING_HEIGHT, self.panel.range);
        let mut camera = Camera { size, ..below_heading };
        camera.focus = self.panel.centre + DVec2::Y * (0.5 * Self::HEADING_HEIGHT / camera.scale);
        camera.insets[0].y = Self::HEADING_HEIGHT;
        camera
    }

    /// The view as a line drawing, with a bar for its scale. `overlay` can add to the scene.
    pub fn picture(
        &self,
        camera: Camera,
        style: Style,
        overlay: impl FnOnce(&mut Scene),
    ) -> Picture {
        let mut scene = Scene::draw_only(
            &self.view,
            self.recording.looks(),
            camera,
            Style { drawing: Drawing::Lines, ..style },
            self.panel.objects.as_deref(),
        );
        overlay(&mut scene);
        let mut picture = scene.into_picture();
        if self.panel.has_trails {
            self.draw_trails(&mut picture, &camera);
        }
        let (units, light) =
            (self.recording.looks().units(), Light::received(Colour::White, 1.0).dimmed(0.7));
        let unit = units.choose(Dimension::Length, 50.0 / camera.scale).size;
        let length = unit * round_step(40.0 / camera.scale / unit);
        let [left, right] =
            [0.0, length * camera.scale].map(|x| DVec2::new(14.0 + x, camera.size.y - 10.0));
        picture.line(
            THIN,
            [left - 4.0 * DVec2::Y, left, right, right - 4.0 * DVec2::Y]
                .map(|point| (point, light)),
        );
        picture.label(
            left.midpoint(right) - 11.0 * DVec2::Y,
            units.write_briefly(Quantity::new(length, Dimension::Length)),
            12.0,
            light,
        );
        picture
    }

    /// Draws where each object has been, in the frame that the observer has now.
    fn draw_trails(&self, picture: &mut Picture, camera: &Camera) {
        let (view, world) = (&self.view, self.recording.world());
        let place = |event: Event| match view.observer() {
            Some(_) if world.spacetime().is_flat() && view.sight() == Sight::Now => {
                Some(view.frame().coordinates(event, world.c()).space)
            }
            _ => view.place(event.position).map(|place| place.position),
        };
        for (id, track) in self.recording.tracks().iter().filter(|track| {
            self.panel.objects.as_ref().is_none_or(|drawn| drawn.contains(&track.0))
        }) {
            let centre = view.object(id).and_then(|object| object.centre());
            let until = centre.map_or(view.frame().origin.time, |centre| centre.time);
            let colour = self.recording.looks().object(world, id).colour.unwrap_or(Colour::White);
            let places = track
                .path()
                .take_while(|event| event.time <= until)
                .filter_map(place)
                .chain(centre.map(|centre| centre.position));
            picture.line(
                THIN,
                places.map(|place| {
                    (camera.to_screen(place), Light::received(colour, 1.0).dimmed(0.55))
                }),
            );
        }
    }

    /// The observer's clock, as a heading shows it.
    pub fn clock(&self) -> String {
        let (units, end) = (self.recording.looks().units(), self.recording.duration());
        let unit = units.choose(Dimension::Time, end);
        let decimals = (2.0 - (end / unit.size).log10().floor()).clamp(0.0, 20.0) as usize;
        format!(
            "{} = {:.decimals$} {}",
            if self.view.observer().is_some() { "τ" } else { "t" },
            self.view.tau() / unit.size,
            unit.name
        )
    }

    /// The heading and the border, with nothing behind them.
    pub fn border(&self, canvas: Canvas, heading: &str) -> Sheet {
        let (mut sheet, theme, middle) =
            (Sheet::new(canvas.size, canvas.theme), canvas.theme, 0.5 * Self::HEADING_HEIGHT);
        sheet.plate(
            [DVec2::splat(-2.0), DVec2::new(canvas.size.x + 2.0, Self::HEADING_HEIGHT)],
            theme.background(),
        );
        let clock = sheet.text(
            &self.clock(),
            (DVec2::new(canvas.size.x - 8.0, middle), 1.0),
            HEADING - 2.0,
            theme.muted(),
        );
        sheet.text(
            &fitted(heading, HEADING, clock[0].x - 16.0),
            (DVec2::new(8.0, middle), 0.0),
            HEADING,
            theme.text(),
        );
        sheet.outline(
            [DVec2::new(0.5, Self::HEADING_HEIGHT), canvas.size - 0.5],
            Stroke::solid(theme.muted().faded(0.7), 0.8),
        );
        sheet
    }

    /// The view in ink, under its heading.
    pub fn draw(&self, canvas: Canvas, heading: &str) -> Sheet {
        let style = Style { language: canvas.language, ..Style::default() };
        let mut sheet =
            Sheet::of_picture(&self.picture(self.camera(canvas.size), style, |_| {}), canvas.theme);
        sheet.paste(self.border(canvas, heading), DVec2::ZERO, 1.0);
        sheet
    }
}
