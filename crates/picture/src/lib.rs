//! Turns a [`View`](propertime::View) into glowing lines, and those into SVG or PNG. It needs no
//! window and no GPU; the game draws the same [`Picture`] its own way.

mod camera;
mod light;
mod picture;
mod png;
mod scene;
mod svg;
mod words;

pub use camera::Camera;
pub use light::{BACKGROUND, Light};
pub use picture::{Label, Pen, Picture, Shape, Vertex};
pub use png::PngError;
pub use scene::{Scene, Style};
pub use words::goal_terms;

/// Pretendard, which has Latin and Hangul. Its licence is in the `font` folder.
pub const FONT: &[u8] = include_bytes!("../font/Pretendard-Regular.otf");
