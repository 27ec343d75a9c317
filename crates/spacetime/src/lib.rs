//! The geometry of a world with two dimensions of space and one of time.
//!
//! This crate knows [events](Event), [boosts](FourVelocity), [frames](Frame) and
//! [worldlines](Worldline), and finds where a worldline meets an observer's [`Surface`]. It knows
//! nothing of objects or files.
//!
//! Units are metres and seconds. A [`FourVector`] holds time as `c t`, so it needs no `c` of its
//! own. Every formula is arranged to keep its digits both at `v/c = 1e-8` and at `gamma = 1e6`,
//! and gives the same bits on every platform.

mod event;
mod frame;
mod locator;
mod metric;
mod piece;
mod root;
mod surface;
mod vector;
mod velocity;
mod worldline;

pub use event::Event;
pub use frame::Frame;
pub use glam::DVec2;
pub use locator::{Locator, RestState};
pub use metric::{Chart, Drive, Spacetime};
pub use piece::Piece;
pub use root::find_root;
pub use surface::{Crossing, Sight, Surface};
pub use vector::FourVector;
pub use velocity::FourVelocity;
pub use worldline::{Moment, Worldline};
