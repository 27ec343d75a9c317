//! Reads `[[wall]]`, `[[pit]]` and `[[goal]]`.

use crate::fields::NUMBER_BOUNDS;
use crate::fields::level::{GOAL, PIT};
use crate::value::{Result, Table, Value, apply_keys};
use propertime::{Goal, Pit, Wall, Window};

pub fn wall(table: Table) -> Result<Wall> {
    Ok(apply_keys!(Wall::new(table.required("path")?.map_list(Value::vector)?), table, {
        closed: Value::boolean,
        mirror: Value::boolean,
        restitution: Value::number,
        friction: Value::number,
        height: Value::number,
    }))
}

pub fn pit(value: Value) -> Result<Pit> {
    Ok(Pit::new(value.fields(&[PIT])?.required("path")?.map_list(Value::vector)?))
}

pub fn goal(value: Value) -> Result<Goal> {
    let table = value.fields(&[GOAL])?;
    Ok(apply_keys!(Goal::new(table.required("position")?.vector()?), table, {
        radius: Value::number,
        who: crate::player::who,
        input: |value| value.text().map(str::to_owned),
        own_time: |value| window(value, Value::number),
        world_time: |value| window(value, Value::number),
        speed: |value| window(value, Value::number),
    }))
}

/// Reads a `{ min, max }` table, in which either bound may be missing.
pub fn window<'d>(value: Value<'d>, read: impl Fn(Value<'d>) -> Result<f64>) -> Result<Window> {
    let table = value.fields(&[NUMBER_BOUNDS])?;
    Ok(Window { min: table.optional("min", &read)?, max: table.optional("max", &read)? })
}
