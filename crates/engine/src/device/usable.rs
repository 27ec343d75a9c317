//! Which device a pilot can use.

use super::Devices;
use super::behaviour::Stimulus;
use super::zone::distance_in_frame;
use crate::body::{Bodies, BodyId};
use crate::common::ObjectId;
use crate::physics::Physics;
use crate::shape::{Aabb, Bvh};

/// A device can be used from this far beyond its own reach, in the pilot's radii.
const USE_REACH: f64 = 4.5;

/// How far behind a wall a device can be mounted, in the pilot's radii, if the world allows that.
const MOUNTING_DEPTH: f64 = 1.2;

/// The indices of the devices that can be used.
#[derive(Debug)]
pub struct Usables {
    moving: Vec<usize>,
    /// Those that stay in their places in flat spacetime, and their tree.
    fixed: Vec<usize>,
    index: Bvh,
}

impl Devices {
    pub(super) fn index_usables(&self, bodies: &Bodies) -> Usables {
        let usable = (0..self.list.len()).filter(|&index| self.list[index].needs.is_usable);
        let (fixed, moving): (Vec<_>, _) = usable.partition(|&index| {
            bodies.spacetime().is_flat() && bodies[self.list[index].body].is_fixed()
        });
        let bounds = |&index: &usize| {
            let id = self.list[index].body;
            let (centre, reach) = (bodies.moment(id).frame.origin.position, bodies[id].reach());
            Aabb::of([centre - reach, centre + reach])
        };
        Usables { index: Bvh::of_boxes(fixed.iter().map(bounds).collect()), fixed, moving }
    }

    /// The nearest device in reach that is not behind a wall or a scripted body.
    fn nearest_usable(&self, physics: &Physics, user: BodyId, time: f64) -> Option<usize> {
        let (bodies, usables) = (&physics.bodies, self.usables.as_ref()?);
        let (hand, reach) = (
            bodies[user].at(time, bodies.c()).frame.origin.position,
            USE_REACH * bodies[user].size(),
        );
        let (mut near, mut traversal) = (usables.moving.clone(), usables.index.traverse(hand));
        while let Some(leaf) = traversal.next(|node| node.distance_to(hand) <= reach) {
            near.extend(leaf.iter().map(|&place| usables.fixed[place]));
        }
        let depth = MOUNTING_DEPTH * bodies[user].size() * f64::from(self.uses_behind_walls);
        let distances = near.into_iter().filter_map(|index| {
            let body =
                Some(&bodies[self.list[index].body]).filter(|body| body.ended().is_none())?;
            let own = body.at(time, bodies.c()).frame;
            let distance =
                distance_in_frame(&own, &bodies.spacetime().chart(own.origin.position), hand);
            Some((distance - body.reach(), index))
        });
        distances
            .filter(|&(distance, index)| {
                distance <= reach && physics.can_reach(hand, self.list[index].body, depth, time)
            })
            .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
            .map(|nearest| nearest.1)
    }

    /// The device that a pilot would operate at a world time.
    pub fn usable(&self, physics: &Physics, user: BodyId, time: f64) -> Option<ObjectId> {
        self.nearest_usable(physics, user, time)
            .map(|index| physics.bodies.handle(self.list[index].body))
    }

    /// Has a pilot operate the nearest device, and returns whether there was one in reach.
    pub fn operate(&mut self, physics: &mut Physics, user: BodyId) -> bool {
        let Some(index) = self.nearest_usable(physics, user, physics.bodies.now()) else {
            return false;
        };
        physics.bodies.log_observation(user);
        self.stimulate(physics, index, Stimulus::Used);
        true
    }
}
