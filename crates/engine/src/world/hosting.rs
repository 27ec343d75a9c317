//! The changes that only a shared world makes: to its ships on the server, and to its replicas.

use super::World;
use crate::body::{Body, BodyId, EndCause, History};
use crate::build::Layers;
use crate::common::PilotMessage;
use crate::contact::Contacts;
use crate::device::Devices;
use crate::physics::Physics;
use crate::pilot::{Handling, Pilot, Pilots, Progress};
use crate::spacetime::{Moment, Worldline};

impl World {
    /// Adds a ship at the present world time. `body` must have a motor, and `id` be new or have ended.
    pub(crate) fn add_ship(&mut self, id: BodyId, body: Body, handling: Handling) {
        self.as_event(|world| {
            let Layers { physics, pilots, devices, .. } = &mut world.layers;
            pilots.add(Pilot::new(None, id, handling));
            physics.spawn(id, body);
            devices.admit_to_zones(&physics.bodies, [id]);
            devices.add_ship(physics, physics.bodies.handle(id));
        });
    }

    /// Ends a pilot at the present world time, before anything else that is due then.
    pub(crate) fn end_pilot(&mut self, id: BodyId) {
        self.command(id, |_, physics, _| {
            physics.end(id, EndCause::Removed);
            None
        });
    }

    /// Has a living pilot act at the present world time. `act` is given the pilot's moment there.
    pub(crate) fn command(
        &mut self,
        id: BodyId,
        act: impl FnOnce(&mut Pilot, &mut Physics, Moment) -> Option<PilotMessage>,
    ) {
        if self.bodies().get(id).is_some_and(|body| body.ended().is_none()) {
            self.as_event(|world| {
                let Layers { physics, pilots, .. } = &mut world.layers;
                let moment = physics.bodies.moment(id);
                let message =
                    pilots.update(physics, id, |pilot, physics| act(pilot, physics, moment));
                world.deliver(message.flatten());
            });
        }
    }

    /// A world at `time` with the same spacetime, walls and forces, and copies of `bodies` alone.
    pub(crate) fn with_only<'b>(&self, time: f64, bodies: impl Iterator<Item = &'b Body>) -> Self {
        let Layers { scenery, physics, .. } = &self.layers;
        let contacts = Contacts::new(false);
        let walls = physics.bodies.walls().clone();
        let mut physics =
            Physics::new(*self.spacetime(), walls, History::All, contacts, physics.bodies.drag());
        for (id, body) in (0..).zip(bodies) {
            let copy = body.copied_as(id, Worldline::new(body.worldline.last().clone()));
            physics.bodies.insert(id, Body { has_device: false, ..copy });
        }
        let layers = Layers {
            events: Default::default(),
            roster: Default::default(),
            scenery: scenery.clone(),
            defaults: self.layers.defaults,
            physics,
            pilots: Pilots::new(Progress::new(scenery.clone())),
            devices: Devices::default(),
        };
        let mut world = Self::of_layers(layers, time);
        world.as_event(|world| world.layers.admit(0..world.bodies().next_id()));
        world
    }

    /// The layers, for changes that cause no event: what is kept and reported, or what a replica shows.
    pub(crate) fn layers_mut(&mut self) -> &mut Layers {
        self.edits += 1;
        &mut self.layers
    }

    /// Moves the present of a replica, which runs no events.
    pub(crate) fn set_time(&mut self, time: f64) {
        self.time = time;
        self.layers.physics.bodies.begin_event(time);
    }
}
