//! Changes that a program makes from outside, at the present world time.

use super::World;
use crate::DVec2;
use crate::body::{EndCause, Role};
use crate::build::{Layers, add_object};
use crate::common::{KeyPath, ObjectId, WorldError};
use crate::describe::Object;
use crate::spacetime::FourVelocity;

impl World {
    /// Adds an object at the present world time, with its clock at 0. It has no past.
    pub fn spawn(&mut self, object: &Object) -> Result<ObjectId, WorldError> {
        KeyPath::root("object").require(
            object.device.is_none() && object.inputs.is_empty(),
            "a device cannot be added to a running world",
        )?;
        let before = self.bodies().now();
        self.layers.physics.bodies.begin_event(self.time);
        // A refused object must change nothing, not even the time of the latest event.
        let id = add_object(&mut self.layers, object, &KeyPath::root("object"))
            .inspect_err(|_| self.layers.physics.bodies.begin_event(before))?;
        self.as_event(|world| {
            let bodies = &mut world.layers.physics.bodies;
            (id..bodies.next_id())
                .for_each(|id| bodies.overwrite(id, |body| body.extras_mut().spawned = true));
            world.admit_from(id);
        });
        self.as_event(|world| world.layers.physics.sort_out_overlaps(id));
        Ok(ObjectId(id))
    }

    /// Ends an object at the present world time. It stays in sight until its last light arrives,
    /// and its name stays taken.
    pub fn remove(&mut self, id: ObjectId) -> Result<(), WorldError> {
        self.living_body(id)?;
        self.as_event(|world| world.layers.physics.end(id.0, EndCause::Removed));
        Ok(())
    }

    /// Adds `impulse` to the momentum of a free rigid body, in the world frame. No impulse can
    /// bring it to the speed of light.
    pub fn push(&mut self, id: ObjectId, impulse: impl Into<DVec2>) -> Result<(), WorldError> {
        let impulse = KeyPath::root("impulse").vector(impulse.into())?;
        let body = self.living_body(id)?;
        if body.role != Role::Free {
            return Err(WorldError::NotFree(self.name(id).into_owned()));
        }
        let change = KeyPath::root("impulse")
            .vector(impulse / (self.bodies().mass_with_load(id.0) * self.c()))?;
        self.as_event(|world| {
            let bodies = &mut world.layers.physics.bodies;
            let proper = bodies.moment(id.0).frame.velocity.proper();
            bodies.end_manoeuvre(id.0);
            bodies.apply_impact(id.0, FourVelocity::from_proper(proper + change));
        });
        Ok(())
    }

    /// A copy to run ahead, without the pilots whose inputs are still open.
    pub(crate) fn fork(&self) -> Self {
        let Layers { roster, scenery, defaults, events, physics, pilots, devices } = &self.layers;
        let layers = Layers {
            roster: roster.clone(),
            scenery: scenery.clone(),
            defaults: *defaults,
            events: events.clone(),
            physics: physics.fork(),
            pilots: pilots.clone(),
            devices: devices.fork(),
        };
        let mut fork = Self { layers, time: self.time, failure: self.failure.clone() };
        for pilot in pilots.main_pilots().filter(|pilot| !pilot.inputs_are_closed) {
            for id in pilot.held.into_iter().chain([pilot.body]) {
                fork.as_event(|fork| fork.layers.physics.end(id, EndCause::Removed));
            }
        }
        fork
    }

    /// Makes `change` as an event at the present world time, so that every layer learns of it.
    pub(super) fn as_event(&mut self, change: impl FnOnce(&mut Self)) {
        self.layers.physics.bodies.begin_event(self.time);
        change(self);
        self.end_event();
    }
}
