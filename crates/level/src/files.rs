//! Reading and writing users' text files.

use crate::FileError;
use crate::source::place;
use std::io::{self, Read, Write};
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
        Err(error) => Err(FileError::new(&name, format!("cannot be read: {error}"))),
    }
}

/// Reads UTF-8 or UTF-16, as editors on any system save it. Errors call it `name`.
pub fn decode(name: &str, bytes: Vec<u8>) -> Result<String, FileError> {
    let refusal = |place, cause: String| FileError { file: name.into(), place, cause };
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(refusal(
            None,
            format!("is larger than the limit of {} MB", LARGEST_FILE >> 20),
        ));
    }
    let unit: fn([u8; 2]) -> u16 = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => u16::from_be_bytes,
        _ => {
            return String::from_utf8(bytes).map_err(|error| {
                let valid =
                    String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
                refusal(
                    Some(place(&valid, valid.len())),
                    "this is not UTF-8 or UTF-16 text; save the file as UTF-8".into(),
                )
            });
        }
    };
    let (pairs, rest) = bytes.as_chunks::<2>();
    let text = String::from_utf16(&pairs.iter().map(|&pair| unit(pair)).collect::<Vec<_>>());
    text.ok()
        .filter(|_| rest.is_empty())
        .ok_or_else(|| refusal(None, "is cut off or damaged UTF-16 text".into()))
}

/// Writes beside `path` and then renames, so that a crash or a full disk leaves the old file whole.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Through a link, so that the link stays one.
    let path = path.canonicalize().unwrap_or(path.into());
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return std::fs::write(path, bytes);
    }
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    folder.metadata()?;
    let create = |path: &Path| std::fs::File::create_new(path);
    let mut file = tempfile::Builder::new().make_in(folder, create)?;
    old.map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|error| error.error)
}
