//! Parses a file's text into a TOML document with spans, and turns spans into lines and columns.

use crate::value::Value;
use crate::{FileError, Phrase, phrase};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;
use unicode_normalization::UnicodeNormalization;

/// The most values in a file, and the most words, signs and blanks. The parser needs memory for each, so they
/// are counted first.
const MAX_VALUES: usize = 2_500_000;
const MAX_TOKENS: usize = 10_000_000;

/// How many values TOML `text` has at most, by the punctuation that can start one, and how many tokens.
fn count_values_and_tokens(text: &str) -> [usize; 2] {
    let (mut values, mut tokens, mut dots) = (0, 0, 0_usize);
    for token in toml_parser::Source::new(text).lex() {
        tokens += 1;
        match token.kind() {
            TokenKind::Dot => dots += 1,
            TokenKind::Atom
            | TokenKind::Whitespace
            | TokenKind::BasicString
            | TokenKind::LiteralString => {}
            kind => {
                // Each dot of a key opens a table and puts a value in it. A number has one dot too.
                let is_key = kind == TokenKind::Equals || dots > 1;
                let starts = [
                    TokenKind::Comma,
                    TokenKind::Equals,
                    TokenKind::LeftSquareBracket,
                    TokenKind::LeftCurlyBracket,
                ];
                values += usize::from(starts.contains(&kind))
                    + 2 * usize::from(is_key) * std::mem::take(&mut dots);
            }
        }
    }
    [values, tokens]
}

/// `text` with no byte order mark, LF line endings, and in Unicode NFC, since macOS can leave Hangul
/// decomposed.
pub fn normalised(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    if unicode_normalization::is_nfc(&text) { text } else { text.nfc().collect() }
}

/// TOML `text` without its comments, which may hold notes that were meant for nobody else.
pub fn without_comments(text: &str) -> String {
    let (mut kept, mut has_dropped_line) = (String::with_capacity(text.len()), false);
    for token in toml_parser::Source::new(text).lex() {
        match token.kind() {
            TokenKind::Comment => {
                kept.truncate(kept.trim_end_matches([' ', '\t']).len());
                has_dropped_line = kept.is_empty() || kept.ends_with('\n');
            }
            TokenKind::Newline if std::mem::take(&mut has_dropped_line) => {}
            _ => kept += &text[token.span().start()..token.span().end()],
        }
    }
    kept
}

/// The line and column, both from 1, of the byte at `offset`. Columns count characters.
pub fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
}

/// The TOML parser's message as a phrase. It cannot be translated, so other languages quote it.
pub fn syntax_error(error: &toml::de::Error) -> Phrase {
    let detail = error.message();
    Phrase::keyed("syntax error", detail.into(), vec![("detail", detail.into())])
}

/// A file's name and its normalised text.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), text: normalised(text) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn error(&self, offset: usize, cause: Phrase) -> FileError {
        FileError {
            file: self.name.clone(),
            place: Some(line_and_column(&self.text, offset)),
            cause,
        }
    }

    /// Parses the text, and checks its `format` before anything else: a newer file is bound to
    /// have keys that this version does not know. `newest` is the last format that is known.
    pub fn document(&self, newest: u32) -> Result<Spanned<DeValue<'_>>, FileError> {
        let [values, tokens] = count_values_and_tokens(&self.text);
        if tokens > MAX_TOKENS && values <= MAX_VALUES {
            return Err(FileError::new(
                &self.name,
                phrase!(
                    "has more than the limit of {most} words, signs and blanks",
                    most = MAX_TOKENS
                ),
            ));
        } else if values > MAX_VALUES {
            return Err(FileError::new(
                &self.name,
                phrase!("has more than the limit of {most} values", most = MAX_VALUES),
            ));
        }
        let table = DeTable::parse(&self.text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let cause = syntax_error(&error);
            self.error(
                offset,
                match self.syntax_hint(offset) {
                    Some(hint) => phrase!("{cause}; {hint}", cause = cause, hint = hint),
                    None => cause,
                },
            )
        })?;
        let document = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        let Some(format) = Value::root(self, &document).child("format") else {
            return Err(self.error(
                0,
                phrase!(
                    "`format = {newest}` is missing; it goes above the first [table]",
                    newest = newest
                ),
            ));
        };
        match format.integer::<u64>()? {
            0 => {
                Err(format.error(phrase!("formats are counted from 1; write `format = {newest}`", newest = newest)))
            }
            newer if newer > newest.into() => Err(format.error(phrase!(
                "format {newer} is newer than this program, which reads up to {newest}; update Proper Time",
                newer = newer,
                newest = newest,
            ))),
            _ => Ok(document),
        }
    }

    /// Guesses the cause of a syntax error at byte `offset`, from common mistakes on that line.
    fn syntax_hint(&self, offset: usize) -> Option<Phrase> {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.text[self.text[..offset].rfind('\n').map_or(0, |newline| newline + 1)..]
            .lines()
            .next()
            .unwrap_or("");
        let has = |test: fn(&[u8]) -> bool| line.as_bytes().windows(3).any(test);
        Some(if self.text.contains('\0') {
            phrase!("this is not UTF-8 or UTF-16 text; save the file as UTF-8")
        } else if line.starts_with("```") {
            phrase!("remove the ``` lines that a chat or a web page has put around the file")
        } else if line.contains(['“', '”', '‘', '’']) {
            phrase!("use plain quotes (\"), not curly ones")
        } else if line.contains(['−', '–']) {
            phrase!("use a plain hyphen (-) as the minus sign")
        } else if line.contains(['\u{a0}', '\u{3000}']) {
            phrase!("this line has a non-breaking or wide space")
        } else if line
            .split_once('=')
            .is_some_and(|(key, _)| !key.is_ascii() && !key.contains(['"', '\'']))
        {
            phrase!("a name that is not in Latin letters goes in quotes, as in points.\"앞\"")
        } else if !line.contains('[')
            && has(|three| {
                three[0].is_ascii_digit() && three[1] == b',' && three[2].is_ascii_digit()
            })
        {
            phrase!("write a decimal point, not a comma")
        } else if !line.contains(['"', '\''])
            && has(|three| {
                three[1] == b'.' && !three[0].is_ascii_alphanumeric() && three[2].is_ascii_digit()
            })
        {
            phrase!("write a 0 before the decimal point")
        } else if !line.contains('"') && has(|three| three[1].is_ascii_digit() && three[2] == b'c')
        {
            phrase!("a part of c goes in quotes, as in \"0.6c\"")
        } else {
            return None;
        })
    }
}
