use crate::DVec2;
use crate::common::setters;

/// Free discs on a grid, each moving in a seeded random direction. They are named `id.0`, `id.1`
/// and so on, row by row.
#[derive(Clone, Debug, PartialEq)]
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
        }
    }

    setters! {
        /// The first disc's position.
        origin: impl Into<DVec2> => Into::into;
        /// From centre to centre; four radii by default.
        pitch: f64 => Some;
        /// Of each disc.
        radius: f64;
        /// Of each disc.
        speed: f64;
        /// Of each disc.
        mass: f64;
        /// Of each disc.
        restitution: f64;
        /// Chooses the directions.
        seed: u64;
    }
}
