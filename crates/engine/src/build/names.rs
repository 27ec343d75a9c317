//! Checks new names, and looks up what a description refers to.

use super::Layers;
use crate::body::BodyId;
use crate::common::{BuildError, Cause, KeyPath, ObjectId};
use crate::describe::Anchor;

/// An object's centre, or its point with this index.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub body: BodyId,
    pub point: Option<usize>,
}

/// Returns the name as the roster takes it. That of an object which has ended can be taken again.
pub fn check_name<'n>(
    layers: &Layers,
    name: Option<&'n str>,
    swarm_size: Option<u32>,
    at: &KeyPath,
) -> Result<&'n str, BuildError> {
    let Some(name) = name else { return Ok("") };
    at.key("id").require(!name.is_empty(), "an id cannot be empty")?;
    let bodies = &layers.physics.bodies;
    match layers.roster.is_free(name, swarm_size, |id| {
        bodies[id].ended().is_some() && bodies[id].parent().is_none()
    }) {
        true => Ok(name),
        false => Err(at.key("id").error(Cause::RepeatedId(name.to_owned()))),
    }
}

pub fn named_object(layers: &Layers, name: &str, at: &KeyPath) -> Result<ObjectId, BuildError> {
    layers.id(name).ok_or_else(|| at.error(Cause::UnknownObject(name.to_owned())))
}

/// Looks up `"ID"` or `"ID.POINT"`.
pub fn named_place(layers: &Layers, name: &str, at: &KeyPath) -> Result<Place, BuildError> {
    if let Some(body) = layers.roster.slot(name) {
        return Ok(Place { body, point: None });
    }
    let unknown = || at.error(Cause::UnknownObject(name.to_owned()));
    let (object, point) = name.rsplit_once('.').ok_or_else(unknown)?;
    let body = layers.roster.slot(object).ok_or_else(unknown)?;
    let graph = layers.physics.bodies[body].graph.as_deref();
    let index = graph.and_then(|graph| graph.names.iter().position(|name| name == point));
    Ok(Place {
        body,
        point: Some(index.ok_or_else(|| at.error(Cause::UnknownPoint(point.to_owned())))?),
    })
}

/// The whole object that an anchor means. It may have ended, or be yet to be born.
pub fn anchored_object(
    layers: &Layers,
    anchor: &Anchor,
    at: &KeyPath,
) -> Result<BodyId, BuildError> {
    match anchor {
        Anchor::Name(name) => Ok(named_object(layers, name, at)?.0),
        Anchor::Centre(id) => at.require(layers.object(*id).is_some(), GONE).map(|()| id.0),
        Anchor::Place(..) => {
            Err(at.error(Cause::Inconsistent("this takes a whole object, and no place on one")))
        }
    }
}

const GONE: &str = "this object is not in the world";

pub fn require_living(layers: &Layers, id: BodyId, at: &KeyPath) -> Result<BodyId, BuildError> {
    at.require(layers.physics.bodies[id].ended().is_none(), GONE).map(|()| id)
}
