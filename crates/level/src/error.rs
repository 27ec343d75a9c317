use crate::Phrase;
use std::fmt;

/// A file that is refused: which, where and why.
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
        match self.place {
            Some((line, column)) => write!(out, "{}:{line}:{column}: {}", self.file, self.cause),
            None => write!(out, "{}: {}", self.file, self.cause),
        }
    }
}

impl FileError {
    /// A fault of the whole file.
    pub fn new(file: &str, cause: impl Into<Phrase>) -> Self {
        Self { file: file.into(), place: None, cause: cause.into() }
    }
}
