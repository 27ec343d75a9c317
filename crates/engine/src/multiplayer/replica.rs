//! The world of a room as one client has been told it.

use super::PartId;
use crate::body::{Body, Role, Spin};
use crate::build::Layers;
use crate::common::{ObjectId, Stamp, Who, WorldError};
use crate::physics::Physics;
use crate::pilot::{Handling, Pilot};
use crate::spacetime::Worldline;
use crate::world::World;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A world that works nothing out. Its bodies are hidden until they are given worldlines, and
/// [`World::scenery_view`] then shows them as it would any others.
#[derive(Clone, Debug)]
pub struct Replica {
    world: World,
    /// The body that each new ship is a copy of.
    ship_template: Body,
    handling: Handling,
    /// The body that shows each ship's hook.
    hooks: BTreeMap<PartId, PartId>,
}

impl Replica {
    /// Takes over a world at time 0, which must be the same as that of its
    /// [`Authority`](super::Authority).
    pub fn new(mut world: World) -> Result<Self, WorldError> {
        let Pilot { body: player, handling, .. } = world.layers().pilots.get(Who::Player)?.clone();
        world.close_inputs();
        let Layers { physics: Physics { bodies, .. }, devices, .. } = world.layers_mut();
        devices.clear_beams();
        bodies.overwrite(player, |player| player.graph = None);
        let ship_template = bodies[player].clone();
        for id in 0..bodies.next_id() {
            bodies.overwrite(id, |body| {
                (body.extras_mut().script, body.extras_mut().parent, body.passable) =
                    (None, None, false);
                hide(body);
            });
        }
        let mut replica = Self { world, ship_template, handling, hooks: BTreeMap::new() };
        replica.add_hook(player);
        Ok(replica)
    }

    fn add_hook(&mut self, ship: PartId) {
        let bodies = &mut self.world.layers_mut().physics.bodies;
        let id = bodies.next_id();
        bodies.insert(
            id,
            Body::new(id, Role::Hook, self.ship_template.worldline.clone(), 1.0).spawned(),
        );
        self.hide(id);
        self.hooks.insert(ship, id);
    }

    /// The world to take views of. Its player is the part 0.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Sets the present world time, and how many goals the player has reached.
    pub fn set_present(&mut self, time: f64, goals_reached: usize) {
        self.world.set_time(time);
        self.world
            .layers_mut()
            .pilots
            .progress_mut()
            .show_reached(goals_reached, Stamp { time, tau: 0.0 });
    }

    /// Adds a hidden copy of the player's disc.
    pub fn add_ship(&mut self) -> (PartId, ObjectId) {
        let Layers { physics, roster, pilots, .. } = self.world.layers_mut();
        let id = physics.bodies.next_id();
        pilots.add(Pilot::new(None, id, self.handling.clone()));
        physics.bodies.insert(id, Body { family: id, ..self.ship_template.clone() }.spawned());
        // No id in a level file is likely to start with a control character.
        Arc::make_mut(roster).add(&format!("\u{1}ship {id}"), id, None);
        self.hide(id);
        self.add_hook(id);
        (id, ObjectId(id, 0))
    }

    /// The body that stands for a ship's hook. A line is drawn to it while it is shown.
    pub fn hook_of(&self, ship: PartId) -> Option<PartId> {
        self.hooks.get(&ship).copied()
    }

    /// Sets what a ship holds, and the readings of its clock at which it jumps.
    pub fn pose(&mut self, ship: PartId, load: Option<PartId>, takeoffs: Vec<f64>) {
        let Some(hook) = self.hook_of(ship) else { return };
        let Layers { physics: Physics { bodies, .. }, pilots, .. } = self.world.layers_mut();
        pilots.show(
            ship,
            load.filter(|&load| bodies.get(load).is_some_and(|body| body.portable)),
            hook,
        );
        bodies.show_jumps(ship, self.handling.jump, takeoffs);
    }

    /// Gives a body its worldline, and the reading of its clock at which it ends.
    pub fn show(&mut self, part: PartId, worldline: Worldline, ends: Option<f64>) {
        self.overwrite(part, |body| (body.worldline, body.extras_mut().ended) = (worldline, ends));
    }

    /// Gives a body that turns the changes of its spin: each a reading of its clock, with the angle and the
    /// rate from then on.
    pub fn spin(&mut self, part: PartId, changes: &[[f64; 3]]) {
        if !changes.is_empty() {
            self.overwrite(part, |body| body.extras_mut().spin = Some(Spin::shown(changes)));
        }
    }

    /// Takes a body out of every view.
    pub fn hide(&mut self, part: PartId) {
        self.overwrite(part, hide);
    }

    /// Sets the world times at which a device's output changed, starting from off.
    pub fn switch(&mut self, part: PartId, times: &[f64]) {
        let Layers { physics: Physics { bodies, .. }, devices, .. } = self.world.layers_mut();
        devices.show_changes(part, times.iter().map(|&time| bodies[part].at(time, bodies.c())));
    }

    /// Has the rope or spring with this number snap at a world time.
    pub fn snap(&mut self, link: u32, time: f64) {
        self.world.layers_mut().physics.links.show_broken(link as usize, time);
    }

    /// Changes a body. An id that names none changes nothing, since ids come from the network.
    fn overwrite(&mut self, part: PartId, change: impl FnOnce(&mut Body)) {
        if self.world.bodies().get(part).is_some() {
            self.world.layers_mut().physics.bodies.overwrite(part, change);
        }
    }
}

/// Hides a body from every view, by making it end before any event.
fn hide(body: &mut Body) {
    body.extras_mut().ended = Some(f64::MIN);
}
