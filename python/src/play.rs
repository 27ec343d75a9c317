//! A level, with perhaps the inputs of a replay.

use crate::arrays::{Arrays, Columns, observables};
use crate::error::{Failure, LevelError, Outcome, bad_value};
use crate::figures::{Recording, Shooting, language};
use crate::tables::{self, Amount, quoting};
use crate::work::{EVENTS, detached, flow, in_steps};
use crate::world::{World, find};
use propertime::{History, WorldBuilder};
use propertime_level::play::{Chronicle, ChronicleReport, Playthrough, Target};
use propertime_level::record::{Recorder, Rows, find_frame};
use propertime_level::solve::Solver;
use propertime_level::units::Dimension;
use propertime_level::{Level, Link, Replay, Shipped, Site};
use propertime_picture::Subject;
use pyo3::prelude::*;
use rayon::prelude::*;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

/// Unless a step is given, a run is sampled in this many, or in as many as give about `USUAL_ROWS`.
const USUAL_STEPS: f64 = 200.0;
const USUAL_ROWS: f64 = 1e5;
/// Some 3 GB of numbers.
const MOST_ROWS: f64 = 5e7;
/// The effort of each search between two looks at the clock.
const SEARCH_SLICE: u64 = 20_000_000;

/// The ids of the built-in levels, or of the lab's lessons.
#[pyfunction]
pub fn shipped(are_lessons: bool) -> Vec<&'static str> {
    if are_lessons {
        Shipped::lab().map(Shipped::id).collect()
    } else {
        Shipped::all().map(Shipped::id).collect()
    }
}

#[pyclass(frozen, module = "propertime._native")]
#[derive(Clone)]
pub struct Play {
    name: String,
    pub level: Arc<Level>,
    replay: Option<Replay>,
}

impl Play {
    /// The world at time 0, with the inputs queued.
    pub fn start(
        &self,
        settings: impl FnOnce(WorldBuilder) -> WorldBuilder,
    ) -> Outcome<propertime::World> {
        let mut world = settings(Level::clone(&self.level).into_builder()).build()?;
        self.replay.iter().try_for_each(|replay| replay.feed(&mut world))?;
        Ok(world)
    }

    fn closed(
        &self,
        settings: impl FnOnce(WorldBuilder) -> WorldBuilder,
    ) -> Outcome<propertime::World> {
        let mut world = self.start(settings)?;
        world.close_inputs();
        Ok(world)
    }

    fn checked(self) -> Result<Self, propertime_level::FileError> {
        self.replay.iter().try_for_each(|replay| replay.feed(&mut self.level.world()))?;
        Ok(self)
    }
}

#[pymethods]
impl Play {
    #[new]
    fn new(py: Python, name: String, text: &str, replay: Option<&str>) -> Outcome<Self> {
        detached(py, || {
            let level = Arc::new(Level::parse(&name, text)?);
            let replay = replay.map(|text| Replay::parse("replay", text, level.c())).transpose()?;
            Ok(Self { name, level, replay }.checked()?)
        })
    }

    fn __getnewargs__(&self) -> (&str, &str, Option<&str>) {
        (&self.name, self.level.source(), self.replay.as_ref().map(Replay::source))
    }

    /// A file, a link or a built-in level.
    #[staticmethod]
    fn open(py: Python, path: PathBuf) -> Outcome<Self> {
        match (Link::of_argument(&path)?, Shipped::of_argument(&path)) {
            (Some(link), _) => Self::new(py, "link".into(), &link.level, link.replay.as_deref()),
            (_, Some(shipped)) => Self::new(py, shipped.id().into(), shipped.source(), None),
            _ => Self::new(
                py,
                path.display().to_string(),
                &propertime_level::files::read(&path)?,
                None,
            ),
        }
    }

    /// The level that has these `keys`, with this one's inputs.
    fn with_keys(&self, keys: &Bound<PyAny>) -> Outcome<Self> {
        let text = tables::file(keys)?;
        let level =
            detached(keys.py(), || Level::parse(&self.name, &text).map_err(quoting(&text)))?;
        Ok(Self { level: Arc::new(level), ..self.clone() }.checked()?)
    }

    fn with_settings(&self, py: Python, settings: Vec<(String, String)>) -> Outcome<Self> {
        detached(py, || {
            Ok(Self {
                level: Arc::new(self.level.with_settings(&self.name, &settings)?),
                ..self.clone()
            }
            .checked()?)
        })
    }

    fn with_replay(&self, path: PathBuf) -> Outcome<Self> {
        Ok(Self { replay: Some(Replay::load(path, self.level.c())?), ..self.clone() }.checked()?)
    }

    fn with_inputs(&self, keys: &Bound<PyAny>) -> Outcome<Self> {
        let text = format!("format = {}\n{}", Replay::FORMAT, tables::file(keys)?);
        let replay = Replay::for_level("inputs", &text, &self.level).map_err(quoting(&text))?;
        Ok(Self { replay: Some(replay), ..self.clone() })
    }

    #[getter]
    fn source(&self) -> &str {
        self.level.source()
    }

    #[getter]
    fn c(&self) -> f64 {
        self.level.c()
    }

    #[getter]
    fn duration(&self) -> Option<f64> {
        self.level.duration()
    }

    #[getter]
    fn parameters(&self) -> Vec<(&str, f64)> {
        self.level
            .parameters()
            .iter()
            .map(|parameter| (parameter.id.as_str(), parameter.value.value))
            .collect()
    }

    fn title(&self, code: &str) -> Outcome<Option<&str>> {
        let language = language(code)?;
        Ok(self.level.title().map(|title| title.get(language)))
    }

    fn seconds(&self, time: Amount) -> Outcome<f64> {
        time.of(Dimension::Time, self.level.c())
    }

    /// The world time at which the play is won or lost, if it is.
    fn decided_at(&self, py: Python) -> Outcome<Option<f64>> {
        use propertime_level::play::Ending;
        let mut play = Playthrough::new(&self.level, self.replay.iter().flat_map(Replay::entries));
        in_steps(py, None, || Ok(flow(play.step().is_some(), 0.0)))?;
        Ok(if let Ending::Decided(outcome) = play.finish() { Some(outcome.at.time) } else { None })
    }

    fn link(&self, site: &str) -> Outcome<String> {
        let mut link = Link::new(self.level.source());
        link.replay = self.replay.as_ref().map(|replay| replay.source().into());
        Ok(link.to_address(&site.parse::<Site>()?.to_string())?)
    }

    fn world(&self, py: Python, logs_impacts: bool) -> Outcome<World> {
        detached(py, || {
            Ok(World::of(
                self.clone(),
                self.start(|builder| builder.saveable(true).report_contacts(logs_impacts))?,
            ))
        })
    }

    /// Runs up to a time of a frame. Returns the samples on the way, and the world there.
    fn run<'py>(
        &self,
        py: Python<'py>,
        times: (f64, Option<f64>),
        table: (Option<String>, Vec<String>),
        progress: Option<&Bound<PyAny>>,
    ) -> Outcome<(Arrays<'py>, World)> {
        let ((until, step), (frame, columns)) = (times, table);
        let frame = frame
            .map(|name| find_frame(&self.level.world(), self.level.looks(), &name))
            .transpose()?;
        let columns = observables(&columns)?;
        let mut world = detached(py, || {
            self.closed(|builder| builder.history(Rows::history(frame, &columns)))
        })?;
        let objects = world.objects().count().max(1) as f64;
        let usual_step = || {
            until.max(f64::MIN_POSITIVE) / (USUAL_ROWS / objects).floor().clamp(1.0, USUAL_STEPS)
        };
        let step = step.unwrap_or_else(usual_step);
        let times = Rows::sample_count(until, step);
        if !(until >= 0.0 && step > 0.0) {
            return Err(bad_value("`until` cannot be negative, and `step` must be above 0"));
        } else if times * objects > MOST_ROWS {
            return Err(bad_value(format!(
                "this would be {:.3e} rows, and the limit is {MOST_ROWS:e}; take a longer `step`",
                times * objects
            )));
        }
        let (mut table, mut taken) =
            (Columns::new(&world, Rows::new(&world, frame, columns)?, times as usize), 0.0);
        let end = Target::time(table.rows.world_time(until, world.c()));
        in_steps(py, progress, || {
            let time = if taken + 1.0 >= times { until } else { step * taken };
            if Target::time(table.rows.world_time(time, world.c()))
                .approach(&mut world, EVENTS)
                .arrived?
            {
                table.add(&world, time)?;
                taken += 1.0;
            }
            Ok(flow(taken >= times, end.progress(&world)))
        })?;
        Ok((table.into_arrays(py), World::of(self.clone(), world)))
    }

    /// A world at time 0 from which views can be taken, with all inputs given.
    fn closed_world(&self, py: Python) -> Outcome<World> {
        detached(py, || Ok(World::of(self.clone(), self.closed(|builder| builder)?)))
    }

    /// What `propertime events --json` gives.
    fn chronicle<'py>(
        &self,
        py: Python<'py>,
        until: f64,
        frame: Option<&str>,
        logs_impacts: bool,
        between: Option<[String; 2]>,
    ) -> Outcome<Bound<'py, PyAny>> {
        let world =
            self.closed(|builder| builder.history(History::Present).report_contacts(logs_impacts))?;
        let observer = frame.map(|name| find(&world, name)).transpose()?;
        let mut chronicle = Chronicle::new(world, observer)?;
        in_steps(py, None, || Ok(flow(chronicle.advance(until, EVENTS)?, 0.0)))?;
        let events = chronicle.events();
        let event = |name: String| match events.iter().find(|event| event.0 == name) {
            Some((_, event)) => event
                .ok_or_else(|| bad_value(format!("the event {name:?} has not happened by then"))),
            None => Err(bad_value(format!("there is no event named {name:?}"))),
        };
        let interval = between
            .map(|[first, second]| {
                Ok::<_, Failure>(chronicle.interval(event(first)?, event(second)?))
            })
            .transpose()?;
        Ok(pythonize::pythonize(py, &ChronicleReport::new(&chronicle, interval))?)
    }

    fn record(&self, py: Python, until: f64, is_newtonian: bool) -> Outcome<Recording> {
        let start = if is_newtonian { Recorder::newtonian } else { Recorder::new };
        let mut recorder = start(&self.level, self.replay.as_ref(), until)?;
        in_steps(py, None, || Ok(flow(recorder.step()?, 0.0)))?;
        detached(py, || Ok(Recording { level: self.level.clone(), recording: recorder.finish()? }))
    }

    /// A GIF of the run up to a world time, which takes `seconds` to watch.
    fn film(
        &self,
        py: Python,
        timing: (f64, f64, u32),
        observer: Option<&str>,
        shooting: Shooting,
        progress: Option<&Bound<PyAny>>,
    ) -> Outcome<Vec<u8>> {
        let ((until, seconds, rate), world) = (timing, self.closed(|builder| builder)?);
        let observer = observer.map(|name| find(&world, name)).transpose()?.or(world.player());
        let mut shot = shooting.shot(&self.level, self.level.looks(), &world, observer)?;
        shot.until = until;
        if let Some(id) = observer {
            let mut ahead = self.closed(|builder| builder.history(History::Present))?;
            in_steps(py, None, || {
                Ok(flow(Target::time(until).approach(&mut ahead, EVENTS).arrived?, 0.0))
            })?;
            shot.until = ahead.clock(id)?;
        }
        if !(seconds > 0.0 && seconds.is_finite()) {
            return Err(bad_value("`seconds` must be above 0"));
        }
        shot.looks.time_scale = Some(shot.until / seconds).filter(|&scale| scale > 0.0);
        crate::figures::export(py, world, Subject::Film(rate), shot, progress)
    }

    /// Searches on all cores. Returns the text of a winning replay, with the player's and the world's time of the win.
    fn solve(
        &self,
        py: Python,
        seconds: f64,
        progress: Option<&Bound<PyAny>>,
    ) -> Outcome<Option<(String, f64, f64)>> {
        let (level, world, start) = (&*self.level, self.level.world(), Instant::now());
        if world.player().is_none() || world.goals().is_empty() {
            return Err(Failure(LevelError::new_err(
                "only a level with a player and a goal can be solved",
            )));
        }
        let seeds = 0..rayon::current_num_threads() as u64;
        let mut solvers: Vec<_> = detached(py, || {
            Ok(seeds.into_par_iter().map(|seed| Solver::new(level, seed)).collect())
        })?;
        in_steps(py, progress, || {
            solvers.par_iter_mut().for_each(|solver| solver.work(SEARCH_SLICE));
            let part = start.elapsed().as_secs_f64() / seconds;
            Ok(flow(!(0.0..1.0).contains(&part) || solvers.iter().any(Solver::is_finished), part))
        })?;
        detached(py, || {
            let won = Solver::simplest(&solvers).and_then(|entries| {
                Some((entries, Playthrough::new(level, entries).finish().win()?))
            });
            Ok(won.map(|(entries, at)| (Replay::write(entries, &world), at.tau, at.time)))
        })
    }
}
