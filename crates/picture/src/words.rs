//! The few words that are part of a picture.

use propertime::{Goal, Window};
use propertime_level::Language;

/// Chooses between the two languages.
pub(crate) fn word(
    language: Language,
    english: &'static str,
    korean: &'static str,
) -> &'static str {
    if language == Language::Korean { korean } else { english }
}

/// A goal's conditions, one short phrase each.
pub fn goal_terms(goal: &Goal, c: f64, language: Language) -> Vec<String> {
    let term =
        |name: &str, window: Window, show: &dyn Fn(f64) -> String| match (window.min, window.max) {
            (Some(min), Some(max)) => Some(format!("{name} {} – {}", show(min), show(max))),
            (Some(min), None) => Some(format!("{name} ≥ {}", show(min))),
            (None, Some(max)) => Some(format!("{name} ≤ {}", show(max))),
            (None, None) => None,
        };
    let seconds = |value: f64| format!("{value} s");
    let part_of_c = |value: f64| format!("{}c", (1000.0 * value / c).round() / 1000.0);
    let terms = [
        term(word(language, "own time", "내 시간"), goal.own_time, &seconds),
        term(word(language, "world time", "세계 시간"), goal.world_time, &seconds),
        term(word(language, "speed", "속력"), goal.speed, &part_of_c),
    ];
    terms.into_iter().flatten().collect()
}
