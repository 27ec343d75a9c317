//! Plays a level without a window, and reports on it. The program, the exporters and the game all
//! advance their worlds through here.

mod audit;
mod newton;
mod playthrough;
mod report;
mod spare;
mod target;
mod verdict;

pub use playthrough::{Ending, Playthrough};
#[doc(hidden)]
pub use report::{Report, fate_name};
#[doc(hidden)]
pub use target::{Advance, Target};
#[doc(hidden)]
pub use verdict::Verdict;
