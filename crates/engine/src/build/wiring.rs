//! Joins devices and goals to their inputs, once all objects exist.

use super::Layers;
use crate::common::{BuildError, Cause, KeyPath, ObjectId, Roster};
use crate::describe::Object;

fn find_object(roster: &Roster, name: &str, at: &KeyPath) -> Result<ObjectId, BuildError> {
    roster.id(name).ok_or_else(|| at.error(Cause::UnknownObject(name.to_owned())))
}

fn find_device(layers: &Layers, name: &str, at: &KeyPath) -> Result<ObjectId, BuildError> {
    let id = find_object(&layers.roster, name, at)?;
    at.require(
        layers.devices.of(id.0).is_some(),
        "an input must be a device, and this is a plain object",
    )?;
    Ok(id)
}

pub fn wire_object(layers: &mut Layers, object: &Object, at: &KeyPath) -> Result<(), BuildError> {
    let body = find_object(&layers.roster, &object.id, at)?.0;
    let Some(state) = layers.devices.of(body) else {
        return at.key("input").require(object.inputs.is_empty(), "only a device has inputs");
    };
    at.key("input").require(
        !state.needs.compares_two_inputs || object.inputs.len() <= 2,
        "this device compares two inputs, and can have no more",
    )?;
    let sources = (object.inputs.iter().enumerate())
        .map(|(port, name)| find_device(layers, name, &at.key("input").index(port)).map(|id| id.0))
        .collect::<Result<_, _>>()?;
    let named = (state.needs.names.iter())
        .map(|(key, name)| find_object(&layers.roster, name, &at.key(key)))
        .collect::<Result<_, _>>()?;
    layers.devices.wire(body, sources, named);
    Ok(())
}

pub fn wire_goals(layers: &mut Layers) -> Result<(), BuildError> {
    for (index, goal) in layers.scenery.clone().goals.iter().enumerate() {
        if let Some(name) = &goal.input {
            let source =
                find_device(layers, name, &KeyPath::root("goal").index(index).key("input"))?;
            layers.pilots.progress_mut().wire(index, source);
        }
    }
    Ok(())
}
