//! Checks a rope, and ties it.

use super::Layers;
use super::event::{Place, named_place};
use crate::body::Role;
use crate::common::{BuildError, KeyPath};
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
    let Place { body: id, point } = named_place(layers, name, at)?;
    let body = &layers.physics.bodies[id];
    let Some((graph, index)) = body.graph.as_deref().zip(point) else {
        at.require(
            !matches!(body.role, Role::Elastic(_)),
            "name a point of an elastic body, as in \"id.point\"",
        )?;
        at.require(body.role != Role::Light, "nothing can be tied to light")?;
        return Ok(End::centre(id));
    };
    if let Some(elastic) = layers.physics.links.elastic(body) {
        return Ok(End::centre(elastic.particles.start + index as u32));
    }
    at.require(graph.points[index].is_constant(), "nothing can be tied to a point that moves")?;
    Ok(End::On(id, graph.points[index].first()))
}

pub fn check_rates(stiffness: f64, damping: f64, at: &KeyPath) -> Result<(), BuildError> {
    at.key("stiffness").positive(stiffness)?;
    at.key("damping").not_negative(damping).map(drop)
}
