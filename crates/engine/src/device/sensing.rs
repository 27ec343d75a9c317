//! Who is in a device's zone, and which device the player can use.

use super::Stimulus;
use crate::body::{BodyId, Role};
use crate::{ObjectId, World};

/// The border of a zone is found to this part of its radius.
const SHARPNESS: f64 = 0.01;
/// Nobody is taken to gain more speed than this, in m/s, between two looks.
const SUDDEN_SPEED: f64 = 20.0;
/// A device can be used from this far beyond its own reach, in the player's radii.
const ARM: f64 = 4.5;

impl World {
    fn distance_in_frame_of(&self, device: BodyId, other: BodyId, time: f64) -> f64 {
        let [ours, theirs] = [device, other].map(|id| self.body(id).at(time, self.c()).frame);
        let apart = self
            .spacetime
            .chart(ours.origin.position)
            .to_local(theirs.origin.position - ours.origin.position);
        ours.velocity.stretch(apart).length()
    }

    /// Has every zone look out for those of these bodies that are free, from now on.
    pub(crate) fn admit_to_zones(&mut self, ids: impl IntoIterator<Item = BodyId>) {
        let network = &mut self.network;
        for id in ids.into_iter().filter(|&id| self.bodies[id as usize].role == Role::Free) {
            if let Err(place) = network.wanderers.binary_search(&id) {
                network.wanderers.insert(place, id);
            }
        }
        for (index, fitting) in network.fittings.iter_mut().enumerate() {
            if fitting.needs.zone.is_some() {
                fitting.next_look = self.now;
                network.schedule.renew(index);
            }
        }
    }

    /// Tells of comings and goings, and looks again before anyone can have reached the border.
    pub(super) fn look_at_zone(&mut self, index: usize) {
        let (device, zone) = (
            self.network.fittings[index].body,
            self.network.fittings[index].needs.zone.unwrap_or(0.0),
        );
        let (own, mut wait) = (self.moment(device).frame, f64::INFINITY);
        for place in 0..self.network.wanderers.len() {
            let id = ObjectId(self.network.wanderers[place]);
            let (is_gone, is_players) =
                (self.body(id.0).ended().is_some(), self.is_player(self.body(id.0).family));
            let was_inside = self.network.fittings[index].visitors.contains(&id);
            // A copy that runs ahead must not take the missing player for one who has left.
            if id.0 == device || (is_gone && (!was_inside || self.is_forecast)) {
                continue;
            }
            self.effort.spend(crate::world::effort::PAIR);
            let beyond = self.distance_in_frame_of(device, id.0, self.now) - zone;
            let speed = (own.velocity.beta().length()
                + self.moment(id.0).frame.velocity.beta().length())
                * self.c();
            let pace = (speed + SUDDEN_SPEED.min(self.c()))
                * own.velocity.gamma()
                * self.spacetime.chart(own.origin.position).lapse.max(1.0);
            wait = wait.min(beyond.abs().max(SHARPNESS * zone) / pace);
            let is_inside = beyond <= 0.0
                && !is_gone
                && !(is_players
                    && self.player().is_some_and(|player| self.is_in_the_air(player.0)));
            if is_inside != was_inside {
                let visitors = &mut self.network.fittings[index].visitors;
                if is_inside {
                    visitors.push(id)
                } else {
                    visitors.retain(|&visitor| visitor != id)
                }
                self.disturbances += u64::from(is_players);
                self.stimulate(
                    index,
                    if is_inside { Stimulus::Entered(id) } else { Stimulus::Left(id) },
                );
            }
        }
        self.network.fittings[index].next_look = if self.body(device).ended().is_some() {
            f64::INFINITY
        } else {
            (self.now + wait).max(self.now.next_up())
        };
    }

    fn nearest_usable(&self, player: BodyId, time: f64) -> Option<usize> {
        let fittings = self.network.fittings.iter().enumerate().filter(|(_, fitting)| {
            fitting.needs.is_usable && self.body(fitting.body).ended().is_none()
        });
        let distances = fittings.map(|(index, fitting)| {
            (
                self.distance_in_frame_of(fitting.body, player, time)
                    - self.body(fitting.body).reach(),
                index,
            )
        });
        distances
            .filter(|near| near.0 <= ARM * self.body(player).size())
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|nearest| nearest.1)
    }

    /// The device that [`Input::Use`](crate::Input::Use) would operate now.
    pub fn usable(&self) -> Option<ObjectId> {
        self.nearest_usable(self.player()?.0, self.time)
            .map(|index| ObjectId(self.network.fittings[index].body))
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
