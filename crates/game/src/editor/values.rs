//! Numbers and vectors, to and from TOML values.

use propertime::DVec2;
use propertime_level::units::{Dimension, split_quantity};
use toml_edit::{Item, Value};

pub fn as_number(value: &Value) -> Option<f64> {
    value
        .as_float()
        .or(value.as_integer().map(|whole| whole as f64))
        .filter(|number| number.is_finite())
}

pub fn read_number(item: Option<&Item>) -> Option<f64> {
    as_number(item?.as_value()?)
}

/// The number in a speed such as `"0.6c"`.
pub fn read_part_of_c(item: Option<&Item>) -> Option<f64> {
    item?
        .as_str()?
        .trim()
        .strip_suffix(['c', 'C'])?
        .trim()
        .parse()
        .ok()
        .filter(|part: &f64| part.is_finite())
}

/// A number in SI, which may be written with a unit. `c` is the level's speed of light.
pub fn read_quantity(item: Option<&Item>, dimension: Dimension, c: f64) -> Option<f64> {
    read_number(item).or_else(|| dimension.parse(item?.as_str()?, c).ok())
}

pub fn is_formula(value: &Value) -> bool {
    value.as_str().and_then(propertime_level::formula::body_of).is_some()
}

/// `metres` in the unit in which the length `old` is written, if it has one.
pub fn in_unit_of(old: &Value, metres: f64, c: f64) -> Option<Value> {
    let (before, unit) = split_quantity(old.as_str()?)?;
    let number = round_off_noise(metres / Dimension::Length.unit_size(unit, c).ok()?);
    Some(if number == round_off_noise(before) { old.clone() } else { with_unit(number, unit) })
}

pub fn with_unit(number: f64, unit: &str) -> Value {
    format!("{} {unit}", crate::input_field::format_exact(number)).into()
}

pub fn read_text(item: Option<&Item>) -> Option<&str> {
    item?.as_str()
}

/// Rounds to 12 significant digits, which removes floating-point noise.
pub fn round_off_noise(number: f64) -> f64 {
    format!("{number:.11e}").parse().unwrap_or(number)
}

/// The TOML value of a computed number, with floating-point noise removed.
pub fn number(number: f64) -> Value {
    exact(if number.abs() < 1e-14 { 0.0 } else { round_off_noise(number) })
}

/// The TOML value of a typed number, unrounded. A whole number is written as an integer.
pub fn exact(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 {
        (number as i64).into()
    } else {
        number.into()
    }
}

pub fn part_of_c(part: f64) -> Value {
    if part == 0.0 { 0.into() } else { format!("{}c", round_off_noise(part)).into() }
}

pub fn vector(vector: DVec2) -> Value {
    vector.to_array().map(number).into_iter().collect()
}

/// Parses a TOML literal, such as a field's example. Text that is not TOML becomes a string.
pub fn parse_literal(toml: &str) -> Value {
    toml.parse().unwrap_or_else(|_| toml.into())
}

/// The items of a list, however it is written.
pub fn items(list: Option<&Item>) -> impl Iterator<Item = &Item> {
    (0..).map_while(move |index: usize| list?.get(index))
}
