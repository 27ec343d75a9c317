//! Translated texts in level files, and the escaping of users' text for terminals.

use crate::Language;
use crate::value::{Result, Value};

/// Words for the player, in English and perhaps in Korean.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text {
    english: String,
    korean: Option<String>,
}

impl From<&str> for Text {
    /// The same in every language.
    fn from(text: &str) -> Self {
        Self { english: text.into(), korean: None }
    }
}

impl Text {
    /// The text in `language`, or in English if it has no such translation.
    pub fn get(&self, language: Language) -> &str {
        self.korean.as_deref().filter(|_| language == Language::Korean).unwrap_or(&self.english)
    }

    /// Whether the text is given in every language.
    pub fn is_translated(&self) -> bool {
        self.korean.is_some()
    }

    pub(crate) fn read(value: Value) -> Result<Self> {
        if !value.is_table() {
            return Ok(Self { english: value.text()?.to_owned(), korean: None });
        }
        let table = value.table(&["en", "ko"])?;
        Ok(Self {
            english: table.required("en")?.text()?.to_owned(),
            korean: table.optional("ko", Value::text)?.map(str::to_owned),
        })
    }
}

/// Whether a terminal would obey `character` instead of showing it, or reorder the text around it.
pub fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with each [unprintable](is_unprintable) character written as an escape.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unprintable(character) {
            shown.extend(character.escape_debug())
        } else {
            shown.push(character)
        }
    }
    shown
}
