//! The description of a swarm of discs.

use crate::DVec2;
use crate::common::{Groups, setters};
use serde::{Deserialize, Serialize};

/// Free discs on a grid, each moving in a seeded random direction. They are named `id.0`, `id.1`
/// and so on, row by row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Swarm {
    pub(crate) id: String,
    pub(crate) columns: u32,
    pub(crate) rows: u32,
    pub(crate) origin: DVec2,
    pub(crate) pitch: Option<f64>,
    pub(crate) radius: f64,
    pub(crate) speed: f64,
    pub(crate) mass: f64,
    pub(crate) restitution: f64,
    pub(crate) seed: u64,
    pub(crate) turns: Option<bool>,
    pub(crate) friction: Option<f64>,
    pub(crate) groups: Groups,
}

impl Swarm {
    /// Resting discs of radius 0.5 m and 1 kg.
    pub fn new(id: impl Into<String>, columns: u32, rows: u32) -> Self {
        Self {
            id: id.into(),
            columns,
            rows,
            origin: DVec2::ZERO,
            pitch: None,
            radius: 0.5,
            speed: 0.0,
            mass: 1.0,
            restitution: 1.0,
            seed: 0,
            turns: None,
            friction: None,
            groups: Groups::ALL,
        }
    }

    setters! {
        /// The first disc's position.
        origin: impl Into<DVec2> => Into::into;
        /// The distance between neighbouring centres; four radii by default.
        pitch: f64 => Some;
        /// The radius of each disc, in metres.
        radius: f64;
        /// The speed of each disc, in m/s.
        speed: f64;
        /// The rest mass of each disc, in kilograms.
        mass: f64;
        /// The restitution of each disc, from 0 (sticks) to 1 (loses nothing).
        restitution: f64;
        /// Whether friction changes the discs' spin; by default as the world says.
        turns: bool => Some;
        /// The discs' coefficient of friction, in place of the world's.
        friction: f64 => Some;
        /// What the discs collide with; by default everything.
        groups: Groups;
        /// The seed for the random directions.
        seed: u64;
    }
}
