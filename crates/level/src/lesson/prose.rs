//! A step's text, in which `{= formula}` stands for that formula's value.

use crate::formula::Formula;
use crate::{Language, Phrase, Text, phrase};

/// Words for the student with figures among them, in each language.
#[derive(Clone, Debug, PartialEq)]
pub struct Prose {
    text: Text,
    /// For each language, its runs of plain text, each with the formula that follows it.
    parts: [Vec<(String, Option<Formula>)>; Language::ALL.len()],
}

/// Splits a text after its first `{= formula}`, into what comes before, the formula and the rest.
fn split_at_formula(text: &str) -> Result<Option<[&str; 3]>, Phrase> {
    let Some((before, rest)) = text.split_once("{=") else { return Ok(None) };
    let mut depth = 1;
    let closes = |letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0
    };
    let end = rest
        .find(closes)
        .ok_or_else(|| phrase!("a formula in this text lacks its closing brace"))?;
    Ok(Some([before, &rest[..end], &rest[end + 1..]]))
}

impl Prose {
    pub(super) fn new(
        text: Text,
        parse: impl Fn(&str) -> Result<Formula, Phrase>,
    ) -> Result<Self, Phrase> {
        let mut parts = Language::ALL.map(|_| Vec::new());
        for language in Language::ALL {
            let mut rest = text.get(language).trim();
            while let Some([before, formula, after]) = split_at_formula(rest)? {
                parts[language as usize].push((before.into(), Some(parse(formula)?)));
                rest = after;
            }
            parts[language as usize].push((rest.into(), None));
        }
        Ok(Self { text, parts })
    }

    /// As it is written, with its formulas.
    pub fn text(&self) -> &Text {
        &self.text
    }

    /// The text in `language`, with what `write` makes of each formula.
    pub fn filled(&self, language: Language, write: impl Fn(&Formula) -> String) -> String {
        let parts = self.parts[language as usize].iter();
        parts
            .map(|(words, formula)| {
                words.clone() + &formula.as_ref().map(&write).unwrap_or_default()
            })
            .collect()
    }

    /// `text` with what `change` makes of each formula in it.
    pub fn with_formulas_changed(mut text: &str, change: impl Fn(&str) -> String) -> String {
        let mut changed = String::new();
        while let Ok(Some([before, formula, after])) = split_at_formula(text) {
            changed += &format!("{before}{{={}}}", change(formula));
            text = after;
        }
        changed + text
    }
}
