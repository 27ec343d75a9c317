//! Writes quantities for people to read.

use super::{Quantity, Unit, Units};
use crate::Phrase;

/// Rounds to 13 significant digits, which removes the noise of a change of unit.
pub fn without_noise(number: f64) -> f64 {
    format!("{number:.12e}").parse().unwrap_or(number)
}

/// A number and its unit, with a space unless that is the speed of light or a sign.
pub fn join_unit(number: &str, unit: &str) -> String {
    format!("{number}{}{unit}", if matches!(unit, "" | "c" | "°") { "" } else { " " })
}

/// A number with this many significant digits, in scientific notation if it is very large or small.
pub fn significant(number: f64, digits: usize) -> String {
    let decimals = digits.max(1) - 1;
    let scientific = format!("{number:.decimals$e}");
    match scientific.split_once('e').and_then(|parts| parts.1.parse::<i32>().ok()) {
        _ if number == 0.0 => "0".into(),
        Some(exponent @ -4..6) => {
            format!("{number:.*}", (decimals as i32 - exponent).max(0) as usize)
        }
        _ => scientific,
    }
}

/// A number from [`significant`] without the zeros that end its decimals.
pub fn trimmed(number: &str) -> String {
    let (mantissa, exponent) = number.split_at(number.find('e').unwrap_or(number.len()));
    let mantissa = if mantissa.contains('.') {
        mantissa.trim_end_matches('0').trim_end_matches('.')
    } else {
        mantissa
    };
    format!("{mantissa}{exponent}")
}

impl Units {
    /// The unit of this name for quantities of the kind of `kind`, or why it does not suit them.
    pub fn named(&self, name: &str, kind: Quantity) -> Result<Unit, Phrase> {
        let size = Quantity::unit(name, self.c())?.value_like(kind, self.c())?;
        Ok(Unit {
            name: crate::printable(name).replace("^2", "²").replace("^3", "³").replace("deg", "°"),
            size,
            is_plain: false,
        })
    }

    /// The unit for quantities of this kind and about this size or less: that of the `name`, if there is one and it suits them.
    pub fn unit_for(&self, quantity: Quantity, name: Option<&str>) -> Unit {
        let chosen = || match quantity.dimension() {
            Some(dimension) => self.choose(dimension, quantity.value),
            None => Unit { name: quantity.si_name(), size: 1.0, is_plain: true },
        };
        name.and_then(|name| self.named(name, quantity).ok()).unwrap_or_else(chosen)
    }

    /// A quantity with this many significant digits and its unit, or a dash if it has no value.
    pub fn write(&self, quantity: Quantity, unit: Option<&str>, digits: usize) -> String {
        self.write_with(quantity, unit, digits, str::to_owned)
    }

    /// The same for running text: in the unit that suits it, with at most four digits.
    pub fn write_briefly(&self, quantity: Quantity) -> String {
        self.write_briefly_in(quantity, None)
    }

    pub(crate) fn write_briefly_in(&self, quantity: Quantity, unit: Option<&str>) -> String {
        self.write_with(quantity, unit, 4, trimmed)
    }

    fn write_with(
        &self,
        quantity: Quantity,
        unit: Option<&str>,
        digits: usize,
        tidy: fn(&str) -> String,
    ) -> String {
        if !quantity.value.is_finite() {
            return "–".into();
        }
        let unit = self.unit_for(quantity, unit);
        let number = quantity.value / unit.size;
        // A speed must not round up to that of light, unless it is that to within rounding error.
        let shortfall = 1.0 - number.abs();
        let nines = if unit.name == "c" && shortfall > 1e-13 { -shortfall.log10() } else { 0.0 };
        join_unit(
            &tidy(&significant(number, digits.max(nines as usize + 2 * usize::from(nines >= 1.0)))),
            &unit.name,
        )
    }
}
