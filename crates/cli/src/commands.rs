use crate::arguments::{Command, Files, Render};
use crate::failure::Failure;
use crate::{json, table};
use propertime::{DVec2, History, ObjectId, Sight, View, World, WorldError};
use propertime_level::{Level, Replay};
use propertime_picture::{Camera, Scene, Style};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

pub fn carry_out(command: Option<Command>) -> Result<(), Failure> {
    match command {
        None => Ok(propertime_game::open(None)?),
        Some(Command::Play { level }) => play(&Files { level, replay: None }),
        Some(Command::Run { files, until, json }) => run(&files, until, json),
        Some(Command::Observe { files, observer, tau, view, json }) => {
            observe(&files, &observer, tau, view.into(), json)
        }
        Some(Command::Check { levels }) => check(&levels),
        Some(Command::Verify { levels, thorough, json }) => {
            crate::verify::verify(&levels, thorough, json)
        }
        Some(Command::Render(call)) => render(&call),
    }
}

impl Files {
    fn failure(&self, source: WorldError) -> Failure {
        Failure::World { level: self.level.clone(), source }
    }

    /// The replay is all the input that there will be, so the player's future is known.
    fn world(&self, level: Level, history: History) -> Result<World, Failure> {
        let mut world = level
            .into_builder()
            .history(history)
            .build()
            .map_err(|error| self.failure(error.into()))?;
        if let Some(replay) = &self.replay {
            Replay::load(replay, world.c())?.feed(&mut world)?;
        }
        world.close_inputs();
        Ok(world)
    }

    fn observer(&self, world: &World, name: &str) -> Result<ObjectId, Failure> {
        world.id(name).map_err(|error| {
            let some: Vec<_> =
                world.objects().take(8).map(|id| format!("{:?}", world.name(id))).collect();
            let known = if some.is_empty() {
                "it has no objects".into()
            } else {
                format!("its objects include {}", some.join(", "))
            };
            Failure::WrongCall(format!("{}: {error}; {known}", self.level.display()))
        })
    }

    fn view<'w>(
        &self,
        world: &'w mut World,
        observer: ObjectId,
        tau: f64,
        sight: Sight,
    ) -> Result<View<'w>, Failure> {
        world.advance_to_clock(observer, tau).map_err(|error| self.failure(error))?;
        world.view_at(observer, tau, sight).map_err(|error| self.failure(error))
    }
}

fn play(files: &Files) -> Result<(), Failure> {
    let level = Level::load(&files.level)?;
    if level.world().default_observer().is_none() {
        return Err(files.failure(WorldError::NoPlayer));
    }
    Ok(propertime_game::open(Some(level))?)
}

fn run(files: &Files, until: f64, as_json: bool) -> Result<(), Failure> {
    let history = if until < 0.0 { History::All } else { History::Present };
    let mut world = files.world(Level::load(&files.level)?, history)?;
    world.advance_to(until).map_err(|error| files.failure(error))?;
    report(&world.snapshot_at(until).map_err(|error| files.failure(error))?, as_json)
}

fn observe(
    files: &Files,
    observer: &str,
    tau: f64,
    sight: Sight,
    as_json: bool,
) -> Result<(), Failure> {
    let mut world = files.world(Level::load(&files.level)?, History::Visible)?;
    let observer = files.observer(&world, observer)?;
    report(&files.view(&mut world, observer, tau, sight)?, as_json)
}

fn report(view: &View, as_json: bool) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    if as_json {
        json::write(&mut out, view)?
    } else {
        table::write(&mut out, view)?
    }
    Ok(out.flush()?)
}

fn check(levels: &[PathBuf]) -> Result<(), Failure> {
    let mut refused = 0;
    for path in levels {
        match Level::load(path) {
            Ok(_) => writeln!(io::stdout(), "{}: ok", path.display())?,
            Err(error) if levels.len() == 1 => return Err(error.into()),
            Err(error) => {
                refused += 1;
                writeln!(io::stderr(), "error: {error}")?;
            }
        }
    }
    if refused > 0 { Err(Failure::Refused { refused, total: levels.len() }) } else { Ok(()) }
}

fn render(call: &Render) -> Result<(), Failure> {
    let extension = call.output.extension().unwrap_or_default().to_ascii_lowercase();
    if extension != "png" && extension != "svg" {
        return Err(Failure::WrongCall(format!(
            "{}: the output's name must end in .png or .svg",
            call.output.display()
        )));
    }
    let level = Level::load(&call.files.level)?;
    let camera =
        Camera::new(DVec2::from(call.size.map(f64::from)), call.range.unwrap_or(level.range()));
    let (looks, sight) = (level.looks().clone(), call.view.map_or(level.sight(), Sight::from));
    let mut world = call.files.world(level, History::Visible)?;
    let named = call.observer.as_ref().map(|name| call.files.observer(&world, name)).transpose()?;
    let first = world.default_observer();
    let view = match named.or(first) {
        Some(observer) => call.files.view(&mut world, observer, call.tau, sight)?,
        None => world.snapshot(),
    };
    let picture = Scene::draw(&view, &looks, camera, Style::default()).into_picture();
    let bytes = if extension == "png" { picture.to_png()? } else { picture.to_svg().into_bytes() };
    std::fs::write(&call.output, bytes)
        .map_err(|source| Failure::Write { path: call.output.clone(), source })
}
