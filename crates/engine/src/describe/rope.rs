//! The description of a rope.

use super::Anchor;
use crate::common::setters;
use serde::{Deserialize, Serialize};

/// Pulls two objects together and never pushes: the tension is
/// `stiffness (L - length) + damping dL/dt` while `L > length` and that sum is positive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rope {
    pub(crate) from: Anchor,
    pub(crate) to: Anchor,
    pub(crate) length: Option<f64>,
    pub(crate) stiffness: f64,
    pub(crate) damping: f64,
    pub(crate) breaks_at: Option<f64>,
}

impl Rope {
    /// Each end is an object's centre of mass, or a place on it.
    pub fn new(from: impl Into<Anchor>, to: impl Into<Anchor>) -> Self {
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
