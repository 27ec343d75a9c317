//! Which level is in the editor: opening another, and its solution. Neither ever loses work beyond undo.

use super::Editor;
use super::recovery::{Recovery, WorkInProgress};
use crate::profile::Profile;
use crate::words::Words;
use propertime_level::{FileError, Level, Replay, files};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

pub const BLANK: &str =
    "format = 1\ntitle = \"My level\"\nrange = 20\n\n[player]\nposition = [0, 0]\n";

/// A level's file and its solution's, as they were last opened or saved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Original {
    pub path: Option<PathBuf>,
    pub saved: String,
    pub saved_solution: Option<String>,
    /// Whether the editor wrote that solution, which then needs no backup.
    pub wrote_solution: bool,
}

/// A level that waits for the user to say that it may replace the one in hand.
pub struct Opening {
    pub work: WorkInProgress,
    pub fault: Option<FileError>,
    /// The copy of another editor's work that it is from.
    pub recovered: Option<String>,
}

/// Beside the level, where `verify` looks for it.
pub fn solution_path(level: &Path) -> PathBuf {
    level.with_extension("replay.toml")
}

impl WorkInProgress {
    /// Without a `solution`, the one beside the file is taken.
    pub fn holding(text: &str, path: Option<PathBuf>, solution: Option<String>) -> Self {
        let saved_solution = match &path {
            Some(path) => files::read(&solution_path(path)).ok(),
            None => solution.clone(),
        };
        Self {
            text: text.into(),
            solution: solution.or(saved_solution.clone()),
            original: Original { path, saved: text.into(), saved_solution, wrote_solution: false },
        }
    }
}

impl Editor {
    /// With the work that was last left in it.
    pub fn resume(profile: &mut Profile) -> Self {
        let (recovery, work) =
            Recovery::resume(profile, WorkInProgress::holding(BLANK, None, None));
        Self { recovery, ..Self::new(work) }
    }

    pub(super) fn original(&self) -> &Original {
        &self.originals[self.draft.file()]
    }

    pub(super) fn original_mut(&mut self) -> &mut Original {
        &mut self.originals[self.draft.file()]
    }

    pub(super) fn work(&self) -> WorkInProgress {
        WorkInProgress {
            text: self.draft.text().into(),
            solution: self.draft.solution().map(String::from),
            original: self.original().clone(),
        }
    }

    pub(super) fn is_unsaved(&self) -> bool {
        self.work().is_unsaved()
    }

    /// Stores the work if it has changed.
    pub fn keep(&mut self, profile: &mut Profile) {
        self.recovery.keep(self.work(), profile);
    }

    /// Takes up another level, after asking if the one in hand is unsaved or the other has a fault.
    pub fn open(
        &mut self,
        name: &str,
        text: &str,
        path: Option<PathBuf>,
        solution: Option<String>,
    ) {
        let (work, now) = (WorkInProgress::holding(text, path, solution), self.original());
        let is_the_work_in_hand = now.path.is_some()
            && (&now.path, &now.saved) == (&work.original.path, &work.text)
            && work.solution == work.original.saved_solution;
        if !(is_the_work_in_hand && self.is_unsaved()) {
            // Mending a fault is what the editor is for, so only a level in hand is a reason to ask.
            let fault = Level::parse(name, text).err().filter(|_| self.draft.text() != BLANK);
            self.propose(Opening { work, fault, recovered: None });
        }
    }

    pub(super) fn propose(&mut self, opening: Opening) {
        if self.is_unsaved() || opening.fault.is_some() {
            self.waiting = Some(opening);
        } else {
            self.take_up(opening);
        }
    }

    pub(super) fn take_up(&mut self, Opening { work, recovered, .. }: Opening) {
        self.draft.open(work.text, work.solution, self.originals.len());
        self.originals.push(work.original);
        recovered.into_iter().for_each(|name| self.recovery.adopt(name));
        self.waiting = None;
        self.refresh();
    }

    /// Notes a win of the level in hand.
    pub fn record(&mut self, replay: String) {
        self.draft.set_solution(Some(replay));
    }

    /// Takes a replay file as the solution if it wins, and else says why not.
    pub fn offer_solution(&mut self, name: &str, text: &str, words: &Words) -> Result<(), String> {
        let level = self.waiting.as_ref().map_or(self.draft.text(), |opening| &opening.work.text);
        let loses = || words.with("replay-loses", &[("name", &name)]);
        let level = Level::parse("level", level).map_err(|_| loses())?;
        let replay = Replay::for_level(name, text, &level).map_err(|error| words.phrase(&error))?;
        if !level.is_won_by(&replay) {
            return Err(loses());
        }
        match &mut self.waiting {
            Some(opening) => opening.work.solution = Some(text.into()),
            None => self.record(text.into()),
        }
        Ok(())
    }
}
