//! Root finding by a safeguarded Newton's method.

/// Finds where a monotonic function is zero between `low` and `high`, by Newton's method kept
/// inside a bracket. `value_and_slope` is tried at `guess` first; either bound may be infinite.
///
/// Returns the last argument that was tried, once the next step would be below `tolerance`, so the
/// caller can reuse what it computed there. Returns `None` if the zero lies outside the bounds.
#[inline]
pub fn find_root(
    mut value_and_slope: impl FnMut(f64) -> (f64, f64),
    (low, high): (f64, f64),
    guess: f64,
    tolerance: f64,
) -> Option<f64> {
    let (mut negative, mut positive) = (f64::NAN, f64::NAN);
    let mut x = guess.max(low).min(high);
    let mut last_step = f64::INFINITY;
    for _ in 0..200 {
        let (value, slope) = value_and_slope(x);
        let step = -value / slope;
        if value == 0.0 || step.abs() <= tolerance + x.abs() * f64::EPSILON {
            return Some(x);
        }
        *(if value < 0.0 { &mut negative } else { &mut positive }) = x;
        let mut next = x + step;
        if negative.is_nan() || positive.is_nan() {
            if !next.is_finite() {
                return None;
            }
            next = next.max(low).min(high);
            if next == x {
                return None;
            }
        } else {
            let inside = (next - negative) * (next - positive) < 0.0;
            if !inside || step.abs() > 0.5 * last_step {
                next = 0.5 * (negative + positive);
            }
            if next == negative || next == positive || (positive - negative).abs() <= tolerance {
                return Some(x);
            }
        }
        last_step = (next - x).abs();
        x = next;
    }
    None
}
