//! Saving the level and its solution: as two files on a desktop, and as two downloads in a browser.

use super::Editor;
use super::opening::solution_path;
use crate::platform::{FileExchange, OutgoingFile};
use crate::profile::Profile;
use crate::words::file_stem;
use std::path::PathBuf;

impl Editor {
    fn suggested_path(&self) -> PathBuf {
        let stem =
            self.preview.as_ref().map_or("level".into(), |preview| file_stem(&preview.level));
        self.original().path.clone().unwrap_or(format!("{stem}.toml").into())
    }

    pub(super) fn save_as(&mut self, file_exchange: &mut FileExchange) {
        let bytes = self.draft.text().into();
        file_exchange.save_file(OutgoingFile {
            name: self.suggested_path(),
            bytes,
            is_draft: true,
        });
    }

    /// Downloads the solution. It has its own button, because a browser may silently block a second
    /// download from the same click.
    pub(super) fn download_solution(&mut self, file_exchange: &mut FileExchange) {
        let solution = self.draft.solution().map(String::from);
        if let Some(text) = solution.clone() {
            let name = solution_path(&self.suggested_path());
            file_exchange.save_file(OutgoingFile { name, bytes: text.into(), is_draft: false });
        }
        let original = self.original_mut();
        (original.saved_solution, original.wrote_solution) = (solution, true);
    }
}

#[cfg(target_family = "wasm")]
impl Editor {
    pub(super) fn save(&mut self, _profile: &mut Profile, file_exchange: &mut FileExchange) {
        self.save_as(file_exchange);
    }

    /// Notes that the level, but not its solution, has been downloaded.
    pub fn mark_saved(&mut self, _path: Option<PathBuf>, _profile: &mut Profile) {
        let (text, has_solution) = (self.draft.text().to_owned(), self.draft.solution().is_some());
        let original = self.original_mut();
        original.saved = text;
        original.saved_solution.take_if(|_| !has_solution || !original.wrote_solution);
    }
}

#[cfg(not(target_family = "wasm"))]
mod on_disk {
    use super::*;
    use propertime_level::{FileError, files};
    use std::path::Path;

    impl Editor {
        /// Overwrites the file that was opened. Asks for a path if there is none, or it has changed
        /// on disk.
        pub(in crate::editor) fn save(
            &mut self,
            profile: &mut Profile,
            file_exchange: &mut FileExchange,
        ) {
            let original = self.original();
            let is_untouched =
                |path: &PathBuf| files::read(path).is_ok_and(|text| text == original.saved);
            let Some(path) = original.path.clone().filter(is_untouched) else {
                return self.save_as(file_exchange);
            };
            match files::write(&path, self.draft.text().as_bytes()) {
                Ok(()) => self.mark_saved(Some(path), profile),
                Err(error) => profile.report(&error),
            }
        }

        /// Notes that the level has been written to `path`, and writes the solution beside it.
        pub fn mark_saved(&mut self, path: Option<PathBuf>, profile: &mut Profile) {
            let (work, original) = (self.work(), self.original_mut());
            if original.path != path {
                (original.saved_solution, original.wrote_solution) = (None, false);
            }
            (original.path, original.saved) = (path.clone(), work.text);
            let Some(path) = path.filter(|_| work.solution != original.saved_solution) else {
                return;
            };
            let own = original.saved_solution.as_deref().filter(|_| original.wrote_solution);
            match replace_solution(&solution_path(&path), own, work.solution.as_deref()) {
                Ok(()) => {
                    (original.saved_solution, original.wrote_solution) = (work.solution, true)
                }
                Err(error) => profile.report(&error),
            }
        }
    }

    /// Writes or removes the solution file. An existing file is backed up first, unless it holds
    /// `new` or `own`, the text that this editor last wrote.
    fn replace_solution(
        path: &Path,
        own: Option<&str>,
        new: Option<&str>,
    ) -> Result<(), FileError> {
        files::check_writable(path)?;
        let old = files::read(path).ok();
        if path.exists() && (old.is_none() || ![own, new].contains(&old.as_deref())) {
            files::back_up(path)?;
        }
        match new {
            Some(text) => files::write(path, text.as_bytes()),
            None if !path.exists() => Ok(()),
            None => std::fs::remove_file(path).map_err(|error| files::unwritable(path, &error)),
        }
    }
}
