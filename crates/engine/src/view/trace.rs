//! Turns a curve of the world into the polylines that it is in a view.

use super::View;
use crate::DVec2;
use crate::eye::Sighting;
use crate::shape::segment_distance;

/// The most bisections. Two neighbouring samples that are still apart after these are taken to be torn
/// apart.
const MAX_DEPTH: u32 = 22;
/// From this many bisections on, samples within [`JITTER`] tolerances of each other are joined unseen. A point of a
/// stepped body may cross twice, and the flicker between its two places would be bisected for ever.
const FINE_DEPTH: u32 = 5;
const JITTER: f64 = 4.0;
/// Along a run, colour may be interpolated between neighbours whose Doppler factors are this close.
const DOPPLER_STEP: f64 = 1.2;

/// How finely, and how far out, curves are traced.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Resolution {
    /// How far a polyline may stray from the true curve, in metres of the view.
    pub tolerance: f64,
    /// Farther from the observer than this, curves are traced only roughly.
    pub range: f64,
}

impl Resolution {
    /// Within `tolerance` of the true curve, out to `range`.
    pub fn new(tolerance: f64, range: f64) -> Self {
        Self { tolerance: tolerance.max(1e-6 * range.min(1e6)).max(f64::MIN_POSITIVE), range }
    }
}

impl View<'_> {
    /// Traces a curve at rest in the level, given as a position for each share from 0 to 1, starting
    /// from `segments` equal parts.
    pub fn trace(
        &self,
        curve: impl Fn(f64) -> DVec2,
        segments: u32,
        resolution: Resolution,
        draw: impl FnMut(&[Sighting]),
    ) {
        trace(|share| self.place(curve(share)), segments.max(1), resolution, draw);
    }
}

type Sample = (f64, Option<Sighting>);

/// Samples `locate` adaptively from 0 to 1, starting with `segments` equal parts, and calls `draw` with
/// each unbroken run.
pub(super) fn trace(
    locate: impl Fn(f64) -> Option<Sighting>,
    segments: u32,
    resolution: Resolution,
    draw: impl FnMut(&[Sighting]),
) {
    let mut from = (0.0, locate(0.0));
    let mut tracer = Tracer { locate, draw, resolution, run: Vec::with_capacity(32) };
    tracer.run.extend(from.1);
    for segment in 1..=segments {
        let share = f64::from(segment) / f64::from(segments);
        let to = (share, (tracer.locate)(share));
        tracer.refine(&from, &to, 0);
        from = to;
    }
    tracer.end_run();
}

struct Tracer<L, D> {
    locate: L,
    draw: D,
    resolution: Resolution,
    run: Vec<Sighting>,
}

impl<L: Fn(f64) -> Option<Sighting>, D: FnMut(&[Sighting])> Tracer<L, D> {
    /// Draws the current run, and starts a new one.
    fn end_run(&mut self) {
        if self.run.len() > 1 {
            (self.draw)(&self.run);
        }
        self.run.clear();
    }

    /// Continues the run, which ends at `from`, as far as `to`.
    fn refine(&mut self, from: &Sample, to: &Sample, depth: u32) {
        if let (Some(a), Some(c)) = (from.1, to.1)
            && depth >= FINE_DEPTH
            && a.sheet == c.sheet
            && a.position.distance(c.position) <= JITTER * self.resolution.tolerance
        {
            return self.run.push(c);
        }
        let share = from.0.midpoint(to.0);
        let middle = (share, (self.locate)(share));
        match (&from.1, &middle.1, &to.1) {
            (Some(a), Some(b), Some(c)) if self.is_smooth(a, b, c) => self.run.extend([b, c]),
            (None, None, None) if depth > 0 => {}
            (start, between, end)
                if depth == MAX_DEPTH || self.is_torn([start, between, end], depth) =>
            {
                self.end_run();
                self.run.extend(end);
            }
            _ => {
                self.refine(from, &middle, depth + 1);
                self.refine(&middle, to, depth + 1);
            }
        }
    }

    /// Whether a tear lies between the ends, and has been narrowed down as far as can be seen.
    fn is_torn(&self, [start, middle, end]: [&Option<Sighting>; 3], depth: u32) -> bool {
        let sheet = |point: &Option<Sighting>| point.map(|point| point.sheet);
        let hugs = |side: &Option<Sighting>| {
            side.zip(*middle).is_some_and(|(side, middle)| {
                side.sheet == middle.sheet
                    && side.position.distance(middle.position) < 0.5 * self.resolution.tolerance
            })
        };
        (sheet(start) != sheet(end) || depth > FINE_DEPTH) && (hugs(start) || hugs(end))
    }

    fn is_smooth(&self, a: &Sighting, b: &Sighting, c: &Sighting) -> bool {
        let Resolution { tolerance, range } = self.resolution;
        let distance = |from: DVec2, to: DVec2| (from - to).length_squared().sqrt();
        let (first, second) = (distance(a.position, b.position), distance(b.position, c.position));
        if first + second <= tolerance
            || distance(b.position, DVec2::ZERO) - 2.0 * first.max(second) > range
        {
            return true;
        }
        // The run includes the middle point, which leaves about a quarter of this deviation. A
        // discontinuity shows as a middle that lies close to one end.
        let is_flat = segment_distance(b.position, a.position, c.position) <= tolerance;
        let is_even = first.min(second) >= 0.25 * (first + second);
        let is_one_colour = first + second <= 16.0 * tolerance
            || a.doppler.max(b.doppler).max(c.doppler)
                <= DOPPLER_STEP * DOPPLER_STEP * a.doppler.min(b.doppler).min(c.doppler);
        a.sheet == b.sheet && b.sheet == c.sheet && is_flat && is_even && is_one_colour
    }
}
