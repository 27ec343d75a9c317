//! Splits a formula into numbers, names and signs.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'t> {
    Number(&'t str),
    /// A word, or any text in braces.
    Name(&'t str),
    Sign(char),
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || "_°".contains(letter)
}

/// The length of the number with which `text` starts. The `e` of `5eV` is no exponent.
fn number_length(text: &str) -> usize {
    let digits = |text: &str| {
        text.find(|letter: char| !letter.is_ascii_digit() && letter != '.').unwrap_or(text.len())
    };
    let mantissa = digits(text);
    let exponent = text[mantissa..]
        .strip_prefix(['e', 'E'])
        .map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest));
    match exponent.filter(|rest| digits(rest) > 0) {
        Some(rest) => text.len() - rest.len() + digits(rest),
        None => mantissa,
    }
}

/// Each token with its place in `text`.
pub fn tokens(text: &str) -> Vec<(Token<'_>, Range<usize>)> {
    let (mut found, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let (token, length) = match first {
            '0'..='9' => (Token::Number(&rest[..number_length(rest)]), number_length(rest)),
            '{' if let Some(end) = rest.find('}') => (Token::Name(&rest[1..end]), end + 1),
            _ if is_in_word(first) => {
                let length = rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len());
                (Token::Name(&rest[..length]), length)
            }
            '−' | '–' => (Token::Sign('-'), first.len_utf8()),
            '×' | '·' => (Token::Sign('*'), first.len_utf8()),
            _ => (Token::Sign(first), first.len_utf8()),
        };
        let start = text.len() - rest.len();
        found.push((token, start..start + length));
        rest = rest[length..].trim_start();
    }
    found
}

/// An id as a formula must have it: in braces, unless it is one word.
pub fn written_name(id: &str) -> String {
    let is_word = matches!(tokens(id)[..], [(Token::Name(name), _)] if name == id);
    if is_word { id.into() } else { format!("{{{id}}}") }
}

/// `formula` with each mention of the parameter, object or event `old` changed to `new`.
pub fn renamed(formula: &str, old: &str, new: &str) -> String {
    let (found, mut changed) = (tokens(formula), formula.to_owned());
    for (index, (token, place)) in found.iter().enumerate().rev() {
        let is_unit_or_property =
            matches!(found[..index].last(), Some((Token::Number(_) | Token::Sign('.'), _)));
        let is_function = matches!(found.get(index + 1), Some((Token::Sign('('), _)));
        if *token == Token::Name(old) && !is_unit_or_property && !is_function {
            changed.replace_range(place.clone(), &written_name(new));
        }
    }
    changed
}
