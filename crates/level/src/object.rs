//! Reads `[[object]]`, `[[swarm]]`, `[[rope]]` and `[[hinge]]`.

use crate::fields::level::{HINGE, ROPE};
use crate::fields::objects::{EDGE, STEP};
use crate::format::Format;
use crate::phrase;
use crate::units::Dimension;
use crate::value::{Result, Table, Value, apply_keys};
use propertime::{BodyKind, Edge, Hinge, Motion, Object, Repeat, Rope, Swarm};

const BODIES: &[(&str, BodyKind)] =
    &[("scripted", BodyKind::Scripted), ("free", BodyKind::Free), ("elastic", BodyKind::Elastic)];
const REPEATS: &[(&str, Repeat)] =
    &[("motion", Repeat::Motion), ("points", Repeat::Points), ("spin", Repeat::Spin)];

/// Applies the keys for body, shape and motion in `table` to `object`.
pub fn object(object: Object, table: Table, format: Format) -> Result<Object> {
    let mut object = apply_keys!(object, table, {
        body: |value| value.keyword(BODIES),
        position: Value::vector,
        velocity: Value::vector,
        mass: Value::number,
        radius: Value::number,
        solid: Value::boolean,
        sensor: Value::boolean,
        opaque: Value::boolean,
        mirror: Value::boolean,
        portable: Value::boolean,
        restitution: Value::number,
        height: Value::number,
        turns: Value::boolean,
        inertia: Value::number,
        friction: Value::number,
    });
    let energy = table.optional("energy", Value::number)?;
    table.allow_only_if(
        "heading",
        energy.is_some(),
        phrase!("only an object with an `energy` takes this"),
    )?;
    table.allow_only_if(
        "velocity",
        energy.is_none(),
        phrase!("cannot share an entry with `{key}`", key = "energy"),
    )?;
    if let Some(energy) = energy {
        object = object.energy(energy, table.required("heading")?.vector()?);
    }
    object = match table.get("spin") {
        Some(spin) if spin.is_list() => {
            object.changing_spin(keyframes(spin, "rate", Value::number)?)
        }
        Some(spin) => object.spin(spin.number()?),
        None => object,
    };
    for (name, point) in table.optional("points", |points| points.entries())?.unwrap_or_default() {
        let moves = point.list().is_ok_and(|items| items.first().is_some_and(Value::is_table));
        object = if moves {
            object.moving_point(name, keyframes(point, "at", Value::vector)?)
        } else {
            object.point(name, point.vector()?)
        };
    }
    for item in table.items("edges")? {
        object = object.edge(edge(item)?);
    }
    for item in table.items("motion")? {
        object = object.then(motion(item)?);
    }
    let repeats = match table.get("repeat") {
        Some(parts) if parts.is_list() => parts.map_list(|part| part.keyword(REPEATS))?,
        Some(part) if part.is_text() => vec![part.keyword(REPEATS)?],
        Some(all) if all.boolean()? => REPEATS.iter().map(|part| part.1).collect(),
        _ => Vec::new(),
    };
    format.migrate_object(repeats.into_iter().fold(object, Object::repeat), table)
}

/// Reads a list of `{ tau, NAME }` tables as pairs of proper time and value.
fn keyframes<'d, T>(
    list: Value<'d>,
    name: &str,
    read: impl Fn(Value<'d>) -> Result<T>,
) -> Result<Vec<(f64, T)>> {
    list.map_list(|key| {
        let key = key.table(&["tau", name])?;
        Ok((key.required("tau")?.of(Dimension::Time).number()?, read(key.required(name)?)?))
    })
}

fn edge(value: Value) -> Result<Edge> {
    let table = value.fields(&[EDGE])?;
    Ok(
        apply_keys!(Edge::new(table.required("from")?.text()?, table.required("to")?.text()?), table, {
            length: Value::number,
            radius: Value::number,
            stiffness: Value::number,
            damping: Value::number,
            breaks_at: Value::number,
        }),
    )
}

fn motion(value: Value) -> Result<Motion> {
    let table = value.fields(&[STEP])?;
    let (kind, value) = table.one_of(&["coast", "thrust", "kick"])?;
    table.allow_only_if("for", kind == "thrust", phrase!("only a `thrust` takes this"))?;
    Ok(match kind {
        "coast" => Motion::Coast(value.number()?),
        "thrust" => Motion::Thrust(value.vector()?, table.required("for")?.number()?),
        _ => Motion::Kick(value.vector()?),
    })
}

pub fn swarm(table: Table) -> Result<Swarm> {
    let count = |key| Ok(table.optional(key, Value::integer)?.unwrap_or(1));
    Ok(
        apply_keys!(Swarm::new(table.required("id")?.text()?, count("columns")?, count("rows")?), table, {
            origin: Value::vector,
            pitch: Value::number,
            radius: Value::number,
            speed: Value::number,
            seed: Value::integer,
            mass: Value::number,
            restitution: Value::number,
            turns: Value::boolean,
            friction: Value::number,
        }),
    )
}

pub fn rope(value: Value) -> Result<Rope> {
    let table = value.fields(&[ROPE])?;
    Ok(
        apply_keys!(Rope::new(table.required("from")?.text()?, table.required("to")?.text()?), table, {
            length: Value::number,
            stiffness: Value::number,
            damping: Value::number,
            breaks_at: Value::number,
        }),
    )
}

pub fn hinge(value: Value) -> Result<Hinge> {
    let table = value.fields(&[HINGE])?;
    Ok(Hinge::new(table.required("from")?.text()?, table.required("to")?.text()?))
}
