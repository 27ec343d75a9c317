//! Generates the JSON Schema of level files from the list of keys.

use super::{Field, LEVEL, ValueType, devices, object_fields};
use crate::Colour;
use serde_json::{Map, Value, json};

/// A JSON Schema (draft 7) of level files, with which text editors complete and check them. It
/// checks keys and kinds of value; only the reader checks the physics.
pub fn json_schema() -> String {
    let mut schema = table_schema(&[LEVEL], false);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "Proper Time level".into();
    schema["properties"]["format"]["enum"] = (1..=crate::Level::FORMAT).collect();
    format!("{schema:#}")
}

/// `has_unit` is whether the numbers of the key that holds the table may have a unit.
fn table_schema(groups: &[&[Field]], has_unit: bool) -> Value {
    let fields = || groups.iter().copied().flatten();
    let property = |field: &Field| {
        let mut property = form_schema(field.form, has_unit || field.dimension.is_some());
        property["description"] = field.description.into();
        (field.key.to_owned(), property)
    };
    json!({
        "type": "object",
        "properties": fields().map(property).collect::<Map<_, _>>(),
        "required": fields().filter(|field| field.is_required).map(|field| field.key).collect::<Value>(),
        "additionalProperties": false,
    })
}

/// The schema of an `[[object]]`. The shared keys are described once. A conditional branch for each
/// device, and one for no device, then says which keys are allowed.
fn object_schema() -> Value {
    let plain = object_fields(None);
    let mut shared = table_schema(&plain, false);
    shared["additionalProperties"] = true.into();
    let with = |device: Option<&str>| {
        let mut keys = table_schema(&object_fields(device), false);
        plain.into_iter().flatten().for_each(|field| keys["properties"][field.key] = true.into());
        let condition = match device {
            Some(name) => {
                json!({ "required": ["device"], "properties": { "device": { "const": name } } })
            }
            None => json!({ "not": { "required": ["device"] } }),
        };
        json!({ "if": condition, "then": keys })
    };
    shared["allOf"] = devices::NAMES.map(Some).into_iter().chain([None]).map(with).collect();
    shared
}

fn form_schema(shape: ValueType, has_unit: bool) -> Value {
    let pair = |part| json!({ "type": "array", "items": form_schema(part, has_unit), "minItems": 2, "maxItems": 2 });
    let string = json!({ "type": "string" });
    let formula = json!({ "type": "string", "pattern": "^ *=" });
    match shape {
        ValueType::Number if !has_unit => json!({ "anyOf": [{ "type": "number" }, formula] }),
        ValueType::Amount => json!({ "type": ["number", "string"] }),
        ValueType::Number | ValueType::Speed => {
            json!({ "anyOf": [{ "type": "number" }, { "type": "string", "pattern": "^ *([-+−]?[0-9.]+.*[^0-9. ]|[-−]?[cC] *$)" }, formula] })
        }
        ValueType::Integer => json!({ "anyOf": [{ "type": "integer", "minimum": 0 }, formula] }),
        ValueType::Boolean => json!({ "type": "boolean" }),
        ValueType::Name | ValueType::Reference => string,
        ValueType::Text => json!({ "anyOf": [string, {
            "type": "object",
            "properties": { "en": string, "ko": string },
            "required": ["en"],
            "additionalProperties": false,
        }] }),
        ValueType::Vector => pair(ValueType::Number),
        ValueType::Velocity => pair(ValueType::Speed),
        ValueType::Colour => {
            json!({ "anyOf": [{ "enum": Colour::NAMED.map(|colour| colour.0) }, { "type": "number", "exclusiveMinimum": 0 }, formula] })
        }
        ValueType::Keyword(words) => json!({ "enum": words }),
        ValueType::Table(groups) => table_schema(groups, has_unit),
        ValueType::Object => object_schema(),
        ValueType::List(item) => json!({ "type": "array", "items": form_schema(*item, has_unit) }),
        ValueType::Map(item) => {
            json!({ "type": "object", "additionalProperties": form_schema(*item, has_unit) })
        }
        ValueType::OneOf(forms) => {
            json!({ "anyOf": forms.iter().map(|one| form_schema(one.0, has_unit)).collect::<Value>() })
        }
    }
}
