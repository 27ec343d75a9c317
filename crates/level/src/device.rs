//! The devices that an `[[object]]` can have.

use crate::fields::{devices::KINDS, object_fields};
use crate::look::{Colour, Symbol};
use crate::scenery::window;
use crate::value::{Result, Table, Value, set};
use propertime::device::{
    Clock, Delay, Door, Fuse, Gate, Lamp, Laser, Latch, Lock, Plate, Platform, Sensor, Switch,
    Trigger, Turret, When,
};
use propertime::{Object, Window};

const WHENS: &[(&str, When)] = &[
    ("start", When::Start),
    ("touched", When::Touched),
    ("used", When::Used),
    ("signalled", When::Signalled),
];
/// A band that is given as one colour reaches this factor to each side.
const BAND_WIDTH: f64 = 1.15;

/// Checks the keys of an object, which depend on its device.
pub fn table(value: Value) -> Result<(Table, Option<Symbol>)> {
    let device = value.child("device");
    let symbol = device.map(|name| name.keyword(&KINDS)).transpose()?.map(|kind| kind.0);
    Ok((value.fields(&object_fields(device.map(Value::text).transpose()?))?, symbol))
}

fn frequency(value: Value) -> Result<f64> {
    Colour::read(value)
        .map(|colour| if let Colour::Pure(frequency) = colour { frequency } else { 1.0 })
}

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

/// Fits the device. Where the file gives the object no shape, those that need one get a small disc.
pub fn fit(mut object: Object, symbol: Symbol, table: Table) -> Result<Object> {
    let number = |key, default| Ok(table.optional(key, Value::number)?.unwrap_or(default));
    let (truth, amount) = (Value::truth, Value::number);
    let numbers = |value| window(value, Value::number);
    let when = |default| Ok(table.optional("when", |when| when.keyword(WHENS))?.unwrap_or(default));
    let colour = |default| Ok(table.optional("colour", frequency)?.unwrap_or(default));
    let is_shapeless = table.get("radius").or(table.get("points")).is_none();
    if is_shapeless
        && matches!(symbol, Symbol::Laser | Symbol::Turret | Symbol::Sensor | Symbol::Door)
        && table.get("watch").is_none()
    {
        object = object.radius(0.5);
    }
    if matches!(symbol, Symbol::Door | Symbol::Platform) && table.get("solid").is_none() {
        object = object.solid(true);
    }
    let inputs = table.optional("input", |input| {
        if input.is_list() { input.each(name) } else { Ok(vec![name(input)?]) }
    })?;
    object = inputs.into_iter().flatten().fold(object, Object::input);
    Ok(match symbol {
        Symbol::Laser => {
            let laser = Laser::new(table.need("direction")?.vector()?).frequency(colour(0.5)?);
            let laser = set!(laser, table, { deadly: truth, range: amount });
            let height = table.optional("beam_height", amount)?;
            object.device(height.into_iter().fold(laser, Laser::height))
        }
        Symbol::Lamp => object.device(set!(Lamp::new(colour(1.0)?), table, { on: truth })),
        Symbol::Sensor => {
            let sensor = Sensor::new(table.optional("band", band)?.unwrap_or_default());
            object.device(set!(sensor, table, { watch: name, latch: truth }))
        }
        Symbol::Turret => {
            let turret = Turret::default();
            object.device(set!(turret, table, { period: amount, range: amount, lead: truth }))
        }
        Symbol::Switch => {
            object.device(set!(Switch::default(), table, { on: truth, hold: amount }))
        }
        Symbol::Plate => {
            let plate = Plate::new(number("zone", 1.5)?);
            object.device(set!(plate, table, { by: name, hold: amount, latch: truth }))
        }
        Symbol::Door => {
            object.device(set!(Door::default(), table, { invert: truth, deadly: truth }))
        }
        Symbol::Platform => object.device(Platform),
        Symbol::Clock => {
            let clock = Clock::new(number("from", 0.0)?);
            object.device(set!(clock, table, { until: amount, period: amount }))
        }
        Symbol::Fuse => {
            let fuse = Fuse::new(table.need("length")?.number()?).when(when(When::Start)?);
            object.device(set!(fuse, table, { zone: amount, deadly: truth }))
        }
        Symbol::Lock => {
            let lock = table.optional("key", Value::text)?.map_or_else(Lock::for_pilots, Lock::new);
            let lock = set!(lock, table, { age: numbers, lag: numbers, angle: numbers });
            object.device(set!(lock, table, { zone: amount, band: band }))
        }
        Symbol::And => object.device(Gate::And),
        Symbol::Or => object.device(Gate::Or),
        Symbol::Not => object.device(Gate::Not),
        Symbol::Delay => object.device(Delay::new(table.need("duration")?.number()?)),
        Symbol::Latch => object.device(Latch),
        Symbol::Character => object.device(Trigger::new(when(When::Used)?, number("zone", 3.0)?)),
        Symbol::Trigger => object.device(Trigger::new(when(When::Touched)?, number("zone", 3.0)?)),
    })
}
