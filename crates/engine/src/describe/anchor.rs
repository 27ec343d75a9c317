//! How one part of a description refers to an object.

use crate::DVec2;
use crate::common::ObjectId;
use serde::{Deserialize, Serialize};

/// An object, or a place on one. Make it from a name, from `"name.point"`, from an [`ObjectId`], or with
/// [`ObjectId::at`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Anchor {
    /// An object's name, for its centre of mass, or `name.point` for one of its points.
    Name(String),
    /// An object's centre of mass.
    Centre(ObjectId),
    /// The place on a rigid object that is drawn at these rest coordinates.
    Place(ObjectId, DVec2),
}

impl<Name: Into<String>> From<Name> for Anchor {
    fn from(name: Name) -> Self {
        Self::Name(name.into())
    }
}

impl From<ObjectId> for Anchor {
    fn from(id: ObjectId) -> Self {
        Self::Centre(id)
    }
}

impl ObjectId {
    /// The place on this rigid object that is drawn at `place`, for a rope or a hinge.
    pub fn at(self, place: impl Into<DVec2>) -> Anchor {
        Anchor::Place(self, place.into())
    }
}
