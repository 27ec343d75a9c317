//! Watches the pilots' worldlines for goals and pits, and keeps the outcome.

use super::state::Pilot;
use crate::Event;
use crate::body::Bodies;
use crate::common::{
    Fate, Found, Goal, Happening, Look, ObjectId, Outcome, Scenery, Stamp, Who, first_time,
    first_time_of_all,
};
use crate::physics::Physics;

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

/// A search for a ring or a pit takes steps of this part of the ring's radius, or of the pilot's size.
const STRIDE: f64 = 0.05;

/// A goal's input, as light brings it to the goal.
#[derive(Clone, Debug)]
struct GoalSignal {
    source: Option<ObjectId>,
    /// Its value before the first of `arrivals`, which are the world times at which it changes.
    was_on: bool,
    arrivals: VecDeque<f64>,
}

impl GoalSignal {
    const OPEN: Self = Self { source: None, was_on: true, arrivals: VecDeque::new() };

    /// The condition that it is on.
    fn look(&self, time: f64) -> Look {
        let arrived = self.arrivals.partition_point(|&arrival| arrival <= time);
        let lasts = self.arrivals.get(arrived).map_or(f64::INFINITY, |next| next - time);
        Look::lasting(self.was_on ^ (arrived % 2 == 1), lasts)
    }
}

/// When a goal hears of a change. What a device is set to at the start, it has been for ever.
fn arrival(bodies: &Bodies, sent: Event, goal: &Goal) -> f64 {
    if sent.time <= 0.0 {
        0.0
    } else {
        sent.time + bodies.spacetime().light_time(sent.position, goal.position)
    }
}

/// How far the player and the twin have got.
#[derive(Clone, Debug)]
pub struct Progress {
    scenery: Arc<Scenery>,
    /// The input of each goal.
    signals: Vec<GoalSignal>,
    withdrawn: BTreeSet<usize>,
    /// When each goal was reached, the earliest first.
    reached: Vec<Stamp>,
    /// How many of its own goals each pilot has reached, in the order of [`Who::ALL`].
    taken: [usize; 2],
    outcome: Option<Outcome>,
}

impl Progress {
    pub fn new(scenery: Arc<Scenery>) -> Self {
        let signals = vec![GoalSignal::OPEN; scenery.goals.len()];
        Self {
            scenery,
            signals,
            withdrawn: BTreeSet::new(),
            reached: Vec::new(),
            taken: [0; 2],
            outcome: None,
        }
    }

    /// Takes on scenery that has other walls or pits, or more goals.
    pub fn set_scenery(&mut self, scenery: Arc<Scenery>) {
        self.signals.resize(scenery.goals.len(), GoalSignal::OPEN);
        self.scenery = scenery;
    }

    /// Takes out a goal that has not been reached, and returns whether there was one. It keeps its index.
    pub fn withdraw(&mut self, goal: usize) -> bool {
        let is_left =
            Who::ALL.into_iter().any(|who| self.goals_left(who).any(|left| left.0 == goal));
        is_left && self.withdrawn.insert(goal)
    }

    /// The devices that goals listen to.
    pub fn sources(&self) -> impl Iterator<Item = ObjectId> {
        self.signals.iter().filter_map(|signal| signal.source)
    }

    /// Keeps a goal shut except while the output of the device `source` is on.
    /// `changes` are the events at which that has changed so far.
    pub fn wire(
        &mut self,
        bodies: &Bodies,
        goal: usize,
        source: ObjectId,
        changes: impl Iterator<Item = Event>,
    ) {
        let arrivals =
            changes.map(|sent| arrival(bodies, sent, &self.scenery.goals[goal])).collect();
        self.signals[goal] = GoalSignal { source: Some(source), was_on: false, arrivals };
    }

    pub fn reached(&self) -> &[Stamp] {
        &self.reached
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The goals that a pilot has yet to reach, in order, each with its index.
    pub fn goals_left(&self, who: Who) -> impl Iterator<Item = (usize, &Goal)> {
        let goals = self.scenery.goals.iter().enumerate();
        goals
            .filter(move |(index, goal)| goal.who == who && !self.withdrawn.contains(index))
            .skip(self.taken[who as usize])
    }

    /// Shows the player as having reached this many goals, and the twin all, for a replica.
    pub fn show_reached(&mut self, count: usize, at: Stamp) {
        self.reached.resize(count.min(self.scenery.goals.len()), at);
        self.taken = [self.reached.len(), usize::MAX];
    }

    /// Sends a change of a device's output on its way to the goals that listen to it, and returns whether any does.
    pub(super) fn receive_signal(
        &mut self,
        bodies: &Bodies,
        source: ObjectId,
        sent: Event,
    ) -> bool {
        let mut is_heard = false;
        let wired = self.signals.iter_mut().zip(&self.scenery.goals);
        for (signal, goal) in wired.filter(|(signal, _)| signal.source == Some(source)) {
            while signal.arrivals.pop_front_if(|arrival| *arrival <= bodies.now()).is_some() {
                signal.was_on ^= true;
            }
            signal.arrivals.push_back(arrival(bodies, sent, goal));
            is_heard = true;
        }
        is_heard
    }

    /// Records the level's outcome and returns the report of it, unless there already is one.
    pub(super) fn conclude(&mut self, outcome: Outcome) -> Option<Happening> {
        self.outcome.is_none().then(|| Happening::Decided(*self.outcome.insert(outcome)))
    }

    /// Takes the goal that a pilot has reached, if any. Returns the pilot's fate if it has won or has
    /// fallen into a pit.
    pub(super) fn check(&mut self, physics: &mut Physics, pilot: &Pilot) -> Option<Fate> {
        let bodies = &physics.bodies;
        let (now, instant) = (Found::At(bodies.now()), (bodies.now(), bodies.now()));
        if self.first_fall(bodies, pilot, instant) == now {
            return Some(Fate::Fell);
        }
        let who = pilot.who?;
        let (index, _) = self
            .goals_left(who)
            .next()
            .filter(|_| self.first_arrival(bodies, who, pilot, instant) == now)?;
        physics.happenings.push(Happening::GoalReached(index));
        self.reached.push(Stamp { time: bodies.now(), tau: bodies.moment(pilot.body).tau });
        self.taken[who as usize] += 1;
        (self.reached.len() + self.withdrawn.len() == self.scenery.goals.len()).then_some(Fate::Won)
    }

    /// The world time at which a pilot on its present course meets a goal or a pit, or up to which it
    /// is known not to.
    pub(super) fn next_check_time(&self, bodies: &Bodies, pilot: &Pilot) -> f64 {
        let span = (bodies.now(), bodies.course_ends(pilot.body));
        let arrival = pilot
            .who
            .map_or(f64::INFINITY, |who| self.first_arrival(bodies, who, pilot, span).time());
        self.first_fall(bodies, pilot, span).time().min(arrival)
    }

    /// When, within a `span` of world time, a pilot is first over a pit without being in the air.
    fn first_fall(&self, bodies: &Bodies, pilot: &Pilot, span: (f64, f64)) -> Found {
        if self.scenery.pits.is_empty() || pilot.landing.is_finite() {
            return Found::NotBefore(f64::INFINITY);
        }
        let body = &bodies[pilot.body];
        first_time(span, |time| {
            let distance =
                self.scenery.distance_to_pits(body.at(time, bodies.c()).frame.origin.position);
            let pace = bodies.pace(pilot.body, time);
            // The very edge still holds.
            Look {
                gap: distance.next_up(),
                safe: pace.time_for(distance),
                smooth: pace.time_for(STRIDE * body.size()),
            }
        })
    }

    /// When, within a `span` of world time, a pilot first meets all the conditions of its next goal.
    fn first_arrival(&self, bodies: &Bodies, who: Who, pilot: &Pilot, span: (f64, f64)) -> Found {
        let Some((index, goal)) = self.goals_left(who).next().filter(|_| self.outcome.is_none())
        else {
            return Found::NotBefore(f64::INFINITY);
        };
        let (body, c) = (&bodies[pilot.body], bodies.c());
        let ring = |time| {
            let gap = body.at(time, c).frame.origin.position.distance(goal.position) - goal.radius;
            let pace = bodies.pace(pilot.body, time);
            Look { gap, safe: pace.time_for(gap), smooth: pace.time_for(STRIDE * goal.radius) }
        };
        let speed = |time, side: usize| {
            let speed = body.at(time, c).frame.velocity.beta().length() * c;
            Look::smooth(goal.speed.gaps(speed)[side], bodies.pace(pilot.body, time).steady_for)
        };
        first_time_of_all(
            span,
            &[
                &|time| Look::lasting(!goal.world_time.is_past(time), f64::INFINITY),
                &|time| body.clock_within(goal.own_time, time, c)[1],
                &ring,
                &|time| {
                    let early = goal.world_time.gaps(time)[0];
                    Look { gap: early, safe: early, smooth: 0.0 }
                },
                &|time| body.clock_within(goal.own_time, time, c)[0],
                &|time| self.signals[index].look(time),
                &|time| speed(time, 0),
                &|time| speed(time, 1),
            ],
        )
    }
}
