//! The events that a world reports to its user.

use super::outcome::Outcome;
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
    /// A rope, or an edge of an elastic body, broke here.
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
    /// The object that the normal and the impulse refer to.
    pub object: ObjectId,
    /// What it hit.
    pub obstacle: Obstacle,
    /// The unit normal of the touching surfaces in the world frame, pointing toward `object`.
    pub normal: DVec2,
    /// The change in the momentum of `object`, in the world frame.
    pub impulse: DVec2,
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
