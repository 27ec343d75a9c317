//! Takes from a winning replay whatever it can do without.

use super::survey::Survey;
use crate::Entry;
use propertime::{Fate, Input, Waypoint, World};

/// The most events between two returns to the caller.
const EVENTS_PER_STEP: u64 = 2000;

/// Inputs that win, and the world time at which they do.
#[derive(Clone, Debug)]
pub struct Solution {
    pub entries: Vec<Entry>,
    pub time: f64,
}

impl Solution {
    /// The number of its inputs, and then of its waypoints.
    pub fn size(&self) -> (usize, usize) {
        let waypoints =
            |entry: &Entry| if let Input::Route(legs) = &entry.input { legs.len() } else { 0 };
        (self.entries.len(), self.entries.iter().map(waypoints).sum())
    }
}

/// Every replay that lacks one or two inputs or one waypoint, or has two routes joined.
fn simpler(entries: &[Entry]) -> Vec<Vec<Entry>> {
    let spliced = |range: std::ops::Range<usize>, middle: Option<Entry>| {
        [&entries[..range.start], middle.as_slice(), &entries[range.end..]].concat()
    };
    let mut all = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let with_legs = |legs| Some(Entry { input: Input::Route(legs), ..*entry });
        if let Input::Route(legs) = &entry.input {
            let without = |leg: usize| {
                spliced(index..index + 1, with_legs([&legs[..leg], &legs[leg + 1..]].concat()))
            };
            all.extend((0..legs.len()).filter(|_| legs.len() > 1).map(without));
            if let (Some(end), Some(Entry { who, input: Input::Route(next), .. })) =
                (legs.last(), entries.get(index + 1))
                && *who == entry.who
            {
                let round = |part: f64| format!("{part:.8e}").parse().unwrap_or(part);
                let onward =
                    next.iter().map(|leg| Waypoint { at: (end.at + leg.at).map(round), ..*leg });
                all.push(spliced(
                    index..index + 2,
                    with_legs(legs.iter().copied().chain(onward).collect()),
                ));
            }
        }
        all.push(spliced(index..index + 1, None));
        all.extend((index + 2 <= entries.len()).then(|| spliced(index..index + 2, None)));
    }
    all
}

#[derive(Debug)]
pub struct Simplifier {
    pub solution: Solution,
    /// What is left to try, from the back.
    trials: Vec<Vec<Entry>>,
    /// The world in which the last of those is being played.
    world: Option<World>,
}

impl Simplifier {
    pub fn new(solution: Solution) -> Self {
        Self { trials: simpler(&solution.entries), solution, world: None }
    }

    pub fn is_done(&self) -> bool {
        self.trials.is_empty()
    }

    /// Does a bounded amount of work, and adds it to `effort`.
    pub fn advance(&mut self, survey: &Survey, effort: &mut u64) {
        let Some(trial) = self.trials.last() else { return };
        let mut is_fed = true;
        let world = self.world.get_or_insert_with(|| {
            let mut world = survey.start.clone();
            is_fed = trial.iter().all(|entry| entry.feed(&mut world).is_ok());
            world
        });
        let before = world.effort();
        let has_arrived =
            world.advance_to_within(1.5 * self.solution.time + survey.beat, EVENTS_PER_STEP);
        *effort += 1 + world.effort() - before;
        match world.outcome() {
            Some(outcome) if is_fed && outcome.fate == Fate::Won => {
                *self = Self::new(Solution { entries: trial.clone(), time: outcome.at.time });
            }
            None if is_fed && has_arrived == Ok(false) => {}
            _ => (_, self.world) = (self.trials.pop(), None),
        }
    }
}
