//! Checks an elastic body, and makes its particles, springs and struts.

use super::Layers;
use crate::Event;
use crate::body::{Body, Role};
use crate::common::{BuildError, Cause, KeyPath};
use crate::describe::Object;
use crate::link::{End, Link};
use crate::physics::Physics;
use crate::spacetime::{FourVelocity, Frame};

/// The thickness of a point or an edge of an elastic body, as a fraction of the shortest edge.
const SKIN: f64 = 1e-3;

/// Adds the centre, a particle for each point, and a spring for each edge.
pub fn add_elastic(
    layers: &mut Layers,
    centre: Body,
    object: &Object,
    at: &KeyPath,
) -> Result<(), BuildError> {
    let (c, family) = (layers.physics.bodies.c(), centre.family);
    let graph =
        (centre.graph.clone().filter(|graph| !graph.edges.is_empty())).ok_or_else(|| {
            at.key("body").error(Cause::Inconsistent("an elastic body needs points and edges"))
        })?;
    at.key("spin").require(object.spin.len() == 1, "an elastic body can only start with a spin")?;
    for (name, path) in graph.names.iter().zip(&graph.points) {
        at.key("points")
            .key(name)
            .require(path.is_constant(), "the points of an elastic body move by themselves")?;
    }
    let mass = centre.mass / graph.points.len() as f64;
    let particle = |point: usize| family + 1 + point as u32;

    let (start, mut springs) = (*centre.worldline.last().start(), Vec::new());
    for (index, (edge, ends)) in object.edges.iter().zip(&graph.edges).enumerate() {
        let at = at.key("edges").index(index);
        at.key("radius")
            .require(edge.radius.is_none(), "the edges of an elastic body are straight")?;
        let curve = graph.curve(index, 0.0);
        let length =
            at.key("length").positive(edge.length.unwrap_or(curve.from.distance(curve.to)))?;
        // Along a chain, sound has the speed  length sqrt(stiffness / mass).
        let highest_rate = 0.25 * c / length;
        let capped = |key, given: Option<f64>, value: f64, cap: f64| match given {
            // The cap may be typed with only six digits.
            Some(value) if value > cap * (1.0 + 1e-5) && !layers.defaults.lowers_to_caps => {
                Err(at.key(key).error(Cause::AboveCap { value, cap }))
            }
            _ => Ok(value.min(cap)),
        };
        let stiffness = at.key("stiffness").positive(edge.stiffness.unwrap_or(100.0))?;
        let stiffness =
            capped("stiffness", edge.stiffness, stiffness, mass * highest_rate * highest_rate)?;
        let damping = at
            .key("damping")
            .not_negative(edge.damping.unwrap_or(0.05 * (stiffness * mass).sqrt()))?;
        let damping = capped("damping", edge.damping, damping, mass * highest_rate)?;
        let breaks_at =
            edge.breaks_at.map(|strain| at.key("breaks_at").positive(strain)).transpose()?;
        let ends = [ends.from, ends.to].map(|point| End::centre(particle(point)));
        let excess = curve.from.distance(curve.to) - length;
        springs.push(Link {
            pushes: true,
            stretched_length: length + excess,
            energy: 0.5 * stiffness * excess * excess / start.velocity.gamma(),
            breaks_at,
            ..Link::rope(ends, length, stiffness, damping)
        });
    }

    let span = springs.iter().map(|spring| spring.length).fold(f64::INFINITY, f64::min);
    let skin = if graph.solid { SKIN * span } else { 0.0 };
    let part = |id, role, worldline, radius| Body {
        radius,
        family,
        restitution: centre.restitution,
        friction: centre.friction,
        has_ghost_disc: centre.has_ghost_disc,
        height: centre.height,
        groups: centre.groups,
        ..Body::new(id, role, worldline, mass)
    };
    // The particles also carry the momentum of the energy that the springs start with.
    let stored = springs.iter().map(|spring| spring.energy).sum::<f64>() * start.velocity.gamma();
    let extra = start.velocity.proper() * (stored / (centre.mass * c * c));
    let mut parts = Vec::new();
    for point in 0..graph.points.len() {
        let rest = centre.spun(graph.drawn_point(point, 0.0), 0.0);
        let offset = layers
            .physics
            .bodies
            .spacetime()
            .chart(start.origin.position)
            .to_map(start.velocity.contract(rest.at));
        let spinning = FourVelocity::from_beta(rest.rate / c).unwrap_or(FourVelocity::REST);
        let frame = Frame::new(
            Event::new(layers.physics.bodies.now(), start.origin.position + offset),
            FourVelocity::from_proper(start.world_velocity(spinning).proper() + extra),
        );
        let worldline = layers.physics.bodies.spacetime().worldline(frame, false);
        parts.push(part(
            particle(point),
            Role::Particle { span },
            worldline,
            object.radius.unwrap_or(skin),
        ));
    }

    for (spring, edge) in springs.iter_mut().zip(&graph.edges).filter(|_| graph.solid) {
        let id = particle(parts.len());
        let role = Role::Strut { ends: [particle(edge.from), particle(edge.to)] };
        parts.push(part(
            id,
            role,
            layers.physics.bodies.spacetime().worldline(Frame::at_rest(start.origin), true),
            skin,
        ));
        spring.strut = Some(id);
        [edge.from, edge.to]
            .into_iter()
            .for_each(|point| parts[point].extras_mut().struts.push(id));
    }

    let Physics { bodies, links, .. } = &mut layers.physics;
    links.add_elastic(bodies, centre, (parts, graph.points.len()), springs);
    Ok(())
}
