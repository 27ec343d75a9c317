//! Files made from a play of a level. The work is done in steps, so that a caller can show progress.

mod gif_writer;
mod worldlines;

use crate::{Camera, Canvas, Drawing, Framing, Minkowski, Picture, Scene, Sheet, Style, Theme};
use gif_writer::GifWriter;
use propertime::{DVec2, ObjectId, Sight, View, World, WorldError};
use propertime_level::lesson::{self, DiagramPanel, Panel};
use propertime_level::play::Target;
use propertime_level::record::{Observable, Recording, Rows, Tracks};
use propertime_level::{Looks, Phrase, phrase};
use worldlines::WorldlineWriter;
pub(crate) use worldlines::escape_cell;
pub use worldlines::mark_as_utf8;

/// The most events that one step may take.
const EVENTS_PER_STEP: u64 = 50_000;

/// Why a file could not be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// The world cannot be followed that far.
    #[error(transparent)]
    World(#[from] WorldError),
    /// The export exceeds a limit, which the text names.
    #[error("{0}")]
    Limit(Phrase),
    /// The encoder failed.
    #[error("the file cannot be made: {0}")]
    Encoding(String),
}

impl ExportError {
    pub(crate) fn encoding(cause: impl ToString) -> Self {
        Self::Encoding(cause.to_string())
    }
}

impl From<&ExportError> for Phrase {
    fn from(error: &ExportError) -> Self {
        match error {
            ExportError::World(error) => error.into(),
            ExportError::Limit(limit) => limit.clone(),
            ExportError::Encoding(cause) => {
                phrase!("the file cannot be made: {cause}", cause = cause.as_str())
            }
        }
    }
}

/// The kind of file for one picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Still {
    /// Pixels.
    Png,
    /// Lines and text.
    Svg,
    /// Lines and text on a page.
    #[cfg(not(target_family = "wasm"))]
    Pdf,
}

/// What to export.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Subject {
    /// The view at the last moment.
    View(Still),
    /// A spacetime diagram from the start to the last moment.
    Diagram(Still),
    /// An animated GIF of the view from the start, with this many frames for each second of the
    /// observer's clock.
    Film(u32),
    /// CSV with a row for each object after every step of this much world time.
    Worldlines(f64),
}

/// The settings of an export: the observer, the end time and the camera.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shot {
    /// The object whose view is drawn; `None` for the world frame.
    pub observer: Option<ObjectId>,
    /// The last moment: on the observer's clock, but in world time for worldlines or with no observer.
    /// A diagram or a film stops sooner if the observer's life does.
    pub until: f64,
    /// The now view or the seen view.
    pub sight: Sight,
    /// The camera. Its size is that of the picture, in pixels.
    pub camera: Camera,
    /// Whether the camera turns to keep the world upright.
    pub is_upright: bool,
    /// Whether the camera frames the level as the game's does, or else keeps its focus.
    pub is_framed: bool,
    /// How the level's objects are drawn.
    pub looks: Looks,
    /// The language and the accessibility settings of the pictures.
    pub style: Style,
    /// The colours of a diagram or a still view. With any but the dark ones, the view is a line drawing.
    pub theme: Theme,
    /// The object in whose [frame](Recording::frame) a diagram or worldlines are given; `None` for the world's. For worldlines the
    /// world must then keep [all its history](propertime::History::All), and `until` is that frame's time.
    pub frame: Option<ObjectId>,
    /// What a diagram has.
    pub diagram: DiagramPanel,
    /// The columns that worldlines have after the usual ones.
    pub columns: Vec<Observable>,
}

impl Shot {
    /// The "now" view of the town in the world's frame, at time 0. An SVG file is a line drawing in any case.
    pub fn new(camera: Camera, looks: Looks) -> Self {
        Self {
            observer: None,
            until: 0.0,
            sight: Sight::Now,
            camera,
            is_upright: false,
            is_framed: false,
            looks,
            style: Style { drawing: Drawing::Town, ..Style::default() },
            theme: Theme::Dark,
            frame: None,
            diagram: DiagramPanel::default(),
            columns: Vec::new(),
        }
    }

    fn target(&self, reading: f64) -> Target {
        Target { clock: self.observer, reading }
    }

    /// `seconds` have passed since the last picture with this `framing`.
    fn picture(&self, view: &View, framing: &mut Framing, seconds: f64) -> Picture {
        let turn = if self.is_upright { view.frame().turn } else { DVec2::X };
        let mut camera = Camera { turn, ..self.camera };
        if self.is_framed && self.style.drawing == Drawing::Town {
            framing.follow(view, &self.looks, &camera, seconds / self.looks.time_scale());
            framing.aim(&mut camera);
        }
        Scene::draw(view, &self.looks, camera, self.style).into_picture()
    }

    fn view_file(&self, picture: &Picture, kind: Still) -> Result<Vec<u8>, ExportError> {
        match (kind, self.theme) {
            (Still::Png, Theme::Dark) => picture.to_png(),
            (Still::Svg, Theme::Dark) => Ok(picture.to_svg().into_bytes()),
            _ => Sheet::of_picture(picture, self.theme).to_file(kind),
        }
    }

    fn diagram_file(
        &self,
        world: &World,
        tracks: &Tracks,
        kind: Still,
    ) -> Result<Vec<u8>, ExportError> {
        let recording = Recording::new(world.clone(), self.looks.clone(), tracks.clone());
        let canvas = Canvas {
            size: Sheet::drawing_size(self.camera.size),
            theme: self.theme,
            language: self.style.language,
        };
        let heading = canvas.heading(
            &Panel::new(self.frame, lesson::Subject::Diagram(self.diagram.clone())),
            &recording,
        );
        let mut diagram = Minkowski::new(&recording, self.frame, &self.diagram);
        diagram.shows_ages = self.observer.is_some();
        diagram.draw(canvas, &heading).0.resized(self.camera.size).to_file(kind)
    }
}

/// The output so far, for each kind of [`Subject`].
enum Output {
    View(Still),
    Diagram(Still, Tracks),
    Film(GifWriter),
    Worldlines(WorldlineWriter),
}

/// A file that is being made.
pub struct Export {
    /// The world at time 0, kept so that the export can restart, once, if the observer's life ends
    /// early.
    start: Option<World>,
    subject: Subject,
    world: World,
    shot: Shot,
    framing: Framing,
    output: Output,
    /// Seconds between samples, on the observer's clock, or of world time if there is no observer.
    interval: f64,
    samples_taken: u32,
    samples: u32,
}

impl Export {
    /// Starts an export. `world` must be at time 0, and have been given all its inputs.
    pub fn new(mut world: World, subject: Subject, mut shot: Shot) -> Result<Self, ExportError> {
        world.close_inputs();
        if shot.until < 0.0 && !matches!(subject, Subject::View(_)) {
            return Err(ExportError::Limit(phrase!(
                "this runs from time 0, so its end cannot be negative"
            )));
        }
        let count = |interval: f64| Rows::sample_count(shot.until, interval);
        let (output, interval, samples) = match subject {
            Subject::View(still) => (Output::View(still), 0.0, 1.0),
            Subject::Diagram(still) => (
                Output::Diagram(still, Tracks::default()),
                shot.until / f64::from(Tracks::INTERVALS),
                (Tracks::INTERVALS + 1).into(),
            ),
            Subject::Film(rate) => {
                let interval = shot.looks.time_scale() / f64::from(rate);
                (
                    Output::Film(GifWriter::new(shot.camera.size, rate, count(interval))?),
                    interval,
                    count(interval),
                )
            }
            Subject::Worldlines(step) => (
                Output::Worldlines(WorldlineWriter::new(&world, &shot, step, count(step))?),
                step,
                count(step),
            ),
        };
        if matches!(subject, Subject::Film(_)) && shot.theme != Theme::Dark {
            return Err(ExportError::Limit(phrase!(
                "a GIF is drawn as the town or in glowing lines"
            )));
        } else if matches!(subject, Subject::View(still) if still != Still::Png || shot.theme != Theme::Dark)
        {
            shot.style.drawing = Drawing::Lines;
        }
        shot.observer.take_if(|_| matches!(subject, Subject::Worldlines(_)));
        let start =
            matches!(subject, Subject::Diagram(_) | Subject::Film(_)).then(|| world.clone());
        Ok(Self {
            start,
            subject,
            world,
            shot,
            framing: Framing::default(),
            output,
            interval,
            samples_taken: 0,
            samples: samples as u32,
        })
    }

    /// How much is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.shot.target(self.shot.until).progress(&self.world)
    }

    /// How many objects a diagram has had no room for.
    pub fn left_out(&self) -> usize {
        if let Output::Diagram(_, tracks) = &self.output { tracks.left_out() } else { 0 }
    }

    /// Does a little of the work. Returns the file's bytes, once, when all is done.
    pub fn step(&mut self) -> Result<Option<Vec<u8>>, ExportError> {
        let sampled = self.sample();
        if let Err(ExportError::World(WorldError::Ended { tau, .. })) = sampled
            && let Some(start) = self.start.take()
        {
            // The observer's life ended before `until`, so restart with the samples spread over that
            // life.
            let shot = Shot { until: tau, ..self.shot.clone() };
            *self = Self { start: None, ..Self::new(start, self.subject, shot)? };
            return Ok(None);
        }
        sampled
    }

    /// Advances toward the next sample, and takes it on arrival. Returns the file after the last
    /// sample.
    fn sample(&mut self) -> Result<Option<Vec<u8>>, ExportError> {
        let (world, shot) = (&mut self.world, &self.shot);
        let is_last = self.samples_taken + 1 >= self.samples;
        let moment =
            if is_last { shot.until } else { self.interval * f64::from(self.samples_taken) };
        let target = match &self.output {
            Output::Worldlines(table) => Target::time(table.rows.world_time(moment, world.c())),
            _ => shot.target(moment),
        };
        if !target.approach(world, EVENTS_PER_STEP).arrived? {
            return Ok(None);
        }
        self.samples_taken = (self.samples_taken + 1).min(self.samples);
        let view = |sight| target.view(world, sight);
        match &mut self.output {
            Output::View(still) => Some(
                shot.view_file(&shot.picture(&view(shot.sight)?, &mut self.framing, 0.0), *still),
            ),
            Output::Diagram(still, tracks) => {
                tracks.follow(world);
                is_last.then(|| shot.diagram_file(world, tracks, *still))
            }
            Output::Film(film) => {
                film.add(shot.picture(&view(shot.sight)?, &mut self.framing, self.interval))?;
                is_last.then(|| film.finish())
            }
            Output::Worldlines(table) => {
                table.add(world, moment)?;
                is_last.then(|| table.finish())
            }
        }
        .transpose()
    }
}
