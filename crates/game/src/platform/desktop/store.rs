use propertime_level::{FileError, SaveError, files, phrase};
use std::fs::{File, TryLockError};
use std::io;
use std::path::PathBuf;

/// The folder in which the game keeps its own files.
#[derive(Clone, Debug)]
pub struct Store(pub Option<PathBuf>);

/// Keeps other windows from a file. The system gives it up when the program ends, even in a crash.
pub struct Claim {
    _lock: Option<File>,
}

impl Store {
    /// In the platform's folder for application data.
    pub fn usual() -> Self {
        Self(dirs::data_dir().map(|folder| folder.join("propertime")))
    }

    fn path(&self, name: &str) -> Option<PathBuf> {
        Some(self.0.as_ref()?.join(name))
    }

    /// Makes the folder if it is not there.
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

    /// One that cannot be removed stays, and does no harm.
    pub fn remove(&self, name: &str) {
        let _ = self.path(name).map(std::fs::remove_file);
    }

    /// `None` if another window has it. Where nothing can be locked, every claim is granted.
    pub fn claim(&self, name: &str) -> Option<Claim> {
        let path = self.path_to_write(&format!("{name}.lock")).ok();
        let lock = path.and_then(|path| File::create(path).ok());
        let is_taken = |lock: &File| matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        (!lock.as_ref().is_some_and(is_taken)).then_some(Claim { _lock: lock })
    }

    /// Moves a damaged file out of the way, whole, and says where to.
    pub fn set_aside(&self, name: &str) -> Option<String> {
        let path = self.path(name)?;
        let free = (1..1000)
            .map(|number| path.with_extension(format!("damaged-{number}.toml")))
            .find(|name| !name.exists())?;
        std::fs::rename(path, &free).ok().map(|()| free.display().to_string())
    }
}
