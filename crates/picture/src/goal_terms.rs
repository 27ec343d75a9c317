//! What goals and devices ask for, in words.

use propertime::{Goal, View, Who, Window};
use propertime_level::{Colour, Language, Look, Symbol};

/// The goal that the observer must reach next, or the player if the observer is no pilot.
pub(crate) fn next_goal<'v>(view: &'v View) -> Option<&'v Goal> {
    view.world().pilots().min_by_key(|pilot| Some(pilot.id()) != view.observer())?.next_goal()
}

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

/// The frequencies that a device accepts or sends, for those who cannot go by hue.
pub(crate) fn colour_terms(look: &Look) -> Vec<String> {
    let bound =
        |bound: Option<f64>| bound.map_or(String::new(), |frequency| format!("{frequency:.2}"));
    let sent = match (look.symbol, look.colour) {
        (Some(Symbol::Lamp | Symbol::Laser), Some(Colour::Pure(frequency))) => Some(frequency),
        (Some(Symbol::Lamp), None) => Some(1.0),
        (Some(Symbol::Laser), None) => Some(0.5),
        _ => None,
    };
    let accepted = look.band.map(|band| format!("f {} – {}", bound(band.min), bound(band.max)));
    accepted.into_iter().chain(sent.map(|frequency| format!("f {frequency:.2}"))).collect()
}
