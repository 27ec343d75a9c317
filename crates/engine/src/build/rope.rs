//! Checks a rope, and ties it.

use super::Layers;
use crate::body::Role;
use crate::common::{BuildError, Cause, KeyPath};
use crate::describe::Rope;
use crate::link::{End, Link, rest_distance};

pub fn add_rope(layers: &mut Layers, rope: &Rope, at: &KeyPath) -> Result<(), BuildError> {
    let ends = [
        named_end(layers, &rope.from, &at.key("from"))?,
        named_end(layers, &rope.to, &at.key("to"))?,
    ];
    at.key("to").require(ends[0] != ends[1], "a rope needs two different ends")?;
    check_rates(rope.stiffness, rope.damping, at)?;
    let length = match rope.length {
        Some(length) => at.key("length").not_negative(length)?,
        None => rest_distance(&layers.physics.bodies, ends),
    };
    let breaks_at =
        rope.breaks_at.map(|strain| at.key("breaks_at").positive(strain)).transpose()?;
    layers.physics.links.tie(
        &mut layers.physics.bodies,
        Link {
            breaks_at,
            extension: rope.length.is_none().then_some(0.0),
            ..Link::rope(ends, length, rope.stiffness, rope.damping)
        },
    );
    Ok(())
}

pub fn named_end(layers: &Layers, name: &str, at: &KeyPath) -> Result<End, BuildError> {
    if let Some(id) = layers.roster.id(name) {
        let is_elastic = matches!(layers.physics.bodies[id.0].role, Role::Elastic(_));
        at.require(!is_elastic, "name a point of an elastic body, as in \"id.point\"")?;
        at.require(
            layers.physics.bodies[id.0].role != Role::Light,
            "nothing can be tied to light",
        )?;
        return Ok(End::centre(id.0));
    }
    let unknown = || at.error(Cause::UnknownObject(name.to_owned()));
    let (object, point) = name.rsplit_once('.').ok_or_else(unknown)?;
    let id = layers.roster.id(object).ok_or_else(unknown)?.0;
    let graph = layers.physics.bodies[id].graph.as_deref();
    let (graph, index) = graph
        .and_then(|graph| Some((graph, graph.names.iter().position(|name| name == point)?)))
        .ok_or_else(|| at.error(Cause::UnknownPoint(point.to_owned())))?;
    if let Some(elastic) = layers.physics.links.elastic(&layers.physics.bodies[id]) {
        return Ok(End::centre(elastic.particles.start + index as u32));
    }
    at.require(graph.points[index].is_constant(), "nothing can be tied to a point that moves")?;
    Ok(End::On(id, graph.points[index].first()))
}

pub fn check_rates(stiffness: f64, damping: f64, at: &KeyPath) -> Result<(), BuildError> {
    at.key("stiffness").positive(stiffness)?;
    at.key("damping").not_negative(damping).map(drop)
}
