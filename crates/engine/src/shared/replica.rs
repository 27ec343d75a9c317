use super::PartId;
use crate::body::Body;
use crate::spacetime::Worldline;
use crate::{ObjectId, Stamp, World, WorldError};
use std::sync::Arc;

/// A world that works nothing out. Its bodies are hidden until they are given worldlines, and
/// [`World::scenery_view`] then shows them as it would any others.
#[derive(Clone, Debug)]
pub struct Replica {
    world: World,
    pattern: Body,
}

impl Replica {
    /// From the same world, at time 0, as its [`Authority`](super::Authority).
    pub fn new(mut world: World) -> Result<Self, WorldError> {
        let player = world.body_mut(world.player().ok_or(WorldError::NoPlayer)?.0);
        player.graph = None;
        let pattern = player.clone();
        world.close_inputs();
        world.network.photons = Default::default();
        world
            .bodies
            .iter_mut()
            .for_each(|body| (body.rare_mut().script, body.passable) = (None, false));
        let mut replica = Self { world, pattern };
        (0..replica.world.next_id()).for_each(|part| replica.hide(part));
        Ok(replica)
    }

    /// The world to take views of. Its player is the part 0.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Sets the present world time, and how many goals the player has reached.
    pub fn set_present(&mut self, time: f64, goals_reached: usize) {
        (self.world.now, self.world.time) = (time, time);
        let reached = goals_reached.min(self.world.scenery.goals.len());
        self.world.pilots.reached.resize(reached, Stamp { time, tau: 0.0 });
        self.world.pilots[crate::Who::Player].goals_taken = reached;
    }

    /// Adds a hidden copy of the player's disc.
    pub fn add_ship(&mut self) -> (PartId, ObjectId) {
        let id = self.world.next_id();
        self.world.bodies.push(Body { family: id, ..self.pattern.clone() });
        self.world.body_mut(id).rare_mut().spawned = true;
        // No id in a level file is likely to start with a control character.
        Arc::make_mut(&mut self.world.roster).add(&format!("\u{1}ship {id}"), id, None);
        self.hide(id);
        (id, ObjectId(id))
    }

    /// Gives a body its worldline, and the reading of its clock at which it ends.
    pub fn show(&mut self, part: PartId, worldline: Worldline, ends: Option<f64>) {
        if let Some(body) = self.world.bodies.get_mut(part as usize) {
            (body.worldline, body.rare_mut().ended) = (worldline, ends);
        }
    }

    /// Takes a body out of every view.
    pub fn hide(&mut self, part: PartId) {
        if let Some(body) = self.world.bodies.get_mut(part as usize) {
            body.rare_mut().ended = Some(f64::MIN);
        }
    }

    /// Sets the world times at which a device's output changed, starting from off.
    pub fn switch(&mut self, part: PartId, times: &[f64]) {
        let World { network, bodies, spacetime, .. } = &mut self.world;
        if let Some(index) = network.index_of(part) {
            let device_state = &mut network.devices[index];
            let moments = times.iter().map(|&time| bodies[part as usize].at(time, spacetime.c()));
            (device_state.changes, device_state.countdown) =
                (moments.map(|moment| (moment.tau, moment.frame.origin)).collect(), None);
        }
    }

    /// Has the rope or spring with this number snap at a world time.
    pub fn snap(&mut self, link: u32, time: f64) {
        if let Some(link) = self.world.forces.links.get_mut(link as usize) {
            link.broken = time;
        }
    }
}
