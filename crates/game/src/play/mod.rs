//! One level being played, apart from how it is drawn.

mod controls;
mod session;

pub use controls::{Command, Controls};
pub use session::{Pace, Session};
