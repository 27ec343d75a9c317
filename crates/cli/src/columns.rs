//! Figures in columns, each column in one unit.

use propertime_level::units::{Dimension, Units};
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// A heading, and the cells under it.
pub struct Column {
    cells: Vec<String>,
    is_text: bool,
}

impl Column {
    pub fn text(heading: &str, cells: impl IntoIterator<Item = String>) -> Self {
        Self { cells: [heading.to_owned()].into_iter().chain(cells).collect(), is_text: true }
    }

    /// Pure numbers. A missing one is a dash.
    pub fn numbers(heading: &str, values: impl IntoIterator<Item = Option<f64>>) -> Self {
        let cells = values.into_iter().map(|value| value.map_or("-".into(), format_number));
        Self { is_text: false, ..Self::text(heading, cells) }
    }

    /// Columns that share the unit which suits their largest figure. Their headings name it, unless it is SI.
    pub fn quantities<const N: usize>(
        headings: [&str; N],
        (dimension, units): (Dimension, &Units),
        rows: impl Iterator<Item = Option<[f64; N]>> + Clone,
    ) -> [Self; N] {
        let unit = units
            .choose(dimension, rows.clone().flatten().flatten().map(f64::abs).fold(0.0, f64::max));
        std::array::from_fn(|index| {
            let heading = if unit.is_plain {
                headings[index].into()
            } else {
                format!("{} ({})", headings[index], unit.name)
            };
            Self::numbers(&heading, rows.clone().map(|row| Some(row?[index] / unit.size)))
        })
    }
}

pub fn write(out: &mut impl Write, columns: &[Column]) -> io::Result<()> {
    let width = |column: &Column| column.cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
    let widths: Vec<_> = columns.iter().map(width).collect();
    for row in 0..columns.first().map_or(0, |column| column.cells.len()) {
        let padded = |(column, width): (&Column, &usize)| {
            let (cell, padding) =
                (&column.cells[row], " ".repeat(width - column.cells[row].width()));
            if column.is_text { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        };
        writeln!(
            out,
            "{}",
            columns.iter().zip(&widths).map(padded).collect::<Vec<_>>().join("  ").trim_end()
        )?;
    }
    Ok(())
}

/// A figure with the unit that suits it. Zero needs none.
pub fn quantity(value: f64, dimension: Dimension, units: &Units) -> String {
    let unit = units.choose(dimension, value);
    if value == 0.0 {
        "0".into()
    } else {
        format!("{} {}", format_number(value / unit.size), unit.name)
    }
}

/// The same with all its digits but those of rounding, for a figure that the user gave.
pub fn given_time(time: f64, units: &Units) -> String {
    let unit = units.choose(Dimension::Time, time);
    let number = format!("{:.14e}", time / unit.size).parse().unwrap_or(time / unit.size);
    format!("{number} {}", unit.name)
}

fn format_number(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        1e-3..1e7 => format!("{value:.4}"),
        _ => format!("{value:.3e}"),
    }
}
