//! The player's measuring instruments: the diagram, the ruler, the stopwatch and the inspector.

mod diagram;
mod inspector;
mod measure;

pub use diagram::Diagram;
pub use inspector::{Inspection, object_at};
pub use measure::{Ruler, Stopwatch};
