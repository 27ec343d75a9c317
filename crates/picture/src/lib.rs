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

pub use camera::Camera;
#[doc(hidden)]
pub use camera::round_step;
#[doc(hidden)]
pub use diagram::Diagram;
#[doc(hidden)]
pub use export::mark_as_utf8;
pub use export::{Export, ExportError, Shot, Still, Subject};
#[doc(hidden)]
pub use goal_terms::goal_terms;
pub use light::{BACKGROUND, Light};
pub use picture::{Label, Pen, Picture, Shape, Vertex};
pub use scene::{Scene, Style};
#[doc(hidden)]
pub use trails::Trails;

/// Pretendard, which has Latin and Hangul. Its licence is in the `font` folder.
#[doc(hidden)]
pub static FONT: &[u8] = include_bytes!("../font/Pretendard-Regular.otf");
