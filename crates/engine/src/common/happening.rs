//! The events that a world reports to its user.

use super::outcome::{Fate, Outcome};
use super::roster::ObjectId;
use crate::{DVec2, Event};

/// Something that took place while the world advanced; see
/// [`World::take_happenings`](crate::World::take_happenings).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Happening {
    /// An impact. Reported only if
    /// [`WorldBuilder::report_contacts`](crate::WorldBuilder::report_contacts) is on.
    Contact(Contact),
    /// An object has begun to overlap a [sensor](crate::Object::sensor).
    Entered(Visit),
    /// It has stopped doing so, or one of the two has ended.
    Left(Visit),
    /// A pilot that was spawned beside the player has met this fate, and has ended.
    Lost(ObjectId, Fate),
    /// A rope, a hinge or an edge of an elastic body broke here.
    Snapped(Event),
    /// An object has decayed.
    Decayed {
        /// The object, which has ended.
        parent: ObjectId,
        /// Where and when.
        event: Event,
        /// What it has become.
        products: [ObjectId; 2],
    },
    /// The output of this object's device changed, at this event.
    Switched(ObjectId, bool, Event),
    /// This object's device has something to say.
    Spoke(ObjectId),
    /// A pilot reached the goal with this index.
    GoalReached(usize),
    /// The level was won or lost.
    Decided(Outcome),
}

/// An impact between an object and an obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// Where and when they touched.
    pub event: Event,
    /// The object that the normal and the impulse refer to. It is free; of two that are, it may be either.
    pub object: ObjectId,
    /// What it hit.
    pub obstacle: Obstacle,
    /// The unit normal of the touching surfaces in the world frame, pointing toward `object`.
    pub normal: DVec2,
    /// The change in the momentum of `object`, in the world frame.
    pub impulse: DVec2,
}

/// The start or the end of an object's overlap with a sensor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Visit {
    /// The sensor.
    pub sensor: ObjectId,
    /// The other object.
    pub object: ObjectId,
    /// Where and when their borders touched. If either has just started, ended or been moved, it is at the object's centre.
    pub event: Event,
}

impl Contact {
    /// The two objects, unless one side is a wall.
    pub fn objects(&self) -> Option<[ObjectId; 2]> {
        let Obstacle::Object(other) = self.obstacle else { return None };
        Some([self.object, other])
    }
}

/// Something that can be hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// An object.
    Object(ObjectId),
    /// The wall with this index in [`World::walls`](crate::World::walls).
    Wall(usize),
}
