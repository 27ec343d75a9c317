//! The package's exceptions, and the errors that become them.

use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(propertime, Error, PyException, "The base of this package's exceptions.");
pyo3::create_exception!(
    propertime,
    LevelError,
    Error,
    "A level, a replay, a link or a keyword is refused."
);
pyo3::create_exception!(propertime, WorldError, Error, "A running world cannot do what is asked.");

/// Lets `?` turn any error of the other crates into an exception.
pub struct Failure(pub PyErr);

pub type Outcome<T> = Result<T, Failure>;

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

macro_rules! raise_as {
    ($($exception:ty: $($error:ty),*;)*) => {$($(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self(<$exception>::new_err(error.to_string()))
            }
        }
    )*)*};
}

raise_as! {
    LevelError: propertime_level::FileError, propertime_level::LinkError, propertime_level::SiteError, propertime::BuildError, toml::de::Error, pythonize::PythonizeError;
    WorldError: propertime::WorldError, propertime::SaveError, propertime_level::play::ChronicleError, propertime_level::record::RecordError, propertime_picture::ExportError;
    PyValueError: propertime_level::Phrase;
}

pub fn bad_value(message: impl Into<String>) -> Failure {
    Failure(PyValueError::new_err(message.into()))
}

/// What `word` means among the `choices` for the argument `key`.
pub fn choose<T: Copy>(key: &str, word: &str, choices: &[(&str, T)]) -> Outcome<T> {
    let names =
        || choices.iter().map(|choice| format!("{:?}", choice.0)).collect::<Vec<_>>().join(", ");
    let found = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(word));
    found
        .map(|choice| choice.1)
        .ok_or_else(|| bad_value(format!("`{key}`: {word:?} is not one of {}", names())))
}
