//! Builds the draft into a level, or locates its error, and simulates it for the editor to show.

use super::draft::Draft;
use super::entities::Entity;
use super::search::Search;
use crate::screen::Moment;
use propertime::World;
use propertime_level::play::{Ending, Playthrough, Target};
use propertime_level::{FileError, Level, Replay};
use propertime_picture::Trails;
use toml_edit::{Document, Item};

const SAMPLES: u32 = 240;
/// The engine's work budget for the worldlines, which are recomputed in every frame of a drag.
const TRAIL_BUDGET: u64 = 80_000;
/// That budget is spent in chunks of this size, on whichever samples need it.
const BUDGET_CHUNK: u64 = 100;
/// The work budget, in each frame, for advancing the shown world to the time slider.
const SEEK_BUDGET: u64 = 200_000;
/// Steps of the solution check that run in one frame.
const CHECK_STEPS_PER_FRAME: usize = 20;

pub struct Preview {
    pub level: Level,
    pub solution: Option<Replay>,
    pub trails: Trails,
    /// The moment at which the trails end: the horizon, unless the simulation stopped short of it.
    pub end: Moment,
    pub search: Option<Search>,
    start: World,
    shown: World,
    playthrough: Option<Playthrough>,
}

pub struct DraftError {
    pub file_error: FileError,
    /// The entity whose text contains the error, if any.
    pub entity: Option<Entity>,
}

pub fn preview(draft: &Draft, horizon: f64) -> Result<Preview, DraftError> {
    let level = Level::parse("level", draft.text()).map_err(|error| DraftError {
        entity: entity_at_error(draft.text(), &error),
        file_error: error,
    })?;
    let solution =
        draft.solution().and_then(|text| Replay::for_level("solution", text, &level).ok());
    let (mut start, mut trails) = (level.world(), Trails::new(0.0));
    if let Some(replay) = &solution {
        _ = replay.feed(&mut start);
    }
    start.close_inputs();
    let (mut world, mut chunks) = (start.clone(), 0..TRAIL_BUDGET / BUDGET_CHUNK);
    for sample in 0..=SAMPLES {
        let time = horizon * f64::from(sample) / f64::from(SAMPLES);
        let arrives = |_| Target::time(time).approach(&mut world, BUDGET_CHUNK).arrived == Ok(true);
        if !chunks.any(arrives) {
            break;
        }
        trails.follow(&world);
    }
    let playthrough = solution.as_ref().map(|replay| Playthrough::new(&level, replay.entries()));
    Ok(Preview {
        level,
        solution,
        trails,
        end: Moment::of(&world),
        search: None,
        shown: start.clone(),
        start,
        playthrough,
    })
}

impl Preview {
    /// Moves the shown world to world time `time`, or as near as one frame's work budget allows.
    pub fn show_at(&mut self, time: f64) {
        if time < self.shown.time() {
            self.shown = self.start.clone();
        }
        Target::time(time).approach(&mut self.shown, SEEK_BUDGET);
    }

    pub fn world(&self) -> &World {
        &self.shown
    }

    /// Plays the solution for one frame's steps. Returns true once its ending is known, or if there
    /// is none.
    pub fn step_solution_check(&mut self) -> bool {
        let play = self.playthrough.as_mut();
        play.is_none_or(|play| (0..CHECK_STEPS_PER_FRAME).any(|_| play.step().is_some()))
    }

    /// How the solution ends, if there is one that the level can take.
    pub fn ending(&mut self) -> Option<Ending> {
        while !self.step_solution_check() {}
        self.playthrough.as_mut()?.step().cloned()
    }
}

/// The byte offset at which an item ends, children included. A table's own span is only its header.
fn end(item: &Item) -> usize {
    let own = item.span().map_or(0, |span| span.end);
    let entries =
        item.as_table_like().into_iter().flat_map(|table| table.iter().map(|entry| entry.1));
    entries.chain(super::values::items(Some(item))).map(end).fold(own, usize::max)
}

/// The entity whose text contains the error's line and column.
fn entity_at_error(text: &str, error: &FileError) -> Option<Entity> {
    let (document, (line, column)) = (Document::parse(text).ok()?, error.place?);
    let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let offset = start + text[start..].chars().take(column - 1).map(char::len_utf8).sum::<usize>();
    Entity::all(document.as_item()).find(|entity| {
        entity.key_path().find(document.as_item()).is_some_and(|item| {
            item.span().is_some_and(|span| (span.start..end(item)).contains(&offset))
        })
    })
}
