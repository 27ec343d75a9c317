//! Changes that a program makes from outside, at the present world time.

use crate::body::Role;
use crate::error::At;
use crate::spacetime::FourVelocity;
use crate::{DVec2, Object, ObjectId, World, WorldError};

impl World {
    /// Adds an object at the present world time, with its clock at 0. It has no past.
    pub fn spawn(&mut self, object: &Object) -> Result<ObjectId, WorldError> {
        At::root("object").require(
            object.device.is_none() && object.inputs.is_empty(),
            "a device cannot be added to a running world",
        )?;
        let before = std::mem::replace(&mut self.now, self.time);
        let id = self.add_object(object, &At::root("object")).inspect_err(|_| self.now = before)?;
        for body in &mut self.bodies[id as usize..] {
            body.rare_mut().spawned = true;
        }
        self.disturbances += 1;
        self.effort.begin();
        self.admit_bodies(id);
        Ok(ObjectId(id))
    }

    /// Ends an object at the present world time. It stays in sight until its last light arrives,
    /// and its name stays taken.
    pub fn remove(&mut self, id: ObjectId) -> Result<(), WorldError> {
        self.living(id)?;
        self.intervene(|world| world.end(id.0));
        Ok(())
    }

    /// Adds `impulse` to the momentum of a free rigid body, in the world frame. No impulse can
    /// bring it to the speed of light.
    pub fn push(&mut self, id: ObjectId, impulse: impl Into<DVec2>) -> Result<(), WorldError> {
        let impulse = At::root("impulse").vector(impulse.into())?;
        let body = self.living(id)?;
        if body.role != Role::Free {
            return Err(WorldError::NotFree(self.name(id).into_owned()));
        }
        let change = At::root("impulse").vector(impulse / (body.mass * self.c()))?;
        self.intervene(|world| {
            let proper = world.moment(id.0).frame.velocity.proper();
            world.stop_autopilot(id.0);
            world.kick(id.0, FourVelocity::from_proper(proper + change));
        });
        Ok(())
    }

    pub(crate) fn intervene(&mut self, change: impl FnOnce(&mut Self)) {
        self.now = self.time;
        self.effort.begin();
        self.disturbances += 1;
        change(self);
        self.settle();
        self.is_within_effort();
    }
}
