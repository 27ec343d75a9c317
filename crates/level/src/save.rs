//! What the game remembers: best times and settings.

use crate::{FORMAT, FileError};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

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
    /// The address of the site that links point to; the usual one if empty.
    pub site: String,
    /// The name that other players see.
    pub name: String,
    /// The room that was last joined.
    pub room: String,
    /// The key of each action, by their names.
    pub keys: BTreeMap<String, String>,
    /// By level id.
    pub best: BTreeMap<String, Best>,
}

/// A save file that could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// It is not a save, or not all of one.
    #[error("{0}")]
    Damaged(FileError),
    /// It is from a newer version, and must not be written over.
    #[error("{0}")]
    Newer(FileError),
}

impl Save {
    /// Reads `text`. Errors call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, SaveError> {
        let refusal = |cause: &str| FileError::new(name, cause);
        let damaged = |error: toml::de::Error| SaveError::Damaged(refusal(error.message()));
        let table: toml::Table = crate::source::tidied(text).parse().map_err(damaged)?;
        match table.get("format").and_then(toml::Value::as_integer) {
            Some(format) if format > FORMAT.into() => {
                Err(SaveError::Newer(refusal("is from a newer version of Proper Time")))
            }
            Some(1..) => table.try_into().map_err(damaged),
            _ => Err(SaveError::Damaged(refusal("`format` is missing"))),
        }
    }

    /// The text of its file.
    pub fn to_text(&self) -> String {
        toml::to_string(&Self { format: FORMAT, ..self.clone() })
            .expect("TOML can hold every field of a save")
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
