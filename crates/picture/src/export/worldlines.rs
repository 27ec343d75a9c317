//! Writes objects' worldlines as CSV.

use crate::{ExportError, Shot};
use propertime::World;
use propertime_level::record::Rows;
use propertime_level::{phrase, printable};

const MAX_ROWS: f64 = 2e6;

/// A table of every object's centre in one frame.
pub struct WorldlineWriter {
    writer: Box<csv::Writer<Vec<u8>>>,
    pub rows: Rows,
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
        let rows = Rows::new(world, shot.frame, shot.columns.clone())?;
        writer
            .write_record(["object"].into_iter().chain(rows.names()))
            .map_err(ExportError::encoding)?;
        Ok(Self { writer, rows })
    }

    /// Adds the rows for one time of the frame.
    pub fn add(&mut self, world: &World, time: f64) -> Result<(), ExportError> {
        self.rows.visit(world, time, |id, usual, more| {
            self.writer
                .serialize((escape_cell(&world.name(id)), usual, more))
                .map_err(ExportError::encoding)
        })
    }

    pub fn finish(&mut self) -> Result<Vec<u8>, ExportError> {
        std::mem::replace(&mut *self.writer, csv::Writer::from_writer(Vec::new()))
            .into_inner()
            .map_err(ExportError::encoding)
    }
}
