//! Keywords from Python as the text of a file, so that the files' own reader checks them.

use crate::error::{Failure, LevelError, Outcome, bad_value};
use propertime::DVec2;
use propertime_level::FileError;
use propertime_level::units::Dimension;
use pyo3::prelude::*;
use toml::{Table, Value};

/// The keys of a TOML file.
#[pyfunction]
pub fn table_of<'py>(py: Python<'py>, text: &str) -> Outcome<Bound<'py, PyAny>> {
    Ok(pythonize::pythonize(py, &text.parse::<Table>()?)?)
}

pub fn inline(keys: &Bound<PyAny>) -> Outcome<String> {
    Ok(Value::Table(pythonize::depythonize(keys)?).to_string())
}

/// A file in which each entry of a list has a line to itself, which an error can then quote.
pub fn file(keys: &Bound<PyAny>) -> Outcome<String> {
    let line = |(key, value): (String, Value)| {
        let key = toml_edit::Key::new(key);
        match value {
            Value::Array(entries) if entries.iter().any(Value::is_table) => {
                format!(
                    "{key} = [\n{}]\n",
                    entries.iter().map(|entry| format!("  {entry},\n")).collect::<String>()
                )
            }
            value => format!("{key} = {value}\n"),
        }
    };
    Ok(pythonize::depythonize::<Table>(keys)?.into_iter().map(line).collect())
}

/// The error in a text that the user never saw, with the entry in the place of its line's number.
pub fn quoting(text: &str) -> impl Fn(FileError) -> Failure {
    move |FileError { place, cause, .. }| {
        let entry = place
            .and_then(|(line, _)| text.lines().nth(line - 1))
            .filter(|line| line.starts_with("  "));
        let entry = entry.map(|entry| {
            format!(
                "\n  in {}",
                entry.trim().trim_end_matches(',').chars().take(200).collect::<String>()
            )
        });
        Failure(LevelError::new_err(format!("{cause}{}", entry.unwrap_or_default())))
    }
}

/// A number in SI, or a text with a unit.
#[derive(FromPyObject)]
pub enum Amount {
    #[pyo3(annotation = "float")]
    Number(f64),
    #[pyo3(annotation = "str")]
    Text(String),
}

impl Amount {
    pub fn of(&self, dimension: Dimension, c: f64) -> Outcome<f64> {
        match self {
            Self::Number(number) if number.is_finite() => Ok(*number),
            Self::Number(number) => Err(bad_value(format!("{number} is not a finite number"))),
            Self::Text(text) => Ok(dimension.parse(text, c)?),
        }
    }
}

pub fn vector([x, y]: &[Amount; 2], dimension: Dimension, c: f64) -> Outcome<DVec2> {
    Ok(DVec2::new(x.of(dimension, c)?, y.of(dimension, c)?))
}
