//! Plays a level's solution, and variations of it, to see whether it is a fair puzzle.

use super::Playthrough;
use crate::solve::Solver;
use crate::{Entry, Level, Replay};
use propertime::{DVec2, Input, Waypoint, Who};
use std::cmp::Ordering;

/// How far a person's timing may be off, in seconds.
const TIMING_ERROR: f64 = 0.1;
/// How far a person's aim may be off, in pixels of a screen that is 800 high.
const AIM_ERROR: f64 = 3.0;
/// The slices of the search for a Newtonian win, and the effort of each.
const NEWTONIAN_SEARCH: (u32, u64) = (100, 10_000_000);

fn wins(level: &Level, entries: &[Entry]) -> bool {
    Playthrough::new(level, entries).finish().win().is_some()
}

/// A copy of `entries` with the one at index `moved` delayed by `by` seconds. Entries of the same pilot
/// that it would pass move with it, which keeps them in order.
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

/// A copy of `entries` with an error of aim. Waypoints move by `pixels`, and directions turn as if they
/// were aimed at a point 300 pixels away that moved by as much.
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
    /// Whether `replay` wins the level.
    pub fn is_won_by(&self, replay: &Replay) -> bool {
        self.ending(Some(replay)).win().is_some()
    }

    /// Whether `replay` wins the level, but not with light a million times faster and
    /// all other speeds unchanged.
    pub fn needs_relativity(&self, replay: &Replay) -> bool {
        self.is_won_by(replay)
            && self.newtonian().is_some_and(|newtonian| !newtonian.is_won_by(replay))
    }

    /// Whether a short search wins the [Newtonian](Self::newtonian) level.
    pub fn has_newtonian_win(&self) -> bool {
        Solver::newtonian(self, 0).is_some_and(|mut solver| {
            (0..NEWTONIAN_SEARCH.0).any(|_| {
                solver.work(NEWTONIAN_SEARCH.1);
                solver.solution().is_some()
            })
        })
    }

    /// Describes each small error that would keep `replay` from winning. It tries each input, and all
    /// together, 0.1 s early and late, and all inputs aimed 3 pixels off.
    pub fn fatal_slips(&self, replay: &Replay) -> Vec<String> {
        let inputs: Vec<_> = replay.entries().cloned().collect();
        let mut slips = Vec::new();
        for (by, word) in [(-TIMING_ERROR, "early"), (TIMING_ERROR, "late")]
            .into_iter()
            .filter(|_| !inputs.is_empty())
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
                misaimed(&inputs, side * AIM_ERROR, self.range() / 400.0),
            ));
        }
        slips.into_iter().filter(|slip| !wins(self, &slip.1)).map(|slip| slip.0).collect()
    }

    /// Describes each trivial play that wins the level. It tries doing nothing, and heading straight
    /// for the player's last goal.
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
