//! Files made from a play of a level. The work is done in steps, so that a caller can show progress.

mod film;
mod worldlines;

use crate::{Camera, Diagram, Picture, Scene, Style, Trails};
use film::Film;
use propertime::{DVec2, ObjectId, Sight, View, World, WorldError};
use propertime_level::play::Target;
use propertime_level::{Looks, Phrase, phrase};
use worldlines::Worldlines;
pub use worldlines::mark_as_utf8;

const DIAGRAM_SAMPLES: u32 = 1000;
/// The most events that one step may take.
const WORK_PER_STEP: u64 = 50_000;

/// Why a file could not be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// The world cannot be followed that far.
    #[error(transparent)]
    World(#[from] WorldError),
    /// It is beyond a limit, which the text names.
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
}

/// What to make.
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

/// Who looks, until when, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shot {
    /// `None` is the world's frame.
    pub observer: Option<ObjectId>,
    /// The last moment: on the observer's clock, but in world time for worldlines or with no observer.
    /// A diagram or a film stops sooner if the observer's life does.
    pub until: f64,
    /// Which of the two views.
    pub sight: Sight,
    /// Its size is the picture's, in pixels.
    pub camera: Camera,
    /// Whether the camera turns to keep the world upright.
    pub is_upright: bool,
    /// The level's.
    pub looks: Looks,
    /// Of the pictures.
    pub style: Style,
}

impl Shot {
    /// The "now" view of the world's frame at time 0.
    pub fn new(camera: Camera, looks: Looks) -> Self {
        Self {
            observer: None,
            until: 0.0,
            sight: Sight::Now,
            camera,
            is_upright: false,
            looks,
            style: Style::default(),
        }
    }

    fn target(&self, reading: f64) -> Target {
        Target { clock: self.observer, reading }
    }

    fn picture(&self, view: &View) -> Picture {
        let turn = if self.is_upright { view.frame().turn } else { DVec2::X };
        Scene::draw(view, &self.looks, Camera { turn, ..self.camera }, self.style).into_picture()
    }
}

enum Product {
    View(Still),
    Diagram(Still, Trails),
    Film(Film),
    Worldlines(Worldlines),
}

/// A file that is being made.
pub struct Export {
    /// The world at time 0, while the file may yet have to be begun again.
    start: Option<World>,
    subject: Subject,
    world: World,
    shot: Shot,
    product: Product,
    /// Of the observer's clock, or of world time, between samples.
    interval: f64,
    taken: u32,
    samples: u32,
}

impl Export {
    /// `world` is at time 0, and has been given all its inputs.
    pub fn new(mut world: World, subject: Subject, mut shot: Shot) -> Result<Self, ExportError> {
        world.close_inputs();
        if shot.until < 0.0 && !matches!(subject, Subject::View(_)) {
            return Err(ExportError::Limit(phrase!(
                "this runs from time 0, so its end cannot be negative"
            )));
        }
        let count = |interval: f64| (shot.until / interval - 1e-9).ceil().max(0.0) + 1.0;
        let (product, interval, samples) = match subject {
            Subject::View(still) => (Product::View(still), 0.0, 1.0),
            Subject::Diagram(still) => (
                Product::Diagram(still, Trails::for_file()),
                shot.until / f64::from(DIAGRAM_SAMPLES - 1),
                DIAGRAM_SAMPLES.into(),
            ),
            Subject::Film(rate) => {
                let interval = f64::from(rate).recip();
                (
                    Product::Film(Film::new(shot.camera.size, rate, count(interval))?),
                    interval,
                    count(interval),
                )
            }
            Subject::Worldlines(step) => (
                Product::Worldlines(Worldlines::new(&world, step, count(step))?),
                step,
                count(step),
            ),
        };
        shot.observer.take_if(|_| matches!(subject, Subject::Worldlines(_)));
        let start =
            matches!(subject, Subject::Diagram(_) | Subject::Film(_)).then(|| world.clone());
        Ok(Self {
            start,
            subject,
            world,
            shot,
            product,
            interval,
            taken: 0,
            samples: samples as u32,
        })
    }

    /// How much is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.shot.target(self.shot.until).progress(&self.world)
    }

    /// How many objects a diagram has had no room for.
    pub fn left_out(&self) -> usize {
        if let Product::Diagram(_, trails) = &self.product { trails.left_out() } else { 0 }
    }

    /// Does a little of the work. Returns the file's bytes, once, when all is done.
    pub fn step(&mut self) -> Result<Option<Vec<u8>>, ExportError> {
        let sampled = self.sample();
        if let Err(ExportError::World(WorldError::Ended { tau, .. })) = sampled
            && let Some(start) = self.start.take()
        {
            // The samples were spread over too long a time, so it is begun again.
            let shot = Shot { until: tau, ..self.shot.clone() };
            *self = Self { start: None, ..Self::new(start, self.subject, shot)? };
            return Ok(None);
        }
        sampled
    }

    fn sample(&mut self) -> Result<Option<Vec<u8>>, ExportError> {
        let (world, shot) = (&mut self.world, &self.shot);
        let is_last = self.taken + 1 >= self.samples;
        let moment = if is_last { shot.until } else { self.interval * f64::from(self.taken) };
        let target = shot.target(moment);
        if !target.approach(world, WORK_PER_STEP).arrived? {
            return Ok(None);
        }
        self.taken = (self.taken + 1).min(self.samples);
        let view = |sight| target.view(world, sight);
        let encode = |still, picture: Picture| match still {
            Still::Png => picture.to_png(),
            Still::Svg => Ok(picture.to_svg().into_bytes()),
        };
        match &mut self.product {
            Product::View(still) => Some(encode(*still, shot.picture(&view(shot.sight)?))),
            Product::Diagram(still, trails) => {
                trails.follow(world);
                let diagram = Diagram::new(shot.camera.size);
                is_last.then(|| {
                    encode(
                        *still,
                        diagram.draw(&view(Sight::Now)?, trails, &shot.looks, shot.style),
                    )
                })
            }
            Product::Film(film) => {
                film.add(shot.picture(&view(shot.sight)?))?;
                is_last.then(|| film.finish())
            }
            Product::Worldlines(table) => {
                table.add(world)?;
                is_last.then(|| table.finish())
            }
        }
        .transpose()
    }
}
