//! Draws a plan on the world: where everything would go, and what would happen on the way.

use super::plan_panel::step_text;
use crate::words::{Words, speed_text};
use propertime::{Event, Fate, Obstacle, Who, World};
use propertime_level::plan::{Note, Rehearsal, Step};
use propertime_picture::{Pin, Scene, Way};
use std::collections::BTreeMap;

/// Only the first so many impacts get a pin, since a ball can rattle for ever.
const MOST_IMPACTS: usize = 12;
/// Only so many of a device's changes are written out, since it may blink.
const MOST_CHANGES: usize = 4;

/// Draws the paths and the notes of a rehearsal for `who`.
pub fn draw_rehearsal(
    scene: &mut Scene,
    rehearsal: &Rehearsal,
    (world, who): (&World, Who),
    words: &Words,
) {
    let mut paths: Vec<_> = rehearsal
        .paths()
        .map(|(id, path)| {
            let way = match world.pilots().find(|pilot| pilot.id() == id) {
                Some(pilot) if pilot.who() == who => Way::Own,
                Some(_) => Way::Twin,
                None => Way::Thing,
            };
            (way, path)
        })
        .collect();
    paths.sort_by_key(|path| std::cmp::Reverse(path.0 as u8));
    paths.into_iter().for_each(|(way, path)| scene.way(path, way));
    let (mut impacts, mut changes) = (0..MOST_IMPACTS, BTreeMap::<_, Vec<_>>::new());
    let mut last_speed = None;
    for &(event, note) in rehearsal.notes() {
        let pin = match note {
            Note::Impact(_, Obstacle::Object(_), speed) if impacts.next().is_some() => {
                // A rattle would say the same many times.
                let text = speed_text(speed, world.c());
                let is_news = last_speed.replace(text.clone()).as_ref() != Some(&text);
                scene.pin(event.position, Pin::Impact, is_news.then_some(text).as_slice());
                continue;
            }
            Note::Impact(..) if impacts.next().is_some() => Pin::Impact,
            Note::Goal(_) => Pin::Success,
            Note::Switched(id, is_on) => {
                changes.entry(id).or_default().push((event, is_on));
                continue;
            }
            Note::Blocked(_) => Pin::Trouble,
            Note::Decided(outcome) if outcome.fate != Fate::Won => Pin::Trouble,
            _ => continue,
        };
        scene.pin(event.position, pin, &[]);
    }
    for changes in changes.values() {
        let (event, is_on) = changes[changes.len() - 1];
        scene.pin(
            event.position,
            if is_on { Pin::Success } else { Pin::Trouble },
            &[spells_on(changes, words)],
        );
    }
}

/// The world times for which a device is on, from its changes in order.
fn spells_on(changes: &[(Event, bool)], words: &Words) -> String {
    let time = |event: &Event| format!("{:.1}", event.time);
    let shown = &changes[..changes.len().min(MOST_CHANGES + usize::from(!changes[0].1))];
    let spells = shown.split_inclusive(|change| !change.1).map(|spell| match spell {
        [(from, _), (until, _)] => {
            words.with("plan-between", &[("from", &time(from)), ("until", &time(until))])
        }
        _ => words.with(
            if spell[0].1 { "plan-from" } else { "plan-until" },
            &[("time", &time(&spell[0].0))],
        ),
    });
    let more = (shown.len() < changes.len()).then(|| "…".to_owned());
    spells.chain(more).collect::<Vec<_>>().join(", ")
}

/// Draws the waypoints. Each has its number, the pilot's clock on getting there, and what is done there.
pub fn draw_waypoints(
    scene: &mut Scene,
    (steps, current): (&[Step], Option<usize>),
    (rehearsal, who): (Option<&Rehearsal>, Who),
    (c, words): (f64, &Words),
) {
    let stops: Vec<_> = rehearsal.iter().flat_map(|rehearsal| rehearsal.stops(who)).collect();
    let places = steps.iter().enumerate().filter_map(|(index, step)| match *step {
        Step::Go { place, .. } => Some((index, place)),
        _ => None,
    });
    for (number, (index, place)) in (1..).zip(places) {
        let actions = steps[index + 1..].iter().take_while(|step| !matches!(step, Step::Go { .. }));
        let is_current = current
            .is_some_and(|current| (index..=index + actions.clone().count()).contains(&current));
        let clock = stops.get(index).map(|stop| format!("{:.1} s", stop.tau));
        let parts = [number.to_string()]
            .into_iter()
            .chain(clock)
            .chain(actions.map(|&step| step_text(step, c, words)));
        scene.pin(
            place,
            if is_current { Pin::Chosen } else { Pin::Waypoint },
            &[parts.collect::<Vec<_>>().join(" · ")],
        );
    }
    if let Some(stop) = current.and_then(|current| stops.get(current)) {
        scene.predicted_dials(&stop.dials);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use propertime_level::Language;

    #[test]
    fn a_devices_changes_read_as_the_times_for_which_it_is_on() {
        let text = |is_on_first: bool, count: u8| {
            let change = |index: u8| {
                (
                    Event::new(f64::from(index + 1), Default::default()),
                    index.is_multiple_of(2) == is_on_first,
                )
            };
            spells_on(&(0..count).map(change).collect::<Vec<_>>(), &Language::English.words())
        };
        assert_eq!(text(true, 1), "from 1.0 s");
        assert_eq!(text(false, 4), "until 1.0 s, 2.0 to 3.0 s, from 4.0 s");
        assert_eq!(text(true, 9), "1.0 to 2.0 s, 3.0 to 4.0 s, …");
    }
}
