//! All the game's own text, in each language.

use fluent_bundle::{FluentArgs, FluentBundle, FluentResource};
use propertime_level::{FileError, Language, Level, Phrase};

/// Each with its code, its name for itself, and its messages.
pub const LANGUAGES: [(Language, &str, &str, &str); 2] = [
    (Language::English, "en", "English", include_str!("../../text/en.ftl")),
    (
        Language::Korean,
        "ko",
        "한국어",
        concat!(include_str!("../../text/ko.ftl"), include_str!("../../text/ko-phrases.ftl")),
    ),
];

pub struct Words {
    pub language: Language,
    pub code: &'static str,
    bundle: FluentBundle<FluentResource>,
}

impl Words {
    /// For a language code or a locale such as `ko_KR.UTF-8`; English if it is unknown.
    pub fn new(locale: &str) -> Self {
        let wanted = locale.split(['_', '-', '.', '@']).next().unwrap_or_default();
        let (language, code, _, messages) = LANGUAGES
            .into_iter()
            .find(|known| wanted.eq_ignore_ascii_case(known.1))
            .unwrap_or(LANGUAGES[0]);
        let mut bundle = FluentBundle::new(code.parse().into_iter().collect());
        bundle.set_use_isolating(false);
        bundle.add_resource_overriding(
            FluentResource::try_new(messages.to_owned()).unwrap_or_else(|(partial, _)| partial),
        );
        Self { language, code, bundle }
    }

    pub fn get(&self, key: &str) -> String {
        self.with(key, &[])
    }

    /// For a message that only some languages, or only some things of a kind, have.
    pub fn find(&self, key: &str) -> Option<String> {
        self.format(key, FluentArgs::new())
    }

    pub fn with(&self, key: &str, values: &[(&str, &dyn std::fmt::Display)]) -> String {
        let arguments = values.iter().map(|(name, value)| (*name, value.to_string())).collect();
        self.format(key, arguments).unwrap_or_else(|| key.to_owned())
    }

    /// A message of another crate, which has its English in the code.
    pub fn phrase(&self, phrase: impl Into<Phrase>) -> String {
        let phrase = phrase.into();
        let values =
            phrase.values().iter().map(|(name, value)| (*name, self.phrase(value.clone())));
        self.format(&phrase_key(phrase.key()), values.collect())
            .unwrap_or_else(|| phrase.to_string())
    }

    /// A message of another crate that never varies.
    pub fn fixed(&self, english: impl ToString) -> String {
        self.phrase(Phrase::fixed(english))
    }

    pub fn file_error(&self, error: &FileError) -> String {
        let mut translated = error.clone();
        translated.cause = self.phrase(error.cause.clone()).into();
        translated.to_string()
    }

    fn format(&self, key: &str, arguments: FluentArgs) -> Option<String> {
        let pattern = self.bundle.get_message(key)?.value()?;
        Some(self.bundle.format_pattern(pattern, Some(&arguments), &mut Vec::new()).into_owned())
    }
}

/// Where a catalogue has a phrase: under its words, joined by hyphens.
fn phrase_key(english: &str) -> String {
    let words = english.split(|letter: char| !letter.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).fold("phrase".into(), |key, word| key + "-" + word)
}

/// As a part of c, with enough digits that it never rounds up to 1; slow speeds in m/s.
pub fn speed_text(speed: f64, c: f64) -> String {
    match speed / c {
        part if part < 0.02 && c > 100.0 => format!("{speed:.1} m/s"),
        part if part < 0.985 => format!("{part:.2}c"),
        part => format!(
            "{:.*}c",
            (0.999 - (1.0 - part).max(1e-8).log10()).floor() as usize,
            part.min(1.0 - 1e-8)
        ),
    }
}

/// A level's title, as the start of a file's name.
pub fn file_stem(level: &Level) -> String {
    let title = level.title().map_or("", |title| title.get(Language::English)).to_lowercase();
    let words: Vec<_> = title
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() { "level".into() } else { words.join("-").chars().take(60).collect() }
}

/// With two decimals and its unit.
pub fn quantity(value: f64, unit: &str) -> String {
    let value = if value.abs() < 0.005 { 0.0 } else { value };
    if value.abs() < 1e5 { format!("{value:.2} {unit}") } else { format!("{value:.2e} {unit}") }
        .trim_end()
        .to_owned()
}

/// Like [`quantity`], for a size that may be tiny without being zero.
pub fn magnitude(value: f64, unit: &str) -> String {
    if value != 0.0 && value.abs() < 0.1 {
        format!("{value:.2e} {unit}")
    } else {
        quantity(value, unit)
    }
}

#[cfg(test)]
pub mod tests;
