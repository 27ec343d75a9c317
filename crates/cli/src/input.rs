//! The level that a command is given: a file or a link, with perhaps a replay.

use crate::arguments::Files;
use crate::failure::Failure;
use crate::progress::Progress;
use propertime::{History, ObjectId, World, WorldBuilder, WorldError};
use propertime_level::play::Target;
use propertime_level::{Level, Link, LinkError, Replay, Shipped};
use std::path::Path;

/// Events between two updates of the progress bar.
pub const EVENTS_PER_UPDATE: u64 = 20_000;

/// Parses `argument` as a link. Returns `None` if it is no web address, or a file has that name.
pub fn parse_link(argument: &Path) -> Result<Option<Link>, LinkError> {
    let is_address = |text: &&str| {
        Link::looks_like_link(text)
            || ["http://", "https://"].iter().any(|scheme| text.starts_with(scheme))
    };
    argument.to_str().filter(is_address).filter(|_| !argument.exists()).map(Link::parse).transpose()
}

/// The built-in level with this id, unless there is a file of that name.
pub fn shipped(argument: &Path) -> Option<Shipped> {
    argument.to_str().and_then(Shipped::named).filter(|_| !argument.exists())
}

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
        Play::open(&self.level, self.replay.as_deref())
    }
}

impl Play {
    /// Loads a level from a file or a link. A `replay` file takes the place of the link's own replay.
    pub fn open(level: &Path, replay: Option<&Path>) -> Result<Self, Failure> {
        let link = parse_link(level)?;
        let (name, level) = match &link {
            Some(link) => ("link".into(), Level::parse("link", &link.level)?),
            None => (level.display().to_string(), Level::load(level)?),
        };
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
        let mut link = self.link.clone().unwrap_or_else(|| Link::new(self.level.source()));
        link.replay = self.replay.as_ref().map(|replay| replay.source().into());
        link
    }

    pub fn failure(&self, source: WorldError) -> Failure {
        Failure::World { level: self.name.clone(), source }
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
