//! What the game remembers: best times and settings.

use crate::source::{normalised, syntax_error};
use crate::{FileError, phrase};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The least of each time with which a level has been won, not necessarily in the same play.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Best {
    /// Seconds on the player's clock.
    pub own_time: f64,
    /// Seconds of world time.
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
    /// The volume of sound, from 0 to 1.
    pub volume: Option<f64>,
    /// The size of text and controls, as a multiple of the usual one.
    pub text_size: Option<f64>,
    /// The address of the site that links point to; the usual one if empty.
    pub site: String,
    /// The name that other players see.
    pub name: String,
    /// The room that was last joined.
    pub room: String,
    /// The name of the key that is bound to each action, by the action's name.
    pub keys: BTreeMap<String, String>,
    /// The best times, by level id.
    pub best: BTreeMap<String, Best>,
}

/// A save file that could not be used.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    /// The file is not a save, or is cut short.
    #[error("{0}")]
    Damaged(FileError),
    /// The file is from a newer version, and must not be written over.
    #[error("{0}")]
    Newer(FileError),
    /// The file cannot be opened, and must not be written over.
    #[error("{0}")]
    Unreadable(FileError),
}

impl SaveError {
    /// Which file, and why.
    pub fn file_error(&self) -> &FileError {
        let (Self::Damaged(error) | Self::Newer(error) | Self::Unreadable(error)) = self;
        error
    }
}

impl Save {
    /// The newest version of the save format that this crate reads, and the one that it writes.
    pub const FORMAT: u32 = 1;

    /// Parses `text`. `name` is the file name that errors show.
    pub fn parse(name: &str, text: &str) -> Result<Self, SaveError> {
        parse_versioned(name, text, Self::FORMAT)
    }

    /// The text of the save file.
    pub fn to_text(&self) -> String {
        toml::to_string(&Self { format: Self::FORMAT, ..self.clone() })
            .expect("TOML can hold every field of a save")
    }

    /// A three-way merge with `theirs`, which another window has saved since both read `base`. Where
    /// both have changed a setting, `self` wins.
    pub fn merge(&mut self, base: &Self, theirs: Self) {
        fn adopt<T: PartialEq>(ours: &mut T, base: &T, theirs: T) {
            if ours == base {
                *ours = theirs;
            }
        }
        let Self { format: _, language, options, volume, text_size, site, name, room, keys, best } =
            theirs;
        adopt(&mut self.language, &base.language, language);
        adopt(&mut self.volume, &base.volume, volume);
        adopt(&mut self.text_size, &base.text_size, text_size);
        adopt(&mut self.site, &base.site, site);
        adopt(&mut self.name, &base.name, name);
        adopt(&mut self.room, &base.room, room);
        self.options.retain(|option| options.contains(option) || !base.options.contains(option));
        for option in options {
            if !base.options.contains(&option) && !self.options.contains(&option) {
                self.options.push(option);
            }
        }
        self.keys
            .retain(|action, key| keys.contains_key(action) || base.keys.get(action) != Some(key));
        for (action, key) in keys {
            if self.keys.get(&action) == base.keys.get(&action) {
                self.keys.insert(action, key);
            }
        }
        best.into_iter().for_each(|(level, times)| self.record(&level, times));
    }

    /// Records a win of the level with this id, keeping the least of each time.
    pub fn record(&mut self, level: &str, times: Best) {
        let best = self.best.entry(level.to_owned()).or_insert(times);
        *best = Best {
            own_time: best.own_time.min(times.own_time),
            world_time: best.world_time.min(times.world_time),
        };
    }
}

/// Reads a file that the game has written for itself, whose `format` is at most `newest`.
pub fn parse_versioned<T: serde::de::DeserializeOwned>(
    name: &str,
    text: &str,
    newest: u32,
) -> Result<T, SaveError> {
    let file_error = |cause| FileError::new(name, cause);
    let damaged = |error| SaveError::Damaged(file_error(syntax_error(&error)));
    let table: toml::Table = normalised(text).parse().map_err(damaged)?;
    match table.get("format").and_then(toml::Value::as_integer) {
        Some(format) if format > newest.into() => {
            Err(SaveError::Newer(file_error(phrase!("is from a newer version of Proper Time"))))
        }
        Some(1..) => table.try_into().map_err(damaged),
        _ => Err(SaveError::Damaged(file_error(phrase!("`{key}` is missing", key = "format")))),
    }
}
