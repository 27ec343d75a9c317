//! Shows each ship's jump, load and rope, as their light has brought them.

use super::Session;
use super::prediction::Prediction;
use super::remote_body::RemoteBody;
use super::world::retarded_time;
use crate::keyframe::Units;
use crate::protocol::{TrackId, TrackKind};
use propertime::Event;
use propertime::multiplayer::{PartId, Replica};
use propertime::spacetime::{Frame, Moment, Worldline};

/// The player's own ship in a replica.
const OWN_PART: PartId = 0;

/// The world time at which the light that reaches `here` left a body.
fn seen_at(body: &mut RemoteBody, here: Event, units: &Units) -> f64 {
    let since = body.since();
    body.trajectory
        .as_mut()
        .map_or(since, |trajectory| retarded_time(trajectory, since, here, units))
}

/// The worldline of the hook of a ship that is seen from `here`, and the reading of its clock at which it ends.
fn seen_hook(
    session: &mut Session,
    hooks: &[(TrackId, TrackId)],
    ship: TrackId,
    here: Event,
) -> Option<(Worldline, Option<f64>)> {
    let units = session.units;
    hooks.iter().filter(|hook| hook.1 == ship).find_map(|(id, _)| {
        let hook = session.tracks.get_mut(id)?;
        let (seen, since, ended) = (seen_at(hook, here, &units), hook.since(), hook.ended);
        let trajectory = hook
            .trajectory
            .as_mut()
            .filter(|_| seen > since && ended.is_none_or(|end| seen < end))?;
        trajectory.at(here.time, &units);
        Some((trajectory.worldline.clone(), ended.map(|end| trajectory.at(end, &units).tau)))
    })
}

/// `ships` has the other players' tracks, each with its body in the replica.
pub fn show(
    replica: &mut Replica,
    session: &mut Session,
    ships: impl Iterator<Item = (TrackId, PartId)>,
    (own, prediction): (Moment, Option<&Prediction>),
) {
    let (here, units) = (own.frame.origin, session.units);
    let thrower = |(&id, body): (&TrackId, &RemoteBody)| {
        if let TrackKind::Hook(ship) = body.kind { Some((id, ship)) } else { None }
    };
    let hooks: Vec<_> = session.tracks.iter().filter_map(thrower).collect();
    for (track, part) in ships.chain(session.own.map(|own| (own, OWN_PART))) {
        let Some(ship) = session.tracks.get_mut(&track) else { continue };
        let prediction = prediction.filter(|_| part == OWN_PART);
        let seen = if part == OWN_PART || ship.poses.is_empty() {
            here.time
        } else {
            seen_at(ship, here, &units)
        };
        let load = ship.pose_at(seen).load;
        let takeoffs = ship.poses.iter().filter_map(|pose| pose.1.takeoff);
        let foreseen = prediction.and_then(Prediction::takeoff);
        // A jump that is foreseen stands in for the room's account of the same one.
        replica.pose(
            part,
            load,
            foreseen.map_or_else(|| takeoffs.collect(), |takeoff| vec![takeoff]),
        );
        if let Some(load) = load.filter(|_| part == OWN_PART) {
            hold(replica, session, load, own);
        }
        let foreseen = prediction.and_then(Prediction::hook).map(|hook| {
            (
                hook.worldline.clone(),
                hook.ended.map(|end| hook.worldline.at_time(end, units.spacetime.c()).tau),
            )
        });
        match (replica.hook_of(part), foreseen.or_else(|| seen_hook(session, &hooks, track, here)))
        {
            (Some(hook), Some((worldline, ends))) => replica.show(hook, worldline, ends),
            (hook, _) => hook.into_iter().for_each(|hook| replica.hide(hook)),
        }
    }
}

/// Puts the player's load where its ship is drawn, which is ahead of where the room has either.
fn hold(replica: &mut Replica, session: &mut Session, load: PartId, own: Moment) {
    let units = session.units;
    let body = session.tracks.values_mut().find(|body| body.kind == TrackKind::Part(load));
    if let Some(trajectory) = body.and_then(|body| body.trajectory.as_mut()) {
        let Moment { frame, tau } = trajectory.at(own.frame.origin.time, &units);
        replica.show(
            load,
            Worldline::new(units.spacetime.glide(
                Frame { turn: frame.turn, ..own.frame },
                tau,
                0.0,
            )),
            None,
        );
    }
}
