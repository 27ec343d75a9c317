//! What a client has been told since its welcome.

use super::clock::Clock;
use super::remote_body::RemoteBody;
use super::{Finish, RoomStatus};
use crate::input::{Allowance, Input};
use crate::keyframe::{Keyframe, Units};
use crate::protocol::{
    Flight, Millis, Record, SeatId, ServerFrame, ShipState, TrackId, TrackKind, seconds,
};
use crate::{Areas, Refusal, Rules, limits};
use propertime::{DVec2, Event};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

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
    pub away: BTreeSet<SeatId>,
    pub is_stored: bool,
    pub allowance: Allowance,
    /// The latest frame's time, and the local time at which it came.
    pub latest: (Millis, f64),
    /// The inputs that the room has not yet acknowledged, each with its world time.
    pub pending: VecDeque<(Millis, Input)>,
    /// How many inputs the room has applied.
    pub inputs_applied: usize,
    pub controls: Controls,
}

/// What the player's ship is doing in the latest frame, which its worldline does not tell.
#[derive(Clone, Debug, Default)]
pub struct Controls {
    pub state: ShipState,
    /// The last thrust, brake, cruise or route that the room has applied; and likewise the throttle and the reel.
    pub steering: Option<Input>,
    pub held: [Option<Input>; 2],
    /// While it is in the air or has its hook out, the rest length of any rope.
    pub aloft: Option<Option<f32>>,
}

impl Controls {
    fn note(&mut self, input: Input) {
        match input {
            Input::Thrust(Some(_)) | Input::Brake | Input::Cruise(..) | Input::Route(_) => {
                self.steering = Some(input)
            }
            Input::Throttle(_) => self.held[0] = Some(input),
            Input::Reel(_) => self.held[1] = Some(input),
            _ => {}
        }
    }

    /// Whether it is in the middle of something that a new prediction could not take up exactly.
    pub fn is_busy(&self) -> bool {
        self.aloft.is_some()
            || (self.state == ShipState::FollowingInput
                && matches!(self.steering, Some(Input::Route(_))))
    }
}

/// Converts a time from the room to seconds. One of about a century or more is rejected as garbage.
fn checked_seconds(time: Millis) -> Result<f64, Refusal> {
    Some(seconds(time)).filter(|&time| time < 3e9).ok_or(Refusal::Garbage)
}

impl Session {
    pub fn new(welcome: &Flight, rules: Rules, now: f64, round_trip: f64) -> Result<Self, Refusal> {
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
            away: BTreeSet::new(),
            is_stored: true,
            allowance: Allowance::default(),
            latest: (welcome.time, now),
            pending: VecDeque::new(),
            inputs_applied: 0,
            controls: Controls::default(),
        })
    }

    /// The player's ship at the time of the latest frame, as the room has sent it; `None` once it has ended.
    pub fn own_moment(&mut self) -> Option<propertime::spacetime::Moment> {
        let ship = self.tracks.get_mut(&self.own?).filter(|ship| ship.ended.is_none())?;
        let mut moment = ship.trajectory.as_mut()?.at(seconds(self.latest.0), &self.units);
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

    /// Returns the frame's time.
    pub fn apply_frame(
        &mut self,
        frame: ServerFrame,
        now: f64,
        ignores_others: bool,
    ) -> Result<Millis, Refusal> {
        let time = checked_seconds(frame.time)?;
        self.clock.record_frame(time, now);
        (self.latest, self.controls.state, self.controls.aloft) =
            ((frame.time, now), frame.ship_state, None);
        let applied = usize::from(frame.inputs_applied.wrapping_sub(self.inputs_applied as u8));
        self.inputs_applied += applied;
        self.pending
            .drain(..applied.min(self.pending.len()))
            .for_each(|input| self.controls.note(input.1));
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
                        // A new ship starts with its controls at rest.
                        if self.own.replace(id).is_some() {
                            self.controls.held = Default::default();
                        }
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
                Record::Name(seat, name) => {
                    self.names.insert(seat, name);
                    self.away.remove(&seat);
                }
                Record::Away(seat, true) => _ = self.away.insert(seat),
                Record::Away(seat, false) => _ = self.away.remove(&seat),
                Record::Lost(fate) => self.status.lost = Some((fate, time)),
                Record::Aloft(rope) => self.controls.aloft = Some(rope),
                Record::Stored(is_stored) => self.is_stored = is_stored,
                Record::Finished(seat, round, place) => {
                    self.status.finishes.retain(|finish| {
                        finish.round >= round && (finish.round, finish.place) != (round, place)
                    });
                    self.status.finishes.push(Finish { seat, round, place });
                    self.status.finishes.sort_by_key(|finish| finish.place);
                }
                Record::Scoreboard { mut scores, players, withheld } => {
                    scores.sort_by_key(|score| (std::cmp::Reverse(score.points), score.seat));
                    (self.status.scores, self.status.players, self.status.withheld) =
                        (scores, players, withheld);
                }
                Record::TaggedBy(seat) => self.status.tagged = Some((seat, time)),
                Record::RingsTaken(rings) => self.status.rings = rings,
            }
        }
        Ok(frame.time)
    }
}
