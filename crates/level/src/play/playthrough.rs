//! Simulates a play until it is won or lost, or its budget of work runs out.

use super::Target;
use crate::{Entry, Level, Replay};
use propertime::{Fate, Outcome, PilotView, Stamp, Who, World, WorldError};

/// The latest world time that the engine accepts, in seconds.
const END_OF_TIME: f64 = 1e40;
/// About the most events in one [`Playthrough::step`].
const EVENTS_PER_STEP: u64 = 1000;
/// The [effort](World::effort) that any world may spend on reaching an ending once the pilots are idle.
/// That is minutes of a world in which every body is stepped.
const BASE_BUDGET: u64 = 50_000_000;
/// The effort that is added to [`BASE_BUDGET`] for each object.
const BUDGET_PER_OBJECT: u64 = 5_000_000;
/// The budget is this many times larger while inputs are still to come or a pilot is manoeuvring.
const ACTIVE_BUDGET_FACTOR: u64 = 100;

/// How a play ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// The level is won or lost.
    Decided(Outcome),
    /// The level cannot be won: the time for a goal has run out, or nothing more will happen.
    Never,
    /// The budget of work ran out at this moment, with the world still running.
    Undecided(Stamp),
    /// The world cannot go on.
    Failed(WorldError),
}

impl Ending {
    /// The moment of the win, if this ending is a win.
    pub fn win(&self) -> Option<Stamp> {
        match self {
            Self::Decided(Outcome { fate: Fate::Won, at, .. }) => Some(*at),
            _ => None,
        }
    }
}

/// A play that is being simulated. It is bounded by work and not by time, so coasting for a year is
/// free.
#[derive(Clone, Debug)]
pub struct Playthrough {
    world: World,
    /// The reading of each pilot's clock at its last input, in the order of [`Who::ALL`].
    last_inputs: [f64; Who::ALL.len()],
    /// The effort that is left. While the pilots are idle, each unit spent counts
    /// [`ACTIVE_BUDGET_FACTOR`] times.
    budget_left: u64,
    ending: Option<Ending>,
}

impl Playthrough {
    /// Starts `level` with these inputs.
    pub fn new<'e>(level: &Level, entries: impl IntoIterator<Item = &'e Entry>) -> Self {
        let (mut world, mut last_inputs) = (level.world(), Who::ALL.map(|_| 0.0));
        let fed = entries.into_iter().try_for_each(|entry| {
            last_inputs[entry.who as usize] = entry.tau;
            entry.feed(&mut world)
        });
        let idle_budget = BASE_BUDGET + BUDGET_PER_OBJECT * world.objects().count() as u64;
        let ending = fed.err().map(Ending::Failed);
        Self { world, last_inputs, budget_left: idle_budget * ACTIVE_BUDGET_FACTOR, ending }
    }

    /// Simulates a bounded number of events, and returns the ending once that is known.
    pub fn step(&mut self) -> Option<&Ending> {
        if self.ending.is_none() {
            self.ending = self.advance();
        }
        self.ending.as_ref()
    }

    /// Simulates until the ending is known.
    pub fn finish(mut self) -> Ending {
        loop {
            if let Some(ending) = self.step() {
                return ending.clone();
            }
        }
    }

    fn advance(&mut self) -> Option<Ending> {
        let world = &mut self.world;
        let Some(player) = world.player() else { return Some(Ending::Never) };
        let before = world.effort();
        let is_finished = Target::time(END_OF_TIME).approach(world, EVENTS_PER_STEP).arrived;
        let now = match (world.outcome(), is_finished, world.clock(player)) {
            (Some(outcome), ..) => return Some(Ending::Decided(outcome)),
            (_, Err(error), _) | (_, _, Err(error)) => return Some(Ending::Failed(error)),
            (_, Ok(true), _) => return Some(Ending::Never),
            (_, Ok(false), Ok(tau)) => Stamp { time: world.time(), tau },
        };
        let clock = |pilot: PilotView| world.clock(pilot.id()).unwrap_or(f64::INFINITY);
        let is_any_pilot_active = world.pilots().any(|pilot| {
            clock(pilot) < self.last_inputs[pilot.who() as usize] || pilot.is_manoeuvring()
        });
        let has_missed_a_goal = |pilot: PilotView| {
            pilot.goals_left().any(|(_, goal)| {
                goal.own_time.is_past(clock(pilot)) || goal.world_time.is_past(now.time)
            })
        };
        if !is_any_pilot_active && world.pilots().any(has_missed_a_goal) {
            return Some(Ending::Never);
        }
        let weight = if is_any_pilot_active { 1 } else { ACTIVE_BUDGET_FACTOR };
        self.budget_left = self.budget_left.saturating_sub(weight * (world.effort() - before));
        (self.budget_left == 0).then_some(Ending::Undecided(now))
    }
}

impl Level {
    /// How the level ends with the inputs of `replay`, or with no inputs.
    pub fn ending(&self, replay: Option<&Replay>) -> Ending {
        Playthrough::new(self, replay.into_iter().flat_map(Replay::entries)).finish()
    }
}
