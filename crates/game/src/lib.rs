//! The Proper Time game: a window or a page, its input, and its screens. It holds no physics.

mod app;

mod editor;
mod entry;
mod geometry;

mod input;
mod instruments;
mod lab;
mod online;
mod platform;
mod play;
mod profile;
mod screen;
mod sound;
mod theme;
#[cfg(test)]
mod ui_tests;
mod viewport;
mod words;

#[cfg(not(target_family = "wasm"))]
pub use platform::{Start, WindowError, open, site};
