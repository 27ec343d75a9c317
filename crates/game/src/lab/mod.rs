//! The lab: the list of lessons, and the page on which one is worked through.

mod catalogue;
mod choices;
mod dragging;
mod experiment;
mod exporting;
mod lesson;
mod panel;
mod sidebar;
mod sliders;
mod transport;

pub use catalogue::Catalogue;
pub use lesson::Lesson;
