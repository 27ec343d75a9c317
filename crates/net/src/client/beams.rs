//! Flashes, as the streaks that they leave in the eye. One that comes head-on is seen all at once.

use super::Stay;
use super::mirror::seen_time;
use super::prediction::Prediction;
use super::tracks::Known;
use crate::course::{GREEN_GAMMA, shot};
use crate::protocol::{Input, Kind, seconds};
use crate::room::{AFTERGLOW, flight_time};
use crate::{Mode, Reason};
use propertime::{DVec2, Event};

const BEAM_POINTS: u32 = 8;

/// The stretch of a flash's path that has been seen in the last moments.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Beam {
    /// Places in the level from its tail to its head, each with its brightness from 0 to 1.
    pub points: Vec<(DVec2, f64)>,
    /// In the world's frame, as a multiple of green's.
    pub frequency: f64,
}

/// As seen from `here`, with the player's own shots that the room has yet to confirm.
pub fn in_sight(stay: &mut Stay, here: Event, prediction: Option<&Prediction>) -> Vec<Beam> {
    let units = stay.units;
    let foreseen = |&(time, input): &(_, Input)| {
        let (Input::Fire(angle), Mode::Tag) = (input, stay.rules.mode()) else { return None };
        let (frame, mut known) =
            (prediction?.past(seconds(time))?.frame, Known::new(Kind::Flash, Reason::InView));
        known.push(shot(time, &frame, angle.direction(), &units), here, &units);
        let way = known.line.as_ref()?.worldline.last().start().velocity.beta().normalize();
        known.ended = Some(seconds(time) + flight_time(&stay.rules, frame.origin.position, way));
        Some(known)
    };
    let mut own_shots: Vec<_> = stay.pending.iter().filter_map(foreseen).collect();
    let beam = |known: &mut Known| {
        let (since, end, line) =
            (known.since(), known.ended.unwrap_or(f64::INFINITY), known.line.as_mut()?);
        let [tail, head] = [AFTERGLOW, 0.0].map(|ago| {
            seen_time(line, since, Event::new(here.time - ago, here.position), &units)
                .max(since)
                .min(end)
        });
        let point = |step: u32| {
            let event = line
                .at(tail + (head - tail) * f64::from(step) / f64::from(BEAM_POINTS), &units)
                .frame
                .origin;
            let ago =
                here.time - event.time - units.spacetime.light_time(event.position, here.position);
            (event.position, (1.0 - ago / AFTERGLOW).clamp(0.0, 1.0))
        };
        let points = (head > tail).then(|| (0..=BEAM_POINTS).map(point).collect())?;
        Some(Beam { points, frequency: line.at(head, &units).frame.velocity.gamma() / GREEN_GAMMA })
    };
    stay.tracks
        .values_mut()
        .filter(|known| known.kind == Kind::Flash)
        .chain(&mut own_shots)
        .filter_map(beam)
        .collect()
}
