use propertime_level::files;
use std::io;
use std::path::PathBuf;

/// The folder in which the game keeps its own files.
#[derive(Clone, Debug)]
pub struct Store(pub Option<PathBuf>);

impl Store {
    /// In the platform's folder for application data.
    pub fn usual() -> Self {
        Self(dirs::data_dir().map(|folder| folder.join("propertime")))
    }

    fn path(&self, name: &str) -> io::Result<PathBuf> {
        Ok(self
            .0
            .as_ref()
            .ok_or_else(|| io::Error::other("there is no folder for application data"))?
            .join(name))
    }

    /// `None` if there is no such file. What is not text is `InvalidData`.
    pub fn read(&self, name: &str) -> io::Result<Option<String>> {
        let Ok(path) = self.path(name) else { return Ok(None) };
        match std::fs::File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
            Ok(_) => files::read(&path)
                .map(Some)
                .map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error.cause)),
        }
    }

    pub fn write(&self, name: &str, text: &str) -> io::Result<()> {
        std::fs::create_dir_all(self.path("")?)?;
        files::write(&self.path(name)?, text.as_bytes())
    }

    /// Moves a damaged file out of the way, whole, and says where to.
    pub fn set_aside(&self, name: &str) -> io::Result<String> {
        let path = self.path(name)?;
        let free = (1..1000)
            .map(|number| path.with_extension(format!("damaged-{number}.toml")))
            .find(|name| !name.exists());
        let free = free.ok_or(io::ErrorKind::AlreadyExists)?;
        std::fs::rename(path, &free).map(|()| free.display().to_string())
    }
}
