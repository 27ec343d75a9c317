//! Reads `[gravity]`.

use crate::fields::level::GRAVITY;
use crate::phrase;
use crate::value::{Result, Value, apply_keys};
use propertime::{Gravity, WorldBuilder};

/// For one kind of gravity, the key that holds its strength, and its constructor from that number.
type Kind = (&'static str, fn(f64) -> Gravity);

const KINDS: [(&str, Kind); 3] = [
    ("uniform", ("g", |g| Gravity::Uniform { g })),
    ("star", ("gm", |gm| Gravity::Star { gm })),
    ("cone", ("deficit", |deficit| Gravity::Cone { deficit })),
];

pub fn gravity(builder: WorldBuilder, value: Value) -> Result<WorldBuilder> {
    let table = value.fields(&[GRAVITY])?;
    let (strength, make) = table.required("kind")?.keyword(&KINDS)?;
    for (kind, (key, _)) in KINDS {
        table.allow_only_if(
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
        apply_keys!(builder.gravity(make(table.required(strength)?.number()?)), table, { tolerance: Value::number }),
    )
}
