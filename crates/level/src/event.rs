//! Reads `[[event]]`.

use crate::fields::particles::EVENT;
use crate::phrase;
use crate::value::{Result, Value};
use propertime::{Event, Occasion};

/// The event's id, and what singles it out.
pub fn event(value: Value<'_>) -> Result<(&str, Occasion)> {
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
    Ok((table.required("id")?.text()?, occasion))
}
