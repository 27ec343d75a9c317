//! Typed access to a TOML document, with errors that point at the value.

use crate::fields::Field;
use crate::parameter::Parameters;
use crate::source::Source;
use crate::units::Dimension;
use crate::{FileError, Phrase, phrase};
use propertime::{BuildError, DVec2, PathStep};
use toml::Spanned;
use toml::de::DeValue;

pub type Result<T> = std::result::Result<T, FileError>;

/// A value in a TOML document, with the file and key that its errors need.
#[derive(Clone, Copy)]
pub struct Value<'d> {
    source: &'d Source,
    value: &'d Spanned<DeValue<'d>>,
    /// The key of this value, or of the list that holds it. It is empty for the root.
    key: &'d str,
    /// What its numbers are, if they may have a unit.
    dimension: Option<Dimension>,
    /// What its formulas can use, with the speed of light by which units are read.
    parameters: &'d Parameters,
}

/// A table whose keys have been checked.
#[derive(Clone, Copy)]
pub struct Table<'d>(pub Value<'d>, [&'static [Field]; MOST_GROUPS]);

const MOST_GROUPS: usize = 5;

impl<'d> Value<'d> {
    pub fn root(source: &'d Source, value: &'d Spanned<DeValue<'d>>) -> Self {
        Self { source, value, key: "", dimension: None, parameters: Parameters::NONE }
    }

    /// The same value, in a level with these parameters and their speed of light.
    pub fn with_parameters(self, parameters: &'d Parameters) -> Self {
        Self { parameters, ..self }
    }

    /// The same value, whose numbers may be written with a unit of this kind.
    pub fn of(self, dimension: Dimension) -> Self {
        Self { dimension: Some(dimension), ..self }
    }

    /// Where it stands in the text.
    pub fn span(&self) -> std::ops::Range<usize> {
        self.value.span()
    }

    /// An error at this value's line and column, with its key before the cause.
    pub fn error(&self, cause: Phrase) -> FileError {
        let cause = match self.key.escape_debug().to_string() {
            key if key.is_empty() => cause,
            key => phrase!("`{key}`: {cause}", key = key, cause = cause),
        };
        self.source.error(self.span().start, cause)
    }

    /// The error for a value that is not of the `wanted` type.
    fn expected(&self, wanted: Phrase) -> FileError {
        let found = match self.value.get_ref() {
            DeValue::String(text) => phrase!("the text {text}", text = format!("{text:?}")),
            DeValue::Integer(_) | DeValue::Float(_) => phrase!("a number"),
            DeValue::Boolean(boolean) => boolean.to_string().into(),
            DeValue::Datetime(_) => phrase!("a date"),
            DeValue::Array(items) => phrase!("a list of {count}", count = items.len()),
            DeValue::Table(_) => phrase!("a table"),
        };
        self.error(phrase!("expected {wanted}, found {found}", wanted = wanted, found = found))
    }

    /// Turns the engine's `error` into one with a line: that of the deepest value on the error's path
    /// that the file has.
    pub fn locate_build_error(self, error: &BuildError) -> FileError {
        let mut value = self;
        for step in &error.path {
            let next = match step {
                PathStep::Key(key) => value.child(key),
                PathStep::Index(index) => {
                    value.list().ok().and_then(|items| items.get(*index).copied())
                }
            };
            value = next.unwrap_or(value);
        }
        let key = error
            .path
            .iter()
            .rev()
            .find_map(|step| if let PathStep::Key(key) = step { Some(key) } else { None });
        Value { key: key.map_or("", String::as_str), ..value }.error((&error.cause).into())
    }

    pub fn child(&self, key: &str) -> Option<Self> {
        let (key, value) = self.value.get_ref().as_table()?.get_key_value(key)?;
        Some(Self { value, key: key.get_ref(), ..*self })
    }

    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    pub fn is_list(&self) -> bool {
        self.value.get_ref().is_array()
    }

    pub fn is_text(&self) -> bool {
        self.value.get_ref().is_str()
    }

    pub fn is_formula(&self) -> bool {
        self.value.get_ref().as_str().and_then(crate::formula::body_of).is_some()
    }

    /// Whether it is no formula, or only a parameter that has a slider.
    pub fn is_adjustable(&self) -> bool {
        let formula = self.value.get_ref().as_str().and_then(crate::formula::body_of);
        formula.is_none_or(|name| {
            self.parameters.get(name).is_some_and(|parameter| parameter.range.is_some())
        })
    }

    /// The entries of a table whose keys are the user's own.
    pub fn entries(&self) -> Result<Vec<(&'d str, Self)>> {
        let table =
            self.value.get_ref().as_table().ok_or_else(|| self.expected(phrase!("a table")))?;
        Ok(table
            .iter()
            .map(|(key, value)| {
                (key.get_ref().as_ref(), Self { value, key: key.get_ref(), ..*self })
            })
            .collect())
    }

    /// This value as a table that may only have the keys in `groups`.
    pub fn fields(self, groups: &[&'static [Field]]) -> Result<Table<'d>> {
        self.table(&groups.iter().copied().flatten().map(|field| field.key).collect::<Vec<_>>())?;
        Ok(Table(self, std::array::from_fn(|index| groups.get(index).copied().unwrap_or_default())))
    }

    /// This value as a table that may only have the `known` keys.
    pub fn table(self, known: &[&str]) -> Result<Table<'d>> {
        let table =
            self.value.get_ref().as_table().ok_or_else(|| self.expected(phrase!("a table")))?;
        match table.keys().find(|key| !known.contains(&key.get_ref().as_ref())) {
            Some(key) => {
                let cause = phrase!(
                    "unknown key `{key}`; {hint}",
                    key = key.get_ref().escape_debug().to_string(),
                    hint = suggestion(key.get_ref(), known)
                );
                Err(self.source.error(key.span().start, cause))
            }
            None => Ok(Table(self, Default::default())),
        }
    }

    pub fn list(&self) -> Result<Vec<Self>> {
        let wanted = || match self.is_table() {
            true => phrase!(
                "a list (write [[{key}]], in double brackets)",
                key = self.key.escape_debug().to_string()
            ),
            false => phrase!("a list"),
        };
        let items = self.value.get_ref().as_array().ok_or_else(|| self.expected(wanted()))?;
        Ok(items.iter().map(|value| Self { value, ..*self }).collect())
    }

    /// Reads each item of this list with `read`.
    pub fn map_list<T>(&self, read: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        self.list()?.into_iter().map(read).collect()
    }

    /// A number in SI.
    pub fn number(self) -> Result<f64> {
        let number = match self.value.get_ref() {
            DeValue::String(text) if self.is_formula() => {
                return self
                    .parameters
                    .value_of(text, self.dimension)
                    .map_err(|cause| self.error(cause));
            }
            DeValue::String(text) if self.parameters.get(text.trim()).is_some() => {
                return Err(self.error(phrase!(
                    "a formula starts with `=`, as in {example}",
                    example = format!("\"= {}\"", text.trim())
                )));
            }
            DeValue::String(text) if let Some(dimension) = self.dimension => {
                return dimension
                    .parse(text, self.parameters.c())
                    .map_err(|cause| self.error(cause));
            }
            DeValue::Float(float) => float.as_str().parse().ok(),
            DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix())
                .ok()
                .map(|integer| integer as f64),
            _ => return Err(self.expected(phrase!("a number"))),
        };
        match number {
            Some(number) if f64::is_finite(number) => Ok(number),
            Some(number) => Err(self.error((&propertime::Cause::NotFinite(number)).into())),
            None => Err(self.error(phrase!("this number is too large"))),
        }
    }

    /// The value in SI of a formula, whatever its kind.
    pub fn formula_value(self) -> Result<f64> {
        Ok(self.parameters.evaluate(self.text()?).map_err(|cause| self.error(cause))?.value)
    }

    /// A whole number, 0 or more. A float with no fraction counts as one.
    pub fn integer<T: TryFrom<i128>>(self) -> Result<T> {
        let integer = match self.value.get_ref() {
            DeValue::Integer(integer) => {
                i128::from_str_radix(integer.as_str(), integer.radix()).ok()
            }
            _ => Some(self.number()?)
                .filter(|number| number.fract() == 0.0)
                .map(|number| number as i128),
        };
        match integer {
            Some(integer @ 0..) => {
                T::try_from(integer).map_err(|_| self.error(phrase!("this number is too large")))
            }
            _ => Err(self.error(phrase!("expected a whole number, 0 or more"))),
        }
    }

    pub fn boolean(self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected(phrase!("true or false")))
    }

    pub fn text(self) -> Result<&'d str> {
        self.value.get_ref().as_str().ok_or_else(|| self.expected(phrase!("text in quotes")))
    }

    /// The value that `words` pairs with this string, in any letter case.
    pub fn keyword<T: Copy>(self, words: &[(&str, T)]) -> Result<T> {
        let text = self.text()?;
        let found = words.iter().find(|word| word.0.eq_ignore_ascii_case(text.trim()));
        found.map(|word| word.1).ok_or_else(|| {
            let choices: Vec<_> = words.iter().map(|word| format!("{:?}", word.0)).collect();
            self.error(phrase!(
                "{text} is not one of {choices}",
                text = format!("{text:?}"),
                choices = choices.join(", ")
            ))
        })
    }

    pub fn vector(self) -> Result<DVec2> {
        self.pair(Self::number)
    }

    pub fn pair(self, read: impl Fn(Self) -> Result<f64>) -> Result<DVec2> {
        match self.list().as_deref() {
            Ok(&[x, y]) => Ok(DVec2::new(read(x)?, read(y)?)),
            Ok([_, _, _, ..]) => {
                Err(self.expected(phrase!("[x, y], with points and not commas in its decimals")))
            }
            _ => Err(self.expected(phrase!("[x, y]"))),
        }
    }
}

impl<'d> Table<'d> {
    pub fn get(&self, key: &str) -> Option<Value<'d>> {
        let (value, field) =
            (self.0.child(key)?, self.1.iter().copied().flatten().find(|field| field.key == key));
        Some(Value {
            dimension: field.and_then(|field| field.dimension).or(value.dimension),
            ..value
        })
    }

    pub fn required(&self, key: &str) -> Result<Value<'d>> {
        self.get(key).ok_or_else(|| self.0.error(phrase!("`{key}` is missing", key = key)))
    }

    pub fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(Value<'d>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// The items of a list that may be left out.
    pub fn items(&self, key: &str) -> Result<Vec<Value<'d>>> {
        Ok(self.optional(key, |list| list.list())?.unwrap_or_default())
    }

    /// Whichever of `keys` the table has, with its value. None or several is an error.
    pub fn one_of(&self, keys: &[&'static str]) -> Result<(&'static str, Value<'d>)> {
        let mut present = keys.iter().filter_map(|&key| Some((key, self.get(key)?)));
        match (present.next(), present.next()) {
            (Some(only), None) => Ok(only),
            (Some(first), Some(second)) => {
                Err(second.1.error(phrase!("cannot share an entry with `{key}`", key = first.0)))
            }
            _ => Err(self
                .0
                .error(phrase!("each entry needs one of `{keys}`", keys = keys.join("`, `")))),
        }
    }

    /// Fails with the message `otherwise` if the table has `key` and `applies` is false.
    pub fn allow_only_if(&self, key: &str, applies: bool, otherwise: Phrase) -> Result<()> {
        self.get(key).filter(|_| !applies).map_or(Ok(()), |value| Err(value.error(otherwise)))
    }
}

/// For each listed key that the table has, reads its value and calls the builder method of the same
/// name.
macro_rules! apply_keys {
    ($builder:expr, $table:expr, { $($key:ident: $read:expr),* $(,)? }) => {{
        let mut builder = $builder;
        $(if let Some(value) = $table.optional(stringify!($key), $read)? {
            builder = builder.$key(value);
        })*
        builder
    }};
}
pub(crate) use apply_keys;

/// The one of `known` that is most like `word`.
pub fn nearest<'k>(word: &str, known: &[&'k str]) -> Option<&'k str> {
    let word: String = word.to_lowercase().chars().take(64).collect();
    known
        .iter()
        .copied()
        .filter(|known| known.len() < 256)
        .min_by_key(|known| strsim::damerau_levenshtein(&word, known))
}

/// A hint for the unknown key `word`: the nearest `known` key, and all of them if none is close.
fn suggestion(word: &str, known: &[&str]) -> Phrase {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let nearest = nearest(&word, known).unwrap_or_default();
    if strsim::damerau_levenshtein(&word, nearest) <= nearest.len() / 3 + 1 {
        phrase!("did you mean `{nearest}`?", nearest = nearest)
    } else {
        phrase!(
            "the nearest is `{nearest}`, and the keys here are `{keys}`",
            nearest = nearest,
            keys = known.join("`, `")
        )
    }
}
