use super::Curve;
use crate::{Drive, Frame, Moment, Spacetime};
use std::sync::{Mutex, PoisonError};

/// Further back than this many steps, a body is not in any view.
const MOST_STEPS: usize = 50_000;

/// A worldline before its start, integrated backward only as far as anyone looks.
#[derive(Debug)]
pub struct Past {
    spacetime: Spacetime,
    start: Moment,
    drive: Drive,
    /// The latest first. Which steps there are does not depend on who asked, or when.
    curves: Mutex<Vec<Curve>>,
}

impl Past {
    pub fn new(spacetime: Spacetime, frame: Frame, drive: Drive) -> Self {
        Self { spacetime, start: Moment { frame, tau: 0.0 }, drive, curves: Mutex::default() }
    }

    /// Reads the first step whose early end is no longer `too_late`.
    pub fn read<T>(&self, too_late: impl Fn(&Moment) -> bool, read: impl FnOnce(&Curve) -> T) -> T {
        let mut curves = self.curves.lock().unwrap_or_else(PoisonError::into_inner);
        if curves.is_empty() {
            curves.push(Curve::first(&self.spacetime, self.start, self.drive, -1.0));
        }
        while let Some(Ok(earlier)) = curves
            .last()
            .filter(|last| too_late(&last.end) && curves.len() < MOST_STEPS)
            .map(|last| last.next(&self.spacetime))
        {
            curves.push(earlier);
        }
        read(&curves[curves.partition_point(|curve| too_late(&curve.end)).min(curves.len() - 1)])
    }
}
