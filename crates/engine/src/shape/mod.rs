//! Shapes in rest coordinates: what an object looks like in its own slices.

mod bvh;
mod curve;
mod decompose;
mod graph;
mod keyframes;
mod outline;
mod plane;

pub(crate) use bvh::{Aabb, Bvh};
pub(crate) use curve::Curve;
pub(crate) use graph::{Graph, GraphEdge};
pub(crate) use keyframes::{Keyframes, Lerp};
pub(crate) use outline::Outline;
pub(crate) use plane::{
    circle_entry, inverse_rotation, nearest_share, rotation, segment_crossing, segment_distance,
    segment_gap, sides, signed_distance,
};
