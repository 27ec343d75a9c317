//! What a client has been told since its welcome.

use super::RoomStatus;
use super::clock::Clock;
use super::remote_body::RemoteBody;
use crate::keyframe::{Keyframe, Units};
use crate::protocol::{
    Input, Millis, Record, SeatId, ServerFrame, ShipState, TrackId, TrackKind, Welcome, seconds,
};
use crate::{Areas, Refusal, Rules, limits};
use propertime::{DVec2, Event};
use std::collections::{BTreeMap, VecDeque};

/// A client's state from one welcome until the next.
#[derive(Clone, Debug)]
pub struct Session {
    pub rules: Rules,
    pub units: Units,
    pub clock: Clock,
    pub status: RoomStatus,
    pub areas: Areas,
    /// The centre of area B in quanta, to which keyframes on the wire are relative.
    pub centre: [i64; 2],
    pub tracks: BTreeMap<TrackId, RemoteBody>,
    pub own: Option<TrackId>,
    pub names: BTreeMap<SeatId, String>,
    /// The latest frame's time, and the local time at which it came.
    pub latest: (Millis, f64),
    /// The inputs that the room has not yet acknowledged, each with its world time.
    pub pending: VecDeque<(Millis, Input)>,
    /// The latest frame's count of applied inputs, modulo 256.
    pub inputs_applied: u8,
    /// The last thrust, brake or cruise that the room has applied, and the ship's state in the latest
    /// frame.
    pub last_steering: (Option<Input>, ShipState),
    /// The local time of the last heartbeat, and the facing that it carried.
    pub last_heartbeat: Option<(f64, DVec2)>,
}

/// Converts a time from the room to seconds. One of about a century or more is rejected as garbage.
fn checked_seconds(time: Millis) -> Result<f64, Refusal> {
    Some(seconds(time)).filter(|&time| time < 3e9).ok_or(Refusal::Garbage)
}

impl Session {
    pub fn new(
        welcome: &Welcome,
        rules: Rules,
        now: f64,
        round_trip: f64,
    ) -> Result<Self, Refusal> {
        Ok(Self {
            units: rules.units(),
            rules,
            clock: Clock::new(checked_seconds(welcome.time)?, now, round_trip),
            status: RoomStatus { seat: welcome.seat, ..RoomStatus::default() },
            areas: Areas::default(),
            centre: [0; 2],
            tracks: BTreeMap::new(),
            own: None,
            names: BTreeMap::new(),
            latest: (welcome.time, now),
            pending: VecDeque::new(),
            inputs_applied: 0,
            last_steering: (None, ShipState::Coasting),
            last_heartbeat: None,
        })
    }

    /// The player's ship at the time of the latest frame, as the room has sent it.
    pub fn own_moment(&mut self) -> Option<propertime::spacetime::Moment> {
        let mut moment = self
            .tracks
            .get_mut(&self.own?)?
            .trajectory
            .as_mut()?
            .at(seconds(self.latest.0), &self.units);
        moment.frame.origin.time = seconds(self.latest.0);
        Some(moment).filter(|moment| {
            moment.frame.origin.position.is_finite() && moment.frame.velocity.gamma() < 1e12
        })
    }

    fn add_keyframe(
        &mut self,
        id: TrackId,
        keyframe: Keyframe,
        here: Event,
    ) -> Result<(), Refusal> {
        let (body, keyframe) =
            (self.tracks.get_mut(&id), keyframe.toggle_relative(self.latest.0, self.centre));
        body.is_some_and(|body| body.push(keyframe, here, &self.units))
            .then_some(())
            .ok_or(Refusal::Garbage)
    }

    pub fn apply_frame(
        &mut self,
        frame: ServerFrame,
        now: f64,
        ignores_others: bool,
    ) -> Result<(), Refusal> {
        let time = checked_seconds(frame.time)?;
        self.clock.record_frame(time, now);
        (self.latest, self.last_steering.1) = ((frame.time, now), frame.ship_state);
        let inputs_applied = usize::from(
            frame
                .inputs_applied
                .wrapping_sub(std::mem::replace(&mut self.inputs_applied, frame.inputs_applied)),
        );
        let mut steering = self
            .pending
            .drain(..inputs_applied.min(self.pending.len()))
            .filter(|input| !matches!(input.1, Input::Fire(_) | Input::Use | Input::Thrust(None)));
        self.last_steering.0 = steering.next_back().map(|input| input.1).or(self.last_steering.0);
        drop(steering);
        let here = self
            .own_moment()
            .map_or(Event::new(f64::NEG_INFINITY, DVec2::ZERO), |moment| moment.frame.origin);
        for record in frame.records {
            match record {
                Record::Areas { centre, radii: [near, far], round_trip } => {
                    (self.centre, self.areas.b.centre) = (centre, self.units.place(centre));
                    (self.areas.a.radius, self.areas.b.radius) = (near.into(), far.into());
                    self.clock.round_trip = seconds(round_trip).min(limits::ROUND_TRIP);
                    self.status.round_trip = self.clock.round_trip;
                }
                Record::Enter(_, kind, ..)
                    if ignores_others && kind != TrackKind::Ship(self.status.seat) => {}
                Record::Keyframe(id, _) | Record::StateChange(id, ..)
                    if ignores_others && Some(id) != self.own => {}
                Record::Enter(id, kind, reason, keyframe) => {
                    // An earlier player's ship may still be in sight under the same seat.
                    if kind == TrackKind::Ship(self.status.seat)
                        && reason == crate::SendReason::Affects
                    {
                        self.own = Some(id);
                    }
                    self.tracks.insert(id, RemoteBody::new(kind, reason));
                    self.add_keyframe(id, keyframe, here)?;
                }
                Record::Keyframe(id, keyframe) => self.add_keyframe(id, keyframe, here)?,
                Record::StateChange(id, age, change) => self
                    .tracks
                    .get_mut(&id)
                    .ok_or(Refusal::Garbage)?
                    .apply_change(frame.time.saturating_sub(age), change),
                Record::Drop(ids) => ids.iter().for_each(|id| drop(self.tracks.remove(id))),
                Record::Name(seat, name) => drop(self.names.insert(seat, name)),
                Record::Scoreboard { mut scores, players, withheld } => {
                    scores.sort_by_key(|score| (std::cmp::Reverse(score.points), score.seat));
                    (self.status.scores, self.status.players, self.status.withheld) =
                        (scores, players, withheld);
                }
                Record::TaggedBy(seat) => self.status.tagged = Some((seat, time)),
                Record::RingsTaken(rings) => self.status.rings = rings,
            }
        }
        Ok(())
    }
}
