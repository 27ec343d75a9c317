//! Every key of a level file. The reader takes its known keys from here, and the JSON Schema and
//! the editor's forms are made from it, so the three cannot disagree.

pub(crate) mod devices;
pub(crate) mod lesson;
pub(crate) mod level;
pub(crate) mod objects;
pub(crate) mod particles;
mod schema;

use crate::units::Dimension;
pub use schema::json_schema;

/// The keys at the top of a level file.
pub const LEVEL: &[Field] = level::LEVEL;

/// One key of a table.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// The key, as it is written in the file.
    pub key: &'static str,
    /// The type of its value.
    pub form: ValueType,
    /// A value to start from, as TOML.
    pub example: &'static str,
    /// The key's description for users, in English.
    pub description: &'static str,
    /// Whether a table without this key is refused.
    pub is_required: bool,
    /// The kind of quantity that its numbers are, if they may be written with a unit.
    pub dimension: Option<Dimension>,
}

impl Field {
    const fn of(self, dimension: Dimension) -> Self {
        Self { dimension: Some(dimension), ..self }
    }
}

/// The type of a value in a level file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueType {
    /// Any number.
    Number,
    /// A number with any unit, or none.
    Amount,
    /// A whole number, 0 or more.
    Integer,
    /// `true` or `false`.
    Boolean,
    /// A string.
    Name,
    /// The id of an object, or the name of one of its points.
    Reference,
    /// A string, or one for each language.
    Text,
    /// A number in m/s, or a fraction of c such as `"0.6c"`.
    Speed,
    /// `[x, y]`.
    Vector,
    /// `[x, y]`, each a [`ValueType::Speed`].
    Velocity,
    /// A colour's name, or a frequency.
    Colour,
    /// One of these strings.
    Keyword(&'static [&'static str]),
    /// A table with the keys of all these groups.
    Table(&'static [&'static [Field]]),
    /// An object: [`object_fields`] gives its keys.
    Object,
    /// A list of values of this form.
    List(&'static ValueType),
    /// A table of values of this form, under keys that the user chooses.
    Map(&'static ValueType),
    /// A value of any one of these forms. Each comes with an example, as TOML.
    OneOf(&'static [(ValueType, &'static str)]),
}

/// The names of the devices.
pub fn device_names() -> impl Iterator<Item = &'static str> {
    devices::KINDS.iter().map(|kind| kind.0)
}

/// The kinds of scenery.
pub fn scenery_names() -> impl Iterator<Item = &'static str> {
    crate::place::KIND_NAMES.into_iter()
}

/// The groups of keys for an object with this device, or with no device.
pub fn object_fields(device: Option<&str>) -> [&'static [Field]; 5] {
    let is_named =
        |name: &str| device.is_some_and(|device| device.trim().eq_ignore_ascii_case(name));
    let own = devices::KINDS.iter().find(|kind| is_named(kind.0)).map(|kind| kind.1.1);
    [
        objects::IDENTITY,
        own.unwrap_or(&[]),
        own.map_or(&[], |_| devices::INPUT),
        objects::BODY,
        objects::MOTION,
    ]
}

/// An optional key.
const fn key(
    key: &'static str,
    form: ValueType,
    example: &'static str,
    description: &'static str,
) -> Field {
    Field {
        key,
        form,
        example,
        description,
        is_required: false,
        dimension: if matches!(form, ValueType::Speed | ValueType::Velocity) {
            Some(Dimension::Speed)
        } else {
            None
        },
    }
}

const fn required(
    name: &'static str,
    form: ValueType,
    example: &'static str,
    description: &'static str,
) -> Field {
    Field { is_required: true, ..key(name, form, example, description) }
}

/// The keys of a `{ min, max }` table, with `low` and `high` as their examples.
const fn bounds(form: ValueType, low: &'static str, high: &'static str) -> [Field; 2] {
    [key("min", form, low, "The least that counts"), key("max", form, high, "The most that counts")]
}

pub(crate) const NUMBER_BOUNDS: &[Field] = &bounds(ValueType::Number, "0", "10");
const RANGE: ValueType = ValueType::Table(&[NUMBER_BOUNDS]);
