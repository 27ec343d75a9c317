//! Reads the device of an `[[object]]`.

use crate::fields::{devices::KINDS, object_fields};
use crate::look::{Colour, Symbol};
use crate::scenery::window;
use crate::value::{Result, Table, Value, apply_keys};
use propertime::device::{
    Clock, Delay, Door, Fuse, Gate, Judge, Lamp, Laser, Latch, Lock, Plate, Platform, Scale,
    Sensor, Switch, Trigger, Turret, When,
};
use propertime::{Object, Window};

const WHEN_KEYWORDS: &[(&str, When)] = &[
    ("start", When::Start),
    ("touched", When::Touched),
    ("used", When::Used),
    ("signalled", When::Signalled),
];
/// A band that is given as one frequency runs from that divided by this factor to that times it.
const BAND_WIDTH: f64 = 1.15;

/// Checks the keys of an object, which depend on its device. Also returns the kind of device, if any.
pub fn table(value: Value) -> Result<(Table, Option<Symbol>)> {
    let device = value.child("device");
    let symbol = device.map(|name| name.keyword(&KINDS)).transpose()?.map(|kind| kind.0);
    Ok((value.fields(&object_fields(device.map(Value::text).transpose()?))?, symbol))
}

/// Reads a colour as a multiple of green's frequency. White counts as green.
fn frequency(value: Value) -> Result<f64> {
    Colour::read(value)
        .map(|colour| if let Colour::Pure(frequency) = colour { frequency } else { 1.0 })
}

/// Reads a band of frequencies: `{ min, max }`, or one colour as its middle.
pub fn band(value: Value) -> Result<Window> {
    if value.is_table() {
        return window(value, frequency);
    }
    frequency(value)
        .map(|middle| Window { min: Some(middle / BAND_WIDTH), max: Some(middle * BAND_WIDTH) })
}

fn name(value: Value) -> Result<String> {
    value.text().map(str::to_owned)
}

/// Gives `object` the device that `table` describes. A device that needs a shape gets a small disc if
/// the file gives it none.
pub fn attach(mut object: Object, symbol: Symbol, table: Table) -> Result<Object> {
    let number = |key, default| Ok(table.optional(key, Value::number)?.unwrap_or(default));
    let (boolean, read_number) = (Value::boolean, Value::number);
    let numbers = |value| window(value, Value::number);
    let when = |default| {
        Ok(table.optional("when", |when| when.keyword(WHEN_KEYWORDS))?.unwrap_or(default))
    };
    let colour = |default| Ok(table.optional("colour", frequency)?.unwrap_or(default));
    let is_shapeless = table.get("radius").or(table.get("points")).is_none();
    if is_shapeless
        && matches!(symbol, Symbol::Laser | Symbol::Turret | Symbol::Sensor | Symbol::Door)
        && table.get("watch").is_none()
    {
        object = object.radius(0.5);
    }
    if matches!(symbol, Symbol::Door | Symbol::Platform) && table.get("solid").is_none() {
        object = object.solid(true).solid_edges(true);
    }
    let inputs = table.optional("input", |input| {
        if input.is_list() { input.map_list(name) } else { Ok(vec![name(input)?]) }
    })?;
    object = inputs.into_iter().flatten().fold(object, Object::input);
    Ok(match symbol {
        Symbol::Laser => {
            let laser = Laser::new(table.required("direction")?.vector()?).frequency(colour(0.5)?);
            let laser = apply_keys!(laser, table, { deadly: boolean, range: read_number });
            let height = table.optional("beam_height", read_number)?;
            object.device(height.into_iter().fold(laser, Laser::height))
        }
        Symbol::Lamp => object.device(apply_keys!(Lamp::new(colour(1.0)?), table, { on: boolean })),
        Symbol::Sensor => {
            let sensor = Sensor::new(table.optional("band", band)?.unwrap_or_default());
            object.device(
                apply_keys!(sensor, table, { watch: name, settle: read_number, latch: boolean }),
            )
        }
        Symbol::Turret => {
            let turret = Turret::default();
            object.device(apply_keys!(turret, table, { period: read_number, range: read_number, lead: boolean }))
        }
        Symbol::Switch => {
            object.device(apply_keys!(Switch::default(), table, { on: boolean, hold: read_number }))
        }
        Symbol::Plate => {
            let plate = Plate::new(number("zone", 1.5)?);
            object
                .device(apply_keys!(plate, table, { by: name, hold: read_number, latch: boolean }))
        }
        Symbol::Door => {
            object.device(apply_keys!(Door::default(), table, { invert: boolean, deadly: boolean }))
        }
        Symbol::Platform => object.device(Platform),
        Symbol::Clock => {
            let clock = Clock::new(number("from", 0.0)?);
            object.device(apply_keys!(clock, table, { until: read_number, period: read_number }))
        }
        Symbol::Fuse => {
            let fuse = Fuse::new(table.required("length")?.number()?).when(when(When::Start)?);
            object.device(apply_keys!(fuse, table, { zone: read_number, deadly: boolean }))
        }
        Symbol::Lock => {
            let lock = table.optional("key", Value::text)?.map_or_else(Lock::for_pilots, Lock::new);
            let lock = apply_keys!(lock, table, { age: numbers, lag: numbers, angle: numbers });
            object.device(apply_keys!(lock, table, { zone: read_number, band: band, with: name }))
        }
        Symbol::Scale => {
            let scale = Scale::new(numbers(table.required("weight")?)?);
            object.device(apply_keys!(scale, table, { zone: read_number, settle: read_number, latch: boolean }))
        }
        Symbol::Judge => {
            let judge = Judge::new(numbers(table.required("gap")?)?);
            object.device(apply_keys!(judge, table, { latch: boolean }))
        }
        Symbol::And => object.device(Gate::And),
        Symbol::Or => object.device(Gate::Or),
        Symbol::Not => object.device(Gate::Not),
        Symbol::Delay => object.device(Delay::new(table.required("duration")?.number()?)),
        Symbol::Latch => object.device(Latch),
        Symbol::Character => object.device(Trigger::new(when(When::Used)?, number("zone", 3.0)?)),
        Symbol::Trigger => object.device(Trigger::new(when(When::Touched)?, number("zone", 3.0)?)),
    })
}
