//! One level being played, apart from how it is drawn.

mod playback;
mod route;
mod session;
mod timeline;

pub use session::{RunState, Session};
