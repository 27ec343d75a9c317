//! Reading users' text files, and writing files.

#[cfg(not(target_family = "wasm"))]
mod writing;

#[cfg(not(target_family = "wasm"))]
pub use writing::*;

use crate::source::place;
use crate::{FileError, Phrase, phrase};
use std::io::Read;
use std::path::Path;

/// The most bytes that a level, replay or save file may have.
pub const LARGEST_FILE: u64 = 32 << 20;

/// Reads a file, and [decodes](decode) it.
pub fn read(path: &Path) -> Result<String, FileError> {
    let (name, mut bytes) = (path.display().to_string(), Vec::new());
    match std::fs::File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
    {
        Ok(_) => decode(&name, bytes),
        Err(error) => Err(unreadable(&name, &error)),
    }
}

/// The error for a file whose bytes could not be had.
pub fn unreadable(name: &str, cause: impl Into<Phrase>) -> FileError {
    FileError::new(name, phrase!("cannot be read: {cause}", cause = cause.into()))
}

/// Reads UTF-8, or the UTF-16 that a byte order mark announces. Errors call it `name`.
pub fn decode(name: &str, bytes: Vec<u8>) -> Result<String, FileError> {
    let refusal = |place, cause| FileError { file: name.into(), place, cause };
    if bytes.len() as u64 > LARGEST_FILE {
        let cause = phrase!("is larger than the limit of {most} MB", most = LARGEST_FILE >> 20);
        return Err(refusal(None, cause));
    }
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(&bytes);

    match text.find(|letter| has_errors && letter == char::REPLACEMENT_CHARACTER) {
        Some(offset) => Err(refusal(
            Some(place(&text, offset)),
            phrase!("this is not UTF-8 or UTF-16 text; save the file as UTF-8"),
        )),
        None => Ok(text.into_owned()),
    }
}
