//! The `solve` command, which runs one search on each core.

use crate::arguments::Solve;
use crate::failure::Failure;
use crate::input::Play;
use crate::progress::Progress;
use crate::terminal::{Stdout, say, write_json};
use propertime_level::play::Playthrough;
use propertime_level::solve::Solver;
use propertime_level::{Level, Replay, files};
use rayon::prelude::*;
use std::io::Write;
use std::path::Path;
use std::time::Instant;

/// The effort that each search spends between two looks at the clock.
const SLICE: u64 = 20_000_000;
/// No search goes on for more than three days.
const MOST_SECONDS: f64 = 3.0 * 86_400.0;

/// Refuses a file that is there and is no replay, such as the level itself.
fn check_output(path: &Path, level: &Level) -> Result<(), Failure> {
    files::check_writable(path)?;
    let is_other =
        path.metadata().is_ok_and(|file| file.len() > 0) && Replay::load(path, level.c()).is_err();
    if is_other { Err(files::unwritable(path, "it exists already").into()) } else { Ok(()) }
}

fn write_replay(path: &Path, text: &str) -> Result<(), Failure> {
    if path.is_file() && files::read(path).is_ok_and(|old| !old.is_empty() && old != text) {
        files::back_up(path)?;
    }
    Ok(files::write(path, text.as_bytes())?)
}

pub fn solve(args: &Solve) -> Result<(), Failure> {
    let Play { name, level, .. } = Play::open(&args.level, None, &args.settings)?;
    let world = level.world();
    if let Some(missing) =
        world.player().is_none().then_some("player").or(world.goals().is_empty().then_some("goal"))
    {
        return Err(Failure::NothingToSolve { level: name, missing });
    }
    args.output.iter().try_for_each(|path| check_output(path, &level))?;

    let (start, mut progress) = (Instant::now(), Progress::new());
    let seeds = 0..rayon::current_num_threads() as u64;
    let mut solvers: Vec<_> = seeds.into_par_iter().map(|seed| Solver::new(&level, seed)).collect();
    let (mut plays, mut reached, goals) = (0, 0, world.goals().len());
    let part_spent = || start.elapsed().as_secs_f64() / args.seconds.min(MOST_SECONDS);
    while part_spent() < 1.0 && !solvers.iter().any(Solver::is_finished) {
        solvers.par_iter_mut().for_each(|solver| solver.work(SLICE));
        plays = solvers.iter().map(Solver::plays).sum();
        reached = solvers.iter().map(Solver::most_goals).fold(0, usize::max);
        progress.say(match Solver::simplest(&solvers) {
            Some(entries) => format!("({plays} plays; won in {} inputs)", entries.len()),
            None => format!("({plays} plays; {reached} of {goals} goals)"),
        });
        progress.update(part_spent().min(1.0))?;
    }
    drop(progress);

    // The answer is played once more from the start, as `verify` would play it.
    let won = Solver::simplest(&solvers)
        .and_then(|entries| Some((entries, Playthrough::new(&level, entries).finish().win()?)));
    let text = won.map(|(entries, _)| Replay::write(entries, &world));
    args.output.iter().zip(&text).try_for_each(|(path, text)| write_replay(path, text))?;
    if args.json {
        let findings = serde_json::json!({
            "solved": won.is_some(),
            "inputs": won.map(|won| won.0.len()),
            "own_time": won.map(|won| won.1.tau),
            "world_time": won.map(|won| won.1.time),
            "plays": plays,
            "seconds": start.elapsed().as_secs_f64(),
            "replay": text,
        });
        write_json(&mut Stdout, &findings)?;
    } else if let Some(((entries, win), text)) = won.zip(text) {
        match &args.output {
            Some(path) => say(format_args!(
                "{}: wins in {:.1} s of own time; inputs: {}",
                path.display(),
                win.tau,
                entries.len()
            ))?,
            None => Stdout.write_all(text.as_bytes())?,
        }
    }
    won.map(drop).ok_or(Failure::Unsolved { level: name, plays, reached, goals })
}
