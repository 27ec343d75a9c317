//! Opening another level or solution in the editor. Both can always be undone.

use super::Editor;
use super::recovery::{Recovery, WorkInProgress};
use crate::profile::Profile;
use crate::words::Words;
use propertime_level::{FileError, Level, Replay, files};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

pub const BLANK: &str =
    "format = 2\ntitle = \"My level\"\nrange = 20\n\n[player]\nposition = [0, 0]\n";

/// A level's file and its solution's, as they were last opened or saved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedState {
    pub path: Option<PathBuf>,
    pub saved: String,
    pub saved_solution: Option<String>,
    /// Whether the editor wrote that solution, which then needs no backup.
    pub wrote_solution: bool,
}

/// A level that replaces the current one once the user confirms.
pub struct PendingOpen {
    pub work: WorkInProgress,
    pub parse_error: Option<FileError>,
    /// The name of the recovery file that the level comes from, if it is another editor's work.
    pub recovered: Option<String>,
}

/// The path of a level's solution: beside the level, where `verify` looks for it.
pub fn solution_path(level: &Path) -> PathBuf {
    level.with_extension("replay.toml")
}

impl WorkInProgress {
    /// The state of a level that has just been opened. Without a `solution`, the replay file beside
    /// `path` is used.
    pub fn opened(text: &str, path: Option<PathBuf>, solution: Option<String>) -> Self {
        let saved_solution = match &path {
            Some(path) => files::read(&solution_path(path)).ok(),
            None => solution.clone(),
        };
        Self {
            text: text.into(),
            solution: solution.or(saved_solution.clone()),
            original: SavedState {
                path,
                saved: text.into(),
                saved_solution,
                wrote_solution: false,
            },
        }
    }
}

impl Editor {
    /// Creates the editor with the work that was last left in it, or with a blank level.
    pub fn resume(profile: &mut Profile) -> Self {
        let (recovery, work) = Recovery::resume(profile, WorkInProgress::opened(BLANK, None, None));
        Self { recovery, ..Self::new(work) }
    }

    pub(super) fn original(&self) -> &SavedState {
        &self.originals[self.draft.file()]
    }

    pub(super) fn original_mut(&mut self) -> &mut SavedState {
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

    /// Writes the work to this editor's recovery file if it has changed.
    pub fn autosave(&mut self, profile: &mut Profile) {
        self.recovery.autosave(self.work(), profile);
    }

    /// Opens another level, but first asks if the current one is unsaved or the new one has an error.
    pub fn open(
        &mut self,
        name: &str,
        text: &str,
        path: Option<PathBuf>,
        solution: Option<String>,
    ) {
        let (work, now) = (WorkInProgress::opened(text, path, solution), self.original());
        let is_already_open = now.path.is_some()
            && (&now.path, &now.saved) == (&work.original.path, &work.text)
            && work.solution == work.original.saved_solution;
        if !(is_already_open && self.is_unsaved()) {
            // An error needs confirming only if the broken level would replace more than the blank one.
            let parse_error = Level::parse(name, text).err().filter(|_| self.draft.text() != BLANK);
            self.open_or_confirm(PendingOpen { work, parse_error, recovered: None });
        }
    }

    pub(super) fn open_or_confirm(&mut self, opening: PendingOpen) {
        if self.is_unsaved() || opening.parse_error.is_some() {
            self.pending_open = Some(opening);
        } else {
            self.open_now(opening);
        }
    }

    pub(super) fn open_now(&mut self, PendingOpen { work, recovered, .. }: PendingOpen) {
        self.draft.open(work.text, work.solution, self.originals.len());
        self.originals.push(work.original);
        recovered.into_iter().for_each(|name| self.recovery.adopt(name));
        self.pending_open = None;
        self.refresh();
    }

    /// Stores a winning replay as the current level's solution.
    pub fn record_solution(&mut self, replay: String) {
        self.draft.set_solution(Some(replay));
    }

    /// Takes a replay file as the solution if it wins, and else says why not.
    pub fn offer_solution(&mut self, name: &str, text: &str, words: &Words) -> Result<(), String> {
        let level =
            self.pending_open.as_ref().map_or(self.draft.text(), |opening| &opening.work.text);
        let loses = || words.with("replay-loses", &[("name", &name)]);
        let level = Level::parse("level", level).map_err(|_| loses())?;
        let replay = Replay::for_level(name, text, &level).map_err(|error| words.phrase(&error))?;
        if !level.is_won_by(&replay) {
            return Err(loses());
        }
        match &mut self.pending_open {
            Some(opening) => opening.work.solution = Some(text.into()),
            None => self.record_solution(text.into()),
        }
        Ok(())
    }
}
