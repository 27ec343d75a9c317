//! What lets a player look closer: the diagram, the ruler, the stopwatch and the inspector.

mod diagram;
mod inspector;
mod measure;

pub use diagram::Diagram;
pub use inspector::{Inspection, object_at};
pub use measure::{Picks, Stopwatch};
