//! How much a description may hold. Each limit is far above what a level for people needs.

use super::WorldBuilder;
use crate::common::{BuildError, KeyPath};
use crate::describe::Object;
use crate::device::field;

const MAX_OF_A_KIND: usize = 100_000;
const MAX_DEVICES: usize = 5_000;
const MAX_DECAYS: usize = 5_000;
const MAX_CORNERS: usize = 100_000;
const MAX_IN_AN_OBJECT: usize = 10_000;

pub fn check_object(object: &Object, is_saved: bool, at: &KeyPath) -> Result<(), BuildError> {
    at.key("device").require(
        !is_saved || field::can_be_saved(&object.device),
        "in a world that is saved, a device of your own needs `Device::stored`",
    )?;
    let keys = object.points.iter().map(|point| point.1.len()).sum();
    let counts = [
        ("points", keys),
        ("edges", object.edges.len()),
        ("motion", object.motion.len()),
        ("spin", object.spin.len()),
    ];
    counts.into_iter().try_for_each(|(key, count)| {
        at.key(key).require(count <= MAX_IN_AN_OBJECT, "an object has at most 10,000 of these")
    })
}

impl WorldBuilder {
    pub(super) fn check_limits(&self) -> Result<(), BuildError> {
        let kinds = [
            ("object", self.objects.len()),
            ("swarm", self.swarms.len()),
            ("rope", self.ropes.len()),
            ("hinge", self.hinges.len()),
            ("goal", self.goals.len()),
            ("pulse", self.pulses.len()),
            ("event", self.events.len()),
        ];
        for (key, count) in kinds {
            KeyPath::root(key)
                .require(count <= MAX_OF_A_KIND, "a level has at most 100,000 of these")?;
        }
        KeyPath::root("decay")
            .require(self.decays.len() <= MAX_DECAYS, "a level has at most 5,000 decays")?;
        let devices = self.objects.iter().filter(|object| object.device.is_some()).count();
        KeyPath::root("object")
            .require(devices <= MAX_DEVICES, "a level has at most 5,000 devices")?;
        let corners = [
            ("wall", self.walls.iter().map(|wall| wall.path.len()).sum::<usize>()),
            ("pit", self.pits.iter().map(|pit| pit.path.len()).sum()),
        ];
        for (key, count) in corners {
            KeyPath::root(key)
                .require(count <= MAX_CORNERS, "these have at most 100,000 corners in all")?;
        }
        self.pilots().try_for_each(|(who, player)| {
            check_object(&player.object, self.saveable, &KeyPath::root(who.name()))
        })?;
        self.objects.iter().enumerate().try_for_each(|(index, object)| {
            check_object(object, self.saveable, &KeyPath::root("object").index(index))
        })
    }
}
