//! Checks a pulse of light, and adds its body.

use super::Layers;
use super::gravity::check_place;
use super::object::check_name;
use crate::body::{Body, Role};
use crate::common::{BuildError, KeyPath};
use crate::describe::Pulse;
use crate::spacetime::{FourVelocity, Frame};
use crate::{DVec2, Event};

/// A pulse is a body with this `gamma v / c`, which no `f64` can tell from light.
const LIGHT: f64 = 1e20;

pub fn add_pulse(layers: &mut Layers, pulse: &Pulse, at: &KeyPath) -> Result<(), BuildError> {
    check_name(&layers.roster, &pulse.id, None, at)?;
    let origin = Event::new(
        0.0,
        check_place(layers.physics.bodies.spacetime(), pulse.position, &at.key("position"))?,
    );
    let direction = at.key("direction").vector(pulse.direction)?.normalize_or_zero();
    at.key("direction").require(direction != DVec2::ZERO, "[0, 0] gives no direction")?;
    let (id, frame) = (
        layers.physics.bodies.next_id(),
        Frame::new(origin, FourVelocity::from_proper(direction * LIGHT)),
    );
    let body =
        Body::new(id, Role::Light, layers.physics.bodies.spacetime().worldline(frame, false), 0.0);
    layers.physics.bodies.insert(id, body.spawned());
    std::sync::Arc::make_mut(&mut layers.roster).add(&pulse.id, id, None);
    Ok(())
}
