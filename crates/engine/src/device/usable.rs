//! Which device a pilot can use.

use super::Devices;
use super::behaviour::Stimulus;
use super::zone::distance_in_frame;
use crate::body::{Bodies, BodyId};
use crate::common::ObjectId;
use crate::physics::Physics;

/// A device can be used from this far beyond its own reach, in the pilot's radii.
const USE_REACH: f64 = 4.5;

impl Devices {
    fn nearest_usable(&self, bodies: &Bodies, user: BodyId, time: f64) -> Option<usize> {
        let devices = self
            .list
            .iter()
            .enumerate()
            .filter(|(_, state)| state.needs.is_usable && bodies[state.body].ended().is_none());
        let distances = devices.map(|(index, state)| {
            let [own, theirs] = [state.body, user].map(|id| bodies[id].at(time, bodies.c()).frame);
            let chart = bodies.spacetime().chart(own.origin.position);
            let distance = distance_in_frame(&own, &chart, theirs.origin.position);
            (distance - bodies[state.body].reach(), index)
        });
        distances
            .filter(|near| near.0 <= USE_REACH * bodies[user].size())
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|nearest| nearest.1)
    }

    /// The device that a pilot would operate at a world time.
    pub fn usable(&self, bodies: &Bodies, user: BodyId, time: f64) -> Option<ObjectId> {
        self.nearest_usable(bodies, user, time).map(|index| ObjectId(self.list[index].body))
    }

    /// Has a pilot operate the nearest device, and returns whether there was one in reach.
    pub fn operate(&mut self, physics: &mut Physics, user: BodyId) -> bool {
        let Some(index) = self.nearest_usable(&physics.bodies, user, physics.bodies.now()) else {
            return false;
        };
        physics.bodies.log_observation(user);
        self.stimulate(physics, index, Stimulus::Used);
        true
    }
}
