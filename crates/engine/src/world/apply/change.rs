//! Checks and makes a change of one living object.

use crate::DVec2;
use crate::body::{Body, BodyId, Role};
use crate::build::{Layers, check_place};
use crate::common::{KeyPath, ObjectId, WorldError};
use crate::describe::Change;
use crate::spacetime::FourVelocity;
use crate::world::World;

/// Whether a change only repeats what holds. A game that sets it in every frame then pays nothing.
pub fn is_held_already(world: &World, id: ObjectId, change: Change) -> bool {
    let Ok(body) = world.living_body(id) else { return false };
    match (body.role, change) {
        (Role::Free, Change::Thrust(thrust)) => {
            body.motor().map_or(DVec2::ZERO, |motor| motor.thrust) == thrust
        }
        (Role::Free, Change::Torque(torque)) => {
            body.turns() && body.torque() == torque / (body.hoop_radius() * world.c())
        }
        (Role::Free, Change::Spin(rate)) => {
            body.turns()
                && rate == 0.0
                && body.torque() == 0.0
                && body.spin_momentum(f64::INFINITY) == 0.0
        }
        (Role::Scripted, Change::Velocity(velocity)) => {
            body.script().is_none()
                && world.spacetime().is_flat()
                && FourVelocity::from_beta(velocity / world.c())
                    == Some(body.worldline.last().start().velocity)
        }
        _ => false,
    }
}

pub fn carry_out(world: &mut World, id: ObjectId, change: Change) -> Result<(), WorldError> {
    let (body, c, slot) = (world.living_body(id)?, world.c(), id.0);
    let is_free = || {
        (body.role == Role::Free).then_some(()).ok_or_else(|| WorldError::NotFree(world.label(id)))
    };
    let turns = || {
        (body.role == Role::Free && body.turns())
            .then_some(())
            .ok_or_else(|| WorldError::DoesNotTurn(world.label(id)))
    };
    let is_movable = || {
        why_immovable(body)
            .map_or(Ok(()), |why| Err(WorldError::Immovable { name: world.label(id), why }))
    };
    match change {
        Change::Push(impulse) => {
            let at = KeyPath::root("impulse");
            at.vector(impulse)?;
            is_free()?;
            at.vector(impulse / (world.bodies().mass_with_load(slot) * c))?;
            world.as_event(|world| {
                let bodies = world.bodies();
                let gain = impulse / (bodies.mass_with_load(slot) * c);
                let velocity =
                    FourVelocity::from_proper(bodies.moment(slot).frame.velocity.proper() + gain);
                kick(&mut world.layers, slot, velocity);
            });
        }
        Change::Velocity(velocity) => {
            let velocity = KeyPath::root("velocity").velocity(velocity, c)?;
            is_movable()?;
            world.as_event(|world| kick(&mut world.layers, slot, velocity));
            // A scripted shape takes its new contraction at once, and may grow over what is near.
            if !world.bodies()[slot].yields() {
                world.as_event(|world| world.layers.physics.sort_out_arrivals([slot]));
            }
        }
        Change::Spin(rate) => {
            turns()?;
            KeyPath::root("spin").below_light(
                "the rim moves at",
                rate.abs() * body.hoop_radius(),
                c,
            )?;
            world.as_event(|world| world.layers.physics.bodies.set_spin_rate(slot, rate));
        }
        Change::Thrust(thrust) => {
            KeyPath::root("thrust").vector(thrust)?;
            is_free()?;
            world.as_event(|world| {
                let bodies = &mut world.layers.physics.bodies;
                bodies.hold_thrust(slot, thrust, bodies.moment(slot));
            });
        }
        Change::Torque(torque) => {
            KeyPath::root("torque").finite(torque)?;
            turns()?;
            world.as_event(|world| world.layers.physics.bodies.hold_torque(slot, torque));
        }
        Change::Teleport(position) => {
            check_place(world.spacetime(), position, &KeyPath::root("position"))?;
            is_movable()?;
            if body.is_recorded() {
                return Err(WorldError::Immovable {
                    name: world.label(id),
                    why: "a named event needs its whole worldline",
                });
            }
            teleport(world, slot, position);
        }
        Change::Groups(groups) => {
            refilter(world, slot, |layers, part| layers.physics.bodies.set_groups(part, groups))
        }
        Change::Ignore(other, is_ignored) => {
            world.checked_body(other)?;
            refilter(world, slot, |layers, _| {
                layers.physics.bodies.set_ignored([slot, other.0], is_ignored)
            });
        }
    }
    Ok(())
}

fn why_immovable(body: &Body) -> Option<&'static str> {
    match body.role {
        Role::Scripted if body.script().is_some() => Some("it follows a `motion`"),
        Role::Scripted | Role::Free => None,
        Role::Lifted | Role::Carried => Some("it is being carried"),
        _ => Some("it is no rigid body"),
    }
}

fn kick(Layers { physics, devices, .. }: &mut Layers, id: BodyId, velocity: FourVelocity) {
    physics.bodies.end_manoeuvre(id);
    physics.bodies.apply_impact(id, velocity);
    if !physics.bodies[id].yields() {
        physics.bodies.wake_all_islands();
        devices.survey_anew(&physics.bodies);
    }
}

fn teleport(world: &mut World, id: BodyId, position: DVec2) {
    let held = world.layers.pilots.of(id).and_then(|pilot| pilot.held);
    // The load goes first, since it takes its course from its carrier's.
    let moved = || held.into_iter().chain([id]);
    world.as_event(|World { layers: Layers { physics, devices, .. }, reclaimer, .. }| {
        let start = physics.bodies.moment(id).frame.origin.position;
        for id in moved() {
            let offset = physics.bodies.moment(id).frame.origin.position - start;
            let past = physics.bodies.teleport(id, position + offset);
            physics.admit([past, id]);
            reclaimer.add(&physics.bodies, past);
        }
        devices.survey_anew(&physics.bodies);
        devices.admit_to_zones(&physics.bodies, [id]);
        devices.check_zones_now(&physics.bodies);
    });
    world.as_event(|world| world.layers.physics.sort_out_arrivals(moved()));
}

/// Makes a change of what an object collides with to each of its bodies.
fn refilter(world: &mut World, id: BodyId, change: impl Fn(&mut Layers, BodyId)) {
    let slots = world.layers.physics.links.parts_of(&world.bodies()[id]).chain([id]);
    world.as_event(|world| {
        slots.clone().for_each(|slot| change(&mut world.layers, slot));
        world.layers.physics.readmit(slots.clone());
    });
    world.as_event(|world| world.layers.physics.sort_out_arrivals(slots));
}
