//! Plays a level without a window, and reports on it. The program, the exporters and the game all
//! advance their worlds through here.

mod audit;
mod chronicle;
mod chronicle_report;
mod newton;
mod playthrough;
mod report;
mod spare;
mod target;
mod totals;
mod verdict;

pub use chronicle::{Chronicle, ChronicleError, Incident, Interval};
pub use chronicle_report::ChronicleReport;
pub use playthrough::{Ending, Playthrough};
#[doc(hidden)]
pub use report::{Report, fate_name};
#[doc(hidden)]
pub use target::{Advance, Target};
pub use totals::Totals;
#[doc(hidden)]
pub use verdict::Verdict;
