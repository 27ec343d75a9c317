//! Numbers and names as the game shows them.

use propertime_level::units::{Dimension, Units};
use propertime_level::{Language, Level};
pub use propertime_text::Words;

/// Formats a speed as a fraction of c, with enough digits that it never rounds up to 1. A slow
/// speed is in m/s if c is above 100 m/s.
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

/// Formats a value with two decimals and its unit, in scientific notation if it is large.
pub fn quantity(value: f64, unit: &str) -> String {
    let value = if value.abs() < 0.005 { 0.0 } else { value };
    if value.abs() < 1e5 { format!("{value:.2} {unit}") } else { format!("{value:.2e} {unit}") }
        .trim_end()
        .to_owned()
}

/// A figure in the unit that suits it. Only a time may be shown as zero without being so.
pub fn in_units(value: f64, dimension: Dimension, units: &Units) -> String {
    let unit = units.choose(dimension, value);
    (if dimension == Dimension::Time { quantity } else { magnitude })(value / unit.size, &unit.name)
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
