//! The ray that joins two radii of a star through a given angle.
//!
//! Lengths are in units of gm/c^2. With u = 1/r and s the share of the angle A, a ray obeys
//!
//!   u'' = A^2 (3 u^2 - u),
//!
//! which is regular even for a radial ray. Rays from one place never meet again on the same side, so
//! the end u(1) grows with the first slope u'(0), and shooting finds the one ray.

use crate::{DVec2, find_root};

/// Gauss-Legendre nodes and weights on [0, 1].
const GAUSS: [(f64, f64); 4] = [
    (0.069_431_844_202_973_71, 0.173_927_422_568_726_93),
    (0.330_009_478_207_571_87, 0.326_072_577_431_273_07),
    (0.669_990_521_792_428_1, 0.326_072_577_431_273_07),
    (0.930_568_155_797_026_3, 0.173_927_422_568_726_93),
];
/// Keeps `1 - 2u` above its own rounding.
const MIN_LAPSE_SQUARED: f64 = 1e-13;

/// A ray from a source to the eye. Vectors hold radial and tangential parts, for observers at rest,
/// with the angle anticlockwise.
#[derive(Clone, Copy, Debug)]
pub struct StarRay {
    /// From the eye toward the source's image. Its length is the affine distance.
    pub offset: DVec2,
    /// The direction in which the light leaves the source, scaled to the length of `offset`.
    pub leaving: DVec2,
    /// The light's travel time (as c t, in world time) divided by the length of `offset`.
    pub slowness: f64,
    /// `u'(0)`, as a guess for a neighbouring ray.
    pub slope: f64,
}

/// How finely a ray is followed. `TERMS` is the length of each Taylor series.
#[derive(Clone, Copy, Debug)]
pub struct Tracer<const TERMS: usize> {
    /// The longest Taylor step, in radians about the star.
    step: f64,
    /// The fraction by which `u`, or `1 - 2u`, may change over one interval of quadrature.
    max_change: f64,
    /// The relative error allowed in the end value `u(1)`.
    tolerance: f64,
}

/// Accurate to about 1e-12.
pub const EXACT: Tracer<15> = Tracer { step: 0.3, max_change: 0.1, tolerance: 1e-14 };
/// Accurate to about 1e-5.
pub const QUICK: Tracer<8> = Tracer { step: 0.6, max_change: 0.9, tolerance: 3e-6 };

#[inline]
fn value<const TERMS: usize>(series: &[f64; TERMS], x: f64) -> f64 {
    series.iter().rev().fold(0.0, |sum, term| sum * x + term)
}

#[inline]
fn value_and_slope<const TERMS: usize>(series: &[f64; TERMS], x: f64) -> (f64, f64) {
    series.iter().rev().fold((0.0, 0.0), |(sum, slope), term| (sum * x + term, slope * x + sum))
}

impl<const TERMS: usize> Tracer<TERMS> {
    /// The Taylor series of `u` from its value and slope. Given the series of `u` as `along`, it is
    /// instead the series of a small variation `w` of that ray, for which `w'' = A^2 (6 u w - w)`.
    #[inline]
    fn series(
        (value, slope): (f64, f64),
        angle: f64,
        along: Option<&[f64; TERMS]>,
    ) -> [f64; TERMS] {
        let mut series = [0.0; TERMS];
        (series[0], series[1]) = (value, slope);
        for degree in 0..TERMS - 2 {
            let (u, factor) = along.map_or((&series, 3.0), |u| (u, 6.0));
            let product: f64 = (0..=degree).map(|index| u[index] * series[degree - index]).sum();
            series[degree + 2] = (factor * product - series[degree])
                * (angle * angle * (1.0 / ((degree + 1) * (degree + 2)) as f64));
        }
        series
    }

    /// The next step in `s`, at most `left`, for a ray with the given `(u, u')`.
    #[inline]
    fn stride(&self, (_, slope): (f64, f64), angle: f64, left: f64) -> f64 {
        // A steep ray would reach the singularity within an ordinary step.
        (self.step / (angle + 2.0 * slope.abs() * angle.min(1.0))).min(left)
    }

    /// The end `u(1)` and its derivative by the first slope. A ray that escapes or falls in is
    /// continued along its tangent, which keeps the sign of the miss.
    fn shoot(&self, mut u: (f64, f64), angle: f64) -> (f64, f64) {
        let (mut variation, mut left) = ((0.0, 1.0), 1.0);
        while left > 0.0 && (0.0..0.6).contains(&u.0) {
            let (series, stride) = (Self::series(u, angle, None), self.stride(u, angle, left));
            variation = value_and_slope(&Self::series(variation, angle, Some(&series)), stride);
            (u, left) = (value_and_slope(&series, stride), left - stride);
        }
        (u.0 + u.1 * left, (variation.0 + variation.1 * left).abs())
    }

    /// The ray from the radius `source` to the radius `eye`, which lies `angle` (0 or more) behind it.
    pub fn ray(&self, eye: f64, source: f64, angle: f64, guess: Option<f64>) -> StarRay {
        let (start, end) = (eye.recip(), source.recip());
        let lapse = |u: f64| (1.0 - 2.0 * u).max(MIN_LAPSE_SQUARED).sqrt();
        let first = guess.unwrap_or_else(|| first_guess(start, end, angle));
        let (mut slope, allowed) = (first, self.tolerance * end.min(0.5 - end));
        let miss = |tried: f64| {
            let (reached, rate) = self.shoot((start, tried), angle);
            slope = tried + (end - reached) / rate;
            // The next step squares the relative miss, so it need not be checked.
            let is_near = (reached - end).abs() * (reached - end).abs() * (1.0 + rate)
                <= allowed * end.min(0.5 - end) * 0.1;
            (if is_near { 0.0 } else { reached - end }, rate)
        };
        let found = find_root(miss, (-4.0, 4.0), first, 0.0).unwrap_or(first);
        let slope =
            if (slope - found).abs() <= 0.01 * (found.abs() + start) { slope } else { found };

        // With b the impact parameter, the affine length is (A/b) times the mean of 1/u^2, and the
        // world time the same of 1/(u^2 (1 - 2u)).
        let (mut u, mut left, mut length, mut time) = ((start, slope), 1.0, 0.0, 0.0);
        while left > 0.0 && u.0 > 0.5 * start.min(end) && u.0 < 0.5 {
            let (series, stride) = (Self::series(u, angle, None), self.stride(u, angle, left));
            let mut done = 0.0;
            while done < stride && u.0 > 0.5 * start.min(end) && u.0 < 0.5 {
                let room = self.max_change * 0.5 * u.0.min(0.5 - u.0).max(MIN_LAPSE_SQUARED * u.0);
                let width = (room / (u.1.abs() + angle * (room * u.0).sqrt()))
                    .max(4.0 * f64::EPSILON)
                    .min(stride - done);
                for (node, weight) in GAUSS {
                    let u = value(&series, done + node * width);
                    let f = (1.0 - 2.0 * u).max(MIN_LAPSE_SQUARED);
                    let slow = weight * width / (u * u * f);
                    (length, time) = (length + slow * f, time + slow);
                }
                done = if width == stride - done { stride } else { done + width };
                u = value_and_slope(&series, done);
            }
            left -= stride;
        }
        let scale = length / lapse(start);
        StarRay {
            offset: DVec2::new(-slope, angle * start * lapse(start)) * scale,
            leaving: DVec2::new(u.1, -angle * end * lapse(end)) * scale,
            slowness: time / scale,
            slope,
        }
    }
}

/// A first guess at `u'(0)` for the ray from `u = start` to `u = end`: a straight line, or a thin lens
/// where that line would pass near the star.
fn first_guess(start: f64, end: f64, angle: f64) -> f64 {
    if angle < 2.0 {
        let (sin, cos) = libm::sincos(angle);
        return (end - start * cos) * if angle > 0.0 { angle / sin } else { 1.0 };
    }
    let short = std::f64::consts::PI - angle;
    let impact = ((short + (short * short + 16.0 * (start + end)).sqrt()) / (2.0 * (start + end))
        + 1.5)
        .max(5.3);
    (angle * (impact.powi(-2) - start * start * (1.0 - 2.0 * start)).max(0.0).sqrt())
        .copysign(1.0 - 3.0 * start)
}
