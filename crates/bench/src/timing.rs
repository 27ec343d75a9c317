use crate::Outcome;
use std::time::Instant;

/// The times of many frames, in milliseconds. Everything runs on one thread, so they are at least
/// the CPU time.
#[derive(Default)]
pub struct Frames(Vec<f64>);

impl Frames {
    pub fn time<T>(&mut self, frame: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        let start = Instant::now();
        let result = std::hint::black_box(frame()?);
        self.0.push(1e3 * start.elapsed().as_secs_f64());
        Ok(result)
    }

    pub fn percentile(&mut self, percent: usize) -> f64 {
        self.0.sort_by(f64::total_cmp);
        self.0[(self.0.len() * percent).div_ceil(100) - 1]
    }

    /// Prints a row, and says whether that percentile is under `limit`.
    pub fn report(&mut self, name: &str, percent: usize, limit: f64) -> bool {
        let (median, slow, met) =
            (self.percentile(50), self.percentile(99), self.percentile(percent) < limit);
        println!(
            "{name:<46} median {median:5.2} ms, 99th percentile {slow:5.2} ms  {}",
            verdict(met)
        );
        met
    }
}

pub fn verdict(met: bool) -> &'static str {
    if met { "ok" } else { "TARGET MISSED" }
}
