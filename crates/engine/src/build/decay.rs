//! Checks a decay, and adds its products as bodies that are yet to be born.

use super::Layers;
use super::names::{anchored_object, check_name, require_living};
use crate::body::{Body, BodyId, Role};
use crate::common::{BuildError, Cause, KeyPath};
use crate::describe::{Decay, Product};
use crate::physics::PlannedDecay;
use crate::spacetime::Frame;
use std::sync::Arc;

/// Returns the first product; the second has the next slot. Changes nothing if it is refused.
pub fn add_decay(layers: &mut Layers, decay: &Decay, at: &KeyPath) -> Result<BodyId, BuildError> {
    let (bodies, at_object) = (&layers.physics.bodies, at.key("object"));
    let parent = anchored_object(layers, &decay.object, &at_object)?;
    require_living(layers, bodies.living_forebear(parent).unwrap_or(parent), &at_object)?;
    let body = &bodies[parent];
    let is_rigid = matches!(body.role, Role::Scripted | Role::Free);
    at_object.require(
        is_rigid && !bodies.is_piloted(parent),
        "only a rigid body that is no player can decay",
    )?;
    at_object.require(!body.decays(), "this object decays already")?;
    let (tau, direction) =
        (at.key("tau").not_negative(decay.tau)?, at.key("direction").direction(decay.direction)?);
    let (mass, sum) = (body.mass, decay.into.iter().map(|product| product.mass).sum::<f64>());
    let first = bodies.find_slots(2);
    let product = |index: usize| {
        unborn(
            layers,
            [parent, first + index as BodyId],
            &decay.into[index],
            &at.key("into").index(index),
        )
    };
    let products = [product(0)?, product(1)?];
    if let Some(name) = decay.into[1].id.as_ref().filter(|_| decay.into[0].id == decay.into[1].id) {
        return Err(at.key("into").index(1).key("id").error(Cause::RepeatedId(name.clone())));
    }
    // Masses that were meant to be equal may differ by rounding, but light must get some energy.
    let has_light = decay.into.iter().any(|product| product.mass == 0.0);
    if sum > mass * (1.0 + 4.0 * f64::EPSILON) || (has_light && sum >= mass) {
        return Err(at.key("into").error(Cause::HeavierThanParent { sum, mass }));
    }
    for (id, (name, body)) in (first..).zip(products) {
        layers.physics.bodies.insert(id, body);
        Arc::make_mut(&mut layers.roster).add(name, id, None);
    }
    layers.physics.bodies.overwrite(parent, |body| body.extras_mut().decays = true);
    layers
        .physics
        .decays
        .add(parent, PlannedDecay { tau, direction, products: [first, first + 1] });
    Ok(first)
}

/// A product's name and body.
fn unborn<'p>(
    layers: &Layers,
    [parent, id]: [BodyId; 2],
    product: &'p Product,
    at: &KeyPath,
) -> Result<(&'p str, Body), BuildError> {
    let (bodies, name) =
        (&layers.physics.bodies, check_name(layers, product.id.as_deref(), None, at)?);
    let is_light = at.key("mass").not_negative(product.mass)? == 0.0;
    let mass = if is_light { 0.0 } else { at.key("mass").positive(product.mass)? };
    at.key("radius").require(!is_light || product.radius.is_none(), "a photon has no radius")?;
    let radius = product.radius.map(|radius| at.key("radius").positive(radius)).transpose()?;
    let waiting =
        bodies.spacetime().worldline(Frame::at_rest(bodies.moment(parent).frame.origin), true);
    let mut body = Body {
        radius: radius.unwrap_or(0.0),
        friction: layers.defaults.friction,
        groups: bodies[parent].groups,
        ..Body::new(id, if is_light { Role::Light } else { Role::Free }, waiting, mass).spawned()
    };
    // Having ended before it began, it is left out of everything until it is born.
    (body.extras_mut().parent, body.extras_mut().ended) = (Some(parent), Some(0.0));
    Ok((name, body))
}
