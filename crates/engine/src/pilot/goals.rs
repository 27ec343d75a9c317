//! Watches the worldlines of the player and the twin for goals and pits, and keeps the outcome.

use super::state::Pilot;
use crate::Event;
use crate::body::Bodies;
use crate::common::{
    Fate, Goal, Happening, ObjectId, Outcome, Scenery, Stamp, Who, Window, time_after,
};
use crate::physics::Physics;
use crate::shape::signed_distance;
use crate::spacetime::Moment;
use std::collections::VecDeque;
use std::sync::Arc;

/// After this many steps along a worldline, the search stops and is rescheduled.
const MAX_STEPS: u32 = 32;
/// Seconds between checks of a goal, while the pilot is inside it but a condition is not yet met.
const POLL_INTERVAL: f64 = 1.0 / 240.0;

enum CheckResult {
    /// The goal with this index is reached.
    Goal(usize),
    Pit,
    /// Nothing can happen for at least this many seconds of world time.
    Clear(f64),
}

/// A goal's input, as light brings it to the goal.
#[derive(Clone, Debug)]
struct GoalSignal {
    source: Option<ObjectId>,
    /// Its value before the first of `arrivals`, which are the world times at which it changes.
    was_on: bool,
    arrivals: VecDeque<f64>,
}

impl GoalSignal {
    fn is_on(&self, time: f64) -> bool {
        self.was_on ^ (self.arrivals.partition_point(|&arrival| arrival <= time) % 2 == 1)
    }
}

/// How far the player and the twin have got.
#[derive(Clone, Debug)]
pub struct Progress {
    scenery: Arc<Scenery>,
    /// The input of each goal.
    signals: Vec<GoalSignal>,
    /// When each goal was reached, the earliest first.
    reached: Vec<Stamp>,
    /// How many of its own goals each pilot has reached, in the order of [`Who::ALL`].
    taken: [usize; 2],
    outcome: Option<Outcome>,
}

impl Progress {
    pub fn new(scenery: Arc<Scenery>) -> Self {
        let open = GoalSignal { source: None, was_on: true, arrivals: VecDeque::new() };
        let signals = vec![open; scenery.goals.len()];
        Self { scenery, signals, reached: Vec::new(), taken: [0; 2], outcome: None }
    }

    /// Keeps a goal shut except while the output of the device `source` is on.
    pub fn wire(&mut self, goal: usize, source: ObjectId) {
        (self.signals[goal].source, self.signals[goal].was_on) = (Some(source), false);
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
        goals.filter(move |(_, goal)| goal.who == who).skip(self.taken[who as usize])
    }

    /// Shows the player as having reached this many goals, for a replica.
    pub fn show_reached(&mut self, count: usize, at: Stamp) {
        self.reached.resize(count.min(self.scenery.goals.len()), at);
        self.taken[Who::Player as usize] = self.reached.len();
    }

    /// Sends a change of a device's output on its way to the goals that listen to it.
    pub(super) fn receive_signal(&mut self, bodies: &Bodies, source: ObjectId, sent: Event) {
        let wired = self.signals.iter_mut().zip(&self.scenery.goals);
        for (signal, goal) in wired.filter(|(signal, _)| signal.source == Some(source)) {
            while signal.arrivals.pop_front_if(|arrival| *arrival <= bodies.now()).is_some() {
                signal.was_on ^= true;
            }
            // What a device is set to at the start, it has been for ever.
            let delay = bodies.spacetime().light_time(sent.position, goal.position);
            signal.arrivals.push_back(if sent.time <= 0.0 { 0.0 } else { sent.time + delay });
        }
    }

    /// Records the level's outcome and returns the report of it, unless there already is one.
    pub(super) fn conclude(&mut self, outcome: Outcome) -> Option<Happening> {
        self.outcome.is_none().then(|| Happening::Decided(*self.outcome.insert(outcome)))
    }

    /// Takes the goal that a pilot has reached, if any. Returns the pilot's fate if it has won or has
    /// fallen into a pit.
    pub(super) fn check(&mut self, physics: &mut Physics, pilot: &Pilot) -> Option<Fate> {
        let (who, bodies) = (pilot.who?, &physics.bodies);
        match self.check_at(bodies, who, pilot, bodies.now()) {
            CheckResult::Goal(index) => {
                physics.happenings.push(Happening::GoalReached(index));
                self.reached.push(Stamp { time: bodies.now(), tau: bodies.moment(pilot.body).tau });
                self.taken[who as usize] += 1;
                (self.reached.len() == self.scenery.goals.len()).then_some(Fate::Won)
            }
            CheckResult::Pit => Some(Fate::Fell),
            CheckResult::Clear(_) => None,
        }
    }

    /// The world time at which a pilot on its present course meets a goal or a pit, or up to which it
    /// is known not to.
    pub(super) fn next_check_time(&self, bodies: &Bodies, pilot: &Pilot) -> f64 {
        let (Some(who), body) = (pilot.who, &bodies[pilot.body]) else { return f64::INFINITY };
        let course_ends = if body.stepped {
            bodies.next_tick_of(pilot.body)
        } else {
            body.worldline.last().end_time()
        };
        let (mut clear, mut time) = (bodies.now(), bodies.now());
        for _ in 0..MAX_STEPS {
            let CheckResult::Clear(step) = self.check_at(bodies, who, pilot, time) else {
                // Bisects for the first instant.
                while clear < clear.midpoint(time) && clear.midpoint(time) < time {
                    let middle = clear.midpoint(time);
                    match self.check_at(bodies, who, pilot, middle) {
                        CheckResult::Clear(_) => clear = middle,
                        _ => time = middle,
                    }
                }
                return time;
            };
            (clear, time) = (time, time_after(time, step));
            if time == f64::INFINITY {
                return time;
            } else if clear > course_ends {
                break;
            }
        }
        clear
    }

    /// What a pilot that keeps its course would meet at a world time.
    fn check_at(&self, bodies: &Bodies, who: Who, pilot: &Pilot, time: f64) -> CheckResult {
        let (body, c) = (&bodies[pilot.body], bodies.c());
        let (piece, Moment { frame, tau }) = (body.worldline.last(), body.at(time, c));
        let (position, speed) = (frame.origin.position, frame.velocity.beta().length() * c);
        // The least time in which the pilot can cover a distance.
        let time_for = |distance: f64| {
            if !bodies.spacetime().is_flat() {
                return distance / piece.top_speed(time, time, c);
            }
            let fastest = libm::hypot(speed, (2.0 * piece.thrust().length() * distance).sqrt());
            distance / speed.midpoint(fastest).min(c)
        };
        let mut wait = f64::INFINITY;
        for pit in self.scenery.pits.iter().filter(|_| pilot.landing == f64::INFINITY) {
            match signed_distance(position, &pit.path) {
                distance if distance < 0.0 => return CheckResult::Pit,
                distance => wait = wait.min(time_for(distance.max(0.02 * body.size()))),
            }
        }
        let is_in_time = |goal: &Goal| {
            self.outcome.is_none() && !goal.own_time.is_past(tau) && !goal.world_time.is_past(time)
        };
        if let Some((index, goal)) = self.goals_left(who).next().filter(|next| is_in_time(next.1)) {
            let distance = position.distance(goal.position) - goal.radius;
            let early = |window: Window, value: f64| window.min.map_or(0.0, |min| min - value);
            let waiting = early(goal.world_time, time).max(early(goal.own_time, tau));
            wait = wait.min(match () {
                _ if !goal.speed.contains(speed) && piece.steady_velocity(c).is_some() => {
                    f64::INFINITY
                }
                _ if distance > 0.0 => time_for(distance.max(0.01 * goal.radius)),
                _ if waiting > 0.0 => {
                    (waiting / bodies.spacetime().chart(position).lapse.max(1.0)).max(POLL_INTERVAL)
                }
                _ if !goal.speed.contains(speed) || !self.signals[index].is_on(time) => {
                    POLL_INTERVAL
                }
                _ => return CheckResult::Goal(index),
            });
        }
        CheckResult::Clear(wait)
    }
}
