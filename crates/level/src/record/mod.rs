//! Runs a level once and keeps its past, so that diagrams, plots and figures can be read from it in any frame.
//!
//! ```
//! use propertime_level::formula::Formula;
//! use propertime_level::record::Recorder;
//! use propertime_level::Level;
//!
//! let level = Level::parse("trip.toml", "format = 2\n[[object]]\nid = 'ship'\nvelocity = ['0.6c', 0]")?;
//! let recording = Recorder::new(&level, None, 5.0)?.finish()?;
//! let clock = recording.evaluate(&Formula::parse("ship.clock", level.parameters())?, None, 5.0);
//! assert!((clock.value - 4.0).abs() < 1e-12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod instant;
mod names;
mod observable;
mod recorder;
mod rows;
mod series;
mod tracks;

pub use instant::Instant;
pub(crate) use names::no_frames_under_gravity;
pub use names::{find_event, find_frame, find_object, find_observer, kind_of};
pub use observable::Observable;
pub use recorder::{RecordError, Recorder};
pub use rows::Rows;
pub use series::Series;
pub use tracks::{Sample, Track, Tracks};

use crate::formula::{Formula, Name};
use crate::lesson::{Figure, Prose, Step};
use crate::units::Quantity;
use crate::{Language, Looks};
use names::Meaning;
use propertime::spacetime::Frame;
use propertime::{Event, ObjectId, World};
use serde_json::{Value, json};

/// A run of a level from world time 0.
#[derive(Clone, Debug)]
pub struct Recording {
    world: World,
    looks: Looks,
    tracks: Tracks,
    events: Vec<Option<Event>>,
    /// The level's speed of light. In a Newtonian run the world's own is far higher.
    c: f64,
}

impl Recording {
    /// A recording of `world` up to its present, which `tracks` have followed. Without [all its history](propertime::History::All),
    /// it serves for diagrams only.
    pub fn new(world: World, looks: Looks, tracks: Tracks) -> Self {
        let events = world.named_events().into_iter().map(|event| event.1).collect();
        Self { c: world.c(), world, looks, tracks, events }
    }

    /// The world at the end.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The level's looks.
    pub fn looks(&self) -> &Looks {
        &self.looks
    }

    /// Samples of the worldlines.
    pub fn tracks(&self) -> &Tracks {
        &self.tracks
    }

    /// The world time at which it ends.
    pub fn duration(&self) -> f64 {
        self.world.time()
    }

    /// The named event with this index, in the world's frame, if it has happened.
    pub fn event(&self, index: usize) -> Option<Event> {
        *self.events.get(index)?
    }

    /// The inertial frame that an object has when its clock reads 0, or with `None` the world's. An object that is never born has none.
    pub fn frame(&self, object: Option<ObjectId>) -> Option<Frame> {
        let Some(id) = object else { return Some(Frame::at_rest(Event::default())) };
        let first = self.tracks.get(id).map(|track| track.samples[0].frame);
        first.or_else(|| {
            self.world
                .state(id)
                .ok()
                .and(self.world.worldline(id).ok())
                .map(|line| line.at_tau(0.0, self.world.c()))
        })
    }

    fn time_of(&self, event: Event, frame: &Frame) -> f64 {
        frame.coordinates(event, self.world.c()).ct / self.world.c()
    }

    /// The time in an object's [frame](Self::frame) of its own event at a world time.
    pub fn frame_time(&self, object: Option<ObjectId>, world_time: f64) -> f64 {
        let line = object.and_then(|id| self.world.worldline(id).ok());
        let own = line.map(|line| line.at_time(world_time, self.world.c()).frame.origin);
        own.zip(self.frame(object)).map_or(world_time, |(event, frame)| self.time_of(event, &frame))
    }

    fn instant(&self, object: Option<ObjectId>, time: f64) -> Option<Instant<'_>> {
        let frame = object
            .map(|id| Some((id, self.frame(object)?)))
            .map_or(Some(None), |frame| frame.map(Some))?;
        Instant::new(&self.world, frame, time).ok().map(|instant| instant.with_light_speed(self.c))
    }

    /// The value of a formula in an object's [frame](Self::frame), at that frame's `time`. It is NaN if the formula has a fault that
    /// [`kind_of`] would report, or needs an object or an event that is not there.
    pub fn evaluate(&self, formula: &Formula, frame: Option<ObjectId>, time: f64) -> Quantity {
        let present = std::cell::OnceCell::new();
        self.evaluate_with(formula, frame, time, &present)
    }

    /// `present` keeps the instant at `time` for other formulas.
    fn evaluate_with<'r>(
        &'r self,
        formula: &Formula,
        frame: Option<ObjectId>,
        time: f64,
        present: &std::cell::OnceCell<Option<Instant<'r>>>,
    ) -> Quantity {
        let (axes, c) = (self.frame(frame), self.world.c());
        let look_up = |name: &Name| {
            let meaning = Meaning::of(name, &self.world, &self.looks, None)?;
            let value = || match meaning {
                Meaning::Time => Some(time),
                Meaning::EventTime(event) => Some(self.time_of(self.event(event)?, &axes?)),
                Meaning::EventPlace(event, axis) => {
                    Some(axes?.coordinates(self.event(event)?, c).space.dot(axis.direction()))
                }
                Meaning::Property(owner, observable, None) => present
                    .get_or_init(|| self.instant(frame, time))
                    .as_ref()?
                    .read(owner, observable),
                Meaning::Property(owner, observable, Some(event)) => {
                    let time = self.time_of(self.event(event)?, &axes?);
                    // An object that ends at the event is read just before it.
                    [time, time - 1e-13 * time.abs()]
                        .into_iter()
                        .find_map(|time| self.instant(frame, time)?.read(owner, observable))
                }
            };
            Ok(meaning.kind().with_value(value().unwrap_or(f64::NAN)))
        };
        formula.evaluate(&look_up).unwrap_or(Quantity::plain(f64::NAN))
    }

    /// The world time at which a step is printed: that of its event, or else the end.
    pub fn moment_of(&self, step: &Step) -> f64 {
        self.time_or_end(step.print_at.or(step.at))
    }

    /// The world time of a named event, or else of the end.
    pub fn time_or_end(&self, event: Option<usize>) -> f64 {
        event
            .and_then(|event| self.event(event))
            .map_or(self.duration(), |event| event.time.max(0.0))
    }

    /// A figure's value at a world time.
    pub fn figure(&self, figure: &Figure, world_time: f64) -> Quantity {
        self.evaluate(&figure.value, figure.frame, self.frame_time(figure.frame, world_time))
    }

    /// The same, as it is shown.
    pub fn figure_text(&self, figure: &Figure, world_time: f64) -> String {
        self.looks.units().write(
            self.figure(figure, world_time),
            figure.unit.as_deref(),
            figure.digits,
        )
    }

    /// A step's title, texts and figures, as `propertime lesson --json` gives them.
    pub fn report(&self, step: &Step, language: Language) -> Value {
        let time = self.moment_of(step);
        let figures = step.figures.iter().map(|figure| {
            json!({ "label": figure.label.get(language), "value": self.figure(figure, time).value, "text": self.figure_text(figure, time) })
        });
        let [text, question, answer] = [&step.text, &step.question, &step.answer]
            .map(|prose| prose.as_ref().map(|prose| self.prose(prose, language, time)));
        let title = step.title.as_ref().map(|title| title.get(language));
        json!({ "title": title, "text": text, "figures": figures.collect::<Value>(), "question": question, "answer": answer })
    }

    /// A step's text with its figures at a world time.
    pub fn prose(&self, prose: &Prose, language: Language, world_time: f64) -> String {
        prose.filled(language, |formula| self.in_prose(formula, world_time))
    }

    /// A formula's value at a world time, as a step's text has it.
    pub fn in_prose(&self, formula: &Formula, world_time: f64) -> String {
        self.looks
            .units()
            .write_briefly_in(self.evaluate(formula, None, world_time), formula.unit())
    }
}
