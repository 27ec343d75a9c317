//! Tables of objects, as NumPy arrays.

use crate::error::Outcome;
use numpy::{IntoPyArray, PyArray1};
use propertime::{ObjectId, World};
use propertime_level::record::{Observable, Rows};
use pyo3::prelude::*;

/// The objects' names, each row's index among them, and the columns by name.
pub type Arrays<'py> =
    (Vec<String>, Bound<'py, PyArray1<i32>>, Vec<(&'static str, Bound<'py, PyArray1<f64>>)>);

pub fn observables(names: &[String]) -> Outcome<Vec<Observable>> {
    names.iter().map(|name| Ok(Observable::named(name)?)).collect()
}

/// Rows of a world that gains no objects meanwhile.
pub struct Columns {
    pub rows: Rows,
    /// In order.
    ids: Vec<ObjectId>,
    names: Vec<String>,
    objects: Vec<i32>,
    numbers: Vec<Vec<f64>>,
}

impl Columns {
    /// Has room for this many times.
    pub fn new(world: &World, rows: Rows, times: usize) -> Self {
        let ids: Vec<_> = world.objects().collect();
        let (names, room) =
            (ids.iter().map(|&id| world.name(id).into_owned()).collect(), times * ids.len());
        Self {
            numbers: rows.names().map(|_| Vec::with_capacity(room)).collect(),
            objects: Vec::with_capacity(room),
            rows,
            ids,
            names,
        }
    }

    pub fn add(&mut self, world: &World, time: f64) -> Outcome<()> {
        let mut index = 0;
        self.rows.visit(world, time, |id, usual, more| {
            index += self.ids[index..].iter().take_while(|&&other| other != id).count();
            self.objects.push(index as i32);
            let values =
                usual.into_iter().chain(more.iter().map(|value| value.unwrap_or(f64::NAN)));
            self.numbers.iter_mut().zip(values).for_each(|(column, value)| column.push(value));
            Ok(())
        })
    }

    pub fn into_arrays(self, py: Python<'_>) -> Arrays<'_> {
        let columns = self
            .rows
            .names()
            .zip(self.numbers)
            .map(|(name, column)| (name, column.into_pyarray(py)));
        (self.names, self.objects.into_pyarray(py), columns.collect())
    }
}
