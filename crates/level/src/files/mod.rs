//! Reading users' text files, and writing files.

#[cfg(not(target_family = "wasm"))]
mod writing;

#[cfg(not(target_family = "wasm"))]
pub use writing::*;

use crate::source::line_and_column;
use crate::{FileError, Phrase, phrase};
use std::io::Read;
use std::path::Path;

/// The most bytes that a level, replay or save file may have.
pub const MAX_FILE_BYTES: u64 = 32 << 20;

/// Reads a file, and [decodes](decode) it.
pub fn read(path: &Path) -> Result<String, FileError> {
    let (name, mut bytes) = (path.display().to_string(), Vec::new());
    match std::fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
    {
        Ok(_) => decode(&name, bytes),
        Err(error) => Err(unreadable(&name, &error)),
    }
}

/// The error for a file that could not be read.
pub fn unreadable(name: &str, cause: impl Into<Phrase>) -> FileError {
    FileError::new(name, phrase!("cannot be read: {cause}", cause = cause.into()))
}

/// Decodes UTF-8, or UTF-16 if a byte order mark says so. `name` is the file name that errors show.
pub fn decode(name: &str, bytes: Vec<u8>) -> Result<String, FileError> {
    let error_at = |place, cause| FileError { file: name.into(), place, cause };
    if bytes.len() as u64 > MAX_FILE_BYTES {
        let cause = phrase!("is larger than the limit of {most} MB", most = MAX_FILE_BYTES >> 20);
        return Err(error_at(None, cause));
    }
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(&bytes);

    match text.find(|character| has_errors && character == char::REPLACEMENT_CHARACTER) {
        Some(offset) => Err(error_at(
            Some(line_and_column(&text, offset)),
            phrase!("this is not UTF-8 or UTF-16 text; save the file as UTF-8"),
        )),
        None => Ok(text.into_owned()),
    }
}
