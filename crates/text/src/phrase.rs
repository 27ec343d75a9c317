//! Messages that keep their parts, so that the game can say them in the player's language.

use propertime::{BuildError, Cause, WorldError};
use std::{fmt, io};

/// A message in English, with what a catalogue needs to translate it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Phrase {
    key: Box<str>,
    english: Box<str>,
    values: Box<[(&'static str, Phrase)]>,
}

/// A [`Phrase`] from a format string and its named values. The format string is its key.
#[macro_export]
macro_rules! phrase {
    ($pattern:literal $(, $name:ident = $value:expr)* $(,)?) => {{
        let ($($name,)*) = ($($crate::Phrase::from($value),)*);
        $crate::Phrase::keyed($pattern, format!($pattern), vec![$((stringify!($name), $name)),*])
    }};
}

impl Phrase {
    /// A phrase whose translation is looked up by `key`, and filled in with the named `values`.
    pub fn keyed(key: &str, english: String, values: Vec<(&'static str, Self)>) -> Self {
        Self { key: key.into(), english: english.into(), values: values.into() }
    }

    /// A phrase with no values, whose English is its key.
    pub fn fixed(english: impl ToString) -> Self {
        let english = english.to_string();
        Self::keyed(&english.clone(), english, Vec::new())
    }

    /// The Fluent id: `phrase` and the words of the key, joined by hyphens. A plain value, such as a
    /// number or an object's id, has an empty key and so is never translated.
    pub fn key(&self) -> String {
        let words = self.key.split(|character: char| !character.is_ascii_alphanumeric());
        words.filter(|word| !word.is_empty()).fold("phrase".into(), |key, word| key + "-" + word)
    }

    /// The parts that vary, by name.
    pub(crate) fn values(&self) -> &[(&'static str, Self)] {
        &self.values
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.english)
    }
}

impl std::error::Error for Phrase {}

macro_rules! untranslated {
    ($($kind:ty),*) => {$(
        impl From<$kind> for Phrase {
            fn from(value: $kind) -> Self {
                Self { english: value.to_string().into(), ..Self::default() }
            }
        }
    )*};
}
untranslated!(&str, String, usize, u32, u64, f64);

/// A phrase with the error's `Display` text as its English, and `$key` as the key for that variant.
macro_rules! variant {
    ($error:expr, $key:literal $(, $name:ident = $value:expr)*) => {
        Phrase::keyed($key, $error.to_string(), vec![$((stringify!($name), $value.into())),*])
    };
}

impl From<&Cause> for Phrase {
    fn from(cause: &Cause) -> Self {
        match *cause {
            Cause::NotFinite(value) => variant!(cause, "not finite", value = value),
            Cause::OutOfRange { value, expected } => {
                let (value, range) = (format!("{value:?}"), Self::fixed(expected));
                variant!(cause, "out of range", value = value, range = range)
            }
            Cause::FasterThanLight { what, speed, c } => {
                variant!(cause, "faster than light", what = Self::fixed(what), speed = speed, c = c)
            }
            Cause::AboveCap { value, cap } => {
                variant!(cause, "above the cap", value = value, cap = cap)
            }
            Cause::RepeatedId(ref id) => variant!(cause, "repeated id", id = id.as_str()),
            Cause::UnknownPoint(ref id) => variant!(cause, "unknown point", id = id.as_str()),
            Cause::UnknownObject(ref id) => variant!(cause, "unknown object", id = id.as_str()),
            Cause::UnknownEvent(ref id) => variant!(cause, "unknown event", id = id.as_str()),
            Cause::HeavierThanParent { sum, mass } => {
                variant!(
                    cause,
                    "heavier than parent",
                    sum = format!("{sum:?}"),
                    mass = format!("{mass:?}")
                )
            }
            Cause::BelowRestEnergy { energy, rest } => {
                variant!(
                    cause,
                    "below rest energy",
                    energy = format!("{energy:?}"),
                    rest = format!("{rest:?}")
                )
            }
            Cause::ChordExceedsDiameter { chord, diameter } => {
                variant!(cause, "chord exceeds diameter", chord = chord, diameter = diameter)
            }
            Cause::WeightContradictsPoints { weight, distance } => {
                variant!(cause, "length contradicts points", length = weight, distance = distance)
            }
            Cause::BehindHorizon { coordinate, horizon } => {
                variant!(cause, "behind horizon", coordinate = coordinate, horizon = horizon)
            }
            _ => Self::fixed(cause),
        }
    }
}

impl From<&BuildError> for Phrase {
    fn from(error: &BuildError) -> Self {
        variant!(error, "refused value", cause = &error.cause)
    }
}

impl From<&WorldError> for Phrase {
    fn from(error: &WorldError) -> Self {
        match *error {
            WorldError::Ended { ref name, tau } => {
                variant!(error, "object ended", id = name.as_str(), tau = tau)
            }
            WorldError::Inaccurate { ref name, time } => {
                variant!(error, "inaccurate path", id = name.as_str(), time = time)
            }
            WorldError::TooFarAhead { ref name, time } => {
                variant!(error, "too far ahead", id = name.as_str(), time = time)
            }
            WorldError::TooFarBack(ref name) => variant!(error, "too far back", id = name.as_str()),
            WorldError::Unborn(ref name) => variant!(error, "unborn", id = name.as_str()),
            WorldError::TooBusy(time) => variant!(error, "too busy", time = time),
            WorldError::InputTooLate { tau, earliest } => {
                variant!(error, "input too late", tau = tau, earliest = earliest)
            }
            WorldError::Invalid(ref error) => error.into(),
            _ => Self::fixed(error),
        }
    }
}

impl From<&io::Error> for Phrase {
    fn from(error: &io::Error) -> Self {
        match error.kind() {
            _ if error.raw_os_error().is_none() => Self::fixed(error),
            io::ErrorKind::NotFound => variant!(error, "no such file"),
            io::ErrorKind::PermissionDenied => variant!(error, "permission denied"),
            io::ErrorKind::IsADirectory => variant!(error, "this is a folder"),
            io::ErrorKind::StorageFull => variant!(error, "disk full"),
            _ => error.to_string().into(),
        }
    }
}
