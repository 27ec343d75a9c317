//! What the window shows.

mod hud;
mod menu;
mod stage;

pub use menu::{Menu, MenuChoice};
pub use stage::{Stage, StageRequest};
