//! The ticks along one axis of a graph.

use crate::round_step;
use propertime_level::units::{Unit, significant, trimmed};

/// The title of an axis, with its unit.
pub fn title(name: &str, unit: &Unit) -> String {
    if unit.name.is_empty() || name.is_empty() {
        format!("{name}{}", unit.name)
    } else {
        format!("{name} ({})", unit.name)
    }
}

/// A multiple of `step`, with just the digits that tell it from its neighbours.
pub fn tick_label(value: f64, step: f64) -> String {
    let digits =
        (value.abs().max(step).log10() + 1e-9).floor() - (step.log10() + 1e-9).floor() + 1.0;
    trimmed(&significant(value, digits.clamp(1.0, 15.0) as usize)).replace('-', "−")
}

/// The round values from `low` to `high` that are at least `least` apart, unless that leaves fewer than two. All are in SI, each with its label in `unit`.
pub fn ticks([low, high]: [f64; 2], least: f64, unit: &Unit) -> Vec<(f64, String)> {
    let step = round_step(least / unit.size).min(round_step((high - low) / 5.0 / unit.size));
    let (first, last) = ((low / unit.size / step - 1e-9).ceil(), high / unit.size / step + 1e-9);
    let counts = (0..400).map(|count| first + f64::from(count)).take_while(|&count| count <= last);
    let mut ticks: Vec<_> =
        counts.map(|count| (count * step * unit.size, tick_label(count * step, step))).collect();
    ticks.dedup();
    ticks
}
