//! Watches the player's worldline for goals and pits.

use super::Pilot;
use crate::shape::signed_distance;
use crate::spacetime::Moment;
use crate::{Goal, Happening, Window, World};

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
    /// The player fell into a pit.
    Fell,
    /// The player reached a horizon, or the tip of a cone.
    Swallowed,
    /// A beam, a shot or a blast hit the player.
    Hit,
    /// A door shut on the player or its load.
    Crushed,
}

/// How and when a level ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// How.
    pub fate: Fate,
    /// When.
    pub at: Stamp,
}

enum Finding {
    Goal,
    Pit,
    /// Nothing can happen for at least this long.
    Clear(f64),
}

impl World {
    /// When each goal so far was reached.
    pub fn goals_reached(&self) -> &[Stamp] {
        self.pilot.as_ref().map_or(&[], |pilot| &pilot.reached)
    }

    /// How the level ended, once it has. The first outcome stands.
    pub fn outcome(&self) -> Option<Outcome> {
        self.pilot.as_ref()?.outcome
    }

    /// Whether a goal has no input, or the light of its input being on has reached it at `time`.
    pub fn is_goal_open(&self, goal: &Goal, time: f64) -> bool {
        let source = goal.input.as_ref().and_then(|name| self.roster.id(name));
        source.is_none_or(|source| self.is_heard_on(source, crate::Event::new(time, goal.position)))
    }

    pub(crate) fn schedule_watch(&mut self) {
        let Some(pilot) = &self.pilot else { return };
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
        if let Some(pilot) = &mut self.pilot {
            pilot.watch_due = due;
        }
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
        // The least time in which the player can cover a distance.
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
        let is_open = |goal: &&Goal| {
            pilot.outcome.is_none() && !goal.own_time.is_past(tau) && !goal.world_time.is_past(time)
        };
        if let Some(goal) = self.scenery.goals.get(pilot.reached.len()).filter(is_open) {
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
                _ => return Finding::Goal,
            });
        }
        Finding::Clear(wait)
    }

    pub(crate) fn check_watch(&mut self) {
        self.check_load();
        let Some(pilot) = &self.pilot else { return };
        let at = Stamp { time: self.now, tau: self.moment(pilot.body).tau };
        match (self.look(pilot, self.now), &mut self.pilot) {
            (Finding::Goal, Some(pilot)) => {
                self.happenings.push(Happening::GoalReached(pilot.reached.len()));
                pilot.reached.push(at);
                if pilot.reached.len() == self.scenery.goals.len() {
                    self.decide(Fate::Won);
                }
            }
            (Finding::Pit, _) => self.decide(Fate::Fell),
            _ => {}
        }
        self.schedule_watch();
    }

    /// Any fate but winning ends the player.
    pub(crate) fn decide(&mut self, fate: Fate) {
        let Some(id) = self.player() else { return };
        let outcome = Outcome { fate, at: Stamp { time: self.now, tau: self.moment(id.0).tau } };
        if let Some(pilot) = self.pilot.as_mut().filter(|pilot| pilot.outcome.is_none()) {
            pilot.outcome = Some(outcome);
            self.happenings.push(Happening::Decided(outcome));
        }
        if fate != Fate::Won {
            self.end(id.0);
        }
    }
}
