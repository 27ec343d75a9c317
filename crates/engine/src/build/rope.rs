//! Checks a rope, and ties it.

use super::Layers;
use super::names::{Place, anchored_object, named_place, require_living};
use crate::DVec2;
use crate::body::Role;
use crate::common::{BuildError, KeyPath};
use crate::describe::{Anchor, Rope};
use crate::link::{End, Link, LinkId, rest_distance};

/// `made` is the world time from which it is there.
pub fn add_rope(
    layers: &mut Layers,
    rope: &Rope,
    made: f64,
    at: &KeyPath,
) -> Result<LinkId, BuildError> {
    let ends = [
        anchored_end(layers, &rope.from, &at.key("from"))?,
        anchored_end(layers, &rope.to, &at.key("to"))?,
    ];
    at.key("to").require(ends[0] != ends[1], "a rope needs two different ends")?;
    check_rates(rope.stiffness, rope.damping, at)?;
    let length = match rope.length {
        Some(length) => at.key("length").not_negative(length)?,
        None => rest_distance(&layers.physics.bodies, ends),
    };
    let breaks_at =
        rope.breaks_at.map(|strain| at.key("breaks_at").positive(strain)).transpose()?;
    Ok(layers.physics.links.tie(
        &mut layers.physics.bodies,
        Link {
            made,
            breaks_at,
            extension: rope.length.is_none().then_some(0.0),
            ..Link::rope(ends, length, rope.stiffness, rope.damping)
        },
    ))
}

pub fn anchored_end(layers: &Layers, anchor: &Anchor, at: &KeyPath) -> Result<End, BuildError> {
    let whole = |id| {
        anchored_object(layers, &Anchor::Centre(id), at).map(|body| Place { body, point: None })
    };
    let (Place { body: id, point }, drawn) = match *anchor {
        Anchor::Name(ref name) => (named_place(layers, name, at)?, DVec2::ZERO),
        Anchor::Centre(id) => (whole(id)?, DVec2::ZERO),
        Anchor::Place(id, drawn) => (whole(id)?, at.vector(drawn)?),
    };
    let body = &layers.physics.bodies[require_living(layers, id, at)?];
    let Some((graph, index)) = body.graph.as_deref().zip(point) else {
        at.require(
            body.role != Role::Elastic,
            "name a point of an elastic body, as in \"id.point\"",
        )?;
        at.require(body.role != Role::Light, "nothing can be tied to light")?;
        at.require(
            drawn.length() <= body.hoop_radius() * (1.0 + 1e-9) || body.is_still() && !body.turns(),
            "this place is beyond the reach of a body that turns",
        )?;
        return Ok(End::On(id, drawn));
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
