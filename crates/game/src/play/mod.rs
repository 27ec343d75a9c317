//! One level being played, apart from how it is drawn.

mod controls;
mod pad;
mod playback;
mod route;
mod session;
mod timeline;
mod touch;

pub use controls::{Command, Controls};
pub use pad::Pad;
pub use session::{Pace, Session};
pub use touch::Touches;
