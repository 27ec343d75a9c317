//! Integrals of sampled functions on [-1, 1], as Chebyshev series.
//!
//! Picard's iteration on these gives a step, its error and a continuous solution in one, with the
//! same bits on every platform.

use std::f64::consts::PI;
use std::sync::LazyLock;

/// The number of Chebyshev nodes at which a function is sampled.
pub const NODES: usize = 14;
/// Several functions side by side, which the compiler turns into vector instructions.
pub type Lanes = [f64; 8];
/// Chebyshev coefficients, lowest degree first.
pub type Series = [Lanes; NODES + 1];

pub struct Tables {
    /// The matrix that takes samples to the function's Chebyshev coefficients.
    to_series: [[f64; NODES]; NODES],
    /// The matrix that takes samples to the integral from -1 to each node.
    to_integrals: [[f64; NODES]; NODES],
}

pub static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let angle = |node: usize| PI * (1.0 - (node as f64 + 0.5) / NODES as f64);
    let weight = |degree: usize| if degree == 0 { 1.0 } else { 2.0 } / NODES as f64;
    let to_series = std::array::from_fn(|degree| {
        std::array::from_fn(|node| weight(degree) * libm::cos(degree as f64 * angle(node)))
    });
    let mut tables = Tables { to_series, to_integrals: [[0.0; NODES]; NODES] };
    for sample in 0..NODES {
        let integral =
            tables.integral(&std::array::from_fn(|node| [f64::from(node == sample); 8])).0;
        for node in 0..NODES {
            tables.to_integrals[node][sample] = evaluate(&integral, libm::cos(angle(node)))[0];
        }
    }
    tables
});

#[inline]
fn product(matrix: &[[f64; NODES]; NODES], samples: &[Lanes; NODES]) -> [Lanes; NODES] {
    matrix.each_ref().map(|row| {
        let mut sum = [0.0; 8];
        for (weight, sample) in row.iter().zip(samples) {
            sum = std::array::from_fn(|lane| sum[lane] + weight * sample[lane]);
        }
        sum
    })
}

impl Tables {
    pub fn integrals_at_nodes(&self, samples: &[Lanes; NODES]) -> [Lanes; NODES] {
        product(&self.to_integrals, samples)
    }

    /// The series of the integral from -1, and the size of its last terms as a measure of its error.
    pub fn integral(&self, samples: &[Lanes; NODES]) -> (Series, Lanes) {
        let function = product(&self.to_series, samples);
        let term = |degree: usize, lane: usize| function.get(degree).map_or(0.0, |term| term[lane]);
        let mut series = [[0.0; 8]; NODES + 1];
        for degree in 1..=NODES {
            let (doubled, sign) =
                (if degree == 1 { 2.0 } else { 1.0 }, if degree % 2 == 1 { 1.0 } else { -1.0 });
            series[degree] = std::array::from_fn(|lane| {
                (doubled * term(degree - 1, lane) - term(degree + 1, lane)) / (2 * degree) as f64
            });
            series[0] = std::array::from_fn(|lane| series[0][lane] + sign * series[degree][lane]);
        }
        (
            series,
            std::array::from_fn(|lane| series[NODES][lane].abs() + series[NODES - 1][lane].abs()),
        )
    }
}

/// Evaluates `series` at `x`, from -1 to 1, by Clenshaw's recurrence.
#[inline]
pub fn evaluate(series: &Series, x: f64) -> Lanes {
    let (mut next, mut after) = ([0.0; 8], [0.0; 8]);
    for term in series[1..].iter().rev() {
        (next, after) =
            (std::array::from_fn(|lane| (term[lane] - after[lane]) + 2.0 * x * next[lane]), next);
    }
    std::array::from_fn(|lane| (series[0][lane] - after[lane]) + x * next[lane])
}
