//! Checks a pulse of light, and adds its body.

use super::Layers;
use super::gravity::check_place;
use super::object::check_name;
use crate::Event;
use crate::body::Body;
use crate::common::{BuildError, KeyPath};
use crate::describe::Pulse;

pub fn add_pulse(layers: &mut Layers, pulse: &Pulse, at: &KeyPath) -> Result<(), BuildError> {
    check_name(&layers.roster, &pulse.id, None, at)?;
    let (id, spacetime) = (layers.physics.bodies.next_id(), layers.physics.bodies.spacetime());
    let origin = Event::new(0.0, check_place(spacetime, pulse.position, &at.key("position"))?);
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
    std::sync::Arc::make_mut(&mut layers.roster).add(&pulse.id, id, None);
    Ok(())
}
