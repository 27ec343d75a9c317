//! Follows rays back from an eye past a star, several at a time.
//!
//! By its affine parameter, a ray moves in world coordinates like a body under the pull 3 M h^2 / r^4, and
//!
//!   c dt = E / (1 - 2M/r) = (E + r') / (1 - 2M/r) - dr*,   with   r* = r + 2M ln(r - 2M).
//!
//! The first term equals h^2 / (r^2 (E - r')), so it stays finite on the way to the horizon.

use super::light::{Eye, Source};
use crate::DVec2;
use std::array::from_fn;
use wide::f64x8;

/// One ray's steps each wait for a root and a division, so eight cost little more than one.
pub const LANES: usize = 8;

/// A vector for each ray.
#[derive(Clone, Copy)]
struct Vectors(f64x8, f64x8);

impl Vectors {
    fn of(vectors: [DVec2; LANES]) -> Self {
        Self(vectors.map(|vector| vector.x).into(), vectors.map(|vector| vector.y).into())
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f64x8 {
        self.0 * other.0 + self.1 * other.1
    }

    /// These, and `other` times `factor`.
    #[inline(always)]
    fn plus(self, other: Self, factor: f64x8) -> Self {
        Self(self.0 + other.0 * factor, self.1 + other.1 * factor)
    }
}

/// The sources of the light whose images are at `offsets`. `mass` is gm/c^2, and each step is the part `stride` of
/// the distance from the star.
pub fn follow(
    eye: &Eye,
    offsets: [DVec2; LANES],
    mass: f64,
    c: f64,
    stride: f64,
) -> [Source; LANES] {
    let mut position = Vectors::of([eye.position; LANES]);
    let mut velocity = Vectors::of(offsets.map(|offset| eye.chart.to_map(offset)));
    let energy = f64x8::from(offsets.map(|offset| eye.chart.lapse * offset.length()));
    let h = position.0 * velocity.1 - position.1 * velocity.0;
    let (h_squared, zero, one) = (h * h, f64x8::ZERO, f64x8::ONE);
    // The pull at a position, and 1 / r there.
    let pull = |at: Vectors| {
        let inverse = one / at.dot(at).sqrt();
        let factor =
            h_squared * (-3.0 * mass) * (inverse * inverse) * (inverse * inverse) * inverse;
        (Vectors(at.0 * factor, at.1 * factor), inverse)
    };
    let advance = |at: Vectors, velocity: Vectors, inverse: f64x8| {
        let rise = at.dot(velocity) * inverse;
        let is_falling = rise.simd_lt(zero);
        is_falling.select(h_squared * inverse * inverse, energy + rise)
            / is_falling.select(energy - rise, one - inverse * (2.0 * mass))
    };
    let (mut first, mut inverse) = pull(position);
    let (mut left, mut advanced) = (energy.simd_gt(zero).select(one, zero), zero);
    let mut rate = advance(position, velocity, inverse);
    loop {
        let goes_on = left.simd_gt(zero) & (inverse * mass).simd_lt(one);
        if !goes_on.any() {
            break;
        }
        let longest = f64x8::splat(stride) / (inverse * velocity.dot(velocity).sqrt());
        let step = goes_on.select(left.fast_min(longest), zero);
        let (square, straight) = (step * step, position.plus(velocity, step));
        let middle = position.plus(velocity, step * 0.5).plus(first, square * 0.125);
        let (second, inverse_middle) = pull(middle);
        let third = pull(straight.plus(second, square * 0.5)).0;
        let (sixth, small) = (step * (1.0 / 6.0), step * (1.0 / 24.0));
        let halfway =
            velocity.plus(first, small * 5.0).plus(second, small * 8.0).plus(third, -small);
        let so_far = rate + advance(middle, halfway, inverse_middle) * 4.0;
        position = straight.plus(first, step * sixth).plus(second, step * sixth * 2.0);
        velocity = velocity.plus(first, sixth).plus(second, sixth * 4.0).plus(third, sixth);
        (first, inverse) = pull(position);
        rate = advance(position, velocity, inverse);
        (advanced, left) = (advanced + (so_far + rate) * sixth, left - step);
    }
    let ([x, y, advanced], from) = (
        [position.0, position.1, advanced].map(f64x8::to_array),
        eye.position.length() - 2.0 * mass,
    );
    from_fn(|lane| {
        let position = DVec2::new(x[lane], y[lane]);
        let to = position.length() - 2.0 * mass;
        let climb = to - from + 2.0 * mass * libm::log(to / from);
        Source {
            position,
            delay: if to > 0.0 { (advanced[lane] - climb) / c } else { f64::INFINITY },
        }
    })
}
