//! A number that knows what kind of quantity it is.

use super::names::{GRAVITATION, Measure};
use super::{Dimension, split_quantity};
use crate::{Phrase, phrase};

/// A value in SI with its powers of length, time and mass. An angle is a plain number of radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity {
    /// In SI; NaN where there is none, as for an event that has not happened.
    pub value: f64,
    pub(crate) powers: [f64; 3],
}

impl From<Measure> for Quantity {
    fn from(Measure { size, powers: [length, time, mass, _] }: Measure) -> Self {
        Self { value: size, powers: [length, time, mass].map(f64::from) }
    }
}

impl Quantity {
    /// A number with no unit.
    pub fn plain(value: f64) -> Self {
        Self { value, powers: [0.0; 3] }
    }

    /// This many of the SI unit of `dimension`.
    pub fn new(value: f64, dimension: Dimension) -> Self {
        Measure { size: value, powers: dimension.powers() }.into()
    }

    /// One of the unit with this name, where light has the speed `c`. A lone `g` is an acceleration.
    pub fn unit(name: &str, c: f64) -> Result<Self, Phrase> {
        Measure::of(name, true, c)
            .map(Self::from)
            .ok_or_else(|| phrase!("the unit {name} is unknown", name = format!("{name:?}")))
    }

    /// Splits `"4.37 ly"` into its number, the name of its unit and one of that unit. The name may be empty.
    pub fn split(text: &str, c: f64) -> Result<(f64, &str, Self), Phrase> {
        let is_sound = |&(number, unit): &(f64, &str)| number.is_finite() && !unit.starts_with(',');
        let (number, unit) = split_quantity(text).filter(is_sound).ok_or_else(|| {
            phrase!(
                "expected a value such as 2.5 or \"4.37 ly\", found {text}",
                text = format!("{text:?}")
            )
        })?;
        Ok((number, unit, Self::unit(unit, c)?))
    }

    /// Another value of the same kind.
    #[must_use]
    pub fn with_value(self, value: f64) -> Self {
        Self { value, ..self }
    }

    /// Whether it has no unit.
    pub fn is_plain(self) -> bool {
        self.is_like(Self::plain(1.0))
    }

    /// Whether the two are of one kind.
    pub fn is_like(self, other: Self) -> bool {
        (0..3).all(|axis| (self.powers[axis] - other.powers[axis]).abs() < 1e-9)
    }

    /// Its kind, if that has a name. A plain number has none.
    pub fn dimension(self) -> Option<Dimension> {
        use Dimension::*;
        [Length, Time, Mass, Speed, Acceleration, Energy, Momentum, Rate, Stiffness, Inertia, Pull]
            .into_iter()
            .find(|&dimension| self.is_like(Self::new(1.0, dimension)))
    }

    pub(crate) fn times(self, other: Self) -> Self {
        let powers = std::array::from_fn(|axis| self.powers[axis] + other.powers[axis]);
        Self { value: self.value * other.value, powers }
    }

    pub(crate) fn over(self, other: Self) -> Self {
        let powers = std::array::from_fn(|axis| self.powers[axis] - other.powers[axis]);
        Self { value: self.value / other.value, powers }
    }

    pub(crate) fn raised(self, power: f64) -> Self {
        let powers = self.powers.map(|own| if own == 0.0 { 0.0 } else { own * power });
        Self { value: libm::pow(self.value, power), powers }
    }

    /// The name of its SI unit, such as `m²/s`; empty for a plain number.
    pub fn si_name(self) -> String {
        let side = |sign: f64| {
            let factor = |(name, axis): (&str, usize)| match sign * self.powers[axis] {
                ..1e-9 => None,
                1.0 => Some(name.to_owned()),
                2.0 => Some(format!("{name}²")),
                3.0 => Some(format!("{name}³")),
                power => Some(format!("{name}^{power}")),
            };
            [("kg", 2), ("m", 0), ("s", 1)]
                .into_iter()
                .filter_map(factor)
                .collect::<Vec<_>>()
                .join(" ")
        };
        match (side(1.0), side(-1.0)) {
            (above, below) if below.is_empty() => above,
            (above, below) => format!("{above}/{below}"),
        }
    }

    /// Its kind, as an error says it.
    pub(crate) fn described(self) -> Phrase {
        match self.is_plain() {
            true => phrase!("a plain number"),
            false => phrase!("a value in {unit}", unit = self.si_name()),
        }
    }

    /// Its value in SI as a quantity of the kind of `other`. A mass and an energy stand for each other, and a mass for its pull.
    pub fn value_like(self, other: Self, c: f64) -> Result<f64, Phrase> {
        match (self.dimension(), other.dimension()) {
            _ if self.is_like(other) => Ok(self.value),
            (Some(Dimension::Energy), Some(Dimension::Mass)) => Ok(self.value / (c * c)),
            (Some(Dimension::Mass), Some(Dimension::Energy)) => Ok(self.value * c * c),
            (Some(Dimension::Mass), Some(Dimension::Pull)) => Ok(self.value * GRAVITATION),
            _ => Err(phrase!(
                "expected {wanted}, found {found}",
                wanted = other.described(),
                found = self.described()
            )),
        }
    }
}
