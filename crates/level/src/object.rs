//! `[[object]]`, `[[swarm]]` and `[[rope]]`.

use crate::fields::level::ROPE;
use crate::fields::objects::{EDGE, STEP};
use crate::phrase;
use crate::value::{Result, Table, Value, set};
use propertime::{BodyKind, Edge, Motion, Object, Repeat, Rope, Swarm};

const BODIES: &[(&str, BodyKind)] =
    &[("scripted", BodyKind::Scripted), ("free", BodyKind::Free), ("elastic", BodyKind::Elastic)];
const REPEATS: &[(&str, Repeat)] =
    &[("motion", Repeat::Motion), ("points", Repeat::Points), ("spin", Repeat::Spin)];

pub fn object(object: Object, table: Table, c: f64) -> Result<Object> {
    let mut object = set!(object, table, {
        body: |value| value.keyword(BODIES),
        position: Value::vector,
        velocity: |value| value.velocity(c),
        mass: Value::number,
        radius: Value::number,
        solid: Value::truth,
        opaque: Value::truth,
        mirror: Value::truth,
        portable: Value::truth,
        restitution: Value::number,
        height: Value::number,
    });
    object = match table.get("spin") {
        Some(spin) if spin.is_list() => object.changing_spin(keys(spin, "rate", Value::number)?),
        Some(spin) => object.spin(spin.number()?),
        None => object,
    };
    for (name, point) in table.optional("points", |points| points.entries())?.unwrap_or_default() {
        let moves = point.list().is_ok_and(|items| items.first().is_some_and(Value::is_table));
        object = if moves {
            object.moving_point(name, keys(point, "at", Value::vector)?)
        } else {
            object.point(name, point.vector()?)
        };
    }
    for item in table.items("edges")? {
        object = object.edge(edge(item)?);
    }
    for item in table.items("motion")? {
        object = object.then(motion(item, c)?);
    }
    let repeats = match table.get("repeat") {
        Some(parts) if parts.is_list() => parts.each(|part| part.keyword(REPEATS))?,
        Some(part) if part.is_text() => vec![part.keyword(REPEATS)?],
        Some(all) if all.truth()? => REPEATS.iter().map(|part| part.1).collect(),
        _ => Vec::new(),
    };
    Ok(repeats.into_iter().fold(object, Object::repeat))
}

fn keys<'d, T>(
    list: Value<'d>,
    name: &str,
    read: impl Fn(Value<'d>) -> Result<T>,
) -> Result<Vec<(f64, T)>> {
    list.each(|key| {
        let key = key.table(&["tau", name])?;
        Ok((key.need("tau")?.number()?, read(key.need(name)?)?))
    })
}

fn edge(value: Value) -> Result<Edge> {
    let table = value.fields(&[EDGE])?;
    Ok(set!(Edge::new(table.need("from")?.text()?, table.need("to")?.text()?), table, {
        length: Value::number,
        radius: Value::number,
        stiffness: Value::number,
        damping: Value::number,
        breaks_at: Value::number,
    }))
}

fn motion(value: Value, c: f64) -> Result<Motion> {
    let table = value.fields(&[STEP])?;
    let (kind, value) = table.one_of(&["coast", "thrust", "kick"])?;
    table.only_if("for", kind == "thrust", phrase!("only a `thrust` takes this"))?;
    Ok(match kind {
        "coast" => Motion::Coast(value.number()?),
        "thrust" => Motion::Thrust(value.vector()?, table.need("for")?.number()?),
        _ => Motion::Kick(value.velocity(c)?),
    })
}

pub fn swarm(table: Table, c: f64) -> Result<Swarm> {
    let count = |key| Ok(table.optional(key, Value::whole)?.unwrap_or(1));
    Ok(set!(Swarm::new(table.need("id")?.text()?, count("columns")?, count("rows")?), table, {
        origin: Value::vector,
        pitch: Value::number,
        radius: Value::number,
        speed: |value| value.speed(c),
        seed: Value::whole,
        mass: Value::number,
        restitution: Value::number,
    }))
}

pub fn rope(value: Value) -> Result<Rope> {
    let table = value.fields(&[ROPE])?;
    Ok(set!(Rope::new(table.need("from")?.text()?, table.need("to")?.text()?), table, {
        length: Value::number,
        stiffness: Value::number,
        damping: Value::number,
        breaks_at: Value::number,
    }))
}
