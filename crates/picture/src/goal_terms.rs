//! A goal's conditions, in words.

use propertime::{Goal, Who, Window};
use propertime_level::Language;

/// A goal's conditions, one short phrase each.
pub fn goal_terms(goal: &Goal, c: f64, language: Language) -> Vec<String> {
    let term =
        |name: String, window: Window, show: &dyn Fn(f64) -> String| match (window.min, window.max)
        {
            (Some(min), Some(max)) => Some(format!("{name} {} – {}", show(min), show(max))),
            (Some(min), None) => Some(format!("{name} ≥ {}", show(min))),
            (None, Some(max)) => Some(format!("{name} ≤ {}", show(max))),
            (None, None) => None,
        };
    let seconds = |value: f64| format!("{value} s");
    let part_of_c = |value: f64| format!("{}c", (1000.0 * value / c).round() / 1000.0);
    let terms = [
        (goal.who == Who::Twin).then(|| language.words().get("picture-for-the-twin")),
        term(language.words().get("own-time"), goal.own_time, &seconds),
        term(language.words().get("world-time"), goal.world_time, &seconds),
        term(language.words().get("speed"), goal.speed, &part_of_c),
    ];
    terms.into_iter().flatten().collect()
}
