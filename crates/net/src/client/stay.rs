//! What a client has been told since its welcome.

use super::Standing;
use super::clock::Clock;
use super::tracks::Known;
use crate::course::{Course, Units};
use crate::protocol::{
    Doing, Frame, Input, Kind, Millis, Record, SeatId, TrackId, Welcome, seconds,
};
use crate::{Areas, Refusal, Rules, limits};
use propertime::{DVec2, Event};
use std::collections::{BTreeMap, VecDeque};

/// From a welcome until the connection ends.
#[derive(Clone, Debug)]
pub struct Stay {
    pub rules: Rules,
    pub units: Units,
    pub clock: Clock,
    pub standing: Standing,
    pub areas: Areas,
    pub centre: [i64; 2],
    pub tracks: BTreeMap<TrackId, Known>,
    pub own: Option<TrackId>,
    pub names: BTreeMap<SeatId, String>,
    /// The latest frame's time, and the local time at which it came.
    pub latest: (Millis, f64),
    /// What the room has not yet carried out.
    pub pending: VecDeque<(Millis, Input)>,
    pub done: u8,
    /// The last order that it has, and what the ship makes of that.
    pub obeyed: (Option<Input>, Doing),
    pub last_pulse: Option<(f64, DVec2)>,
}

/// No room runs for a century.
fn checked(time: Millis) -> Result<f64, Refusal> {
    Some(seconds(time)).filter(|&time| time < 3e9).ok_or(Refusal::Garbage)
}

impl Stay {
    pub fn new(
        welcome: &Welcome,
        rules: Rules,
        now: f64,
        round_trip: f64,
    ) -> Result<Self, Refusal> {
        Ok(Self {
            units: rules.units(),
            rules,
            clock: Clock::new(checked(welcome.time)?, now, round_trip),
            standing: Standing { seat: welcome.seat, ..Standing::default() },
            areas: Areas::default(),
            centre: [0; 2],
            tracks: BTreeMap::new(),
            own: None,
            names: BTreeMap::new(),
            latest: (welcome.time, now),
            pending: VecDeque::new(),
            done: 0,
            obeyed: (None, Doing::Nothing),
            last_pulse: None,
        })
    }

    /// As the room has it, at the latest frame.
    pub fn own_moment(&mut self) -> Option<propertime::spacetime::Moment> {
        let mut moment =
            self.tracks.get_mut(&self.own?)?.line.as_mut()?.at(seconds(self.latest.0), &self.units);
        moment.frame.origin.time = seconds(self.latest.0);
        Some(moment).filter(|moment| {
            moment.frame.origin.position.is_finite() && moment.frame.velocity.gamma() < 1e12
        })
    }

    fn follow(&mut self, id: TrackId, course: Course, here: Event) -> Result<(), Refusal> {
        let (known, course) =
            (self.tracks.get_mut(&id), course.mirrored(self.latest.0, self.centre));
        known
            .is_some_and(|known| known.push(course, here, &self.units))
            .then_some(())
            .ok_or(Refusal::Garbage)
    }

    pub fn take(&mut self, frame: Frame, now: f64, is_blind: bool) -> Result<(), Refusal> {
        let time = checked(frame.time)?;
        self.clock.note_frame(time, now);
        (self.latest, self.obeyed.1) = ((frame.time, now), frame.doing);
        let done =
            usize::from(frame.done.wrapping_sub(std::mem::replace(&mut self.done, frame.done)));
        let mut orders = self
            .pending
            .drain(..done.min(self.pending.len()))
            .filter(|input| !matches!(input.1, Input::Fire(_) | Input::Use | Input::Thrust(None)));
        self.obeyed.0 = orders.next_back().map(|order| order.1).or(self.obeyed.0);
        drop(orders);
        let here = self
            .own_moment()
            .map_or(Event::new(f64::NEG_INFINITY, DVec2::ZERO), |moment| moment.frame.origin);
        for record in frame.records {
            match record {
                Record::Areas { centre, radii: [near, far], round_trip } => {
                    (self.centre, self.areas.b.centre) = (centre, self.units.place(centre));
                    (self.areas.a.radius, self.areas.b.radius) = (near.into(), far.into());
                    self.clock.round_trip = seconds(round_trip).min(limits::ROUND_TRIP);
                    self.standing.round_trip = self.clock.round_trip;
                }
                Record::Enter(_, kind, ..)
                    if is_blind && kind != Kind::Ship(self.standing.seat) => {}
                Record::Course(id, _) | Record::Note(id, ..)
                    if is_blind && Some(id) != self.own => {}
                Record::Enter(id, kind, reason, course) => {
                    // An earlier player's ship may still be in sight under the same seat.
                    if kind == Kind::Ship(self.standing.seat) && reason == crate::Reason::Affects {
                        self.own = Some(id);
                    }
                    self.tracks.insert(id, Known::new(kind, reason));
                    self.follow(id, course, here)?;
                }
                Record::Course(id, course) => self.follow(id, course, here)?,
                Record::Note(id, age, note) => self
                    .tracks
                    .get_mut(&id)
                    .ok_or(Refusal::Garbage)?
                    .note(frame.time.saturating_sub(age), note),
                Record::Drop(ids) => ids.iter().for_each(|id| drop(self.tracks.remove(id))),
                Record::Name(seat, name) => drop(self.names.insert(seat, name)),
                Record::Board { mut scores, players, withheld } => {
                    scores.sort_by_key(|score| (std::cmp::Reverse(score.points), score.seat));
                    (self.standing.scores, self.standing.players, self.standing.withheld) =
                        (scores, players, withheld);
                }
                Record::TaggedBy(seat) => self.standing.tagged = Some((seat, time)),
                Record::RingsTaken(rings) => self.standing.rings = rings,
            }
        }
        Ok(())
    }
}
