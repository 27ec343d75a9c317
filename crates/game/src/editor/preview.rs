//! What the draft comes to: its level or its fault, and how it would run.

use super::draft::Draft;
use super::things::Thing;
use crate::screen::Moment;
use propertime::World;
use propertime_level::play::{Ending, Playthrough, Target};
use propertime_level::{FileError, Level, Replay};
use propertime_picture::Trails;
use toml_edit::{Document, Item};

const SAMPLES: u32 = 240;
/// The most events for the worldlines, which are worked out again in every frame of a drag.
const WORK: u64 = 80_000;
/// They are spent this many at a time, wherever they are needed.
const SLICE: u64 = 100;
/// And for one moment.
const MORE_WORK: u64 = 200_000;
/// Steps by which the solution is followed in one frame.
const JUDGING_STEPS: usize = 20;

pub struct Preview {
    pub level: Level,
    pub solution: Option<Replay>,
    pub trails: Trails,
    /// To where the trails go.
    pub end: Moment,
    start: World,
    shown: World,
    playthrough: Option<Playthrough>,
}

pub struct Fault {
    pub error: FileError,
    /// `None` if it is in no thing.
    pub thing: Option<Thing>,
}

pub fn preview(draft: &Draft, horizon: f64) -> Result<Preview, Fault> {
    let level = Level::parse("level", draft.text())
        .map_err(|error| Fault { thing: blamed(draft.text(), &error), error })?;
    let solution =
        draft.solution().and_then(|text| Replay::for_level("solution", text, &level).ok());
    let (mut start, mut trails) = (level.world(), Trails::new(0.0));
    if let Some(replay) = &solution {
        _ = replay.feed(&mut start);
    }
    start.close_inputs();
    let (mut world, mut slices) = (start.clone(), 0..WORK / SLICE);
    for sample in 0..=SAMPLES {
        let time = horizon * f64::from(sample) / f64::from(SAMPLES);
        let arrives = |_| Target::time(time).approach(&mut world, SLICE).arrived == Ok(true);
        if !slices.any(arrives) {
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
        shown: start.clone(),
        start,
        playthrough,
    })
}

impl Preview {
    /// The world at `time`, or as near to it as one frame's work gets.
    pub fn show_at(&mut self, time: f64) {
        if time < self.shown.time() {
            self.shown = self.start.clone();
        }
        Target::time(time).approach(&mut self.shown, MORE_WORK);
    }

    pub fn world(&self) -> &World {
        &self.shown
    }

    /// Follows the solution for one frame's work, and says whether that has settled how it ends.
    pub fn judge(&mut self) -> bool {
        let play = self.playthrough.as_mut();
        play.is_none_or(|play| (0..JUDGING_STEPS).any(|_| play.step().is_some()))
    }

    /// How the solution ends, if there is one that the level can take.
    pub fn ending(&mut self) -> Option<Ending> {
        while !self.judge() {}
        self.playthrough.as_mut()?.step().cloned()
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
