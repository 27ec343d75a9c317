//! Nested boxes around runs of an outline's sides, so that a corner need not try every side.

use crate::DVec2;
use std::ops::Range;

/// A run of no more sides than this is not divided.
const SHORT: usize = 24;

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    low: DVec2,
    high: DVec2,
}

impl Bounds {
    pub fn of(points: impl IntoIterator<Item = DVec2>) -> Self {
        let empty = Self { low: DVec2::INFINITY, high: DVec2::NEG_INFINITY };
        points.into_iter().fold(empty, |bounds, point| Self {
            low: bounds.low.min(point),
            high: bounds.high.max(point),
        })
    }

    pub fn distance(self, other: Self) -> f64 {
        (self.low - other.high).max(other.low - self.high).max(DVec2::ZERO).length()
    }
}

pub struct Boxes {
    sides: Range<usize>,
    halves: Option<Box<[(Bounds, Self); 2]>>,
}

impl Boxes {
    /// `ends` gives the two ends of a side.
    pub fn around(sides: Range<usize>, ends: &impl Fn(usize) -> [DVec2; 2]) -> Self {
        let middle = sides.start.midpoint(sides.end);
        let half =
            |run: Range<usize>| (Bounds::of(run.clone().flat_map(ends)), Self::around(run, ends));
        let halves = (sides.len() > SHORT)
            .then(|| Box::new([sides.start..middle, middle..sides.end].map(half)));
        Self { sides, halves }
    }

    /// Adds to `found`, in order, the sides in every box for which `is_near` holds.
    pub fn find(&self, is_near: &mut impl FnMut(Bounds) -> bool, found: &mut Vec<usize>) {
        let Some(halves) = &self.halves else { return found.extend(self.sides.clone()) };
        for (bounds, half) in halves.iter() {
            if is_near(*bounds) {
                half.find(is_near, found);
            }
        }
    }
}
