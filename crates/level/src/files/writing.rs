//! Writes files atomically, and guards against overwriting users' work.

use super::read;
use crate::{FileError, Phrase, phrase};
use std::io::{self, Write};
use std::path::Path;

/// The error for a file that could not be written.
pub fn unwritable(path: &Path, cause: impl Into<Phrase>) -> FileError {
    let cause = phrase!("cannot be written: {cause}", cause = cause.into());
    FileError::new(&path.display().to_string(), cause)
}

/// Refuses a folder, a read-only file, and a file in a folder that is not there.
pub fn check_writable(path: &Path) -> Result<(), FileError> {
    let has_folder = |folder: &Path| folder.as_os_str().is_empty() || folder.is_dir();
    let cause = match path.metadata() {
        Ok(old) if old.is_dir() => phrase!("this is a folder"),
        Ok(old) if old.permissions().readonly() => phrase!("this file is read-only"),
        Err(_) if !path.parent().is_some_and(has_folder) => phrase!("its folder does not exist"),
        _ => return Ok(()),
    };
    Err(unwritable(path, cause))
}

/// Like [`check_writable`], and refuses a level or a replay too, even one with a fault in it.
pub fn check_export(path: &Path) -> Result<(), FileError> {
    check_writable(path)?;
    let is_toml = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
    let names_format = |line: &str| {
        line.split_once('=')
            .is_some_and(|(key, _)| key.trim_matches([' ', '\t', '"', '\'']) == "format")
    };
    let has_format =
        || read(path).is_ok_and(|text| crate::source::normalised(&text).lines().any(names_format));
    if path.is_file() && (is_toml || has_format()) {
        let cause = phrase!("an export never replaces a level or a replay; choose another name");
        return Err(unwritable(path, cause));
    }
    Ok(())
}

/// Writes all of `bytes` or none, so that a crash or a full disk leaves the old file whole.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    check_writable(path)?;
    let replace = || -> io::Result<()> {
        // Write to a symbolic link's target, so that the link itself is not replaced.
        let path = path.canonicalize().unwrap_or(path.into());
        if path.metadata().is_ok_and(|old| !old.is_file()) {
            // A device or a pipe cannot be replaced by renaming, so write to it directly.
            return std::fs::write(path, bytes);
        }
        let mut file = atomic_write_file::AtomicWriteFile::open(path)?;
        file.write_all(bytes)?;
        file.commit()
    };
    replace().map_err(|error| unwritable(path, &error))
}

/// Copies a file to the first free `NAME.N.bak` beside it.
pub fn back_up(path: &Path) -> Result<(), FileError> {
    let backup = |number: u64| path.with_added_extension(format!("{number}.bak"));
    let free = backup((1..).find(|&number| !backup(number).exists()).unwrap_or_default());
    std::fs::copy(path, &free).map(drop).map_err(|error| unwritable(&free, &error))
}
