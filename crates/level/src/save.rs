//! What the game remembers: best times and settings.

use crate::{FORMAT, FileError, source};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The least of each time with which a level has been won, not necessarily in the same play.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Best {
    /// On the player's clock.
    pub own_time: f64,
    /// On the world's.
    pub world_time: f64,
}

/// The contents of the save file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Save {
    format: u32,
    /// `en` or `ko`; the system's if empty.
    pub language: String,
    /// The names of the settings that are on.
    pub options: Vec<String>,
    /// From 0 to 1.
    pub volume: Option<f64>,
    /// The key of each action, by their names.
    pub keys: BTreeMap<String, String>,
    /// By level id.
    pub best: BTreeMap<String, Best>,
}

/// A save file that could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// It was damaged, and has been moved out of the way, whole. A new one can be written.
    #[error("{error}")]
    SetAside {
        /// What was wrong.
        error: FileError,
        /// Where it is now.
        kept_at: PathBuf,
    },
    /// It is from a newer version, or cannot be read or moved. It must not be written over.
    #[error("{0}")]
    Untouched(FileError),
}

impl Save {
    /// Reads the file at `path`. If there is none, the save is empty.
    pub fn load(path: &Path) -> Result<Self, SaveError> {
        let refusal =
            |cause: String| FileError { file: path.display().to_string(), place: None, cause };
        match std::fs::File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            Err(error) => {
                return Err(SaveError::Untouched(refusal(format!("cannot be read: {error}"))));
            }
            Ok(_) => {}
        }
        let table = source::read(path).and_then(|text| {
            text.trim_start_matches('\u{feff}')
                .parse::<toml::Table>()
                .map_err(|error| refusal(error.message().into()))
        });
        let format = table.as_ref().ok().and_then(|table| table.get("format")?.as_integer());
        if format.is_some_and(|format| format > FORMAT.into()) {
            return Err(SaveError::Untouched(refusal(
                "is from a newer version of Proper Time".into(),
            )));
        }
        let save = table.and_then(|table| {
            table.try_into::<Self>().map_err(|error| refusal(error.message().into()))
        });
        save.and_then(|save| {
            if save.format == FORMAT {
                Ok(save)
            } else {
                Err(refusal("`format` is missing".into()))
            }
        })
        .map_err(|error| {
            let free = (1..1000)
                .map(|number| path.with_extension(format!("damaged-{number}.toml")))
                .find(|name| !name.exists());
            match free.filter(|free| std::fs::rename(path, free).is_ok()) {
                Some(kept_at) => SaveError::SetAside { error, kept_at },
                None => SaveError::Untouched(error),
            }
        })
    }

    /// Writes it beside `path` and then renames it, so that a crash leaves the old file or the new.
    pub fn store(&self, path: &Path) -> io::Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(
            toml::to_string(&Self { format: FORMAT, ..self.clone() })
                .map_err(io::Error::other)?
                .as_bytes(),
        )?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|error| error.error)
    }

    /// Notes a win.
    pub fn record(&mut self, level: &str, times: Best) {
        let best = self.best.entry(level.to_owned()).or_insert(times);
        *best = Best {
            own_time: best.own_time.min(times.own_time),
            world_time: best.world_time.min(times.world_time),
        };
    }
}
