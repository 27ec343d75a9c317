//! Follows a play to its end, however late that comes.

use super::Target;
use crate::{Entry, Level, Replay};
use propertime::{Fate, Outcome, PilotView, Stamp, Who, World, WorldError};

/// The latest world time that the engine takes.
const END_OF_TIME: f64 = 1e40;
/// Events in one [`Playthrough::step`].
const STEP: u64 = 1000;
/// The [effort](World::effort) that a world gets to come to an end once the pilots have done all: so much
/// for any world, and so much more for each object. That is minutes of a world in which all is stepped.
const PATIENCE: (u64, u64) = (50_000_000, 5_000_000);
/// It gets this many times more while inputs are still to come or a route is being flown.
const PILOT_AT_WORK: u64 = 100;

/// How a play ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// It is won or lost.
    Decided(Outcome),
    /// It cannot be won: the time for a goal has run out, or nothing more will happen.
    Never,
    /// The world was still going on at this moment, when the work that is allowed had been spent.
    Undecided(Stamp),
    /// The world cannot go on.
    Failed(WorldError),
}

impl Ending {
    /// The moment of the win, if it is one.
    pub fn win(&self) -> Option<Stamp> {
        match self {
            Self::Decided(Outcome { fate: Fate::Won, at, .. }) => Some(*at),
            _ => None,
        }
    }
}

/// A play that is being followed. It is bounded by work and not by time, so coasting for a year is free.
#[derive(Clone, Debug)]
pub struct Playthrough {
    world: World,
    /// For each of [`Who::ALL`], on its own clock.
    last_inputs: [f64; Who::ALL.len()],
    /// In effort, which counts [`PILOT_AT_WORK`] times once the pilots have done all.
    allowance: u64,
    ending: Option<Ending>,
}

impl Playthrough {
    /// From the start of `level`, with these inputs.
    pub fn new<'e>(level: &Level, entries: impl IntoIterator<Item = &'e Entry>) -> Self {
        let (mut world, mut last_inputs) = (level.world(), Who::ALL.map(|_| 0.0));
        let fed = entries.into_iter().try_for_each(|entry| {
            last_inputs[entry.who as usize] = entry.tau;
            entry.feed(&mut world)
        });
        let patience = PATIENCE.0 + PATIENCE.1 * world.objects().count() as u64;
        let ending = fed.err().map(Ending::Failed);
        Self { world, last_inputs, allowance: patience * PILOT_AT_WORK, ending }
    }

    /// Does a little of the work, and returns the ending once that is known.
    pub fn step(&mut self) -> Option<&Ending> {
        if self.ending.is_none() {
            self.ending = self.advance();
        }
        self.ending.as_ref()
    }

    /// Does all of the work.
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
        let is_finished = Target::time(END_OF_TIME).approach(world, STEP).arrived;
        let now = match (world.outcome(), is_finished, world.clock(player)) {
            (Some(outcome), ..) => return Some(Ending::Decided(outcome)),
            (_, Err(error), _) | (_, _, Err(error)) => return Some(Ending::Failed(error)),
            (_, Ok(true), _) => return Some(Ending::Never),
            (_, Ok(false), Ok(tau)) => Stamp { time: world.time(), tau },
        };
        let clock = |pilot: PilotView| world.clock(pilot.id()).unwrap_or(f64::INFINITY);
        let is_at_work = world.pilots().any(|pilot| {
            clock(pilot) < self.last_inputs[pilot.who() as usize] || pilot.is_manoeuvring()
        });
        let has_missed_a_goal = |pilot: PilotView| {
            pilot.goals_left().any(|(_, goal)| {
                goal.own_time.is_past(clock(pilot)) || goal.world_time.is_past(now.time)
            })
        };
        if !is_at_work && world.pilots().any(has_missed_a_goal) {
            return Some(Ending::Never);
        }
        let weight = if is_at_work { 1 } else { PILOT_AT_WORK };
        self.allowance = self.allowance.saturating_sub(weight * (world.effort() - before));
        (self.allowance == 0).then_some(Ending::Undecided(now))
    }
}

impl Level {
    /// How it ends with the inputs of `replay`, or with none.
    pub fn ending(&self, replay: Option<&Replay>) -> Ending {
        Playthrough::new(self, replay.into_iter().flat_map(Replay::entries)).finish()
    }
}
