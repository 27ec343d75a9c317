//! Reads `[[event]]`.

use crate::fields::particles::EVENT;
use crate::value::{Result, Value};
use crate::{Language, Text, phrase};
use propertime::{Event, Occasion};

/// An event that a level names.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NamedEvent {
    /// Its name in formulas and reports.
    pub id: String,
    /// What a diagram calls it, if not its id.
    pub label: Option<Text>,
    /// What singles it out.
    pub occasion: Occasion,
    /// Whether it is given by a `time` or a `tau` that [can be moved](crate::Level::with_event_moved).
    pub is_movable: bool,
}

impl NamedEvent {
    /// Its label, or else its id.
    pub fn name(&self, language: Language) -> &str {
        self.label.as_ref().map_or(&self.id, |label| label.get(language))
    }
}

pub fn event(value: Value) -> Result<NamedEvent> {
    let table = value.fields(&[EVENT])?;
    let (kind, value) = table.one_of(&["tau", "meet", "sees", "time"])?;
    table.allow_only_if(
        "object",
        matches!(kind, "tau" | "sees"),
        phrase!("only an event with `tau` or `sees` takes this"),
    )?;
    table.allow_only_if(
        "position",
        kind == "time",
        phrase!("only an event with `time` takes this"),
    )?;
    table.allow_only_if(
        "after",
        kind == "meet",
        phrase!("only an event with `meet` takes this"),
    )?;
    let name = |value: Value| value.text().map(str::to_owned);
    let occasion = match kind {
        "tau" => Occasion::Clock { object: name(table.required("object")?)?, tau: value.number()? },
        "sees" => Occasion::Sight { object: name(table.required("object")?)?, sees: name(value)? },
        "time" => Occasion::At(Event::new(
            value.number()?,
            table.optional("position", Value::vector)?.unwrap_or_default(),
        )),
        _ => Occasion::Meeting {
            places: (value.map_list(name)?.try_into()).map_err(|_| {
                value.error(phrase!("expected two places, such as [\"pole.tail\", \"barn\"]"))
            })?,
            after: table.optional("after", Value::number)?.unwrap_or(0.0),
        },
    };
    let is_movable = matches!(kind, "time" | "tau") && value.is_adjustable();
    Ok(NamedEvent {
        id: name(table.required("id")?)?,
        label: table.optional("label", Text::read)?,
        occasion,
        is_movable,
    })
}
