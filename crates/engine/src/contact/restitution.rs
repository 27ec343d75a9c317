//! The impulses of an impact that has no closed form: several contacts, spin, friction or hinges.
//!
//! It follows Poisson. First come the impulses that stop all approach. Each contact then rebounds by a
//! part of what would restore all the energy, which at low speed is the same impulse again.

use super::row::{Limit, Row};
use super::solver::{Accuracy, add_impulses, apply, error_of, solve_exactly};
use crate::body::SolverBody;
use glam::DVec3;

const TOLERANCE: f64 = 1e-14;
/// How many visits of a row one stage may make.
const WORK: usize = 20_000;
/// Sweeps alone take too long to pass an impulse along a line of more rows than this.
const LONG: usize = 16;

/// The energy that `bodies` gain by the rows' impulses, less the work of what does not yield.
fn energy_made(rows: &[Row], bodies: &[SolverBody], scale: f64) -> f64 {
    let mut totals = vec![DVec3::ZERO; bodies.len()];
    add_impulses(rows, &mut totals);
    let gained: f64 =
        bodies.iter().zip(totals).map(|(body, total)| body.energy_gain(total * scale)).sum();
    gained - scale * rows.iter().map(|row| row.target * row.impulse).sum::<f64>()
}

/// The multiple of the rows' impulses that leaves the energy as it was. The energy is convex in it, and
/// least at 1.
fn lossless_multiple(rows: &[Row], bodies: &[SolverBody]) -> f64 {
    let (mut low, mut high) =
        ((1.0, energy_made(rows, bodies, 1.0)), (2.0, energy_made(rows, bodies, 2.0)));
    // The loss over the multiple is nearly a straight line, so secants find its root in a few steps.
    for _ in 0..40 {
        let (slope_from, slope_to) = (low.1 / low.0, high.1 / high.0);
        let next = high.0 - slope_to * (high.0 - low.0) / (slope_to - slope_from);
        if !(next >= 1.0 && next.is_finite()) || (next - high.0).abs() <= 1e-15 * next {
            break;
        }
        let next = next.min(4.0 * high.0);
        (low, high) = (high, (next, energy_made(rows, bodies, next)));
    }
    high.0
}

/// Starts from the impulses that would bring every body to rest in the solver's frame, passed inward from
/// the loose ends. That solves a straight line of bodies at once. It is dropped if it takes no energy.
fn start_as_a_lump(rows: &mut [Row], bodies: &mut [SolverBody]) {
    let (before, mut contacts) = (bodies.to_vec(), vec![Vec::new(); bodies.len()]);
    for (index, row) in rows.iter().enumerate().filter(|(_, row)| row.limit == Limit::Push) {
        row.terms().iter().for_each(|term| contacts[term.slot].push(index));
    }
    let mut loose: Vec<_> = (0..bodies.len()).filter(|&slot| contacts[slot].len() == 1).collect();
    while let Some(slot) = loose.pop() {
        let Some(index) = contacts[slot].pop() else { continue };
        let (row, momentum) =
            (&mut rows[index], bodies[slot].velocity.proper() * bodies[slot].rest_mass());
        let own = row.terms().iter().filter(|term| term.slot == slot);
        row.impulse =
            (-own.map(|term| term.jacobian.truncate().dot(momentum)).sum::<f64>()).max(0.0);
        apply(row, bodies, row.impulse);
        for term in row.terms() {
            contacts[term.slot].retain(|&other| other != index);
            loose.extend((contacts[term.slot].len() == 1).then_some(term.slot));
        }
    }
    if energy_made(rows, &before, 1.0) >= 0.0 {
        rows.iter_mut().for_each(|row| row.impulse = 0.0);
        bodies.copy_from_slice(&before);
    }
}

/// Solves an impact. `restitutions` has one entry for each row, which is 0 unless the row pushes. Returns
/// the energy that was lost, over `c^2`, and the count of visits to rows.
pub fn solve_impact(
    rows: &mut [Row],
    restitutions: &[f64],
    bodies: &mut [SolverBody],
) -> (f64, u64) {
    let (before, scale) = (bodies.to_vec(), error_of(rows, bodies));
    let accuracy = Accuracy::within(TOLERANCE, WORK, 8, rows.len());
    let is_friction = |row: &Row| matches!(row.limit, Limit::Friction(_));
    let rebounds = restitutions.iter().any(|&restitution| restitution > 0.0);
    let (mut work, mut multiple) = (0, 1.0);
    if !rebounds && rows.len() > LONG {
        start_as_a_lump(rows, bodies);
    }
    if rebounds {
        work += solve_exactly(rows, bodies, accuracy, scale, is_friction);
        multiple = lossless_multiple(rows, &before);
    }
    if !rebounds || rows.iter().any(is_friction) {
        work += solve_exactly(rows, bodies, accuracy, scale, |_| false);
    }
    if rebounds {
        let stopped = (rows.to_vec(), bodies.to_vec());
        let stored = -energy_made(rows, &before, 1.0);
        // Friction, or unequal restitutions, can have the full rebound make energy. It is then cut back.
        for part in std::iter::successors(Some(1.0), |part| Some(0.8 * part)).take(12).chain([0.0])
        {
            rows.copy_from_slice(&stopped.0);
            bodies.copy_from_slice(&stopped.1);
            for (row, restitution) in rows.iter_mut().zip(restitutions) {
                let rebound = part * restitution * (multiple - 1.0) * row.impulse;
                row.impulse += rebound;
                apply(row, bodies, rebound);
            }
            work += solve_exactly(rows, bodies, accuracy, scale, |row| row.limit == Limit::Push);
            if energy_made(rows, &before, 1.0) <= 1e-9 * stored {
                break;
            }
        }
    }
    (-energy_made(rows, &before, 1.0), work)
}
