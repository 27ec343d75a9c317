//! Watches each pilot's worldline for goals and pits.

use super::Pilot;
use crate::body::BodyId;
use crate::shape::signed_distance;
use crate::spacetime::Moment;
use crate::{Goal, Happening, Who, Window, World};

/// After this many steps along the worldline, the watch is taken up again later.
const STEPS: u32 = 32;
/// While only a goal's speed is wrong, it is looked at this often.
const GLANCE: f64 = 1.0 / 240.0;
/// While a load's contraction changes, it is checked this often for having grown into something.
const LOAD_GLANCE: f64 = 0.02;

/// A moment on both clocks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    /// World time.
    pub time: f64,
    /// The player's own time.
    pub tau: f64,
}

/// How a level ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// The last goal was reached.
    Won,
    /// A pilot fell into a pit.
    Fell,
    /// A pilot reached a horizon, or the tip of a cone.
    Swallowed,
    /// A beam, a shot or a blast hit a pilot.
    Hit,
    /// A door shut on a pilot or its load.
    Crushed,
}

/// How and when a level ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// How.
    pub fate: Fate,
    /// When. Its `tau` is the player's, whoever decided it.
    pub at: Stamp,
    /// Who was lost, or took the last goal.
    pub who: Who,
}

enum Finding {
    /// The goal with this index is reached.
    Goal(usize),
    Pit,
    /// Nothing can happen for at least this long.
    Clear(f64),
}

impl World {
    /// When each goal so far was reached, the earliest first. Each `tau` is that of the pilot who took it.
    pub fn goals_reached(&self) -> &[Stamp] {
        &self.pilots.reached
    }

    /// The goal that the player must reach next.
    pub fn next_goal(&self) -> Option<&Goal> {
        Some(self.next_goal_of(Who::Player)?.1)
    }

    /// How the level ended, once it has. The first outcome stands.
    pub fn outcome(&self) -> Option<Outcome> {
        self.pilots.outcome
    }

    /// Whether a goal has no input, or the light of its input being on has reached it at `time`.
    pub fn is_goal_open(&self, goal: &Goal, time: f64) -> bool {
        let source = goal.input.as_ref().and_then(|name| self.roster.id(name));
        source.is_none_or(|source| self.is_heard_on(source, crate::Event::new(time, goal.position)))
    }

    pub(crate) fn schedule_watch(&mut self, who: Who) {
        let pilot = &self.pilots[who];
        let body = self.body(pilot.body);
        let mut due = f64::INFINITY;
        if body.ended().is_none() {
            let horizon =
                if body.stepped { self.forces.next_tick } else { body.worldline.last().end_time() };
            due = self.next_finding(pilot, horizon);
            if let Some(checked) =
                pilot.load.and_then(|load| load.checked()).filter(|_| body.pressed == 0)
            {
                let piece = body.worldline.last();
                let is_changing =
                    checked < piece.start_time() || piece.steady_velocity(self.c()).is_none();
                due = due.min(if is_changing {
                    (checked + LOAD_GLANCE).max(checked.next_up())
                } else {
                    f64::INFINITY
                });
            }
        }
        self.pilots[who].watch_due = due;
    }

    fn next_goal_of(&self, who: Who) -> Option<(usize, &Goal)> {
        self.pilot(who)?.goals_left().next()
    }

    fn next_finding(&self, pilot: &Pilot, horizon: f64) -> f64 {
        let (mut clear, mut time) = (self.now, self.now);
        for _ in 0..STEPS {
            let Finding::Clear(step) = self.look(pilot, time) else {
                while clear < clear.midpoint(time) && clear.midpoint(time) < time {
                    let middle = clear.midpoint(time);
                    *(if matches!(self.look(pilot, middle), Finding::Clear(_)) {
                        &mut clear
                    } else {
                        &mut time
                    }) = middle;
                }
                return time;
            };
            (clear, time) = (time, (time + step).max(time.next_up()));
            if clear > horizon || time == f64::INFINITY {
                return if time == f64::INFINITY { time } else { clear };
            }
        }
        clear
    }

    fn look(&self, pilot: &Pilot, time: f64) -> Finding {
        let (body, c) = (self.body(pilot.body), self.c());
        let (piece, Moment { frame, tau }) = (body.worldline.last(), body.at(time, c));
        let (position, speed) = (frame.origin.position, frame.velocity.beta().length() * c);
        // The least time in which the pilot can cover a distance.
        let time_for = |distance: f64| {
            if !self.spacetime.is_flat() {
                return distance / piece.top_speed(time, time, c);
            }
            let fastest = libm::hypot(speed, (2.0 * piece.thrust().length() * distance).sqrt());
            distance / speed.midpoint(fastest).min(c)
        };
        let mut wait = f64::INFINITY;
        for pit in self.scenery.pits.iter().filter(|_| pilot.landing == f64::INFINITY) {
            match signed_distance(position, &pit.path) {
                distance if distance < 0.0 => return Finding::Pit,
                distance => wait = wait.min(time_for(distance.max(0.02 * body.size()))),
            }
        }
        let is_open = |goal: &Goal| {
            self.outcome().is_none()
                && !goal.own_time.is_past(tau)
                && !goal.world_time.is_past(time)
        };
        if let Some((index, goal)) = self.next_goal_of(pilot.who).filter(|next| is_open(next.1)) {
            let distance = position.distance(goal.position) - goal.radius;
            let early = |window: Window, value: f64| window.min.map_or(0.0, |min| min - value);
            let waiting = early(goal.world_time, time).max(early(goal.own_time, tau));
            wait = wait.min(match () {
                _ if !goal.speed.contains(speed) && piece.steady_velocity(c).is_some() => {
                    f64::INFINITY
                }
                _ if distance > 0.0 => time_for(distance.max(0.01 * goal.radius)),
                _ if waiting > 0.0 => {
                    (waiting / self.spacetime.chart(position).lapse.max(1.0)).max(GLANCE)
                }
                _ if !goal.speed.contains(speed) || !self.is_goal_open(goal, time) => GLANCE,
                _ => return Finding::Goal(index),
            });
        }
        Finding::Clear(wait)
    }

    pub(crate) fn check_watch(&mut self, who: Who) {
        self.check_load(who);
        let id = self.pilots[who].body;
        match self.look(&self.pilots[who], self.now) {
            Finding::Goal(index) => {
                self.happenings.push(Happening::GoalReached(index));
                let at = Stamp { time: self.now, tau: self.moment(id).tau };
                self.pilots.reached.push(at);
                self.pilots[who].goals_taken += 1;
                if self.pilots.reached.len() == self.scenery.goals.len() {
                    self.decide(id, Fate::Won);
                }
            }
            Finding::Pit => self.decide(id, Fate::Fell),
            Finding::Clear(_) => {}
        }
        self.schedule_watch(who);
    }

    /// Ends the level with the fate of the pilot whose body is `id`. Any fate but winning ends that body.
    pub(crate) fn decide(&mut self, id: BodyId, fate: Fate) {
        let Some(who) = self.pilots.of(id).map(|pilot| pilot.who) else { return };
        if self.pilots.outcome.is_none() {
            let tau = self.moment(self.pilots[Who::Player].body).tau;
            let outcome = Outcome { fate, at: Stamp { time: self.now, tau }, who };
            self.pilots.outcome = Some(outcome);
            self.happenings.push(Happening::Decided(outcome));
        }
        if fate != Fate::Won {
            self.end(id);
        }
    }
}
