//! The `verify` command, which checks levels against their replays in parallel.

use crate::arguments::Settings;
use crate::failure::Failure;
use crate::input::Play;
use crate::progress::Progress;
use crate::terminal::{Stdout, say, write_json};
use propertime_level::{Link, Shipped, play::Verdict, printable};
use rayon::prelude::*;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

/// Verifies the levels at `paths`, or the campaign if there are none. A level file's replay is beside
/// it, named NAME.replay.toml.
pub fn verify(
    paths: &[PathBuf],
    settings: &Settings,
    is_thorough: bool,
    as_json: bool,
) -> Result<(), Failure> {
    let built_in = |puzzle: Shipped| {
        let level = puzzle.level()?.with_settings(puzzle.id(), &settings.set)?;
        Ok(Verdict::of(
            puzzle.id().into(),
            &level,
            puzzle.solution(level.c())?.as_ref(),
            is_thorough,
        ))
    };
    let file = |path: &PathBuf| {
        if let Some(puzzle) = Shipped::of_argument(path) {
            return built_in(puzzle);
        }
        let (id, replay) = match Link::of_argument(path)? {
            Some(link) if link.replay.is_none() => return Err(Failure::NoReplay),
            Some(_) => ("link".into(), None),
            None => {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                (stem.into(), Some(path.with_extension("replay.toml")))
            }
        };
        let play = Play::open(path, replay.as_deref(), settings)?;
        Ok(Verdict::of(id, &play.level, play.replay.as_ref(), is_thorough))
    };
    let campaign: Vec<_> =
        Shipped::all().filter(|level| level.is_in_campaign() && paths.is_empty()).collect();
    let (total, progress) = (campaign.len() + paths.len(), Mutex::new((Progress::new(), 0)));
    let count = |verdict: Result<Verdict, Failure>| {
        let (progress, done) = &mut *progress.lock().unwrap_or_else(PoisonError::into_inner);
        *done += 1;
        progress.update(*done as f64 / total as f64).and(verdict)
    };
    let verdicts: Vec<_> = campaign
        .into_par_iter()
        .with_max_len(1)
        .map(built_in)
        .chain(paths.par_iter().with_max_len(1).map(file))
        .map(count)
        .collect();
    drop(progress);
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
