//! The levels that are built into the program.

use propertime_level::{FileError, Level};

/// Pairs of file name and text, in order of name; `build.rs` lists the folder.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/levels.rs"));

#[derive(Debug)]
pub struct Entry {
    /// The folder that it is in.
    pub shelf: &'static str,
    pub level: Level,
}

pub fn load() -> Result<Vec<Entry>, FileError> {
    let entry = |&(name, text): &(&'static str, &str)| {
        Ok(Entry {
            shelf: name.split('/').next().unwrap_or(name),
            level: Level::parse(name, text)?,
        })
    };
    FILES.iter().map(entry).collect()
}
