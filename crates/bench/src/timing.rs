//! Measures frame times and memory, and runs measurements in child processes.

use crate::Outcome;
use std::process::Command;
use std::time::Instant;

/// The times of many frames, in milliseconds. Everything runs on one thread, so they are at least
/// the CPU time.
#[derive(Default)]
pub struct FrameTimes(Vec<f64>);

impl FrameTimes {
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

    /// Prints a row, and returns whether the percentile `percent` is under `limit` milliseconds.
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

/// The peak resident memory of this process; NaN where the system does not say.
pub fn peak_megabytes() -> f64 {
    status_megabytes("VmHWM:")
}

/// The size that has this label in the status of this process; NaN where the system does not say.
pub fn status_megabytes(label: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix(label));
    line.and_then(|line| line.split_whitespace().next()?.parse::<f64>().ok())
        .map_or(f64::NAN, |size| size / 1024.0)
}

/// Runs this program again with `arguments`, and parses the numbers that it prints. A new process keeps
/// the memory of each measurement apart.
pub fn measure_in_child<const COUNT: usize>(arguments: &[&str]) -> Outcome<[f64; COUNT]> {
    let output = Command::new(std::env::current_exe()?).args(arguments).output()?;
    let text = String::from_utf8(output.stdout)?;
    let numbers = text.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
    numbers.try_into().map_err(|_| String::from_utf8_lossy(&output.stderr).into_owned().into())
}
