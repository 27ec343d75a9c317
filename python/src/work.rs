//! Runs work without the interpreter's lock, so that other threads go on and Ctrl+C is heard.

use crate::error::{Error, Failure, Outcome};
use pyo3::prelude::*;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

/// The time between two looks at signals and at progress.
const SLICE: Duration = Duration::from_millis(50);
/// The events in one step of a run.
pub const EVENTS: u64 = 5_000;

/// Does `work` in one piece. A panic, which would be a fault of ours, becomes an ordinary exception.
pub fn detached<T: Send>(py: Python, work: impl FnOnce() -> Outcome<T> + Send) -> Outcome<T> {
    py.detach(|| catch_unwind(AssertUnwindSafe(work))).unwrap_or_else(|panic| {
        let message =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Failure(Error::new_err(format!(
            "a fault in Proper Time: {}",
            message.unwrap_or("a panic")
        ))))
    })
}

/// Calls `step` until it breaks with a result. Until then it gives the part that is done, which `progress` is told of.
pub fn in_steps<T: Send>(
    py: Python,
    progress: Option<&Bound<PyAny>>,
    mut step: impl FnMut() -> Outcome<ControlFlow<T, f64>> + Send,
) -> Outcome<T> {
    loop {
        let flow = detached(py, || {
            let start = Instant::now();
            loop {
                let flow = step()?;
                if flow.is_break() || start.elapsed() > SLICE {
                    return Ok(flow);
                }
            }
        })?;
        py.check_signals()?;
        if let Some(progress) = progress {
            progress.call1((if let ControlFlow::Continue(part) = flow { part } else { 1.0 },))?;
        }
        if let ControlFlow::Break(result) = flow {
            return Ok(result);
        }
    }
}

/// For a step that only says whether it is the last.
pub fn flow(is_done: bool, part: f64) -> ControlFlow<(), f64> {
    if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(part) }
}
