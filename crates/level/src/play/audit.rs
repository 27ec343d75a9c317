//! Plays a level's solution, and variations of it, to see whether it is a fair puzzle.

use super::Playthrough;
use crate::{Entry, Level, Replay};
use propertime::{DVec2, Input, Waypoint, Who};
use std::cmp::Ordering;

/// A person's timing, in seconds, and aim, in pixels of a screen that is 800 high.
const LATE: f64 = 0.1;
const OFF: f64 = 3.0;

fn wins(level: &Level, entries: &[Entry]) -> bool {
    Playthrough::new(level, entries).finish().win().is_some()
}

/// The entry at `moved` is `by` later. Those of the same pilot that it would overtake go along.
fn retimed(entries: &[Entry], moved: usize, by: f64) -> Vec<Entry> {
    let (who, tau) = (entries[moved].who, (entries[moved].tau + by).max(0.0));
    let retime = |(index, entry): (usize, &Entry)| {
        let tau = match index.cmp(&moved) {
            _ if entry.who != who => entry.tau,
            Ordering::Less => entry.tau.min(tau),
            Ordering::Equal => tau,
            Ordering::Greater => entry.tau.max(tau),
        };
        Entry { tau, ..entry.clone() }
    };
    entries.iter().enumerate().map(retime).collect()
}

/// Points are off by `pixels`, and directions as if pointed at from 300 pixels away.
fn misaimed(entries: &[Entry], pixels: DVec2, metres_per_pixel: f64) -> Vec<Entry> {
    let turned = |direction: DVec2| direction + pixels * (direction.length() / 300.0);
    let misaim = |input: &Input| match input {
        Input::Thrust(direction) => Input::Thrust(turned(*direction)),
        Input::Grapple(direction) => Input::Grapple(turned(*direction)),
        Input::Cruise(waypoint) => Input::Cruise(Waypoint { at: turned(waypoint.at), ..*waypoint }),
        Input::Route(legs) => Input::Route(
            legs.iter()
                .map(|leg| Waypoint { at: leg.at + pixels * metres_per_pixel, ..*leg })
                .collect(),
        ),
        other => other.clone(),
    };
    entries.iter().map(|entry| Entry { input: misaim(&entry.input), ..*entry }).collect()
}

impl Level {
    /// Whether `replay` wins it.
    pub fn is_won_by(&self, replay: &Replay) -> bool {
        self.ending(Some(replay)).win().is_some()
    }

    /// Whether `replay` wins it, and loses with light a million times faster and all other speeds as
    /// they are.
    pub fn needs_relativity(&self, replay: &Replay) -> bool {
        self.is_won_by(replay)
            && self
                .with_c((1e6 * self.c()).min(1e9))
                .is_ok_and(|newtonian| !newtonian.is_won_by(replay))
    }

    /// The small slips with which `replay` would lose: each input, and all together, early or late by
    /// 0.1 s, and all aimed 3 pixels off.
    pub fn fatal_slips(&self, replay: &Replay) -> Vec<String> {
        let inputs: Vec<_> = replay.entries().cloned().collect();
        let mut slips = Vec::new();
        for (by, word) in
            [(-LATE, "early"), (LATE, "late")].into_iter().filter(|_| !inputs.is_empty())
        {
            let shifted = |entry: &Entry| Entry { tau: (entry.tau + by).max(0.0), ..entry.clone() };
            slips.push((format!("all inputs {word}"), inputs.iter().map(shifted).collect()));
            slips.extend(
                (0..inputs.len()).map(|index| {
                    (format!("input {} {word}", index + 1), retimed(&inputs, index, by))
                }),
            );
        }
        for (side, word) in
            [(DVec2::X, "right"), (DVec2::NEG_X, "left"), (DVec2::Y, "up"), (DVec2::NEG_Y, "down")]
        {
            slips.push((
                format!("aim off {word}"),
                misaimed(&inputs, side * OFF, self.range() / 400.0),
            ));
        }
        slips.into_iter().filter(|slip| !wins(self, &slip.1)).map(|slip| slip.0).collect()
    }

    /// The thoughtless plays that win it: doing nothing, or the player heading straight for its last goal.
    pub fn shortcuts(&self) -> Vec<String> {
        let world = self.world();
        let mut plays = vec![("doing nothing", Vec::new())];
        if let Some(goal) = world
            .goals()
            .iter()
            .rfind(|goal| goal.who == Who::Player)
            .and_then(|goal| world.departure_point(goal.position).ok())
            .filter(|goal| *goal != DVec2::ZERO)
        {
            let at_once = |input| vec![Entry { who: Who::Player, tau: 0.0, input }];
            plays.push(("thrusting straight at the goal", at_once(Input::Thrust(goal))));
            plays.push((
                "cruising straight at the goal",
                at_once(Input::Cruise(Waypoint::new(goal))),
            ));
            plays.push((
                "a route straight to the goal",
                at_once(Input::Route(vec![Waypoint::new(goal)])),
            ));
        }
        plays.into_iter().filter(|play| wins(self, &play.1)).map(|play| play.0.to_owned()).collect()
    }
}
