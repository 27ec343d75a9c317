//! Quantities with units, such as `"4.37 ly"`: reading them, and choosing units to show them in.
//!
//! ```
//! use propertime_level::units::{Dimension, LIGHT_SPEED, Units};
//!
//! let life = Dimension::Time.parse("2.2 us", LIGHT_SPEED)?;
//! let unit = Units::new(LIGHT_SPEED).choose(Dimension::Length, life * LIGHT_SPEED * 29.0);
//! assert_eq!((unit.name.as_str(), unit.size), ("km", 1000.0));
//! # Ok::<(), propertime_level::Phrase>(())
//! ```

mod choice;
mod names;
mod quantity;
mod writing;

pub use choice::{Unit, Units};
pub(crate) use names::GRAVITATION;
pub use quantity::Quantity;
#[doc(hidden)]
pub use writing::{join_unit, significant, trimmed, without_noise};

use crate::{Phrase, phrase};
use names::Measure;

/// The real speed of light, in m/s.
pub const LIGHT_SPEED: f64 = 299_792_458.0;

/// A kind of quantity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named as in physics")]
pub enum Dimension {
    Length,
    Time,
    Mass,
    Speed,
    Acceleration,
    Energy,
    Momentum,
    Angle,
    Spin,
    /// Something for each second.
    Rate,
    Stiffness,
    Damping,
    Inertia,
    /// G times a mass.
    Pull,
}

/// Splits `"4.37 ly"` into its number and its unit. A speed may be a bare `"c"`.
pub fn split_quantity(text: &str) -> Option<(f64, &str)> {
    let text = text.trim();
    let is_numeric = |letter: char| letter.is_ascii_digit() || "+-−.eE".contains(letter);
    let digits = &text[..text.find(|letter| !is_numeric(letter)).unwrap_or(text.len())];
    // The `e` of "5eV" is no exponent.
    let digits = digits.trim_end_matches(['e', 'E']);
    let unit = text[digits.len()..].trim_start();
    let number = match digits.replace('−', "-").as_str() {
        "" if unit.eq_ignore_ascii_case("c") => 1.0,
        "-" if unit.eq_ignore_ascii_case("c") => -1.0,
        digits => digits.parse().ok()?,
    };
    Some((number, unit))
}

impl Dimension {
    /// Its powers of length, time, mass and angle.
    fn powers(self) -> [i32; 4] {
        match self {
            Self::Length => [1, 0, 0, 0],
            Self::Time => [0, 1, 0, 0],
            Self::Mass => [0, 0, 1, 0],
            Self::Speed => [1, -1, 0, 0],
            Self::Acceleration => [1, -2, 0, 0],
            Self::Energy => [2, -2, 1, 0],
            Self::Momentum => [1, -1, 1, 0],
            Self::Angle => [0, 0, 0, 1],
            Self::Spin => [0, -1, 0, 1],
            Self::Rate => [0, -1, 0, 0],
            Self::Stiffness => [0, -2, 1, 0],
            Self::Damping => [0, -1, 1, 0],
            Self::Inertia => [2, 0, 1, 0],
            Self::Pull => [3, -2, 0, 0],
        }
    }

    /// What is wanted, with an example, as an error says it.
    pub fn described(self) -> Phrase {
        match self {
            Self::Length => phrase!("a length such as 5 or \"4.37 ly\""),
            Self::Time => phrase!("a time such as 2.5 or \"2.2 us\""),
            Self::Mass => phrase!("a mass such as 2 or \"511 keV\""),
            Self::Speed => phrase!("a speed such as 6 or \"0.6c\""),
            Self::Acceleration => phrase!("an acceleration such as 3 or \"1 g\""),
            Self::Energy => phrase!("an energy such as 130 or \"662 keV\""),
            Self::Momentum => phrase!("a momentum such as 6 or \"3 MeV/c\""),
            Self::Angle => phrase!("an angle such as 0.5 or \"30 deg\""),
            Self::Spin => phrase!("a spin such as 1 or \"33 rpm\""),
            Self::Rate => phrase!("a rate such as 0.1 or \"2 /min\""),
            Self::Stiffness => phrase!("a stiffness such as 100 or \"2 kN/m\""),
            Self::Damping => phrase!("a damping such as 5 or \"5 N s/m\""),
            Self::Inertia => phrase!("an inertia such as 2 or \"2 kg m^2\""),
            Self::Pull => phrase!("G times a mass, such as 50 or \"1 Msun\""),
        }
    }

    /// The size of `unit` in SI, where light has the speed `c`. An energy may stand for a mass, and a mass for its pull.
    pub fn unit_size(self, unit: &str, c: f64) -> Result<f64, Phrase> {
        let (name, wanted) = (format!("{unit:?}"), self.described());
        let Some(Measure { size, powers }) = Measure::of(unit, self == Self::Acceleration, c)
        else {
            return Err(phrase!(
                "the unit {name} is unknown; expected {wanted}",
                name = name,
                wanted = wanted
            ));
        };
        match self {
            _ if powers == self.powers() => Ok(size),
            Self::Mass if powers == Self::Energy.powers() => Ok(size / (c * c)),
            Self::Pull if powers == Self::Mass.powers() => Ok(size * GRAVITATION),
            _ => Err(phrase!(
                "the unit {name} is of the wrong kind; expected {wanted}",
                name = name,
                wanted = wanted
            )),
        }
    }

    /// Reads a number with a unit into SI. Light years, and masses that are given as energies, go by the speed of light `c`.
    pub fn parse(self, text: &str, c: f64) -> Result<f64, Phrase> {
        let wanted = match text.contains(',') {
            true => phrase!("{wanted}, with a decimal point", wanted = self.described()),
            false => self.described(),
        };
        let is_unit = |unit: &str| !unit.is_empty() && !unit.starts_with([',', '.']);
        let Some((number, unit)) = split_quantity(text).filter(|parts| is_unit(parts.1)) else {
            let found = phrase!("the text {text}", text = format!("{text:?}"));
            return Err(phrase!(
                "expected {wanted}, found {found}",
                wanted = wanted,
                found = found
            ));
        };
        Some(number * self.unit_size(unit, c)?)
            .filter(|value| value.is_finite())
            .ok_or_else(|| phrase!("this number is too large"))
    }
}

/// Reads a number with a unit of whatever kind into SI; a lone `g` is an acceleration.
pub(crate) fn parse_any(text: &str, c: f64) -> Option<f64> {
    let (number, unit) = split_quantity(text).filter(|parts| !parts.1.is_empty())?;
    Some(number * Measure::of(unit, true, c)?.size).filter(|value| value.is_finite())
}
