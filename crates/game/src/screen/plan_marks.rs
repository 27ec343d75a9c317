//! Draws a plan on the world: where everything would go, and what would happen on the way.

use super::plan_panel::step_text;
use crate::words::Words;
use propertime::{Fate, Who, World};
use propertime_level::plan::{Note, Rehearsal, Step};
use propertime_picture::{Pin, Scene, Way};

/// Only the first so many impacts get a pin, since a ball can rattle for ever.
const MOST_IMPACTS: usize = 12;

/// Draws the paths and the notes of a rehearsal for `who`.
pub fn draw_rehearsal(scene: &mut Scene, rehearsal: &Rehearsal, (world, who): (&World, Who)) {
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
    let mut impacts = 0..MOST_IMPACTS;
    for &(event, note) in rehearsal.notes() {
        let pin = match note {
            Note::Impact(..) if impacts.next().is_some() => Pin::Impact,
            Note::Goal(_) | Note::Opened(_) => Pin::Success,
            Note::Blocked(_) => Pin::Trouble,
            Note::Decided(outcome) if outcome.fate != Fate::Won => Pin::Trouble,
            _ => continue,
        };
        scene.pin(event.position, pin, &[]);
    }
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
