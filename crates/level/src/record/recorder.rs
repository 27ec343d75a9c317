//! Makes a recording in bounded steps, so that a window stays alive meanwhile.

use super::{Recording, Tracks};
use crate::play::Target;
use crate::{Entry, Level, Looks, Phrase, Replay, phrase};
use propertime::{History, World, WorldError};

/// About the most events in one step.
const EVENTS_PER_STEP: u64 = 2000;
/// The most [effort](World::effort) in a run. All of its past is kept, so this bounds its memory too.
const MOST_EFFORT: u64 = 1_500_000_000;

/// Why a level cannot be recorded.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct RecordError(pub Phrase);

impl From<WorldError> for RecordError {
    fn from(error: WorldError) -> Self {
        Self((&error).into())
    }
}

/// A recording that is being made.
#[derive(Clone, Debug)]
pub struct Recorder {
    world: World,
    looks: Looks,
    tracks: Tracks,
    duration: f64,
    samples_taken: u32,
    c: f64,
}

fn entries_of(replay: Option<&Replay>) -> Vec<Entry> {
    replay.into_iter().flat_map(Replay::entries).cloned().collect()
}

impl Recorder {
    /// Starts to run `level` up to the world time `duration`.
    pub fn new(level: &Level, replay: Option<&Replay>, duration: f64) -> Result<Self, RecordError> {
        Self::start(level, &entries_of(replay), duration, level.c())
    }

    /// The same in the [Newtonian](Level::newtonian) level, with the same moves.
    pub fn newtonian(
        level: &Level,
        replay: Option<&Replay>,
        duration: f64,
    ) -> Result<Self, RecordError> {
        let newtonian = level
            .newtonian()
            .ok_or_else(|| RecordError(phrase!("this level has no Newtonian twin")))?;
        Self::start(&newtonian, &level.newtonian_entries(&entries_of(replay)), duration, level.c())
    }

    fn start(level: &Level, entries: &[Entry], duration: f64, c: f64) -> Result<Self, RecordError> {
        let mut world =
            level.clone().into_builder().history(History::All).build().map_err(WorldError::from)?;
        entries.iter().try_for_each(|entry| entry.feed(&mut world))?;
        world.close_inputs();
        Ok(Self {
            world,
            looks: level.looks().clone(),
            tracks: Tracks::default(),
            duration,
            samples_taken: 0,
            c,
        })
    }

    /// How much is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        Target::time(self.duration).progress(&self.world)
    }

    /// Does a little of the work, and returns whether all is done.
    pub fn step(&mut self) -> Result<bool, RecordError> {
        if self.world.effort() > MOST_EFFORT {
            let time = self.looks.units().duration(self.world.time());
            return Err(RecordError(phrase!(
                "too much has happened by {time} to keep it all; take a shorter `duration`",
                time = time
            )));
        } else if self.samples_taken <= Tracks::INTERVALS {
            let time =
                self.duration * (f64::from(self.samples_taken) / f64::from(Tracks::INTERVALS));
            if Target::time(time).approach(&mut self.world, EVENTS_PER_STEP).arrived? {
                self.tracks.follow(&self.world);
                self.samples_taken += 1;
            }
        }
        Ok(self.samples_taken > Tracks::INTERVALS)
    }

    /// Does the rest of the work.
    pub fn finish(mut self) -> Result<Recording, RecordError> {
        while !self.step()? {}
        Ok(Recording { c: self.c, ..Recording::new(self.world, self.looks, self.tracks) })
    }
}
