//! Projected Gauss-Seidel over rows.

use super::row::{Limit, Row};
use crate::body::SolverBody;
use glam::DVec3;

/// When to stop sweeping.
#[derive(Clone, Copy)]
pub struct Accuracy {
    /// The speed that is left wrong, as a part of the most that was wrong at the start.
    pub tolerance: f64,
    pub sweeps: usize,
}

impl Accuracy {
    /// As many sweeps as `work` visits of a row allow, but at least `fewest`. So a small island is solved
    /// to the end, even with very unequal masses, and a large one costs in proportion to its size.
    pub fn within(tolerance: f64, work: usize, fewest: usize, rows: usize) -> Self {
        Self { tolerance, sweeps: (work / rows.max(1)).max(fewest) }
    }
}

/// The change of a row's impulse that is nearest to `wanted` and keeps within its limit.
#[inline(always)]
fn limited(limit: Limit, impulse: f64, wanted: f64, previous_impulse: f64) -> f64 {
    match limit {
        Limit::Push => wanted.max(-impulse),
        Limit::None => wanted,
        Limit::Friction(friction) => {
            (impulse + wanted).max(-friction * previous_impulse).min(friction * previous_impulse)
                - impulse
        }
    }
}

/// The most by which any row misses its target.
fn largest_error(rows: &[Row], rates: impl Fn(usize) -> DVec3 + Copy) -> f64 {
    let error = |row: &Row| {
        let short = row.target - row.speed(rates);
        if row.limit == Limit::None {
            short.abs()
        } else {
            short * f64::from(row.limit == Limit::Push)
        }
    };
    rows.iter().map(error).fold(0.0, f64::max)
}

pub fn apply(row: &Row, bodies: &mut [SolverBody], impulse: f64) {
    row.terms().iter().for_each(|term| bodies[term.slot].push(term.jacobian * impulse));
}

/// Solves by Newton steps on the bodies' true velocities, which holds for impulses of any size. The
/// impulses that the rows come with must have been applied. Rows that are `held` keep theirs.
pub fn solve_exactly(
    rows: &mut [Row],
    bodies: &mut [SolverBody],
    accuracy: Accuracy,
    scale: f64,
    held: impl Fn(&Row) -> bool,
) -> u64 {
    for sweep in 1..=accuracy.sweeps {
        let (mut largest, mut previous) = (0.0_f64, 0.0);
        for row in rows.iter_mut() {
            let softness = if held(row) { 0.0 } else { row.softness(bodies) };
            if softness > 0.0 {
                // Velocity levels off near c, so a longer Newton step could overshoot without bound.
                let longest = row.terms().iter().fold(f64::INFINITY, |longest, term| {
                    let body = &bodies[term.slot];
                    let spinning = if term.jacobian.z == 0.0 {
                        f64::INFINITY
                    } else {
                        body.spinning_hoop() / term.jacobian.z.abs()
                    };
                    longest.min(0.5 * body.energy().min(spinning))
                });
                let wanted = (row.target - row.speed(|slot| bodies[slot].rates())) / softness;
                let step =
                    limited(row.limit, row.impulse, wanted.max(-longest).min(longest), previous);
                if step != 0.0 {
                    row.impulse += step;
                    apply(row, bodies, step);
                    largest = largest.max(if step.abs() == longest {
                        f64::INFINITY
                    } else {
                        step.abs() * softness
                    });
                }
            }
            previous = row.impulse;
        }
        if largest <= accuracy.tolerance * scale {
            return (sweep * rows.len()) as u64;
        }
    }
    (accuracy.sweeps * rows.len()) as u64
}

/// The most by which any row misses its target, for these bodies.
pub fn error_of(rows: &[Row], bodies: &[SolverBody]) -> f64 {
    largest_error(rows, |slot| bodies[slot].rates())
}

/// Solves with each body's response to an impulse taken as constant, which is quick and holds for small
/// impulses. It changes `rates` and the rows' impulses, from which it starts.
pub fn solve_linearly(
    rows: &mut [Row],
    respond: impl Fn(usize, DVec3) -> DVec3,
    rates: &mut [DVec3],
    accuracy: Accuracy,
) -> u64 {
    let enough = accuracy.tolerance * largest_error(rows, |slot| rates[slot]);
    let linearised = |row: &Row| {
        let mut responses = [DVec3::ZERO; 3];
        for (response, term) in responses.iter_mut().zip(row.terms()) {
            *response = respond(term.slot, term.jacobian);
            rates[term.slot] += *response * row.impulse;
        }
        let softness: f64 = row
            .terms()
            .iter()
            .zip(responses)
            .map(|(term, response)| term.jacobian.dot(response))
            .sum();
        (responses, if softness > 0.0 { softness.recip() } else { 0.0 }, softness)
    };
    let linear: Vec<_> = rows.iter().map(linearised).collect();
    for sweep in 1..=accuracy.sweeps {
        let (mut largest, mut previous) = (0.0_f64, 0.0);
        for (row, (responses, mass, softness)) in rows.iter_mut().zip(&linear) {
            let wanted = (row.target - row.speed(|slot| rates[slot])) * mass;
            let step = limited(row.limit, row.impulse, wanted, previous);
            row.impulse += step;
            row.terms()
                .iter()
                .zip(responses)
                .for_each(|(term, response)| rates[term.slot] += *response * step);
            (largest, previous) = (largest.max(step.abs() * softness), row.impulse);
        }
        if largest <= enough {
            return (sweep * rows.len()) as u64;
        }
    }
    (accuracy.sweeps * rows.len()) as u64
}

/// Adds the rows' impulses to the total for each body.
pub fn add_impulses(rows: &[Row], totals: &mut [DVec3]) {
    for row in rows {
        row.terms().iter().for_each(|term| totals[term.slot] += term.jacobian * row.impulse);
    }
}
