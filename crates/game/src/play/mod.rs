//! One level being played, apart from how it is drawn.

mod company;
mod plan;
mod planning;
mod playback;
mod rerun;
mod session;
mod timeline;
mod twins;

pub use company::{Ask, Pointer};
pub use rerun::Rerun;
pub use session::{RunState, Session};
