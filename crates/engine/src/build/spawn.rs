//! Checks one part, and adds it to the layers of a running world.

use super::Layers;
use super::decay::add_decay;
use super::hinge::add_hinge;
use super::limits::check_object;
use super::object::add_object;
use super::player::add_pilot;
use super::pulse::add_pulse;
use super::rope::add_rope;
use super::scenery::{check_goal, check_pit, check_wall, wall_as_object};
use super::swarm::add_swarm;
use super::wiring::{Wiring, goal_source, wire_goal};
use crate::body::BodyId;
use crate::common::{BuildError, KeyPath, Wall, Who};
use crate::describe::{GoalId, Handle, HingeId, Object, Part, PitId, RopeId};
use crate::link::End;
use slotmap::Key;
use std::ops::Range;

pub enum Added {
    /// They have yet to be admitted.
    Bodies(Range<BodyId>),
    Other(Handle),
}

/// Adds `part` at the time of the latest event, or changes nothing if it is refused.
pub fn add_part(layers: &mut Layers, part: &Part, is_saved: bool) -> Result<Added, BuildError> {
    let wired =
        |layers: &mut Layers,
         object: &Object,
         at,
         add: &dyn Fn(&mut Layers, &KeyPath) -> Result<BodyId, BuildError>| {
            check_object(object, is_saved, &at)?;
            let wiring = Wiring::of(layers, object, &at)?;
            add(layers, &at).inspect(|&id| wiring.connect(layers, id))
        };
    let first = match part {
        Part::Object(object) => wired(layers, object, KeyPath::root("object"), &|layers, at| {
            add_object(layers, object, at)
        })?,
        Part::Player(player) => {
            let has_player = layers
                .pilots
                .get(Who::Player)
                .is_ok_and(|old| layers.physics.bodies[old.body].ended().is_none());
            let who = (!has_player).then_some(Who::Player);
            wired(layers, &player.object, KeyPath::root("player"), &|layers, at| {
                add_pilot(layers, who, player, at)
            })?
        }
        Part::Wall(wall) => add_wall(layers, wall)?,
        Part::Pulse(pulse) => add_pulse(layers, pulse, &KeyPath::root("pulse"))?,
        Part::Swarm(swarm) => add_swarm(layers, swarm, &KeyPath::root("swarm"))?,
        Part::Decay(decay) => {
            let first = add_decay(layers, decay, &KeyPath::root("decay"))?;
            layers.physics.bodies[first]
                .parent()
                .inspect(|&parent| layers.physics.bodies.log_change(parent));
            return Ok(Added::Bodies(first..first + 2));
        }
        Part::Rope(rope) => {
            let id = add_rope(layers, rope, layers.physics.bodies.now(), &KeyPath::root("rope"))?;
            let ends = layers
                .physics
                .links
                .get(id)
                .into_iter()
                .flat_map(|link| link.ends)
                .filter_map(End::body);
            layers.physics.readmit(ends.collect::<Vec<_>>());
            return Ok(Added::Other(RopeId(id.data().as_ffi()).into()));
        }
        Part::Hinge(hinge) => {
            let (number, ends) = add_hinge(layers, hinge, &KeyPath::root("hinge"))?;
            layers.physics.readmit(ends);
            return Ok(Added::Other(HingeId(number).into()));
        }
        Part::Pit(pit) => {
            check_pit(pit, &KeyPath::root("pit"))?;
            let (scenery, number) = layers.scenery.with_pit(pit);
            layers.set_scenery(scenery);
            layers.pilots.recheck(&layers.physics);
            return Ok(Added::Other(PitId(number).into()));
        }
        Part::Goal(goal) => {
            let (at, index) = (KeyPath::root("goal"), layers.scenery.goals.len());
            check_goal(
                goal,
                layers.physics.bodies.spacetime(),
                layers.pilots.get(Who::Twin).is_ok(),
                &at,
            )?;
            let source = goal_source(layers, goal, &at)?;
            layers.set_scenery(
                layers.scenery.changed(|scenery| scenery.goals.push((**goal).clone())),
            );
            wire_goal(layers, index, source);
            layers.pilots.recheck(&layers.physics);
            return Ok(Added::Other(GoalId(index).into()));
        }
    };
    Ok(Added::Bodies(layers.slots_with(first)))
}

/// Adds a wall as an object.
pub fn add_wall(layers: &mut Layers, wall: &Wall) -> Result<BodyId, BuildError> {
    let (at, spacetime) = (KeyPath::root("wall"), layers.physics.bodies.spacetime());
    check_wall(wall, spacetime, &at)?;
    let id = add_object(layers, &wall_as_object(wall, spacetime), &at)?;
    layers.physics.bodies.overwrite(id, |body| body.extras_mut().is_wall = true);
    Ok(id)
}
