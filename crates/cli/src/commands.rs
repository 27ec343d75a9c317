use crate::arguments::{Arguments, Command, Files};
use crate::failure::Failure;
use crate::progress::Progress;
use crate::{export, json, online, table};
use propertime::{History, ObjectId, Sight, View, World, WorldError};
use propertime_game::Start;
use propertime_level::{Level, Link, Replay, fields, files};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

/// Events between two looks at the progress.
const STRIDE: u64 = 20_000;

pub fn carry_out(command: Option<Command>) -> Result<(), Failure> {
    match command {
        None => Ok(propertime_game::open(Start::Title)?),
        Some(Command::Edit { level }) => edit(level),
        Some(Command::New { file }) => export::new(&file),
        Some(Command::Schema) => Ok(writeln!(io::stdout(), "{}", fields::json_schema())?),
        Some(Command::Serve(call)) => online::serve(call),
        Some(Command::Join(call)) => online::join(call),
        Some(Command::Bots(call)) => online::bots(&call),
        Some(Command::Completions { shell }) => completions(shell),
        Some(Command::Link(call)) => export::link(&call),
        Some(Command::Worldlines { files, until, step, output }) => {
            export::worldlines(&files, until, step, output.as_deref())
        }
        Some(Command::Play(files)) => play(files),
        Some(Command::Run { files, until, json }) => run(&files, until, json),
        Some(Command::Observe { files, observer, tau, view, json }) => {
            observe(&files, &observer, tau, view.into(), json)
        }
        Some(Command::Check { levels }) => check(&levels),
        Some(Command::Verify { levels, thorough, json }) => {
            crate::verify::verify(&levels, thorough, json)
        }
        Some(Command::Render(call)) => export::render(&call),
    }
}

impl Files {
    pub fn failure(&self, source: WorldError) -> Failure {
        Failure::World { level: self.level.clone(), source }
    }

    /// The replay is all the input that there will be, so the player's future is known.
    pub fn world(&self, level: Level, history: History) -> Result<World, Failure> {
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

    pub fn observer(&self, world: &World, name: &str) -> Result<ObjectId, Failure> {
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

    /// To a reading of an object's clock, or with none to a world time.
    fn advance(
        &self,
        world: &mut World,
        clock: Option<ObjectId>,
        until: f64,
    ) -> Result<(), Failure> {
        let mut progress = Progress::new();
        loop {
            let step = match clock {
                Some(id) => world.advance_to_clock_within(id, until, STRIDE),
                None => world.advance_to_within(until, STRIDE),
            };
            if step.map_err(|error| self.failure(error))? {
                return Ok(());
            }
            world.take_happenings();
            progress
                .note(clock.and_then(|id| world.clock(id).ok()).unwrap_or(world.time()) / until)?;
        }
    }
}

fn play(files: Files) -> Result<(), Failure> {
    if let Some(address) = files.level.to_str().filter(|address| Link::is_in(address)) {
        return Ok(propertime_game::open(Start::Link(Link::parse(address)?))?);
    }
    // Refused here, where the message can be read, before any window opens.
    if files.world(Level::load(&files.level)?, History::Present)?.default_observer().is_none() {
        return Err(files.failure(WorldError::NoPlayer));
    }
    Ok(propertime_game::open(Start::Play(files.level, files.replay))?)
}

fn completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    // Into memory first, because the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut <Arguments as clap::CommandFactory>::command(),
        "propertime",
        &mut script,
    );
    Ok(io::stdout().write_all(&script)?)
}

fn edit(level: Option<PathBuf>) -> Result<(), Failure> {
    level.as_deref().map(files::read).transpose()?;
    Ok(propertime_game::open(Start::Edit(level))?)
}

fn run(files: &Files, until: f64, as_json: bool) -> Result<(), Failure> {
    let history = if until < 0.0 { History::All } else { History::Present };
    let mut world = files.world(Level::load(&files.level)?, history)?;
    files.advance(&mut world, None, until)?;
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
    files.advance(&mut world, Some(observer), tau)?;
    report(&world.view_at(observer, tau, sight).map_err(|error| files.failure(error))?, as_json)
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
