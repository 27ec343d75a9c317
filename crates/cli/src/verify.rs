//! The `verify` command, which checks levels against their replays in parallel.

use crate::failure::Failure;
use crate::input::{Play, parse_link, shipped};
use crate::terminal::{Stdout, say, write_json};
use propertime_level::{Shipped, play::Verdict, printable};
use rayon::prelude::*;
use std::path::PathBuf;

/// Verifies the levels at `paths`, or the campaign if there are none. A level file's replay is beside
/// it, named NAME.replay.toml.
pub fn verify(paths: &[PathBuf], is_thorough: bool, as_json: bool) -> Result<(), Failure> {
    let built_in = |puzzle: Shipped| {
        let level = puzzle.level()?;
        Ok(Verdict::of(
            puzzle.id().into(),
            &level,
            puzzle.solution(level.c())?.as_ref(),
            is_thorough,
        ))
    };
    let file = |path: &PathBuf| {
        if let Some(puzzle) = shipped(path) {
            return built_in(puzzle);
        }
        let (id, replay) = match parse_link(path)? {
            Some(link) if link.replay.is_none() => return Err(Failure::NoReplay),
            Some(_) => ("link".into(), None),
            None => {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                (stem.into(), Some(path.with_extension("replay.toml")))
            }
        };
        let play = Play::open(path, replay.as_deref())?;
        Ok(Verdict::of(id, &play.level, play.replay.as_ref(), is_thorough))
    };
    let verdicts: Vec<Result<_, Failure>> = if paths.is_empty() {
        let puzzles: Vec<_> = Shipped::all().filter(|level| level.is_in_campaign()).collect();
        puzzles.into_par_iter().map(built_in).collect()
    } else {
        paths.par_iter().map(file).collect()
    };
    // Of several faults, the first in the list is reported, whichever was found first.
    let verdicts = verdicts.into_iter().collect::<Result<Vec<_>, _>>()?;
    if as_json {
        write_json(&mut Stdout, &serde_json::json!({ "levels": verdicts }))?;
    } else {
        verdicts.iter().try_for_each(|verdict| {
            say(format_args!("{:<32} {}", printable(&verdict.id), verdict))
        })?;
    }
    match verdicts.iter().filter(|verdict| !verdict.passes()).count() {
        0 => Ok(()),
        failed => Err(Failure::Unverified { failed, total: verdicts.len() }),
    }
}
