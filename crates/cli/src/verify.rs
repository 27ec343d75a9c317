//! `propertime verify`.

use crate::failure::Failure;
use propertime_level::{FileError, Level, Replay, Shipped};
use rayon::prelude::*;
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(serde::Serialize)]
struct Verdict {
    id: String,
    solved: bool,
    needs_relativity: bool,
    /// Whether its `[proof]` holds, if it has one.
    proof_holds: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fatal_slips: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shortcuts: Option<Vec<String>>,
}

fn judge(id: String, level: &Level, replay: Option<&Replay>, is_thorough: bool) -> Verdict {
    Verdict {
        id,
        solved: replay.is_some_and(|replay| level.is_won_by(replay)),
        needs_relativity: replay.is_some_and(|replay| level.needs_relativity(replay)),
        proof_holds: level.proof().map(|proof| proof.holds()),
        fatal_slips: replay.filter(|_| is_thorough).map(|replay| level.fatal_slips(replay)),
        shortcuts: is_thorough.then(|| level.shortcuts()),
    }
}

/// Each level file's replay is beside it, named NAME.replay.toml.
pub fn verify(paths: &[PathBuf], is_thorough: bool, as_json: bool) -> Result<(), Failure> {
    let shipped = |puzzle: Shipped| {
        let level = puzzle.level()?;
        Ok(judge(puzzle.id().into(), &level, puzzle.solution(level.c())?.as_ref(), is_thorough))
    };
    let file = |path: &PathBuf| {
        if let Some(puzzle) = path.to_str().and_then(Shipped::named).filter(|_| !path.exists()) {
            return shipped(puzzle);
        }
        let level = Level::load(path)?;
        let replay = Replay::load(path.with_extension("replay.toml"), level.c())?;
        replay.feed(&mut level.world())?;
        Ok(judge(
            path.file_stem().unwrap_or_default().to_string_lossy().into(),
            &level,
            Some(&replay),
            is_thorough,
        ))
    };
    let verdicts: Vec<Result<_, FileError>> = if paths.is_empty() {
        let puzzles: Vec<_> = Shipped::all().filter(|level| level.is_puzzle()).collect();
        puzzles.into_par_iter().map(shipped).collect()
    } else {
        paths.par_iter().map(file).collect()
    };
    // Of several faults, the first in the list is reported, whichever was found first.
    let verdicts = verdicts.into_iter().collect::<Result<Vec<_>, _>>()?;
    let mut out = io::stdout().lock();
    if as_json {
        writeln!(out, "{}", serde_json::json!({ "levels": verdicts }))?;
    } else {
        verdicts.iter().try_for_each(|verdict| {
            writeln!(out, "{:<32} {}", verdict.id.escape_debug().to_string(), summary(verdict))
        })?;
    }
    match verdicts
        .iter()
        .filter(|verdict| !verdict.solved || verdict.proof_holds == Some(false))
        .count()
    {
        0 => Ok(()),
        failed => Err(Failure::Unverified { failed, total: verdicts.len() }),
    }
}

fn summary(verdict: &Verdict) -> String {
    let mut words = vec![if verdict.solved { "solved" } else { "NOT SOLVED" }.to_owned()];
    words.extend(verdict.needs_relativity.then(|| "needs relativity".into()));
    words.extend(
        verdict.proof_holds.map(|holds| if holds { "proof holds" } else { "PROOF FAILS" }.into()),
    );
    words.extend(
        verdict
            .fatal_slips
            .iter()
            .flatten()
            .filter(|_| verdict.solved)
            .map(|slip| format!("lost with {slip}")),
    );
    words.extend(verdict.shortcuts.iter().flatten().map(|shortcut| format!("won by {shortcut}")));
    words.join("; ")
}
