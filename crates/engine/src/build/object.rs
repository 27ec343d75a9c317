//! Checks an object, and adds its body.

use super::Layers;
use super::elastic::add_elastic;
use super::graph::{build_graph, build_spin};
use super::gravity::{check_edge, check_place};
use super::names::{anchored_object, check_name, require_living};
use crate::body::{Body, BodyId, Role, Script, ScriptStep, Spin};
use crate::common::{BuildError, Cause, KeyPath};
use crate::describe::{BodyKind, Motion, Object, Repeat};
use crate::shape::Keyframes;
use crate::spacetime::{FourVelocity, Frame, Moment};
use crate::{DVec2, Event};
use std::sync::Arc;

/// Adds `object` at the present time, or changes nothing if it is refused.
pub fn add_object(
    layers: &mut Layers,
    object: &Object,
    at: &KeyPath,
) -> Result<BodyId, BuildError> {
    let part_count =
        if object.body == BodyKind::Elastic { object.points.len() + object.edges.len() } else { 0 };
    let (c, id) = (layers.physics.bodies.c(), layers.physics.bodies.find_slots(1 + part_count));
    let name = check_name(layers, object.id.as_deref(), None, at)?;
    let frame @ Frame { origin, .. } = start(layers, object, at)?;
    let role = if object.body == BodyKind::Scripted { Role::Scripted } else { Role::Free };
    at.key("body").require(object.body != BodyKind::Light, "only a pulse is light")?;
    let worldline = layers.physics.bodies.spacetime().worldline(frame, role == Role::Scripted);
    let optional =
        |key, value: Option<f64>| value.map(|value| at.key(key).positive(value)).transpose();
    let spin = build_spin(object, at, c)?;
    let turns = object.body == BodyKind::Free && object.turns.unwrap_or(layers.defaults.turns);
    let mut body = Body {
        friction: at
            .key("friction")
            .not_negative(object.friction.unwrap_or(layers.defaults.friction))?,
        has_ghost_disc: object.solid == Some(false) && !object.sensor,
        radius: optional("radius", object.radius)?.unwrap_or(0.0),
        height: optional("height", object.height)?.unwrap_or(f64::INFINITY),
        restitution: at.key("restitution").fraction(object.restitution)?,
        graph: build_graph(object, (&spin, turns), at, c)?.map(Arc::new),
        is_sensor: object.sensor,
        is_block: object.filled && role == Role::Scripted,
        groups: object.groups,
        opaque: object.opaque,
        has_device: object.device.is_some(),
        mirror: object.mirror,
        portable: object.portable && object.body == BodyKind::Free && !object.sensor,
        ..Body::new(id, role, worldline, at.key("mass").positive(object.mass)?)
    };
    set_spin(&mut body, object, (spin, turns), at, c)?;
    at.key("sensor").require(
        !object.sensor || (object.body != BodyKind::Elastic && body.reach() > 0.0),
        "a sensor is rigid, and has a disc or edges",
    )?;
    if object.user_data != 0 {
        body.extras_mut().user_data = object.user_data;
    }
    if let Some(graph) =
        body.graph.as_deref().filter(|_| !layers.physics.bodies.spacetime().is_flat())
    {
        let chart = layers.physics.bodies.spacetime().chart(origin.position);
        let place = |point| {
            origin.position
                + chart.to_map(frame.velocity.contract(graph.drawn_point(point, 0.0).at))
        };
        let sides = graph
            .edges
            .iter()
            .map(|edge| (edge.from, edge.to))
            .chain((0..graph.points.len()).map(|point| (point, point)));
        sides.into_iter().try_for_each(|(from, to)| {
            check_edge(
                layers.physics.bodies.spacetime(),
                (place(from), place(to)),
                &at.key("points"),
            )
        })?;
    }
    let needs = object.device.as_ref().map(|device| device.needs()).unwrap_or_default();
    needs.positive.iter().try_for_each(|&(key, value)| at.key(key).positive(value).map(drop))?;
    if !object.motion.is_empty() {
        let at = at.key("motion");
        at.require(role == Role::Scripted, "only a scripted body follows a `motion`")?;
        let repeats = object.repeats.contains(&Repeat::Motion);
        let mut script = Script::new(
            steps(&object.motion, repeats, &at, c)?,
            repeats,
            Moment { frame, tau: 0.0 },
        );
        let (unmoved, unstarted) = (body.worldline.clone(), script.clone());
        if let Some(step) =
            script.append_round(&mut body.worldline, layers.physics.bodies.spacetime())
        {
            return Err(at.index(step).error(Cause::Inconsistent("this takes gamma above 1e30")));
        }
        if needs.holds_motion {
            (body.worldline, script) = (unmoved, unstarted.held());
        }
        body.extras_mut().script = Some(script);
    }
    if object.body == BodyKind::Elastic {
        add_elastic(layers, body, object, at)?;
    } else {
        layers.physics.bodies.insert(id, body);
    }
    if let Some(device) = &object.device {
        layers.devices.fit(id, device.as_ref());
    }
    if object.sensor {
        layers.physics.sensors.add(id);
    }
    Arc::make_mut(&mut layers.roster).add(name, id, None);
    Ok(id)
}

/// The event, the velocity and the axes with which an object starts.
fn start(layers: &Layers, object: &Object, at: &KeyPath) -> Result<Frame, BuildError> {
    let bodies = &layers.physics.bodies;
    let (spacetime, at_position) = (bodies.spacetime(), at.key("position"));
    let event = |position| {
        Ok::<_, BuildError>(Event::new(
            bodies.now(),
            check_place(spacetime, position, &at_position)?,
        ))
    };
    let Some(anchor) = &object.relative_to else {
        return Ok(Frame::new(event(object.position)?, velocity(object, at, bodies.c())?));
    };
    let at_other = at.key("relative_to");
    let other = require_living(layers, anchored_object(layers, anchor, &at_other)?, &at_other)?;
    at_other.require(bodies[other].role != Role::Light, "light has no frame")?;
    let frame = bodies.moment(other).frame;
    // It starts at this world time, where a point that the other carries at that offset is now.
    let offset = frame.velocity.contract(frame.turn.rotate(at_position.vector(object.position)?));
    let origin =
        event(frame.origin.position + spacetime.chart(frame.origin.position).to_map(offset))?;
    Ok(Frame { origin, ..frame.boosted(velocity(object, at, bodies.c())?) })
}

fn velocity(object: &Object, at: &KeyPath, c: f64) -> Result<FourVelocity, BuildError> {
    let Some((energy, heading)) = object.energy else {
        return at.key("velocity").velocity(object.velocity, c);
    };
    let rest = at.key("mass").positive(object.mass)? * c * c;
    let gamma = at.key("energy").positive(energy)? / rest;
    // An energy that was meant to be the rest energy may differ from it by rounding.
    if gamma < 1.0 - 4.0 * f64::EPSILON {
        return Err(at.key("energy").error(Cause::BelowRestEnergy { energy, rest }));
    }
    at.key("energy").require(gamma <= 1e30, "this takes gamma above 1e30")?;
    Ok(FourVelocity::from_proper(
        at.key("heading").direction(heading)? * ((gamma - 1.0).max(0.0) * (gamma + 1.0)).sqrt(),
    ))
}

/// Gives a body its spin, and its hoop if it `turns`.
fn set_spin(
    body: &mut Body,
    object: &Object,
    (spin, turns): (Keyframes<f64>, bool),
    at: &KeyPath,
    c: f64,
) -> Result<(), BuildError> {
    let is_free = object.body == BodyKind::Free;
    at.key("turns")
        .require(object.turns != Some(true) || is_free, "only a `body = \"free\"` turns")?;
    at.key("inertia")
        .require(object.inertia.is_none() || turns, "only a free body that turns has an inertia")?;
    let (radius, spins) = (body.hoop_radius(), spin.keys().iter().any(|key| key.1 != 0.0));
    if !turns || radius == 0.0 {
        if spins {
            body.extras_mut().spin = Some(Spin::Scripted(Arc::new(spin)));
        }
        return Ok(());
    }
    at.key("spin").require(
        spin.is_constant(),
        "a body that turns takes one number, the spin with which it starts",
    )?;
    let most = body.mass * radius * radius;
    let inertia = match (object.inertia, &body.graph) {
        (Some(inertia), _) => at.key("inertia").within(
            inertia,
            inertia > 0.0 && inertia <= most * (1.0 + 1e-9),
            "above 0 and at most the mass times the reach squared",
        )?,
        (None, Some(graph)) if body.radius == 0.0 => body.mass * graph.unit_inertia(),
        (None, _) => 0.5 * body.mass * body.radius * body.radius,
    };
    body.hoop = (inertia / (radius * radius)).min(body.mass);
    if spins {
        body.extras_mut().spin = Some(Spin::free(spin.first(), body.hoop, radius, c));
    }
    Ok(())
}

fn steps(
    motion: &[Motion],
    repeats: bool,
    at: &KeyPath,
    c: f64,
) -> Result<Vec<ScriptStep>, BuildError> {
    let step = |(index, &motion): (usize, &Motion)| {
        let at = at.index(index);
        Ok(match motion {
            Motion::Coast(duration) => {
                ScriptStep::Thrust(DVec2::ZERO, at.key("coast").not_negative(duration)?)
            }
            Motion::Thrust(thrust, duration) => ScriptStep::Thrust(
                at.key("thrust").vector(thrust)?,
                at.key("for").not_negative(duration)?,
            ),
            Motion::Kick(velocity) => ScriptStep::Kick(at.key("kick").velocity(velocity, c)?),
        })
    };
    let steps = motion.iter().enumerate().map(step).collect::<Result<Vec<_>, BuildError>>()?;
    let duration = |step: &ScriptStep| {
        if let ScriptStep::Thrust(_, duration) = step { *duration } else { 0.0 }
    };
    let lasts = steps.iter().map(duration).sum::<f64>() > 0.0;
    at.require(lasts || !repeats, "a motion that repeats must take some time")?;
    Ok(steps)
}
