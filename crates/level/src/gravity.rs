//! `[gravity]` and `[[pulse]]`.

use crate::fields::level::GRAVITY;
use crate::phrase;
use crate::value::{Result, Table, Value, set};
use propertime::{Gravity, Pulse, WorldBuilder};

/// The key that gives a kind's strength, and how to make it from that.
type Kind = (&'static str, fn(f64) -> Gravity);

const KINDS: [(&str, Kind); 3] = [
    ("uniform", ("g", |g| Gravity::Uniform { g })),
    ("star", ("gm", |gm| Gravity::Star { gm })),
    ("cone", ("deficit", |deficit| Gravity::Cone { deficit })),
];

pub fn gravity(builder: WorldBuilder, value: Value) -> Result<WorldBuilder> {
    let table = value.fields(&[GRAVITY])?;
    let (strength, make) = table.need("kind")?.keyword(&KINDS)?;
    for (kind, (key, _)) in KINDS {
        table.only_if(
            key,
            key == strength,
            phrase!(
                "belongs to the kind \"{kind}\"; this kind takes `{key}`",
                kind = kind,
                key = strength
            ),
        )?;
    }
    Ok(
        set!(builder.gravity(make(table.need(strength)?.number()?)), table, { tolerance: Value::number }),
    )
}

pub fn pulse(table: Table) -> Result<Pulse> {
    let position = table.optional("position", Value::vector)?.unwrap_or_default();
    Ok(Pulse::new(table.need("id")?.text()?, position, table.need("direction")?.vector()?))
}
