//! The past of a worldline under gravity, integrated on demand.

use super::Curve;
use crate::{Drive, Frame, Moment, Spacetime};
use std::sync::{Mutex, PoisonError};

/// It is followed back for this many steps at most.
const MAX_STEPS: usize = 50_000;

/// A worldline before its start, integrated backward only as far as anyone looks.
#[derive(Debug)]
pub struct Past {
    spacetime: Spacetime,
    start: Moment,
    drive: Drive,
    /// The steps so far, latest first. They do not depend on who asked for them, or when.
    curves: Mutex<Vec<Curve>>,
}

impl Past {
    pub fn new(spacetime: Spacetime, frame: Frame, drive: Drive) -> Self {
        Self { spacetime, start: Moment { frame, tau: 0.0 }, drive, curves: Mutex::default() }
    }

    /// Whether someone has looked further back than it can be followed.
    pub fn is_cut_short(&self) -> bool {
        self.curves.lock().unwrap_or_else(PoisonError::into_inner).len() >= MAX_STEPS
    }

    /// Calls `read` with the latest step whose early end is not `too_late`, integrating further back as
    /// needed. If there is no such step, `read` gets the earliest one.
    pub fn read<T>(&self, too_late: impl Fn(&Moment) -> bool, read: impl FnOnce(&Curve) -> T) -> T {
        let mut curves = self.curves.lock().unwrap_or_else(PoisonError::into_inner);
        if curves.is_empty() {
            curves.push(Curve::first(&self.spacetime, self.start, self.drive, -1.0));
        }
        while let Some(Ok(earlier)) = curves
            .last()
            .filter(|last| too_late(&last.end) && curves.len() < MAX_STEPS)
            .map(|last| last.next(&self.spacetime))
        {
            curves.push(earlier);
        }
        read(&curves[curves.partition_point(|curve| too_late(&curve.end)).min(curves.len() - 1)])
    }
}
