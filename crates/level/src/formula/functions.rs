//! The operators and functions of formulas. They use `libm`, so that a level is the same on every machine.

use crate::units::{Dimension, Quantity};
use crate::{Phrase, phrase};

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

/// These take a plain number, and give one.
const OF_PLAIN: [(&str, Unary); 17] = [
    ("exp", libm::exp),
    ("ln", libm::log),
    ("log10", libm::log10),
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("asinh", libm::asinh),
    ("acosh", libm::acosh),
    ("atanh", libm::atanh),
    ("round", f64::round),
    ("floor", f64::floor),
];

/// What is left of two values that cancel to within their rounding is zero.
fn sum(a: f64, b: f64) -> f64 {
    if (a + b).abs() < 1e-14 * a.abs() { 0.0 } else { a + b }
}

/// These take two of a kind, and all but the last give a third. Unlike `f64::min`, they pass a missing value on.
const OF_ALIKE: [(&str, Binary); 6] = [
    ("+", sum),
    ("-", |a, b| sum(a, -b)),
    ("min", |a, b| if a < b || a.is_nan() { a } else { b }),
    ("max", |a, b| if a > b || a.is_nan() { a } else { b }),
    ("hypot", libm::hypot),
    ("atan2", libm::atan2),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    /// An index into [`OF_PLAIN`].
    OfPlain(usize),
    /// An index into [`OF_ALIKE`].
    OfAlike(usize),
    Product,
    Quotient,
    Power,
    Negative,
    Root,
    Magnitude,
    /// The Lorentz factor, where light has this speed.
    Gamma(f64),
}

impl Function {
    /// The function or binary operator with this name.
    pub fn named(name: &str, c: f64) -> Result<Self, Phrase> {
        let of_plain = OF_PLAIN.iter().position(|known| known.0 == name).map(Self::OfPlain);
        let of_alike = OF_ALIKE.iter().position(|known| known.0 == name).map(Self::OfAlike);
        Ok(match name {
            "*" => Self::Product,
            "/" => Self::Quotient,
            "^" => Self::Power,
            "sqrt" => Self::Root,
            "abs" => Self::Magnitude,
            "gamma" => Self::Gamma(c),
            _ => of_plain.or(of_alike).ok_or_else(|| {
                phrase!("there is no function `{name}`", name = name.escape_debug().to_string())
            })?,
        })
    }

    pub fn argument_count(self) -> usize {
        1 + usize::from(matches!(
            self,
            Self::OfAlike(_) | Self::Product | Self::Quotient | Self::Power
        ))
    }

    /// There must be [`argument_count`](Self::argument_count) arguments.
    pub fn apply(self, arguments: &[Quantity]) -> Result<Quantity, Phrase> {
        let (first, last) = (arguments[0], arguments[arguments.len() - 1]);
        let plain = |name: &str| match last.is_plain() {
            true => Ok(last.value),
            false => Err(phrase!(
                "`{name}` needs a plain number, and has {found}",
                name = name,
                found = last.described()
            )),
        };
        Ok(match self {
            Self::OfPlain(index) => Quantity::plain(OF_PLAIN[index].1(plain(OF_PLAIN[index].0)?)),
            Self::OfAlike(index) => {
                let (name, function) = OF_ALIKE[index];
                // A bare 0 is zero of anything.
                let is_zero = |quantity| quantity == Quantity::plain(0.0);
                if !(first.is_like(last) || is_zero(first) || is_zero(last)) {
                    return Err(phrase!(
                        "`{name}` needs two of a kind, and has {first} and {second}",
                        name = name,
                        first = first.described(),
                        second = last.described()
                    ));
                }
                let kind = if is_zero(first) { last } else { first };
                let kind = if name == "atan2" { Quantity::plain(0.0) } else { kind };
                kind.with_value(function(first.value, last.value))
            }
            Self::Product => first.times(last),
            Self::Quotient => first.over(last),
            Self::Power => first.raised(plain("^")?),
            Self::Negative => first.with_value(-first.value),
            Self::Root => first.raised(0.5).with_value(first.value.sqrt()),
            Self::Magnitude => first.with_value(first.value.abs()),
            Self::Gamma(c) => {
                let is_speed = first.dimension() == Some(Dimension::Speed);
                let beta = if is_speed { first.value / c } else { plain("gamma")? };
                Quantity::plain(((1.0 - beta) * (1.0 + beta)).sqrt().recip())
            }
        })
    }
}
