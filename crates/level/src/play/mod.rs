//! Plays a level without a window, and reports on it. The program, the exporters and the game all
//! advance their worlds through here.

mod audit;
mod playthrough;
mod report;
mod target;
mod verdict;

pub use playthrough::{Ending, Playthrough};
pub use report::{Report, fate_name};
pub use target::{Advance, Target};
pub use verdict::Verdict;
