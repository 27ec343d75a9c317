//! `propertime verify`.

use crate::failure::Failure;
use crate::input::{Play, link_in, shipped};
use crate::terminal::{Output, say};
use propertime_level::{Ending, Level, Replay, Shipped, printable};
use rayon::prelude::*;

use std::path::PathBuf;

#[derive(serde::Serialize)]
struct Verdict {
    id: String,
    solved: bool,
    needs_relativity: bool,
    /// The player's clock when the work that is allowed ran out, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    undecided_at: Option<f64>,
    /// Whether its `[proof]` holds, if it has one.
    proof_holds: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fatal_slips: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shortcuts: Option<Vec<String>>,
}

fn judge(id: String, level: &Level, replay: Option<&Replay>, is_thorough: bool) -> Verdict {
    let ending = level.ending(replay);
    let solved = replay.is_some() && ending.win().is_some();
    Verdict {
        id,
        solved,
        needs_relativity: solved && replay.is_some_and(|replay| level.needs_relativity(replay)),
        undecided_at: if let Ending::Undecided(at) = ending { Some(at.tau) } else { None },
        proof_holds: level.proof().map(|proof| proof.holds()),
        fatal_slips: replay.filter(|_| is_thorough).map(|replay| level.fatal_slips(replay)),
        shortcuts: is_thorough.then(|| level.shortcuts()),
    }
}

/// Each level file's replay is beside it, named NAME.replay.toml.
pub fn verify(paths: &[PathBuf], is_thorough: bool, as_json: bool) -> Result<(), Failure> {
    let built_in = |puzzle: Shipped| {
        let level = puzzle.level()?;
        Ok(judge(puzzle.id().into(), &level, puzzle.solution(level.c())?.as_ref(), is_thorough))
    };
    let file = |path: &PathBuf| {
        if let Some(puzzle) = shipped(path) {
            return built_in(puzzle);
        }
        let (id, replay) = match link_in(path)? {
            Some(link) if link.replay.is_none() => return Err(Failure::NoReplay),
            Some(_) => ("link".into(), None),
            None => {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                (stem.into(), Some(path.with_extension("replay.toml")))
            }
        };
        let play = Play::open(path, replay.as_deref())?;
        Ok(judge(id, &play.level, play.replay.as_ref(), is_thorough))
    };
    let verdicts: Vec<Result<_, Failure>> = if paths.is_empty() {
        let puzzles: Vec<_> = Shipped::all().filter(|level| level.is_puzzle()).collect();
        puzzles.into_par_iter().map(built_in).collect()
    } else {
        paths.par_iter().map(file).collect()
    };
    // Of several faults, the first in the list is reported, whichever was found first.
    let verdicts = verdicts.into_iter().collect::<Result<Vec<_>, _>>()?;
    if as_json {
        crate::json::write(&mut Output, &serde_json::json!({ "levels": verdicts }))?;
    } else {
        verdicts.iter().try_for_each(|verdict| {
            say(format_args!("{:<32} {}", printable(&verdict.id), summary(verdict)))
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
    words.extend(
        verdict.undecided_at.map(|tau| format!("still going on after {tau:.0} s of own time")),
    );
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
