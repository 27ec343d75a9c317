//! Plays a level's solution, and variations of it, to see whether it is a fair puzzle.

use super::Playthrough;
use crate::{Level, Replay};
use propertime::{DVec2, Input, Waypoint};

/// A person's timing, in seconds, and aim, in pixels of a screen that is 800 high.
const LATE: f64 = 0.1;
const OFF: f64 = 3.0;

type Inputs = Vec<(f64, Input)>;

fn wins(level: &Level, inputs: &[(f64, Input)]) -> bool {
    let inputs = inputs.iter().map(|(tau, input)| (*tau, input));
    Playthrough::new(level, inputs).finish().win().is_some()
}

fn inputs_of(replay: &Replay) -> Inputs {
    replay.inputs().map(|(tau, input)| (tau, input.clone())).collect()
}

/// The inputs from `moved` on the list are `by` later. Those that would be overtaken go along.
fn retimed(inputs: &Inputs, moved: std::ops::Range<usize>, by: f64) -> Inputs {
    let (first, last) =
        ((inputs[moved.start].0 + by).max(0.0), (inputs[moved.end - 1].0 + by).max(0.0));
    let time = |index: usize, tau: f64| match index {
        _ if index < moved.start => tau.min(first),
        _ if index >= moved.end => tau.max(last),
        _ => (tau + by).max(0.0),
    };
    inputs
        .iter()
        .enumerate()
        .map(|(index, (tau, input))| (time(index, *tau), input.clone()))
        .collect()
}

/// Points are off by `pixels`, and directions as if pointed at from 300 pixels away.
fn misaimed(inputs: &Inputs, pixels: DVec2, metres_per_pixel: f64) -> Inputs {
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
    inputs.iter().map(|(tau, input)| (*tau, misaim(input))).collect()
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
        let inputs = inputs_of(replay);
        let mut slips = Vec::new();
        for (by, word) in
            [(-LATE, "early"), (LATE, "late")].into_iter().filter(|_| !inputs.is_empty())
        {
            slips.push((format!("all inputs {word}"), retimed(&inputs, 0..inputs.len(), by)));
            slips.extend((0..inputs.len()).map(|index| {
                (format!("input {} {word}", index + 1), retimed(&inputs, index..index + 1, by))
            }));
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

    /// The thoughtless plays that win it: doing nothing, or heading straight for the last goal.
    pub fn shortcuts(&self) -> Vec<String> {
        let world = self.world();
        let mut plays = vec![("doing nothing", Vec::new())];
        if let Some(goal) = world
            .goals()
            .last()
            .and_then(|goal| world.departure_point(goal.position).ok())
            .filter(|goal| *goal != DVec2::ZERO)
        {
            plays.push(("thrusting straight at the goal", vec![(0.0, Input::Thrust(goal))]));
            plays.push((
                "cruising straight at the goal",
                vec![(0.0, Input::Cruise(Waypoint::new(goal)))],
            ));
            plays.push((
                "a route straight to the goal",
                vec![(0.0, Input::Route(vec![Waypoint::new(goal)]))],
            ));
        }
        plays.into_iter().filter(|play| wins(self, &play.1)).map(|play| play.0.to_owned()).collect()
    }
}
