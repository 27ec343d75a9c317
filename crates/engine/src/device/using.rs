//! Which device the player can use.

use super::Stimulus;
use super::zone::distance_in_frame;
use crate::body::BodyId;
use crate::{ObjectId, World};

/// A device can be used from this far beyond its own reach, in the player's radii.
const ARM: f64 = 4.5;

impl World {
    fn nearest_usable(&self, player: BodyId, time: f64) -> Option<usize> {
        let devices = self.network.devices.iter().enumerate().filter(|(_, device_state)| {
            device_state.needs.is_usable && self.body(device_state.body).ended().is_none()
        });
        let distances = devices.map(|(index, device_state)| {
            let [own, user] =
                [device_state.body, player].map(|id| self.body(id).at(time, self.c()).frame);
            let chart = self.spacetime.chart(own.origin.position);
            let distance = distance_in_frame(&own, &chart, user.origin.position);
            (distance - self.body(device_state.body).reach(), index)
        });
        distances
            .filter(|near| near.0 <= ARM * self.body(player).size())
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|nearest| nearest.1)
    }

    /// The device that [`Input::Use`](crate::Input::Use) would operate now.
    pub fn usable(&self) -> Option<ObjectId> {
        self.nearest_usable(self.player()?.0, self.time)
            .map(|index| ObjectId(self.network.devices[index].body))
    }

    /// Returns whether there was a device to use.
    pub(crate) fn use_device(&mut self, user: BodyId) -> bool {
        let Some(index) = self.nearest_usable(user, self.now) else { return false };
        self.disturbances += 1;
        self.stimulate(index, Stimulus::Used);
        self.schedule_devices();
        true
    }
}
