//! The names of units, and products of them such as `km/s^2`.

use std::f64::consts::{PI, TAU};

/// In m³/(kg s²).
pub const GRAVITATION: f64 = 6.6743e-11;
const YEAR: f64 = 31_557_600.0;
const ASTRONOMICAL_UNIT: f64 = 149_597_870_700.0;

const PREFIXES: [(&str, f64); 13] = [
    ("f", 1e-15),
    ("p", 1e-12),
    ("n", 1e-9),
    ("u", 1e-6),
    ("µ", 1e-6),
    ("μ", 1e-6),
    ("m", 1e-3),
    ("c", 1e-2),
    ("k", 1e3),
    ("M", 1e6),
    ("G", 1e9),
    ("T", 1e12),
    ("P", 1e15),
];

const LENGTH: [i32; 4] = [1, 0, 0, 0];
const TIME: [i32; 4] = [0, 1, 0, 0];
const MASS: [i32; 4] = [0, 0, 1, 0];
const ANGLE: [i32; 4] = [0, 0, 0, 1];
const ENERGY: [i32; 4] = [2, -2, 1, 0];

/// A unit's size in SI, and its powers of length, time, mass and angle.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    pub size: f64,
    pub powers: [i32; 4],
}

/// The units that take a prefix.
fn metric(name: &str, c: f64) -> Option<(f64, [i32; 4])> {
    Some(match name {
        "m" => (1.0, LENGTH),
        "ly" => (c * YEAR, LENGTH),
        "pc" => (ASTRONOMICAL_UNIT * 648_000.0 / PI, LENGTH),
        "s" => (1.0, TIME),
        "yr" => (YEAR, TIME),
        "g" => (1e-3, MASS),
        "J" => (1.0, ENERGY),
        "eV" => (1.602_176_634e-19, ENERGY),
        "N" => (1.0, [1, -2, 1, 0]),
        "rad" => (1.0, ANGLE),
        _ => return None,
    })
}

fn named(name: &str, c: f64) -> Option<(f64, [i32; 4])> {
    Some(match name {
        "c" | "C" => (c, [1, -1, 0, 0]),
        "au" | "AU" => (ASTRONOMICAL_UNIT, LENGTH),
        "ls" => (c, LENGTH),
        "min" => (60.0, TIME),
        "h" => (3600.0, TIME),
        "d" | "day" | "days" => (86_400.0, TIME),
        "year" | "years" => (YEAR, TIME),
        "kg" => (1.0, MASS),
        "t" => (1e3, MASS),
        "u" => (1.660_539_068_92e-27, MASS),
        // Their products with G are known far better than the masses are.
        "Msun" => (1.327_124_4e20 / GRAVITATION, MASS),
        "Mearth" => (3.986_004e14 / GRAVITATION, MASS),
        "deg" | "°" => (PI / 180.0, ANGLE),
        "arcmin" => (PI / 10_800.0, ANGLE),
        "arcsec" => (PI / 648_000.0, ANGLE),
        "rpm" => (TAU / 60.0, [0, -1, 0, 1]),
        _ => {
            let prefixed = |&(prefix, factor): &(&str, f64)| {
                metric(name.strip_prefix(prefix)?, c).map(|(size, powers)| (size * factor, powers))
            };
            return metric(name, c).or_else(|| PREFIXES.iter().find_map(prefixed));
        }
    })
}

impl Measure {
    /// Reads a product of units with whole powers. All that follows a `/` divides. A lone `g` is the acceleration at the
    /// Earth's surface if `g_is_gravity`, and else a gram.
    pub fn of(unit: &str, g_is_gravity: bool, c: f64) -> Option<Self> {
        if unit == "g" && g_is_gravity {
            return Some(Self { size: 9.806_65, powers: [1, -2, 0, 0] });
        }
        let (mut product, unit) =
            (Self { size: 1.0, powers: [0; 4] }, unit.replace('²', "^2").replace('³', "^3"));
        for (index, part) in unit.split('/').enumerate() {
            let mut factors = part
                .split(|letter: char| letter.is_whitespace() || "*·".contains(letter))
                .filter(|factor| !factor.is_empty())
                .peekable();
            if index > 0 {
                factors.peek()?;
            }
            for factor in factors {
                let (name, power) = factor.split_once('^').unwrap_or((factor, "1"));
                let power = i32::from(power.parse::<i8>().ok()?) * if index == 0 { 1 } else { -1 };
                let (size, powers) = named(name, c)?;
                // `powi` may round differently from one platform to the next.
                (0..power.abs()).for_each(|_| {
                    product.size = if power > 0 { product.size * size } else { product.size / size }
                });
                product.powers = std::array::from_fn(|axis| {
                    product.powers[axis].saturating_add(power * powers[axis])
                });
            }
        }
        Some(product).filter(|product| product.size.is_normal())
    }
}
