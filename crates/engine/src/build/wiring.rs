//! Joins objects and goals to the others that they name. In a description, that waits until all objects exist.

use super::Layers;
use super::names::{anchored_object, named_object};
use crate::body::BodyId;
use crate::common::{BuildError, Goal, KeyPath, ObjectId};
use crate::describe::Object;

/// What an object refers to.
pub struct Wiring {
    sources: Vec<BodyId>,
    named: Vec<ObjectId>,
    ignored: Vec<BodyId>,
}

fn find_device(layers: &Layers, name: &str, at: &KeyPath) -> Result<ObjectId, BuildError> {
    let id = named_object(layers, name, at)?;
    at.require(
        layers.devices.of(id.0).is_some(),
        "an input must be a device, and this is a plain object",
    )?;
    Ok(id)
}

impl Wiring {
    pub fn of(layers: &Layers, object: &Object, at: &KeyPath) -> Result<Self, BuildError> {
        let needs = object.device.as_ref().map(|device| device.needs());
        at.key("input")
            .require(needs.is_some() || object.inputs.is_empty(), "only a device has inputs")?;
        let needs = needs.unwrap_or_default();
        at.key("input").require(
            !needs.compares_two_inputs || object.inputs.len() <= 2,
            "this device compares two inputs, and can have no more",
        )?;
        Ok(Self {
            sources: (object.inputs.iter().enumerate())
                .map(|(port, name)| {
                    find_device(layers, name, &at.key("input").index(port)).map(|id| id.0)
                })
                .collect::<Result<_, _>>()?,
            named: (needs.names.iter())
                .map(|(key, name)| named_object(layers, name, &at.key(key)))
                .collect::<Result<_, _>>()?,
            ignored: (object.ignores.iter().enumerate())
                .map(|(index, other)| {
                    anchored_object(layers, other, &at.key("passes_through").index(index))
                })
                .collect::<Result<_, _>>()?,
        })
    }

    pub fn connect(self, layers: &mut Layers, body: BodyId) {
        layers.devices.wire(body, self.sources, self.named);
        self.ignored
            .into_iter()
            .for_each(|other| layers.physics.bodies.set_ignored([body, other], true));
    }
}

/// The device that a goal listens to.
pub fn goal_source(
    layers: &Layers,
    goal: &Goal,
    at: &KeyPath,
) -> Result<Option<ObjectId>, BuildError> {
    goal.input.as_ref().map(|name| find_device(layers, name, &at.key("input"))).transpose()
}

pub fn wire_goal(layers: &mut Layers, index: usize, source: Option<ObjectId>) {
    if let Some((source, device)) = source.and_then(|id| Some((id, layers.devices.of(id.0)?))) {
        let changes = device.changes.iter().map(|change| change.1);
        layers.pilots.progress_mut().wire(&layers.physics.bodies, index, source, changes);
    }
}
