//! Long work shows a bar on standard error, if that is a terminal.

use crate::failure::Failure;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::time::{Duration, Instant};

/// What takes less than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);
/// If the pace of the last two seconds would need this many more, the call was surely a slip.
const WINDOW: Duration = Duration::from_secs(2);
const HOPELESS: f64 = 7.0 * 86_400.0;

pub struct Progress {
    bar: ProgressBar,
    start: Instant,
    /// When the pace was last judged, and how much was done then.
    judged: (Instant, f64),
}

impl Progress {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")
            .unwrap_or(ProgressStyle::default_bar());
        let (bar, start) = (
            ProgressBar::new(1000).with_style(style).with_finish(ProgressFinish::AndClear),
            Instant::now(),
        );
        Self { bar, start, judged: (start, 0.0) }
    }

    /// `done` is from 0 to 1. No progress at all is left for the engine's own limit to judge.
    pub fn note(&mut self, done: f64) -> Result<(), Failure> {
        if self.start.elapsed() > PATIENCE {
            self.bar.set_position((1000.0 * done) as u64);
        }
        if self.judged.0.elapsed() > WINDOW {
            let (then, before) = std::mem::replace(&mut self.judged, (Instant::now(), done));
            if done > before
                && then - self.start > Duration::ZERO
                && then.elapsed().as_secs_f64() * (1.0 - done) / (done - before) > HOPELESS
            {
                return Err(Failure::Hopeless);
            }
        }
        Ok(())
    }
}
