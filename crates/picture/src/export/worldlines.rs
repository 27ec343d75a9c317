//! Writes objects' worldlines as CSV.

use crate::ExportError;
use propertime::World;
use propertime_level::{phrase, printable};

const MAX_ROWS: f64 = 2e6;

/// A table of every object's centre in the world's frame.
pub struct WorldlineWriter(Box<csv::Writer<Vec<u8>>>);

/// Spreadsheets run a cell that starts like a formula, unless an apostrophe marks it as text.
fn escape_cell(name: &str) -> String {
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
    pub fn new(world: &World, step: f64, samples: f64) -> Result<Self, ExportError> {
        let rows = samples * world.objects().count().max(1) as f64;
        if !(step > 0.0 && rows <= MAX_ROWS) {
            return Err(ExportError::Limit(phrase!(
                "this would be {rows} rows, and the limit is {most}; take a longer step or an earlier end",
                rows = format!("{rows:.3e}"),
                most = MAX_ROWS
            )));
        }
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer
            .write_record(["object", "time", "x", "y", "vx", "vy", "tau"])
            .map_err(ExportError::encoding)?;
        Ok(Self(Box::new(writer)))
    }

    pub fn add(&mut self, world: &World) -> Result<(), ExportError> {
        for (id, state) in world.objects().filter_map(|id| Some((id, world.state(id).ok()?))) {
            let (at, velocity) = (state.position + 0.0, state.velocity + 0.0);
            let row = (
                escape_cell(&world.name(id)),
                world.time(),
                at.x,
                at.y,
                velocity.x,
                velocity.y,
                state.tau,
            );
            self.0.serialize(row).map_err(ExportError::encoding)?;
        }
        Ok(())
    }

    pub fn finish(&mut self) -> Result<Vec<u8>, ExportError> {
        std::mem::replace(&mut *self.0, csv::Writer::from_writer(Vec::new()))
            .into_inner()
            .map_err(ExportError::encoding)
    }
}
