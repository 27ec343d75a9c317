//! The level that a command is given: a file or a link, with perhaps a replay.

use crate::arguments::{Files, Settings};
use crate::failure::Failure;
use crate::progress::Progress;
use crate::terminal::print_stderr;
use propertime::{History, ObjectId, World, WorldBuilder, WorldError};
use propertime_level::play::Target;
use propertime_level::record::{RecordError, Recorder, Recording, find_frame};
use propertime_level::{FileError, Level, Link, Replay, Shipped};
use propertime_picture::ExportError;
use std::path::Path;

/// Events between two updates of the progress bar.
pub const EVENTS_PER_UPDATE: u64 = 20_000;

/// A level and its replay, loaded from a command's arguments.
pub struct Play {
    /// The level's name in messages.
    pub name: String,
    pub level: Level,
    pub replay: Option<Replay>,
    /// The link that the level came from, if any.
    pub link: Option<Link>,
}

impl Files {
    pub fn open(&self) -> Result<Play, Failure> {
        Play::open(&self.level, self.replay.as_deref(), &self.settings)
    }
}

impl Play {
    /// Loads a level from a file or a link, or a built-in one. A `replay` file takes the place of the link's own replay.
    pub fn open(level: &Path, replay: Option<&Path>, settings: &Settings) -> Result<Self, Failure> {
        let link = Link::of_argument(level)?;
        let (name, mut level): (String, _) = match (&link, Shipped::of_argument(level)) {
            (Some(link), _) => ("link".into(), Level::parse("link", &link.level)?),
            (_, Some(shipped)) => (shipped.id().into(), shipped.level()?),
            _ => (level.display().to_string(), Level::load(level)?),
        };
        if !settings.set.is_empty() {
            level = level
                .with_settings(&name, &settings.set)
                .map_err(|error| Failure::Usage(format!("--set: {error}")))?;
        }
        let replay = match (replay, link.as_ref().and_then(|link| link.replay.as_ref())) {
            (Some(path), _) => Some(Replay::load(path, level.c())?),
            (_, Some(text)) => Some(Replay::parse("the link's replay", text, level.c())?),
            _ => None,
        };
        replay.iter().try_for_each(|replay| replay.feed(&mut level.world()))?;
        Ok(Self { name, level, replay, link })
    }

    /// The level and replay as a link. If they came from a link, its moment and view are kept.
    pub fn to_link(&self) -> Link {
        let mut link = self.link.clone().unwrap_or_else(|| Link::new(""));
        link.level = self.level.source().into();
        link.replay = self.replay.as_ref().map(|replay| replay.source().into());
        link
    }

    pub fn failure(&self, source: WorldError) -> Failure {
        Failure::World { level: self.name.clone(), source }
    }

    /// The failure of a call that does not suit this level.
    pub fn misuse(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::Usage(format!("{}: {cause}", self.name))
    }

    pub fn export_failure(&self, error: ExportError) -> Failure {
        match error {
            ExportError::World(error) => self.failure(error),
            ExportError::Limit(limit) => Failure::Usage(limit.to_string()),
            error => Failure::Picture(error),
        }
    }

    /// The object whose inertial frame is called `name`. `world` is the world's, unless an object has that id.
    pub fn frame(&self, name: &str) -> Result<Option<ObjectId>, Failure> {
        let world = self.level.world();
        let is_world = name == "world" && world.id(name).is_err();
        (!is_world)
            .then(|| {
                find_frame(&world, self.level.looks(), name).map_err(|cause| self.misuse(cause))
            })
            .transpose()
    }

    /// Runs the level, or its Newtonian twin, up to a world time, with a progress bar if that takes long.
    pub fn record(&self, duration: f64, is_newtonian: bool) -> Result<Recording, Failure> {
        let failure = |error: RecordError| Failure::from(FileError::new(&self.name, error.0));
        let start = if is_newtonian { Recorder::newtonian } else { Recorder::new };
        let (mut recorder, mut progress) =
            (start(&self.level, self.replay.as_ref(), duration).map_err(failure)?, Progress::new());
        while !recorder.step().map_err(failure)? {
            progress.update(recorder.progress())?;
        }
        recorder.finish().map_err(failure)
    }

    /// Tells of each named event that is not in a recording, since the figures that use it are blank.
    pub fn note_missing_events(&self, recording: &Recording) {
        for (_, event) in self
            .level
            .looks()
            .events()
            .iter()
            .enumerate()
            .filter(|event| recording.event(event.0).is_none())
        {
            print_stderr(format_args!(
                "note: the event {:?} has not happened by the end of `duration`",
                event.id
            ));
        }
    }

    /// The world at time 0 with the replay queued. Its inputs are closed, so views can show the
    /// player's future.
    pub fn world(&self, history: History) -> Result<World, Failure> {
        self.world_of(self.level.clone().into_builder().history(history))
    }

    /// The same from the level's own `builder`, with other settings.
    pub fn world_of(&self, builder: WorldBuilder) -> Result<World, Failure> {
        let mut world = builder.build().map_err(|error| self.failure(error.into()))?;
        self.replay.iter().try_for_each(|replay| replay.feed(&mut world))?;
        world.close_inputs();
        Ok(world)
    }

    /// The object called `name`. The error lists some of the names that exist.
    pub fn observer(&self, world: &World, name: &str) -> Result<ObjectId, Failure> {
        world.id(name).map_err(|error| {
            let some: Vec<_> =
                world.objects().take(8).map(|id| format!("{:?}", world.name(id))).collect();
            let known = if some.is_empty() {
                "it has no objects".into()
            } else {
                format!("its objects include {}", some.join(", "))
            };
            Failure::Usage(format!("{}: {error}; {known}", self.name))
        })
    }

    /// Advances `world` to `target`, with a progress bar if that takes long.
    pub fn advance(&self, world: &mut World, target: Target) -> Result<(), Failure> {
        let mut progress = Progress::new();
        while !target
            .approach(world, EVENTS_PER_UPDATE)
            .arrived
            .map_err(|error| self.failure(error))?
        {
            progress.update(target.progress(world))?;
        }
        Ok(())
    }
}
