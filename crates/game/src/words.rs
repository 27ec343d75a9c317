//! All the game's own text, in each language.

use fluent_bundle::{FluentArgs, FluentBundle, FluentResource};
use propertime_level::{Language, Level, LinkError};

/// Each with its code, its name for itself, and its messages.
pub const LANGUAGES: [(Language, &str, &str, &str); 2] = [
    (Language::English, "en", "English", include_str!("../text/en.ftl")),
    (Language::Korean, "ko", "한국어", include_str!("../text/ko.ftl")),
];

pub struct Words {
    pub language: Language,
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
        Self { language, bundle }
    }

    pub fn get(&self, key: &str) -> String {
        self.with(key, &[])
    }

    pub fn link_error(&self, error: LinkError) -> String {
        match error {
            LinkError::CutOff => self.get("link-cut-off"),
            LinkError::TooLarge => self.get("link-too-large"),
            error => error.to_string(),
        }
    }

    pub fn with(&self, key: &str, values: &[(&str, &dyn std::fmt::Display)]) -> String {
        let Some(pattern) = self.bundle.get_message(key).and_then(|message| message.value()) else {
            return key.to_owned();
        };
        let arguments: FluentArgs =
            values.iter().map(|(name, value)| (*name, value.to_string())).collect();
        self.bundle.format_pattern(pattern, Some(&arguments), &mut Vec::new()).into_owned()
    }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bindings::Action;

    #[test]
    fn each_language_has_every_message() {
        let keys = |messages: &'static str| {
            messages.lines().map(|line| line.split(" = ").next().unwrap()).collect::<Vec<_>>()
        };
        assert_eq!(keys(LANGUAGES[0].3), keys(LANGUAGES[1].3));
        let actions = Action::all().map(|action| format!("action-{}", action.name()));
        let chapters =
            propertime_level::Shipped::all().map(|level| format!("chapter-{}", level.chapter()));
        for key in actions.chain(chapters).chain(keys(LANGUAGES[0].3).into_iter().map(String::from))
        {
            assert!(
                LANGUAGES.iter().all(|language| Words::new(language.1).bundle.has_message(&key)),
                "{key}"
            );
        }
    }

    #[test]
    fn a_speed_never_rounds_up_to_c() {
        assert_eq!(
            [6.0, 9.9, 9.96, 9.9999].map(|speed| speed_text(speed, 10.0)),
            ["0.60c", "0.99c", "0.996c", "0.99999c"]
        );
    }
}
