//! Turns a [`View`](propertime::View) into glowing lines, and those into SVG, PNG or GIF. It needs no
//! window and no GPU; the game draws the same [`Picture`] its own way.

mod camera;
mod diagram;
mod export;
mod goal_terms;
mod light;
mod picture;
mod png;
mod scene;
mod svg;
mod trails;

pub use camera::{Camera, round_step};
pub use diagram::Diagram;
pub use export::{Export, ExportError, Shot, Still, Subject, mark_as_utf8};
pub use goal_terms::goal_terms;
pub use light::{BACKGROUND, Light};
pub use picture::{Label, Pen, Picture, Shape, Vertex};
pub use scene::{Scene, Style};
pub use trails::Trails;

/// Pretendard, which has Latin and Hangul. Its licence is in the `font` folder.
pub static FONT: &[u8] = include_bytes!("../font/Pretendard-Regular.otf");
