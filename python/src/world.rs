//! A running world.

use crate::arrays::{Arrays, Columns, observables};
use crate::error::{Failure, Outcome, WorldError, choose};
use crate::figures::{Shooting, export, still};
use crate::play::Play;
use crate::tables::{self, Amount, quoting, vector};
use crate::work::{EVENTS, detached, flow, in_steps};
use propertime::{ObjectId, Sight};
use propertime_level::play::{Chronicle, ChronicleReport, Report, Target, Totals, fate_name};
use propertime_level::record::Rows;
use propertime_level::units::Dimension;
use propertime_level::{Entry, Looks, Replay};
use propertime_picture::Subject;
use pyo3::prelude::*;
use serde_json::json;

/// The object called `name`. The error lists some of the names that there are.
pub fn find(world: &propertime::World, name: &str) -> Outcome<ObjectId> {
    world.id(name).map_err(|error| {
        let some: Vec<_> = world.objects().take(8).map(|id| world.name(id)).collect();
        Failure(WorldError::new_err(format!("{error}; the objects include {some:?}")))
    })
}

pub fn sight(word: &str) -> Outcome<Sight> {
    choose("view", word, &[("now", Sight::Now), ("seen", Sight::Seen)])
}

#[pyclass(module = "propertime._native")]
#[derive(Clone)]
pub struct World {
    play: Play,
    /// Its happenings are never taken, so that they are its log and a save has them.
    world: propertime::World,
    looks: Looks,
    /// The keys of what has been spawned, from which a loaded world gets its looks.
    spawned: Vec<String>,
}

impl World {
    pub fn of(play: Play, world: propertime::World) -> Self {
        Self { looks: play.level.looks().clone(), play, world, spawned: Vec::new() }
    }

    /// The present, on an observer's clock or the world's.
    fn present(&self, observer: Option<&str>) -> Outcome<Target> {
        let Some(name) = observer else { return Ok(Target::time(self.world.time())) };
        let id = find(&self.world, name)?;
        Ok(Target::clock(id, self.world.clock(id)?))
    }
}

#[pymethods]
impl World {
    #[new]
    fn new(py: Python, play: &Play, saved: &[u8], spawned: Vec<String>) -> Outcome<Self> {
        let mut loaded =
            Self::of(play.clone(), detached(py, || Ok(propertime::World::restore(saved)?))?);
        spawned
            .iter()
            .try_for_each(|keys| play.level.read_object(keys, &mut loaded.looks).map(drop))?;
        Ok(Self { spawned, ..loaded })
    }

    fn __getnewargs__(&self) -> Outcome<(Play, Vec<u8>, Vec<String>)> {
        Ok((self.play.clone(), self.world.save()?, self.spawned.clone()))
    }

    fn copy(&self) -> Self {
        self.clone()
    }

    #[getter]
    fn time(&self) -> f64 {
        self.world.time()
    }

    fn seconds(&self, time: Amount) -> Outcome<f64> {
        time.of(Dimension::Time, self.world.c())
    }

    fn clock(&self, name: &str) -> Outcome<f64> {
        Ok(self.world.clock(find(&self.world, name)?)?)
    }

    /// Advances until a clock, or the world's time, has this reading.
    fn advance(
        &mut self,
        py: Python,
        clock: Option<&str>,
        reading: f64,
        progress: Option<&Bound<PyAny>>,
    ) -> Outcome<()> {
        let (start, world) = (self.present(clock)?, &mut self.world);
        in_steps(py, progress, || {
            let (has_arrived, reached) = match start.clock {
                Some(id) => (world.advance_to_clock_within(id, reading, EVENTS)?, world.clock(id)?),
                None => (world.advance_to_within(reading, EVENTS)?, world.time()),
            };
            Ok(flow(
                has_arrived,
                ((reached - start.reading) / (reading - start.reading).max(f64::MIN_POSITIVE))
                    .min(1.0),
            ))
        })
    }

    /// The hash, the number of impacts, the outcome and the totals.
    fn summary<'py>(&self, py: Python<'py>) -> Outcome<Bound<'py, PyAny>> {
        let world = &self.world;
        let summary = detached(py, || {
            let outcome = world.outcome().map(|outcome| json!({ "fate": fate_name(outcome.fate), "time": outcome.at.time, "tau": outcome.at.tau }));
            Ok(
                json!({ "hash": format!("{:016x}", world.hash()), "collisions": world.collisions(), "outcome": outcome, "totals": Totals::of(&world.snapshot()) }),
            )
        })?;
        Ok(pythonize::pythonize(py, &summary)?)
    }

    fn states<'py>(&self, py: Python<'py>, columns: Vec<String>) -> Outcome<Arrays<'py>> {
        let mut table =
            Columns::new(&self.world, Rows::new(&self.world, None, observables(&columns)?)?, 1);
        detached(py, || table.add(&self.world, self.world.time()))?;
        Ok(table.into_arrays(py))
    }

    /// The named events and the log so far.
    fn chronicle<'py>(&self, py: Python<'py>) -> Outcome<Bound<'py, PyAny>> {
        let mut chronicle = Chronicle::new(self.world.clone(), None)?;
        detached(py, || Ok(chronicle.advance(self.world.time(), 0)?))?;
        Ok(pythonize::pythonize(py, &ChronicleReport::new(&chronicle, None))?)
    }

    /// A copy in which the pilots go on as they are, so that every view of it is whole.
    fn frozen(&self) -> Self {
        let mut copy = self.clone();
        copy.world.close_inputs();
        copy
    }

    /// What `propertime run --json` or `observe --json` gives.
    fn report<'py>(
        &self,
        py: Python<'py>,
        observer: Option<&str>,
        view: &str,
    ) -> Outcome<Bound<'py, PyAny>> {
        let (target, sight) = (self.present(observer)?, sight(view)?);
        let report = detached(py, || Ok(json!(Report(&target.view(&self.world, sight)?))))?;
        Ok(pythonize::pythonize(py, &report)?)
    }

    fn picture(
        &self,
        py: Python,
        observer: Option<&str>,
        shooting: Shooting,
        kind: &str,
    ) -> Outcome<Vec<u8>> {
        let target = self.present(observer)?;
        let mut shot = shooting.shot(&self.play.level, &self.looks, &self.world, target.clock)?;
        shot.until = target.reading;
        export(py, self.world.clone(), Subject::View(still(kind)?), shot, None)
    }

    /// Gives one entry of a replay. If it `is_timed` it is queued, and otherwise done now.
    fn steer(&mut self, keys: &Bound<PyAny>, is_timed: bool) -> Outcome<()> {
        let text = format!("format = {}\ninput = [{}]", Replay::FORMAT, tables::inline(keys)?);
        for entry @ Entry { who, input, .. } in
            Replay::parse("input", &text, self.world.c()).map_err(quoting(&text))?.entries()
        {
            match self.world.pilot(*who).map(|pilot| pilot.id()).filter(|_| !is_timed) {
                Some(pilot) => self.world.steer(pilot, input.clone())?,
                None => entry.feed(&mut self.world)?,
            }
        }
        Ok(())
    }

    fn spawn(&mut self, py: Python, keys: &Bound<PyAny>, relative_to: Option<&str>) -> Outcome<()> {
        let (keys, mut looks) = (tables::inline(keys)?, self.looks.clone());
        let object = self.play.level.read_object(&keys, &mut looks).map_err(quoting(""))?;
        let object = relative_to.into_iter().fold(object, propertime::Object::relative_to);
        detached(py, || Ok(self.world.spawn(&object)?))?;
        self.looks = looks;
        self.spawned.push(keys);
        Ok(())
    }

    fn remove(&mut self, name: &str) -> Outcome<()> {
        Ok(self.world.remove(find(&self.world, name)?)?)
    }

    /// Makes the change that is called `what`, with a vector.
    fn change(&mut self, name: &str, what: &str, value: [Amount; 2]) -> Outcome<()> {
        use propertime::World as Engine;
        type Call =
            fn(&mut Engine, ObjectId, propertime::DVec2) -> Result<(), propertime::WorldError>;
        let calls: [(&str, (Call, Dimension)); 4] = [
            ("impulse", (Engine::push, Dimension::Momentum)),
            ("velocity", (Engine::set_velocity, Dimension::Speed)),
            ("thrust", (Engine::set_thrust, Dimension::Acceleration)),
            ("position", (Engine::teleport, Dimension::Length)),
        ];
        let ((call, dimension), id, c) =
            (choose("what", what, &calls)?, find(&self.world, name)?, self.world.c());
        Ok(call(&mut self.world, id, vector(&value, dimension, c)?)?)
    }

    fn set_torque(&mut self, name: &str, torque: Amount) -> Outcome<()> {
        Ok(self
            .world
            .set_torque(find(&self.world, name)?, torque.of(Dimension::Energy, self.world.c())?)?)
    }
}
