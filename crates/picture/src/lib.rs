//! Turns a [`View`](propertime::View) into a town or a line drawing, and that into SVG, PNG or GIF. It needs no
//! window and no GPU; the game draws the same [`Picture`] with one. Diagrams, plots and handouts are each a [`Sheet`], which
//! can also be a PDF.

mod brush;
mod camera;
mod captions;
mod chart;
mod clipping;
mod diagram;
mod export;
mod framing;
mod goal_terms;
mod ground;
mod light;
mod mesh;
mod picture;
mod png;
mod raster;
mod scene;
mod sheet;
mod svg;
mod town;
mod trails;

pub use camera::Camera;
#[doc(hidden)]
pub use camera::round_step;
pub use chart::{Canvas, Handout, Minkowski, PageSize, PanelView, Plot, Projection};
#[doc(hidden)]
pub use diagram::Diagram;
#[doc(hidden)]
pub use export::mark_as_utf8;
pub use export::{Export, ExportError, Shot, Still, Subject};
pub use framing::Framing;
#[doc(hidden)]
pub use goal_terms::goal_terms;
#[doc(hidden)]
pub use ground::Ground;
pub use light::{BACKGROUND, Light};
#[doc(hidden)]
pub use mesh::{Corner, Mesh};
pub use picture::{Label, Pen, Picture, Shape, Vertex};
pub use scene::{Drawing, Pin, Scene, Style, Way};
pub use sheet::{Ink, Mark, Sheet, Stroke, Theme, Words};
#[doc(hidden)]
pub use trails::Trails;

/// Pretendard, which has Latin and Hangul. Its licence is in the `font` folder.
#[doc(hidden)]
pub static FONT: &[u8] = include_bytes!("../font/Pretendard-Regular.otf");
