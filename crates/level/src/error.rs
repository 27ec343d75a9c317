//! The error for a file that cannot be read or written, or is invalid.

use crate::{Phrase, phrase};
use std::fmt;

/// A fault in a file: which file, where in it and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct FileError {
    /// The file's name, as it was given.
    pub file: String,
    /// The line and column, both from 1, unless the whole file is at fault.
    pub place: Option<(usize, usize)>,
    /// What is wrong.
    pub cause: Phrase,
}

impl fmt::Display for FileError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Phrase::from(self).fmt(out)
    }
}

impl From<&FileError> for Phrase {
    fn from(FileError { file, place, cause }: &FileError) -> Self {
        let place = place.map_or(String::new(), |(line, column)| format!(":{line}:{column}"));
        phrase!("{place}: {cause}", place = format!("{file}{place}"), cause = cause.clone())
    }
}

impl FileError {
    /// An error about the whole file, with no line or column.
    pub fn new(file: &str, cause: impl Into<Phrase>) -> Self {
        Self { file: file.into(), place: None, cause: cause.into() }
    }
}
