//! What can be put into a running world, and the handles with which it is taken out again.

use super::{Decay, Hinge, Object, Player, Pulse, Rope, Swarm};
use crate::common::{Goal, ObjectId, Obstacle, Pit, Wall};
use serde::{Deserialize, Serialize};

/// Names a rope. It never comes to mean another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RopeId(pub(crate) u64);

/// Names a hinge. Hinges are numbered from 0 as they are built or spawned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct HingeId(pub usize);

/// Names a pit. Pits are numbered from 0 as they are built or spawned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PitId(pub usize);

/// A goal's index in [`World::goals`](crate::World::goals).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GoalId(pub usize);

/// Anything that [`World::remove`](crate::World::remove) takes. Each kind of id converts to it, and so does an
/// [`Obstacle`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named after what it holds")]
pub enum Handle {
    Object(ObjectId),
    /// The index of a wall that the world was built with.
    Wall(usize),
    Rope(RopeId),
    Hinge(HingeId),
    Pit(PitId),
    Goal(GoalId),
}

impl From<Obstacle> for Handle {
    fn from(obstacle: Obstacle) -> Self {
        match obstacle {
            Obstacle::Object(id) => Self::Object(id),
            Obstacle::Wall(index) => Self::Wall(index),
        }
    }
}

/// What a spawn returns, from the handles of all that it has made.
pub trait FromHandles: Sized {
    fn from_handles(made: &[Handle]) -> Option<Self>;
}

macro_rules! handles {
    ($($kind:ident($id:ty))*) => {$(
        impl From<$id> for Handle {
            fn from(id: $id) -> Self {
                Self::$kind(id)
            }
        }

        impl FromHandles for $id {
            fn from_handles(made: &[Handle]) -> Option<Self> {
                if let [Handle::$kind(id)] = made { Some(*id) } else { None }
            }
        }
    )*};
}

handles!(Object(ObjectId) Rope(RopeId) Hinge(HingeId) Pit(PitId) Goal(GoalId));

impl FromHandles for Vec<ObjectId> {
    fn from_handles(made: &[Handle]) -> Option<Self> {
        made.chunks(1).map(ObjectId::from_handles).collect()
    }
}

/// A description that [`World::spawn`](crate::World::spawn) takes. No other crate can implement it.
pub trait Spawn {
    /// What names the result.
    type Id: FromHandles;

    #[doc(hidden)]
    fn to_part(&self) -> Part;
}

macro_rules! parts {
    ($($kind:ident => $id:ty,)*) => {
        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub enum Part {
            $($kind(Box<$kind>),)*
        }

        $(impl Spawn for $kind {
            type Id = $id;

            fn to_part(&self) -> Part {
                Part::$kind(Box::new(self.clone()))
            }
        })*
    };
}

parts! {
    Object => ObjectId,
    Player => ObjectId,
    Pulse => ObjectId,
    Wall => ObjectId,
    Swarm => Vec<ObjectId>,
    Decay => Vec<ObjectId>,
    Rope => RopeId,
    Hinge => HingeId,
    Pit => PitId,
    Goal => GoalId,
}

impl Part {
    /// The object that it describes, if there is one.
    pub fn object_mut(&mut self) -> Option<&mut Object> {
        match self {
            Self::Object(object) => Some(object),
            Self::Player(player) => Some(&mut player.object),
            _ => None,
        }
    }
}
