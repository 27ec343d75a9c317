//! From the bytes of a file to a TOML document that knows where its values stand.

use crate::value::Value;
use crate::{FORMAT, FileError};
use std::io::Read;
use std::path::Path;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

const LARGEST_FILE: u64 = 32 << 20;

/// Reads UTF-8 or UTF-16, as editors on any system save it.
pub fn read(path: &Path) -> Result<String, FileError> {
    let refusal =
        |place, cause: String| FileError { file: path.display().to_string(), place, cause };
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| refusal(None, format!("cannot be read: {error}")))?;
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

fn place(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
}

#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Self { name: name.to_owned(), text }
    }

    pub fn error(&self, offset: usize, cause: impl Into<String>) -> FileError {
        FileError {
            file: self.name.clone(),
            place: Some(place(&self.text, offset)),
            cause: cause.into(),
        }
    }

    /// Parses the text, and checks its `format` before anything else: a newer file is bound to
    /// have keys that this version does not know.
    pub fn document(&self) -> Result<Spanned<DeValue<'_>>, FileError> {
        let table = DeTable::parse(&self.text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            self.error(offset, format!("{}{}", error.message(), self.syntax_hint(offset)))
        })?;
        let document = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        let Some(format) = Value::root(self, &document).child("format") else {
            return Err(self.error(
                0,
                format!("`format = {FORMAT}` is missing; it goes above the first [table]"),
            ));
        };
        match format.whole::<u64>()? {
            0 => Err(format.error(format!("formats are counted from 1; write `format = {FORMAT}`"))),
            newer if newer > FORMAT.into() => {
                Err(format.error(format!("format {newer} is newer than this program, which reads up to {FORMAT}; update Proper Time")))
            }
            _ => Ok(document),
        }
    }

    /// Names the usual causes of what TOML itself reports only as something unexpected.
    fn syntax_hint(&self, offset: usize) -> &'static str {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.text[self.text[..offset].rfind('\n').map_or(0, |newline| newline + 1)..]
            .lines()
            .next()
            .unwrap_or("");
        let has = |test: fn(&[u8]) -> bool| line.as_bytes().windows(3).any(test);
        if line.contains(['“', '”', '‘', '’']) {
            "; use plain quotes (\"), not curly ones"
        } else if line.contains(['−', '–']) {
            "; use a plain hyphen (-) as the minus sign"
        } else if line.contains(['\u{a0}', '\u{3000}']) {
            "; this line has a non-breaking or wide space"
        } else if !line.contains('[')
            && has(|three| {
                three[0].is_ascii_digit() && three[1] == b',' && three[2].is_ascii_digit()
            })
        {
            "; write a decimal point, not a comma"
        } else if !line.contains('"') && has(|three| three[1].is_ascii_digit() && three[2] == b'c')
        {
            "; a part of c goes in quotes, as in \"0.6c\""
        } else {
            ""
        }
    }
}
