//! The geometry of a world with two dimensions of space and one of time.
//!
//! This crate knows [events](Event), [boosts](FourVelocity), [frames](Frame) and
//! [worldlines](Worldline), and finds where a worldline meets an observer's [`Surface`]. It knows
//! nothing of objects or files.
//!
//! A [`Spacetime`] may be curved; a [`CurvedSurface`] then takes the place of the flat one.
//!
//! Units are metres and seconds. A [`FourVector`] holds time as `c t`, so it needs no `c` of its
//! own. Every formula is arranged to keep its digits both at `v/c = 1e-8` and at `gamma = 1e6`,
//! and worldlines have the same bits on every platform.

mod curved;
mod event;
mod frame;
mod launch;
mod locator;
mod metric;
mod piece;
mod root;
mod surface;
mod vector;
mod velocity;
mod worldline;
mod zigzag;

pub use curved::CurvedSurface;
pub use event::Event;
pub use frame::Frame;
pub use glam::DVec2;
pub use launch::{Drive, Ending};
pub use locator::{Locator, RestState};
pub use metric::{Chart, Gravity, Spacetime};
pub use piece::Piece;
#[doc(hidden)]
pub use root::find_root;
pub use surface::{Arrival, Crossing, Sight, Surface};
pub use vector::FourVector;
pub use velocity::FourVelocity;
pub use worldline::{Moment, Worldline};
