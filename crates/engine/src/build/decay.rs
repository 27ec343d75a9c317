//! Checks a decay, and adds its products as bodies that are yet to be born.

use super::Layers;
use super::object::check_name;
use crate::body::{Body, BodyId, Role};
use crate::common::{BuildError, Cause, KeyPath};
use crate::describe::{Decay, Product};
use crate::physics::PlannedDecay;
use crate::spacetime::Frame;
use std::sync::Arc;

pub fn add_decay(layers: &mut Layers, decay: &Decay, at: &KeyPath) -> Result<(), BuildError> {
    let unknown = || at.key("object").error(Cause::UnknownObject(decay.object.clone()));
    let parent = layers.roster.id(&decay.object).ok_or_else(unknown)?.0;
    let body = &layers.physics.bodies[parent];
    let is_rigid = matches!(body.role, Role::Scripted | Role::Free);
    at.key("object").require(
        is_rigid && body.motor().is_none(),
        "only a rigid body that is no player can decay",
    )?;
    at.key("object").require(!body.decays(), "this object decays already")?;
    let (tau, direction) =
        (at.key("tau").not_negative(decay.tau)?, at.key("direction").direction(decay.direction)?);
    let (mass, sum) = (body.mass, decay.into.iter().map(|product| product.mass).sum::<f64>());
    let first = add_product(layers, parent, &decay.into[0], &at.key("into").index(0))?;
    let second = add_product(layers, parent, &decay.into[1], &at.key("into").index(1))?;
    // Masses that were meant to be equal may differ by rounding, but light must get some energy.
    let has_light = decay.into.iter().any(|product| product.mass == 0.0);
    if sum > mass * (1.0 + 4.0 * f64::EPSILON) || (has_light && sum >= mass) {
        return Err(at.key("into").error(Cause::HeavierThanParent { sum, mass }));
    }
    layers.physics.bodies.overwrite(parent, |body| body.extras_mut().decays = true);
    layers.physics.decays.add(parent, PlannedDecay { tau, direction, products: [first, second] });
    Ok(())
}

fn add_product(
    layers: &mut Layers,
    parent: BodyId,
    product: &Product,
    at: &KeyPath,
) -> Result<BodyId, BuildError> {
    check_name(&layers.roster, &product.id, None, at)?;
    let bodies = &mut layers.physics.bodies;
    let (id, is_light) = (bodies.next_id(), at.key("mass").not_negative(product.mass)? == 0.0);
    let mass = if is_light { 0.0 } else { at.key("mass").positive(product.mass)? };
    at.key("radius").require(!is_light || product.radius.is_none(), "a photon has no radius")?;
    let radius = product.radius.map(|radius| at.key("radius").positive(radius)).transpose()?;
    let waiting =
        bodies.spacetime().worldline(Frame::at_rest(bodies.moment(parent).frame.origin), true);
    let mut body = Body {
        radius: radius.unwrap_or(0.0),
        friction: layers.defaults.friction,
        ..Body::new(id, if is_light { Role::Light } else { Role::Free }, waiting, mass).spawned()
    };
    // Having ended before it began, it is left out of everything until it is born.
    (body.extras_mut().parent, body.extras_mut().ended) = (Some(parent), Some(0.0));
    bodies.insert(id, body);
    Arc::make_mut(&mut layers.roster).add(&product.id, id, None);
    Ok(id)
}
