//! The languages, and the look-up of a text in one of them.

use crate::Phrase;
use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};
use std::fmt::Display;
use std::sync::OnceLock;

/// A language that the game speaks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// English.
    #[default]
    English,
    /// Korean.
    Korean,
}

impl Language {
    /// Every language.
    pub const ALL: [Self; 2] = [Self::English, Self::Korean];

    /// The language of a code or a locale such as `ko_KR.UTF-8`; English if it is unknown.
    pub fn of_locale(locale: &str) -> Self {
        let wanted = locale.split(['_', '-', '.', '@']).next().unwrap_or_default();
        Self::ALL
            .into_iter()
            .find(|known| wanted.eq_ignore_ascii_case(known.code()))
            .unwrap_or_default()
    }

    /// The two-letter code, as in level files and saves.
    pub fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Korean => "ko",
        }
    }

    /// The source of the language's catalogue, in Fluent's syntax.
    pub fn catalogue(self) -> &'static str {
        match self {
            Self::English => include_str!("../catalogue/en.ftl"),
            Self::Korean => {
                concat!(
                    include_str!("../catalogue/ko.ftl"),
                    include_str!("../catalogue/ko-phrases.ftl")
                )
            }
        }
    }

    /// A handle for looking up texts in this language.
    pub fn words(self) -> Words {
        Words { language: self }
    }

    fn bundle(self) -> &'static FluentBundle<FluentResource> {
        static BUNDLES: [OnceLock<FluentBundle<FluentResource>>; Language::ALL.len()] =
            [const { OnceLock::new() }; _];
        BUNDLES[self as usize].get_or_init(|| {
            let mut bundle =
                FluentBundle::new_concurrent(self.code().parse().into_iter().collect());
            bundle.set_use_isolating(false);
            let resource = FluentResource::try_new(self.catalogue().into());
            bundle.add_resource_overriding(resource.unwrap_or_else(|(partial, _)| partial));
            bundle
        })
    }
}

/// The texts of one language, by key.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Words {
    /// The language of the texts.
    pub language: Language,
}

impl Words {
    /// The text with this key, or the key itself if there is none.
    pub fn get(&self, key: &str) -> String {
        self.with(key, &[])
    }

    /// The text with this key, or `None` if the catalogue lacks it.
    pub fn find(&self, key: &str) -> Option<String> {
        self.format(key, FluentArgs::new())
    }

    /// Like [`get`](Self::get), for a text with placeholders for these named values.
    pub fn with(&self, key: &str, values: &[(&str, &dyn Display)]) -> String {
        let arguments = values.iter().map(|(name, value)| (*name, value.to_string())).collect();
        self.format(key, arguments).unwrap_or_else(|| key.to_owned())
    }

    /// An error's message, in English if there is no translation.
    pub fn phrase(&self, phrase: impl Into<Phrase>) -> String {
        let phrase = phrase.into();
        let values =
            phrase.values().iter().map(|(name, value)| (*name, self.phrase(value.clone())));
        self.format(&phrase.key(), values.collect()).unwrap_or_else(|| phrase.to_string())
    }

    /// Like [`phrase`](Self::phrase), for a message that never varies.
    pub fn fixed(&self, english: impl ToString) -> String {
        self.phrase(Phrase::fixed(english))
    }

    fn format(&self, key: &str, arguments: FluentArgs) -> Option<String> {
        let bundle = self.language.bundle();
        let pattern = bundle.get_message(key)?.value()?;
        Some(bundle.format_pattern(pattern, Some(&arguments), &mut Vec::new()).into_owned())
    }
}
