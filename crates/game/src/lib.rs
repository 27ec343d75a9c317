//! The Proper Time game: a window or a page, its input, and its screens. It holds no physics.

mod app;
mod editor;
mod geometry;
mod input;
mod input_field;
mod instruments;
mod lab;
mod online;
mod platform;
mod play;
mod profile;
mod screen;
mod screen_reader;
mod sound;
mod theme;
#[cfg(test)]
mod ui_tests;
mod viewport;
mod words;

#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use platform::{Start, WindowError, data_folder, open, site};
