//! Dispatches the commands, and holds those that need no module of their own.

use crate::arguments::{Arguments, Command, Files, Settings};
use crate::failure::Failure;
use crate::input::Play;
use crate::terminal::{Stdout, print_stderr, say, write_json};
use crate::{export, online, table};
use propertime::{History, Sight, View, WorldError};
use propertime_game::Start;
use propertime_level::play::{Report, Target};
use propertime_level::{Link, Shipped, fields, files};
use std::io::{BufWriter, Write};
use std::path::PathBuf;

pub fn dispatch(command: Option<Command>) -> Result<(), Failure> {
    match command {
        None => Ok(propertime_game::open(Start::Title)?),
        Some(Command::Edit { level, settings }) => edit(level, &settings),
        Some(Command::New { file, from, settings }) => {
            export::new_level(&file, from.as_deref(), &settings)
        }
        Some(Command::Schema) => Ok(writeln!(Stdout, "{}", fields::json_schema())?),
        Some(Command::Serve(args)) => online::serve(args),
        Some(Command::Join(args)) => online::join(args),
        Some(Command::Bots(args)) => online::bots(&args),
        Some(Command::Completions { shell }) => completions(shell),
        Some(Command::Link(args)) => export::link(&args),
        Some(Command::Worldlines(args)) => export::worldlines(&args),
        Some(Command::Lesson(args)) => crate::lesson::lesson(&args),
        Some(Command::Play(files)) => play(files),
        Some(Command::Run { files, until, json }) => run(&files, until, json),
        Some(Command::Observe { files, observer, tau, view, json }) => {
            observe(&files, &observer, tau, view.into(), json)
        }
        Some(Command::Events(args)) => crate::events::events(&args),
        Some(Command::Check { levels, settings }) => check(&levels, &settings),
        Some(Command::Verify { levels, settings, thorough, json }) => {
            crate::verify::verify(&levels, &settings, thorough, json)
        }
        Some(Command::Solve(args)) => crate::solve::solve(&args),
        Some(Command::Render(args)) => crate::render::render(&args),
    }
}

fn play(files: Files) -> Result<(), Failure> {
    // Check the files before any window opens, so that an error appears in the terminal.
    let play = files.open()?;
    if play.level.world().default_observer().is_none() && play.level.steps().is_empty() {
        return Err(play.failure(WorldError::NoPlayer));
    }
    Ok(propertime_game::open(match files.level.exists() && files.settings.set.is_empty() {
        true => Start::Play(files.level, files.replay),
        false => Start::Link(play.to_link()),
    })?)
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
    Ok(Stdout.write_all(&script)?)
}

fn edit(level: Option<PathBuf>, settings: &Settings) -> Result<(), Failure> {
    match &level {
        Some(level) if !settings.set.is_empty() || Shipped::of_argument(level).is_some() => {
            return Ok(propertime_game::open(Start::EditLink(
                Play::open(level, None, settings)?.to_link(),
            ))?);
        }
        _ => settings.expect_none()?,
    }
    if let Some(link) = level.as_deref().map(Link::of_argument).transpose()?.flatten() {
        return Ok(propertime_game::open(Start::EditLink(link))?);
    }
    level.as_deref().map(files::read).transpose()?;
    Ok(propertime_game::open(Start::Edit(level))?)
}

fn run(files: &Files, until: f64, as_json: bool) -> Result<(), Failure> {
    let history = if until < 0.0 { History::All } else { History::Present };
    let play = files.open()?;
    let mut world = play.world(history)?;
    play.advance(&mut world, Target::time(until))?;
    report(&world.snapshot_at(until).map_err(|error| play.failure(error))?, &play, as_json)
}

fn observe(
    files: &Files,
    observer: &str,
    tau: f64,
    sight: Sight,
    as_json: bool,
) -> Result<(), Failure> {
    let play = files.open()?;
    let mut world = play.world(History::Visible)?;
    let observer = play.observer(&world, observer)?;
    play.advance(&mut world, Target::clock(observer, tau))?;
    report(
        &world.view_at(observer, tau, sight).map_err(|error| play.failure(error))?,
        &play,
        as_json,
    )
}

fn report(view: &View, play: &Play, as_json: bool) -> Result<(), Failure> {
    let mut out = BufWriter::new(Stdout);
    if as_json {
        write_json(&mut out, &Report(view))?
    } else {
        table::write(&mut out, view, play.level.looks().units())?
    }
    Ok(out.flush()?)
}

fn check(levels: &[PathBuf], settings: &Settings) -> Result<(), Failure> {
    let mut refused = 0;
    for path in levels {
        match Play::open(path, None, settings) {
            Ok(play) => {
                if let Some(lowered) = play.level.lowered_value(&play.name) {
                    print_stderr(format_args!(
                        "note: {lowered}. Format 1 lowers each such value to its cap"
                    ));
                }
                say(format_args!("{}: ok", play.name))?
            }
            Err(error) if levels.len() == 1 => return Err(error),
            Err(error) => {
                refused += 1;
                print_stderr(format_args!("error: {error}"));
            }
        }
    }
    if refused > 0 { Err(Failure::Refused { refused, total: levels.len() }) } else { Ok(()) }
}
