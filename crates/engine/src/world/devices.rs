//! The public questions about devices.

use super::World;
use crate::Event;
use crate::common::{Goal, ObjectId, Who};
use crate::device::DeviceState;

impl World {
    /// Whether an object has a device whose output is on at the present world time.
    pub fn is_on(&self, id: ObjectId) -> bool {
        self.layers.devices.of(id.0).is_some_and(DeviceState::is_on)
    }

    /// A device's output as its light has brought it to an event that has been reached.
    pub fn is_heard_on(&self, id: ObjectId, at: Event) -> bool {
        self.layers.devices.of(id.0).is_some_and(|device| device.is_heard_on(self.spacetime(), at))
    }

    /// Whether a goal has no input, or the light of its input being on has reached it at `time`.
    pub fn is_goal_open(&self, goal: &Goal, time: f64) -> bool {
        let source = goal.input.as_ref().and_then(|name| self.layers.roster.id(name));
        source.is_none_or(|source| self.is_heard_on(source, Event::new(time, goal.position)))
    }

    /// The device that [`Input::Use`](crate::Input::Use) would operate now.
    pub fn usable(&self) -> Option<ObjectId> {
        self.pilot(Who::Player)?.usable()
    }
}
