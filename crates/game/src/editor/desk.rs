//! The editor's files: the level on disk, and the copy of unsaved work that outlives a crash.

use super::Editor;
use crate::platform::{Courier, Parcel};
use crate::profile::Profile;
use crate::words::file_stem;
use propertime_level::{FORMAT, FileError, SaveError, files};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const FILE: &str = "draft.toml";
pub const BLANK: &str =
    "format = 1\ntitle = \"My level\"\nrange = 20\n\n[player]\nposition = [0, 0]\n";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Desk {
    format: u32,
    pub path: Option<PathBuf>,
    /// The text of the level, and that as it was last opened or saved.
    pub text: String,
    saved: String,
    /// The text of the replay that wins it, and that as it was last opened or saved.
    pub solution: Option<String>,
    saved_solution: Option<String>,
}

fn solution_path(level: &Path) -> PathBuf {
    level.with_extension("replay.toml")
}

impl Desk {
    pub fn holding(text: &str, path: Option<PathBuf>) -> Self {
        let solution = path.as_ref().and_then(|path| files::read(&solution_path(path)).ok());
        Self {
            format: FORMAT,
            path,
            text: text.into(),
            saved: text.into(),
            saved_solution: solution.clone(),
            solution,
        }
    }

    fn parse(text: &str) -> Result<Self, SaveError> {
        let desk: Self = toml::from_str(text)
            .map_err(|error| SaveError::Damaged(FileError::new(FILE, error.message())))?;
        if desk.format > FORMAT {
            Err(SaveError::Newer(FileError::new(FILE, "is from a newer version of Proper Time")))
        } else {
            Ok(desk)
        }
    }
}

impl Editor {
    /// With the work that was last left in it.
    pub fn resume(profile: &mut Profile) -> Self {
        let kept = profile.read(FILE, Desk::parse);
        let mut editor = Self::new(
            kept.clone()
                .filter(|desk| desk.format > 0)
                .unwrap_or_else(|| Desk::holding(BLANK, None)),
        );
        editor.kept = kept.map(|_| editor.desk.clone());
        editor
    }

    pub(super) fn is_unsaved(&self) -> bool {
        self.draft.text() != self.desk.saved || self.desk.solution != self.desk.saved_solution
    }

    /// Stores the work if it has changed.
    pub fn keep(&mut self, profile: &mut Profile) {
        self.draft.text().clone_into(&mut self.desk.text);
        if let Some(kept) = self.kept.as_mut().filter(|kept| **kept != self.desk) {
            kept.clone_from(&self.desk);
            // A path that is not Unicode cannot be written down, but the work can.
            let path = self.desk.path.clone().filter(|path| path.to_str().is_some());
            if let Ok(text) = toml::to_string(&Desk { path, ..self.desk.clone() }) {
                profile.write(FILE, &text);
            }
        }
    }

    /// Puts another level on the desk, after asking if that would lose work.
    pub fn open(&mut self, text: &str, path: Option<PathBuf>) {
        let desk = Desk::holding(text, path);
        let is_the_work_in_hand =
            desk.path.is_some() && (&desk.path, &desk.saved) == (&self.desk.path, &self.desk.saved);
        match self.is_unsaved() {
            true if is_the_work_in_hand => {}
            true => self.waiting = Some(desk),
            false => self.replace(desk),
        }
    }

    pub(super) fn replace(&mut self, desk: Desk) {
        *self = Self { kept: self.kept.take(), ..Self::new(desk) };
    }

    pub fn record(&mut self, replay: String) {
        self.waiting.as_mut().unwrap_or(&mut self.desk).solution = Some(replay);
    }

    /// Writes over the file that was opened, unless something else has changed it or a new name is wanted.
    pub(super) fn save(&mut self, keeps_name: bool, profile: &mut Profile, courier: &mut Courier) {
        let bytes = self.draft.text().as_bytes().to_vec();
        let is_untouched = |path: &PathBuf| {
            keeps_name && files::read(path).is_ok_and(|text| text == self.desk.saved)
        };
        if let Some(path) = self.desk.path.clone().filter(is_untouched) {
            return match files::write(&path, &bytes) {
                Ok(()) => self.note_saved(Some(path), profile),
                Err(error) => profile.notice = Some(format!("{}: {error}", path.display())),
            };
        }
        let stem =
            self.preview.as_ref().map_or("level".into(), |preview| file_stem(&preview.level));
        let name = self.desk.path.clone().unwrap_or(format!("{stem}.toml").into());
        if let Some(solution) = self.desk.solution.clone().filter(|_| crate::platform::IS_BROWSER) {
            courier.hand_over(Parcel {
                name: solution_path(&name),
                bytes: solution.into(),
                is_draft: false,
            });
        }
        courier.hand_over(Parcel { name, bytes, is_draft: true });
    }

    /// The solution goes beside the level, where `verify` looks for it.
    pub fn note_saved(&mut self, path: Option<PathBuf>, profile: &mut Profile) {
        let is_same_file = std::mem::replace(&mut self.desk.path, path.clone()) == path;
        self.desk.saved = self.draft.text().into();
        let known = self.desk.saved_solution.as_deref().filter(|_| is_same_file);
        if let Some(path) =
            path.as_deref().map(solution_path).filter(|_| self.desk.solution.as_deref() != known)
            && let Err(error) = replace_solution(&path, known, self.desk.solution.as_deref())
        {
            return profile.notice = Some(format!("{}: {error}", path.display()));
        }
        self.desk.saved_solution.clone_from(&self.desk.solution);
    }
}

/// A file there that is not the one `known` to the editor is someone's work, and is kept as a backup.
fn replace_solution(path: &Path, known: Option<&str>, new: Option<&str>) -> std::io::Result<()> {
    if path.exists() && ![known, new].contains(&Some(&files::read(path).unwrap_or_default())) {
        let free = (1..1000)
            .map(|number| path.with_extension(format!("toml.{number}.bak")))
            .find(|backup| !backup.exists());
        std::fs::rename(path, free.ok_or(std::io::ErrorKind::AlreadyExists)?)?;
    }
    match new {
        Some(text) => files::write(path, text.as_bytes()),
        None if path.exists() => std::fs::remove_file(path),
        None => Ok(()),
    }
}
