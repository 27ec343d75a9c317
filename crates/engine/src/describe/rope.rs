//! The description of a rope.

use crate::common::setters;

/// Pulls two objects together and never pushes: the tension is
/// `stiffness (L - length) + damping dL/dt` while `L > length` and that sum is positive.
#[derive(Clone, Debug, PartialEq)]
pub struct Rope {
    pub(crate) from: String,
    pub(crate) to: String,
    pub(crate) length: Option<f64>,
    pub(crate) stiffness: f64,
    pub(crate) damping: f64,
    pub(crate) breaks_at: Option<f64>,
}

impl Rope {
    /// Each end is an object's id, for its centre of mass, or `id.point` for one of its points.
    pub fn new(from: impl Into<String>, to: impl Into<String>) -> Self {
        let (from, to) = (from.into(), to.into());
        Self { from, to, length: None, stiffness: 100.0, damping: 5.0, breaks_at: None }
    }

    setters! {
        /// Its rest length; by default it starts just taut.
        length: f64 => Some;
        /// In N/m; 100 by default.
        stiffness: f64;
        /// In N s/m; 5 by default.
        damping: f64;
        /// The strain at which it snaps; by default it holds.
        breaks_at: f64 => Some;
    }
}
