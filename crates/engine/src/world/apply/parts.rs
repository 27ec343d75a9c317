//! Puts parts into a running world, and takes them out.

use crate::body::EndCause;
use crate::build::{Added, Layers, add_part, add_wall};
use crate::common::WorldError;
use crate::describe::{Handle, Part};
use crate::link::LinkId;
use crate::world::World;
use slotmap::KeyData;

pub fn spawn(world: &mut World, part: &Part) -> Result<Vec<Handle>, WorldError> {
    let (before, is_saved) = (world.bodies().now(), world.journal.is_some());
    world.layers.physics.bodies.begin_event(world.time);
    // What is refused must change nothing, not even the time of the latest event.
    let added = add_part(&mut world.layers, part, is_saved)
        .inspect_err(|_| world.layers.physics.bodies.begin_event(before))?;
    let slots = match added {
        Added::Bodies(slots) => slots,
        Added::Other(handle) => {
            world.reclaimer.look_soon(&world.layers.physics.bodies);
            world.end_event();
            return Ok(vec![handle]);
        }
    };
    world.layers.physics.bodies.mark_spawned(slots.clone());
    world.layers.admit(slots.clone());
    world.layers.devices.survey_anew(&world.layers.physics.bodies);
    world.end_event();
    world.as_event(|World { layers: Layers { physics, devices, .. }, .. }| {
        physics.sort_out_arrivals(slots.clone());
        devices.start_spawned(physics, slots.start);
    });
    Ok(slots
        .filter(|&id| !world.bodies()[id].is_part())
        .map(|id| world.bodies().handle(id).into())
        .collect())
}

pub fn remove(world: &mut World, handle: Handle) -> Result<(), WorldError> {
    let require = |is_there: bool| if is_there { Ok(()) } else { Err(WorldError::UnknownId) };
    match handle {
        Handle::Object(id) => {
            world.living_body(id)?;
            world.as_event(|world| world.layers.physics.end(id.0, EndCause::Removed));
            world.reclaimer.add(&world.layers.physics.bodies, id.0);
        }
        Handle::Wall(index) => {
            require(world.walls().get(index).is_some_and(|wall| !wall.path.is_empty()))?;
            world.as_event(|world| remove_wall(world, index))?;
        }
        Handle::Rope(id) => {
            require(world.ropes().any(|rope| rope.0 == id))?;
            world.as_event(|World { layers: Layers { physics, .. }, .. }| {
                physics.links.untie(&mut physics.bodies, LinkId::from(KeyData::from_ffi(id.0)))
            });
        }
        Handle::Hinge(id) => {
            require(world.hinges().any(|hinge| hinge.0 == id))?;
            let ends = world.as_event(|World { layers: Layers { physics, .. }, .. }| {
                physics
                    .contacts
                    .remove_hinge(&mut physics.bodies, id.0)
                    .inspect(|&ends| physics.readmit(ends))
            });
            world
                .as_event(|world| world.layers.physics.sort_out_arrivals(ends.map(|ends| ends[0])));
        }
        Handle::Pit(id) => {
            let scenery = world.layers.scenery.without_pit(id.0).ok_or(WorldError::UnknownId)?;
            world.layers.set_scenery(scenery);
        }
        Handle::Goal(id) => {
            require(world.layers.pilots.progress_mut().withdraw(id.0))?;
            world.as_event(|World { layers, .. }| layers.pilots.recheck(&layers.physics));
        }
    }
    Ok(())
}

/// Takes out a built wall. An object that ends now stands in for it in the views that still have it.
fn remove_wall(
    World { layers, reclaimer, .. }: &mut World,
    index: usize,
) -> Result<(), WorldError> {
    let stand_in = add_wall(layers, &layers.scenery.walls[index].clone())?;
    let bodies = &mut layers.physics.bodies;
    bodies.overwrite(stand_in, |body| {
        (body.generation, body.extras_mut().ended) = (body.generation.max(1), Some(0.0))
    });
    reclaimer.add(bodies, stand_in);
    layers.physics.admit([stand_in]);
    layers.physics.bodies.remove_wall(index);
    layers.devices.survey_anew(&layers.physics.bodies);
    layers.set_scenery(layers.scenery.changed(|scenery| scenery.walls[index].path.clear()));
    Ok(())
}
