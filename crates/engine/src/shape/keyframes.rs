//! Piecewise linear functions of proper time.

use std::ops::{Add, Mul, Sub};

/// A value that can be interpolated.
pub trait Lerp:
    Copy + Default + PartialEq + Add<Output = Self> + Sub<Output = Self> + Mul<f64, Output = Self>
{
}
impl Lerp for f64 {}
impl Lerp for crate::DVec2 {}

/// A function of proper time: linear between its keys, and held or repeated outside them.
#[derive(Clone, Debug)]
pub struct Keyframes<T> {
    /// At least one, in increasing order of time.
    keys: Vec<(f64, T)>,
    /// The integral from the first key to each key.
    integrals: Vec<T>,
    period: Option<f64>,
}

impl<T: Lerp> Keyframes<T> {
    pub fn new(keys: Vec<(f64, T)>, repeats: bool) -> Self {
        let mut integrals = vec![T::default()];
        for (index, pair) in keys.windows(2).enumerate() {
            integrals
                .push(integrals[index] + (pair[0].1 + pair[1].1) * (0.5 * (pair[1].0 - pair[0].0)));
        }
        let length = keys[keys.len() - 1].0 - keys[0].0;
        Self { keys, integrals, period: (repeats && length > 0.0).then_some(length) }
    }

    pub fn keys(&self) -> &[(f64, T)] {
        &self.keys
    }

    pub fn repeats(&self) -> bool {
        self.period.is_some()
    }

    pub fn first(&self) -> T {
        self.keys[0].1
    }

    #[inline]
    pub fn is_constant(&self) -> bool {
        self.keys.len() == 1
    }

    /// Whole periods gone by, the key before `tau`, the time since that key, and the slope there.
    #[inline]
    fn locate(&self, tau: f64) -> (f64, usize, f64, T) {
        let (laps, tau) = self.period.map_or((0.0, tau), |period| {
            let laps = ((tau - self.keys[0].0) / period).floor();
            (laps, tau - laps * period)
        });
        let after = self.keys.partition_point(|key| key.0 <= tau);
        let index = after.saturating_sub(1);
        let (start, value) = self.keys[index];
        let slope = match self.keys.get(after) {
            Some(&(end, next)) if after > 0 => (next - value) * (1.0 / (end - start)),
            _ => T::default(),
        };
        (laps, index, tau - start, slope)
    }

    /// The reading after `tau` at which it next bends; infinite if it never does.
    pub fn next_key(&self, tau: f64) -> f64 {
        let (_, index, since, _) = self.locate(tau);
        let next = if since < 0.0 { self.keys.first() } else { self.keys.get(index + 1) };
        next.filter(|_| !self.is_constant())
            .map_or(f64::INFINITY, |next| tau + (next.0 - self.keys[index].0 - since))
    }

    /// The value at `tau`, and its rate of change.
    #[inline(always)]
    pub fn at(&self, tau: f64) -> (T, T) {
        if self.is_constant() {
            return (self.first(), T::default());
        }
        let (_, index, since, slope) = self.locate(tau);
        (self.keys[index].1 + slope * since, slope)
    }

    /// The integral from 0 to `tau`.
    #[inline]
    pub fn integral(&self, tau: f64) -> T {
        if self.is_constant() {
            return self.first() * tau;
        }
        let from_first_key = |tau| {
            let (laps, index, since, slope) = self.locate(tau);
            self.integrals[self.keys.len() - 1] * laps
                + self.integrals[index]
                + (self.keys[index].1 + slope * (0.5 * since)) * since
        };
        from_first_key(tau) - from_first_key(0.0)
    }
}
