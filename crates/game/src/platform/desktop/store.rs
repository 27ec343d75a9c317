//! Settings and recovery files on a desktop, in the user's application data folder.

use propertime_level::{FileError, SaveError, files, phrase};
use std::fs::{File, TryLockError};
use std::io;
use std::path::PathBuf;

/// The folder in which the game keeps its own files.
#[derive(Clone, Debug)]
pub struct Store(pub Option<PathBuf>);

/// A lock that keeps other windows from a file. The system releases it at exit, even after a crash.
pub struct FileLock {
    _lock: Option<File>,
}

/// Where the program keeps its own files.
pub fn data_folder() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("propertime"))
}

impl Store {
    /// The store in the platform's folder for application data.
    pub fn for_user() -> Self {
        Self(data_folder())
    }

    fn path(&self, name: &str) -> Option<PathBuf> {
        Some(self.0.as_ref()?.join(name))
    }

    /// The path of a file in the store. Creates the folder if it is missing.
    fn path_to_write(&self, name: &str) -> Result<PathBuf, FileError> {
        let cause = || FileError::new(name, phrase!("there is no folder for application data"));
        let folder = self.0.as_ref().ok_or_else(cause)?;
        std::fs::create_dir_all(folder).map_err(|error| files::unwritable(folder, &error))?;
        Ok(folder.join(name))
    }

    pub fn names(&self) -> Vec<String> {
        let entries = self.0.iter().flat_map(std::fs::read_dir).flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    /// `None` if there is no such file.
    pub fn read(&self, name: &str) -> Result<Option<String>, SaveError> {
        let Some(path) = self.path(name) else { return Ok(None) };
        match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(SaveError::Unreadable(files::unreadable(name, &error))),
            Ok(_) => files::read(&path).map(Some).map_err(SaveError::Damaged),
        }
    }

    pub fn write(&self, name: &str, text: &str) -> Result<(), FileError> {
        files::write(&self.path_to_write(name)?, text.as_bytes())
    }

    /// Removes a file. Failure is ignored, since a leftover file does no harm.
    pub fn remove(&self, name: &str) {
        let _ = self.path(name).map(std::fs::remove_file);
    }

    /// Locks a file, or returns `None` if another window has. Where locking is impossible, it succeeds.
    pub fn try_lock(&self, name: &str) -> Option<FileLock> {
        let path = self.path_to_write(&format!("{name}.lock")).ok();
        let lock = path.and_then(|path| File::create(path).ok());
        let is_taken = |lock: &File| matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        (!lock.as_ref().is_some_and(is_taken)).then_some(FileLock { _lock: lock })
    }

    /// Renames a damaged file to a backup, and returns the backup's path.
    pub fn move_to_backup(&self, name: &str) -> Option<String> {
        let path = self.path(name)?;
        let free = (1..1000)
            .map(|number| path.with_extension(format!("damaged-{number}.toml")))
            .find(|name| !name.exists())?;
        std::fs::rename(path, &free).ok().map(|()| free.display().to_string())
    }
}
