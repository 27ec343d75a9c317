//! The combined result of checking a level and its solution.

use super::Ending;
use crate::solve::BlindPlay;
use crate::{Kind, Level, Replay};
use std::fmt;

/// The findings of `propertime verify` on one level. It serialises as that command's JSON.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The level's id, or its file's name.
    pub id: String,
    /// What the level is for.
    pub kind: Kind,
    /// Whether the replay wins.
    pub solved: bool,
    /// See [`Level::needs_relativity`].
    pub needs_relativity: bool,
    /// The reading of the player's clock when the budget of work ran out, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undecided_at: Option<f64>,
    /// Whether the level's `[proof]` holds, if it has one.
    pub proof_holds: Option<bool>,
    /// See [`Level::fatal_slips`]. Only a thorough check looks for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fatal_slips: Option<Vec<String>>,
    /// See [`Level::shortcuts`]. Only a thorough check looks for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shortcuts: Option<Vec<String>>,
    /// How many [blind plays](BlindPlay) win. Only a thorough check makes them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blind_wins: Option<u32>,
    /// See [`Level::has_newtonian_win`]. Only a thorough check looks for one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub newtonian_win: Option<bool>,
    /// See [`Level::spare_pieces`]. Only a thorough check of a solved puzzle looks for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spare_pieces: Option<Vec<String>>,
}

impl Verdict {
    /// Plays `level` by `replay`, and if `is_thorough` by variations of it.
    pub fn of(id: String, level: &Level, replay: Option<&Replay>, is_thorough: bool) -> Self {
        let ending = level.ending(replay);
        let solved = replay.is_some() && ending.win().is_some();
        let luck = is_thorough.then(|| (BlindPlay::new(level).finish(), level.has_newtonian_win()));
        let puzzle = replay.zip(luck).filter(|_| solved && level.kind() == Kind::Puzzle);
        Self {
            id,
            kind: level.kind(),
            solved,
            needs_relativity: solved && replay.is_some_and(|replay| level.needs_relativity(replay)),
            undecided_at: if let Ending::Undecided(at) = ending { Some(at.tau) } else { None },
            proof_holds: level.proof().map(|proof| proof.holds()),
            fatal_slips: replay.filter(|_| is_thorough).map(|replay| level.fatal_slips(replay)),
            shortcuts: is_thorough.then(|| level.shortcuts()),
            blind_wins: luck.map(|luck| luck.0),
            newtonian_win: luck.map(|luck| luck.1),
            spare_pieces: puzzle.map(|(replay, luck)| level.spare_pieces(replay, luck.0, luck.1)),
        }
    }

    /// Whether the level is solved, and any proof holds.
    pub fn passes(&self) -> bool {
        self.solved && self.proof_holds != Some(false)
    }
}

/// The findings in a few words, without the id.
impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = vec![if self.solved { "solved" } else { "NOT SOLVED" }.to_owned()];
        words.extend(
            self.undecided_at.map(|tau| format!("still going on after {tau:.0} s of own time")),
        );
        words.extend(self.needs_relativity.then(|| "needs relativity".into()));
        words.extend(
            self.proof_holds.map(|holds| if holds { "proof holds" } else { "PROOF FAILS" }.into()),
        );
        words.extend(
            self.fatal_slips
                .iter()
                .flatten()
                .filter(|_| self.solved)
                .map(|slip| format!("lost with {slip}")),
        );
        words.extend(self.shortcuts.iter().flatten().map(|shortcut| format!("won by {shortcut}")));
        let blind_wins = self.blind_wins.filter(|&wins| wins > 0);
        words.extend(
            blind_wins.map(|wins| format!("won by {wins} of {} blind plays", BlindPlay::PLAYS)),
        );
        words.extend((self.newtonian_win == Some(true)).then(|| "won without relativity".into()));
        words.extend(
            self.spare_pieces.iter().flatten().map(|piece| format!("does not need {piece}")),
        );
        out.write_str(&words.join("; "))
    }
}
