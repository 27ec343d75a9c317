//! Geometry in rest coordinates: what an object looks like in its own slices.

mod boxes;
mod curve;
mod graph;
mod keyframes;
mod plane;

pub(crate) use boxes::{Bounds, Boxes};
pub(crate) use curve::Curve;
pub(crate) use graph::{Graph, GraphEdge};
pub(crate) use keyframes::{Blend, Keyframes};
pub(crate) use plane::{
    circle_entry, nearest_share, segment_crossing, segment_distance, sides, signed_distance,
    undoing,
};
