//! What the draft comes to: its level or its fault, and how it would run.

use super::draft::Draft;
use super::things::Thing;
use propertime::{Fate, Stamp, World};
use propertime_level::{FileError, Level, Replay};
use propertime_picture::Trails;
use toml_edit::{Document, Item};

const SAMPLES: u32 = 240;
/// The most events for the worldlines, which are worked out again in every frame of a drag.
const WORK: u64 = 80_000;
/// They are spent this many at a time, wherever they are needed.
const SLICE: u64 = 100;
/// And for one moment, or for the solution.
const MORE_WORK: u64 = 200_000;
/// Seconds of the player's clock that a solution may take after its last input.
const PATIENCE: f64 = 60.0;

pub struct Preview {
    pub level: Level,
    pub solution: Option<Replay>,
    pub trails: Trails,
    /// The world time to which the trails go.
    pub reach: f64,
    start: World,
    shown: World,
    win: Option<Option<Stamp>>,
}

pub struct Fault {
    pub error: FileError,
    /// `None` if it is in no thing.
    pub thing: Option<Thing>,
}

pub fn preview(draft: &Draft, solution: Option<&str>, horizon: f64) -> Result<Preview, Fault> {
    let level = Level::parse("level", draft.text())
        .map_err(|error| Fault { thing: blamed(draft.text(), &error), error })?;
    let solution = solution
        .and_then(|text| Replay::parse("solution", text, level.c()).ok())
        .filter(|replay| replay.feed(&mut level.world()).is_ok());
    let (mut start, mut trails) = (level.world(), Trails::new(0.0));
    if let Some(replay) = &solution {
        _ = replay.feed(&mut start);
    }
    start.close_inputs();
    let (mut world, mut slices) = (start.clone(), 0..WORK / SLICE);
    for sample in 0..=SAMPLES {
        let time = horizon * f64::from(sample) / f64::from(SAMPLES);
        let arrives = |_| world.advance_to_within(time, SLICE) == Ok(true);
        if !slices.any(arrives) {
            break;
        }
        trails.follow(&world);
    }
    Ok(Preview {
        level,
        solution,
        trails,
        reach: world.time(),
        shown: start.clone(),
        start,
        win: None,
    })
}

impl Preview {
    /// The world at `time`, or as near to it as one frame's work gets.
    pub fn show_at(&mut self, time: f64) {
        if time < self.shown.time() {
            self.shown = self.start.clone();
        }
        let _ = self.shown.advance_to_within(time, MORE_WORK);
    }

    pub fn world(&self) -> &World {
        &self.shown
    }

    /// When the solution wins, if it still does.
    pub fn win(&mut self) -> Option<Stamp> {
        *self.win.get_or_insert_with(|| {
            let (mut world, last) = (
                self.start.clone(),
                self.solution.as_ref()?.inputs().last().map_or(0.0, |input| input.0),
            );
            let _ = world.advance_to_clock_within(world.player()?, last + PATIENCE, MORE_WORK);
            world.outcome().filter(|outcome| outcome.fate == Fate::Won).map(|outcome| outcome.at)
        })
    }
}

/// The last byte of an item. A table's own span is only its header.
fn end(item: &Item) -> usize {
    let own = item.span().map_or(0, |span| span.end);
    let entries =
        item.as_table_like().into_iter().flat_map(|table| table.iter().map(|entry| entry.1));
    entries.chain(super::values::items(Some(item))).map(end).fold(own, usize::max)
}

/// The thing whose text holds the place of the error.
fn blamed(text: &str, error: &FileError) -> Option<Thing> {
    let (document, (line, column)) = (Document::parse(text).ok()?, error.place?);
    let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let offset = start + text[start..].chars().take(column - 1).map(char::len_utf8).sum::<usize>();
    Thing::all(document.as_item()).find(|thing| {
        thing.place().find(document.as_item()).is_some_and(|item| {
            item.span().is_some_and(|span| (span.start..end(item)).contains(&offset))
        })
    })
}
