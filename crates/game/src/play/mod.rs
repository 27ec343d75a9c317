//! One level being played, apart from how it is drawn.

mod controls;
mod pad;
mod session;
mod timeline;

pub use controls::{Command, Controls};
pub use pad::Pad;
pub use session::{Pace, Session};
