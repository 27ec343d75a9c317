//! The description of a decay.

use super::Anchor;
use crate::DVec2;
use crate::common::setters;
use serde::{Deserialize, Serialize};

/// Replaces a rigid object by two at its centre, with the same four-momentum.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decay {
    pub(crate) object: Anchor,
    pub(crate) tau: f64,
    pub(crate) direction: DVec2,
    pub(crate) into: [Product; 2],
}

impl Decay {
    /// `object` decays when its clock reads `tau`. The first product leaves along `direction` in its frame, along its own axes.
    pub fn new(
        object: impl Into<Anchor>,
        tau: f64,
        direction: impl Into<DVec2>,
        into: [Product; 2],
    ) -> Self {
        Self { object: object.into(), tau, direction: direction.into(), into }
    }
}

/// What a [`Decay`] makes: a free body, or a photon if it has no mass. Its clock starts at 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Product {
    pub(crate) id: Option<String>,
    pub(crate) mass: f64,
    pub(crate) radius: Option<f64>,
}

impl Product {
    /// A point of this rest mass, which nothing hits.
    pub fn new(id: impl Into<String>, mass: f64) -> Self {
        Self { id: Some(id.into()), ..Self::unnamed(mass) }
    }

    /// The same without a name.
    pub fn unnamed(mass: f64) -> Self {
        Self { id: None, mass, radius: None }
    }

    setters! {
        /// Gives it a solid disc.
        radius: f64 => Some;
    }
}
