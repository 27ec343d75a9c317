//! Long work shows a bar on standard error, if that is a terminal.

use crate::failure::Failure;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::time::{Duration, Instant};

/// Work that takes less than this shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(500);
/// The time over which the pace is measured.
const PACE_WINDOW: Duration = Duration::from_secs(2);
/// Work that would need more seconds than this to finish is stopped, as surely a mistake in the
/// arguments.
const MAX_SECONDS_LEFT: f64 = 7.0 * 86_400.0;

pub struct Progress {
    bar: ProgressBar,
    start: Instant,
    /// When the pace was last measured, and the fraction that was done then.
    checkpoint: (Instant, f64),
}

impl Progress {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left {msg}")
            .unwrap_or(ProgressStyle::default_bar());
        let (bar, start) = (
            ProgressBar::new(1000).with_style(style).with_finish(ProgressFinish::AndClear),
            Instant::now(),
        );
        Self { bar, start, checkpoint: (start, 0.0) }
    }

    /// Sets the words beside the bar.
    pub fn say(&self, news: String) {
        if self.start.elapsed() > BAR_DELAY {
            self.bar.set_message(news);
        }
    }

    /// Updates the bar to `done`, from 0 to 1, and fails if the rest would take too long. A complete
    /// stall is left to the engine's own limit on work.
    pub fn update(&mut self, done: f64) -> Result<(), Failure> {
        if self.start.elapsed() > BAR_DELAY {
            self.bar.set_position((1000.0 * done) as u64);
        }
        if self.checkpoint.0.elapsed() > PACE_WINDOW {
            let (then, before) = std::mem::replace(&mut self.checkpoint, (Instant::now(), done));
            if done > before
                && then - self.start > Duration::ZERO
                && then.elapsed().as_secs_f64() * (1.0 - done) / (done - before) > MAX_SECONDS_LEFT
            {
                return Err(Failure::TooSlow);
            }
        }
        Ok(())
    }
}
