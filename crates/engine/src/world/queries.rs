//! The public questions about what is where, what is joined, and what devices say.

use super::World;
use crate::common::{Goal, KeyPath, ObjectId, Obstacle, Who, WorldError};
use crate::describe::{HingeId, RopeId};
use crate::device::DeviceState;
use crate::physics::{QueryFilter, Shape, ShapeHit};
use crate::prediction::RayHit;
use crate::{DVec2, Event};
use slotmap::Key;

impl World {
    /// The first solid thing on the segment `from`-`to` at the present world time, with moving
    /// bodies contracted. It is a ruler laid across the world, not a ray of light. A disc that holds
    /// `from` is passed over, as is the object `except`; an arc counts as chords of 0.1 rad.
    pub fn raycast(
        &self,
        from: impl Into<DVec2>,
        to: impl Into<DVec2>,
        except: Option<ObjectId>,
    ) -> Option<RayHit> {
        let except = except.and_then(|id| self.checked_body(id).ok());
        self.layers.physics.raycast_excluding((from.into(), to.into()), self.time, except)
    }

    /// The walls and objects that `shape` overlaps or touches, if it is laid at `place` at the present world time.
    /// Moving bodies are contracted, and a closed outline has an inside.
    pub fn overlapping(
        &self,
        shape: &Shape,
        place: impl Into<DVec2>,
        filter: QueryFilter,
    ) -> Result<Vec<Obstacle>, WorldError> {
        shape.check()?;
        Ok(self.layers.physics.overlapping(
            shape,
            KeyPath::root("place").vector(place.into())?,
            filter,
            self.time,
        ))
    }

    /// The first thing that `shape` touches if it is slid from `from` to `to`. Like [`raycast`](Self::raycast), it takes
    /// the world as it is at the present world time.
    pub fn cast(
        &self,
        shape: &Shape,
        from: impl Into<DVec2>,
        to: impl Into<DVec2>,
        filter: QueryFilter,
    ) -> Result<Option<ShapeHit>, WorldError> {
        shape.check()?;
        let ends =
            [KeyPath::root("from").vector(from.into())?, KeyPath::root("to").vector(to.into())?];
        Ok(self.layers.physics.cast(shape, ends, filter, self.time))
    }

    /// The objects that overlap a [sensor](crate::Object::sensor).
    pub fn visitors(&self, sensor: ObjectId) -> impl Iterator<Item = ObjectId> + '_ {
        let sensor = self.layers.object(sensor).map(|_| sensor.0);
        sensor
            .into_iter()
            .flat_map(|id| self.layers.physics.sensors.visitors(id))
            .map(|id| self.bodies().handle(id))
    }

    /// Each rope that is whole, with the objects at its ends; `None` where a grapple holds on to a wall.
    pub fn ropes(&self) -> impl Iterator<Item = (RopeId, [Option<ObjectId>; 2])> + '_ {
        let ropes =
            self.layers.physics.links.iter().filter(|(_, link)| link.is_intact() && !link.pushes);
        ropes.map(|(id, link)| {
            (
                RopeId(id.data().as_ffi()),
                link.ends.map(|end| Some(self.bodies().owner(end.body()?))),
            )
        })
    }

    /// Each hinge between two living objects, with those.
    pub fn hinges(&self) -> impl Iterator<Item = (HingeId, [ObjectId; 2])> + '_ {
        let hinges = self.layers.physics.contacts.hinge_ends();
        let hinges = hinges
            .map(|(number, ends)| (HingeId(number), ends.map(|end| self.bodies().owner(end.0))));
        hinges.filter(|(_, ends)| ends.iter().all(|&id| self.is_alive(id)))
    }

    fn device(&self, id: ObjectId) -> Option<&DeviceState> {
        self.layers.devices.of(id.0).filter(|_| self.layers.object(id).is_some())
    }

    /// Whether an object has a device whose output is on at the present world time.
    pub fn is_on(&self, id: ObjectId) -> bool {
        self.device(id).is_some_and(DeviceState::is_on)
    }

    /// A device's output as its light has brought it to an event that has been reached.
    pub fn is_heard_on(&self, id: ObjectId, at: Event) -> bool {
        self.device(id).is_some_and(|device| device.is_heard_on(self.spacetime(), at))
    }

    /// Whether a goal has no input, or the light of its input being on has reached it at `time`.
    pub fn is_goal_open(&self, goal: &Goal, time: f64) -> bool {
        let source = goal.input.as_ref().and_then(|name| self.layers.id(name));
        source.is_none_or(|source| self.is_heard_on(source, Event::new(time, goal.position)))
    }

    /// The device that [`Input::Use`](crate::Input::Use) would operate now.
    pub fn usable(&self) -> Option<ObjectId> {
        self.pilot(Who::Player)?.usable()
    }
}
