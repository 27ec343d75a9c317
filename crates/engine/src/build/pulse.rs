//! Checks a pulse of light, and adds its body.

use super::Layers;
use super::gravity::check_place;
use super::names::check_name;
use crate::Event;
use crate::body::{Body, BodyId};
use crate::common::{BuildError, KeyPath};
use crate::describe::Pulse;

pub fn add_pulse(layers: &mut Layers, pulse: &Pulse, at: &KeyPath) -> Result<BodyId, BuildError> {
    let name = check_name(layers, pulse.id.as_deref(), None, at)?;
    let (id, spacetime) = (layers.physics.bodies.find_slots(1), layers.physics.bodies.spacetime());
    let origin = Event::new(
        layers.physics.bodies.now(),
        check_place(spacetime, pulse.position, &at.key("position"))?,
    );
    let direction = at.key("direction").direction(pulse.direction)?;
    let energy = pulse.energy.map(|energy| at.key("energy").positive(energy)).transpose()?;
    let body = Body::light(
        id,
        spacetime,
        (origin, direction),
        energy.unwrap_or(0.0) / spacetime.c().powi(2),
    );
    layers.physics.bodies.insert(id, body);
    energy.inspect(|_| layers.physics.photons.add(id));
    std::sync::Arc::make_mut(&mut layers.roster).add(name, id, None);
    Ok(id)
}
