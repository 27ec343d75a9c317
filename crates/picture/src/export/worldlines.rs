//! Writes objects' worldlines as CSV.

use crate::{ExportError, Shot};
use propertime::spacetime::{FourVector, Frame};
use propertime::{DVec2, ObjectId, World};
use propertime_level::record::{Instant, Observable};
use propertime_level::{phrase, printable};

const MAX_ROWS: f64 = 2e6;

/// A table of every object's centre in one frame.
pub struct WorldlineWriter {
    writer: Box<csv::Writer<Vec<u8>>>,
    /// `None` for the world's.
    frame: Option<(ObjectId, Frame)>,
    columns: Vec<Observable>,
}

/// Spreadsheets run a cell that starts like a formula, unless an apostrophe marks it as text.
pub fn escape_cell(name: &str) -> String {
    let is_formula =
        name.trim_start().starts_with(['=', '+', '-', '@']) || name.starts_with(['\t', '\r', '\'']);
    format!("{}{}", if is_formula { "'" } else { "" }, printable(name))
}

/// Excel reads a CSV file in the system's own encoding, unless a byte order mark says that it is UTF-8.
/// ASCII reads the same in all of them, and is left alone.
pub fn mark_as_utf8(csv: &mut Vec<u8>) {
    if !csv.is_ascii() {
        csv.splice(..0, "\u{feff}".bytes());
    }
}

impl WorldlineWriter {
    pub fn new(world: &World, shot: &Shot, step: f64, samples: f64) -> Result<Self, ExportError> {
        let rows = samples * world.objects().count().max(1) as f64;
        if !(step > 0.0 && rows <= MAX_ROWS) {
            return Err(ExportError::Limit(phrase!(
                "this would be {rows} rows, and the limit is {most}; take a longer step or an earlier end",
                rows = format!("{rows:.3e}"),
                most = MAX_ROWS
            )));
        }
        let mut writer = Box::new(csv::Writer::from_writer(Vec::new()));
        let names = ["object", "time", "x", "y", "vx", "vy", "tau"]
            .into_iter()
            .chain(shot.columns.iter().map(|column| column.name()));
        writer.write_record(names).map_err(ExportError::encoding)?;
        let frame =
            shot.frame.map(|id| world.state(id).map(|state| (id, state.frame))).transpose()?;
        Ok(Self { writer, frame, columns: shot.columns.clone() })
    }

    /// The world time at which the frame's origin has this time.
    pub fn world_time(&self, time: f64, c: f64) -> f64 {
        self.frame
            .map_or(time, |(_, frame)| frame.event(FourVector::new(c * time, DVec2::ZERO), c).time)
    }

    /// Adds the rows for one time of the frame. `world` must be at the [world time](Self::world_time) of that.
    pub fn add(&mut self, world: &World, time: f64) -> Result<(), ExportError> {
        let needs_view = self.frame.is_some() || !self.columns.is_empty();
        let instant = needs_view.then(|| Instant::new(world, self.frame, time)).transpose()?;
        for id in world.objects() {
            let motion = match instant.as_ref().filter(|_| self.frame.is_some()) {
                Some(instant) => {
                    instant.centre(id).map(|centre| (centre.position, centre.velocity, centre.tau))
                }
                None => {
                    world.state(id).ok().map(|state| (state.position, state.velocity, state.tau))
                }
            };
            let Some((at, velocity, tau)) = motion else { continue };
            let more: Vec<_> = self
                .columns
                .iter()
                .map(|&column| instant.as_ref()?.read(Some(id), column))
                .collect();
            let row = (
                escape_cell(&world.name(id)),
                time,
                (at + 0.0).to_array(),
                (velocity + 0.0).to_array(),
                tau,
                more,
            );
            self.writer.serialize(row).map_err(ExportError::encoding)?;
        }
        Ok(())
    }

    pub fn finish(&mut self) -> Result<Vec<u8>, ExportError> {
        std::mem::replace(&mut *self.writer, csv::Writer::from_writer(Vec::new()))
            .into_inner()
            .map_err(ExportError::encoding)
    }
}
