//! Reads `[[pulse]]` and `[[decay]]`.

use crate::fields::particles::{DECAY, PRODUCT};
use crate::value::{Result, Table, Value, apply_keys};
use crate::{Look, Looks, phrase};
use propertime::{Decay, Product, Pulse};

pub fn pulse(table: Table) -> Result<Pulse> {
    let position = table.optional("position", Value::vector)?.unwrap_or_default();
    let pulse =
        Pulse::new(table.required("id")?.text()?, position, table.required("direction")?.vector()?);
    Ok(apply_keys!(pulse, table, { energy: Value::number }))
}

/// Also adds the looks of its products.
pub fn decay(value: Value, looks: &mut Looks) -> Result<Decay> {
    let table = value.fields(&[DECAY])?;
    let into = table.required("into")?;
    let products = into.map_list(|item| {
        let table = item.fields(&[PRODUCT])?;
        let id = table.required("id")?.text()?;
        let mass = table.required("mass")?.number()?;
        looks.by_id.insert(id.into(), Look { is_light: mass == 0.0, ..Look::read(table)? });
        Ok(apply_keys!(Product::new(id, mass), table, { radius: Value::number }))
    })?;
    let products = products.try_into().map_err(|_| {
        into.error(phrase!(
            "a decay has two products; for more, let one of them decay at `tau = 0`"
        ))
    })?;
    let (tau, direction) =
        (table.required("tau")?.number()?, table.required("direction")?.vector()?);
    Ok(Decay::new(table.required("object")?.text()?, tau, direction, products))
}
