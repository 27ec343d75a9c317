//! The units in which a level's figures are shown.

use super::{Dimension, LIGHT_SPEED};
use crate::fields::level::UNITS;
use crate::value::{Result, Value};
use std::collections::BTreeMap;

/// A unit to show figures in.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unit {
    /// Such as `MeV`.
    pub name: String,
    /// In SI.
    pub size: f64,
    /// Whether it is the SI unit, which a bare number has.
    pub is_plain: bool,
}

/// Chooses a unit for each figure: the level's own if it names one, one that suits the figure where light has its real
/// speed, and otherwise SI.
#[derive(Clone, Debug, PartialEq)]
pub struct Units {
    c: f64,
    named: BTreeMap<Dimension, String>,
}

/// The SI unit, and the units for the real world, each with the least number that it is used for.
fn ladder(dimension: Dimension) -> (&'static str, &'static [(&'static str, f64)]) {
    match dimension {
        Dimension::Length => (
            "m",
            &[
                ("fm", 1.0),
                ("pm", 1.0),
                ("nm", 1.0),
                ("µm", 1.0),
                ("mm", 1.0),
                ("m", 0.1),
                ("km", 1.0),
                ("au", 0.1),
                ("ly", 0.1),
                ("Mly", 1.0),
            ],
        ),
        Dimension::Time => (
            "s",
            &[
                ("fs", 1.0),
                ("ps", 1.0),
                ("ns", 1.0),
                ("µs", 1.0),
                ("ms", 1.0),
                ("s", 0.1),
                ("h", 2.0),
                ("d", 2.0),
                ("yr", 0.5),
                ("Myr", 1.0),
            ],
        ),
        Dimension::Mass => (
            "kg",
            &[
                ("eV/c²", 1.0),
                ("keV/c²", 1.0),
                ("MeV/c²", 1.0),
                ("GeV/c²", 10.0),
                ("kg", 1e-20),
                ("Msun", 0.01),
            ],
        ),
        Dimension::Energy => (
            "J",
            &[("eV", 1.0), ("keV", 1.0), ("MeV", 1.0), ("GeV", 10.0), ("TeV", 1.0), ("J", 1e-3)],
        ),
        Dimension::Momentum => (
            "kg m/s",
            &[
                ("eV/c", 1.0),
                ("keV/c", 1.0),
                ("MeV/c", 1.0),
                ("GeV/c", 10.0),
                ("TeV/c", 1.0),
                ("kg m/s", 1e-12),
            ],
        ),
        Dimension::Speed => ("m/s", &[("m/s", 1.0), ("km/s", 1.0), ("c", 0.01)]),
        Dimension::Acceleration => ("m/s²", &[]),
        Dimension::Angle => ("rad", &[]),
        Dimension::Spin => ("rad/s", &[]),
        Dimension::Rate => ("/s", &[]),
        Dimension::Stiffness => ("N/m", &[]),
        Dimension::Damping => ("N s/m", &[]),
        Dimension::Inertia => ("kg m²", &[]),
        Dimension::Pull => ("m³/s²", &[]),
    }
}

impl Default for Units {
    /// SI throughout.
    fn default() -> Self {
        Self::new(10.0)
    }
}

impl Units {
    /// For a world in which light has the speed `c`, and that names no units.
    pub fn new(c: f64) -> Self {
        Self { c, named: BTreeMap::new() }
    }

    pub(super) fn c(&self) -> f64 {
        self.c
    }

    /// Reads a level's `[units]`.
    pub(crate) fn read(value: Value, c: f64) -> Result<Self> {
        let (table, mut units) = (value.fields(&[UNITS])?, Self::new(c));
        for field in UNITS {
            if let Some((name, dimension)) = table.get(field.key).zip(field.dimension) {
                dimension.unit_size(name.text()?.trim(), c).map_err(|cause| name.error(cause))?;
                units.named.insert(dimension, crate::printable(name.text()?.trim()));
            }
        }
        Ok(units)
    }

    /// A clock's reading to a tenth of the unit that suits it, which is named unless it is the second.
    pub fn reading(&self, tau: f64) -> String {
        let Unit { name, size, is_plain } = self.choose(Dimension::Time, tau);
        if is_plain { format!("{tau:.1}") } else { format!("{:.1} {name}", tau / size) }
    }

    /// The same, always with its unit.
    pub fn duration(&self, time: f64) -> String {
        let Unit { name, size, .. } = self.choose(Dimension::Time, time);
        format!("{:.1} {name}", time / size)
    }

    /// The unit for figures of about this `magnitude` in SI, or less.
    pub fn choose(&self, dimension: Dimension, magnitude: f64) -> Unit {
        let (plain, ladder) = ladder(dimension);
        let unit = |name: &str| {
            Some(Unit {
                size: dimension.unit_size(name, self.c).ok()?,
                is_plain: name == plain,
                name: name.into(),
            })
        };
        let is_real = (self.c / LIGHT_SPEED - 1.0).abs() < 0.01 && magnitude != 0.0;
        let suits = |&(name, least): &(&str, f64)| {
            unit(name).filter(|unit| magnitude.abs() >= least * unit.size)
        };
        let fitting = || {
            ladder
                .iter()
                .rev()
                .find_map(suits)
                .or_else(|| unit(ladder.first()?.0))
                .filter(|_| is_real)
        };
        (self.named.get(&dimension).and_then(|name| unit(name)).or_else(fitting))
            .unwrap_or_else(|| Unit { name: plain.into(), size: 1.0, is_plain: true })
    }
}
