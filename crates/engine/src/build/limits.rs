//! How much a description may hold. Each limit is far above what a level for people needs.

use super::WorldBuilder;
use crate::common::{At, BuildError};
use crate::describe::Object;

const MOST_OF_A_KIND: usize = 100_000;
const MOST_DEVICES: usize = 5_000;
const MOST_CORNERS: usize = 100_000;
const MOST_IN_AN_OBJECT: usize = 10_000;

fn check_object(object: &Object, at: &At) -> Result<(), BuildError> {
    let keys = object.points.iter().map(|point| point.1.len()).sum();
    let counts = [
        ("points", keys),
        ("edges", object.edges.len()),
        ("motion", object.motion.len()),
        ("spin", object.spin.len()),
    ];
    counts.into_iter().try_for_each(|(key, count)| {
        at.key(key).require(count <= MOST_IN_AN_OBJECT, "an object has at most 10,000 of these")
    })
}

impl WorldBuilder {
    pub(super) fn check_limits(&self) -> Result<(), BuildError> {
        let kinds = [
            ("object", self.objects.len()),
            ("swarm", self.swarms.len()),
            ("rope", self.ropes.len()),
            ("goal", self.goals.len()),
            ("pulse", self.pulses.len()),
        ];
        for (key, count) in kinds {
            At::root(key)
                .require(count <= MOST_OF_A_KIND, "a level has at most 100,000 of these")?;
        }
        let devices = self.objects.iter().filter(|object| object.device.is_some()).count();
        At::root("object").require(devices <= MOST_DEVICES, "a level has at most 5,000 devices")?;
        let corners = [
            ("wall", self.walls.iter().map(|wall| wall.path.len()).sum::<usize>()),
            ("pit", self.pits.iter().map(|pit| pit.path.len()).sum()),
        ];
        for (key, count) in corners {
            At::root(key)
                .require(count <= MOST_CORNERS, "these have at most 100,000 corners in all")?;
        }
        self.pilots()
            .try_for_each(|(who, player)| check_object(&player.object, &At::root(who.name())))?;
        self.objects
            .iter()
            .enumerate()
            .try_for_each(|(index, object)| check_object(object, &At::root("object").index(index)))
    }
}
