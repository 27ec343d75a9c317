//! Flashes, as the streaks that they leave in the eye. One that comes head-on is seen all at once.

use super::Session;
use super::prediction::Prediction;
use super::remote_body::RemoteBody;
use super::world::retarded_time;
use crate::input::Input;
use crate::keyframe::{GREEN_GAMMA, shot};
use crate::protocol::{TrackKind, seconds};
use crate::room::{AFTERGLOW, flight_time};
use crate::{Mode, SendReason};
use propertime::{DVec2, Event};

const BEAM_POINTS: u32 = 8;

/// The stretch of a flash's path that the player has seen in the last 0.3 seconds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Beam {
    /// Places in the level from its tail to its head, each with its brightness from 0 to 1.
    pub points: Vec<(DVec2, f64)>,
    /// The flash's frequency in the world's frame, as a multiple of green light's.
    pub frequency: f64,
}

/// The beams seen from the player's event `here`, including its own shots that are still unconfirmed.
pub fn visible(session: &mut Session, here: Event, prediction: Option<&Prediction>) -> Vec<Beam> {
    let units = session.units;
    let predicted = |&(time, ref input): &(_, Input)| {
        let (Input::Fire(angle), Mode::Tag) = (input, session.rules.mode()) else { return None };
        let (frame, mut body) = (
            prediction?.past(seconds(time))?.frame,
            RemoteBody::new(TrackKind::Flash, SendReason::InView),
        );
        body.push(shot(time, &frame, angle.direction(), &units), here, &units);
        let direction =
            body.trajectory.as_ref()?.worldline.last().start().velocity.beta().normalize();
        body.ended =
            Some(seconds(time) + flight_time(&session.rules, frame.origin.position, direction));
        Some(body)
    };
    let mut own_shots: Vec<_> = session.pending.iter().filter_map(predicted).collect();
    let beam = |body: &mut RemoteBody| {
        let (since, end, trajectory) =
            (body.since(), body.ended.unwrap_or(f64::INFINITY), body.trajectory.as_mut()?);
        let [tail, head] = [AFTERGLOW, 0.0].map(|ago| {
            retarded_time(trajectory, since, Event::new(here.time - ago, here.position), &units)
                .max(since)
                .min(end)
        });
        let point = |step: u32| {
            let event = trajectory
                .at(tail + (head - tail) * f64::from(step) / f64::from(BEAM_POINTS), &units)
                .frame
                .origin;
            let ago =
                here.time - event.time - units.spacetime.light_time(event.position, here.position);
            (event.position, (1.0 - ago / AFTERGLOW).clamp(0.0, 1.0))
        };
        let points = (head > tail).then(|| (0..=BEAM_POINTS).map(point).collect())?;
        Some(Beam {
            points,
            frequency: trajectory.at(head, &units).frame.velocity.gamma() / GREEN_GAMMA,
        })
    };
    session
        .tracks
        .values_mut()
        .filter(|body| body.kind == TrackKind::Flash)
        .chain(&mut own_shots)
        .filter_map(beam)
        .collect()
}
