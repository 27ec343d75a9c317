//! The narrow phase: functions that give the contact points of two colliders at one world time.
//!
//! It has no state, and only reads bodies. [`find_all_contacts`] picks a routine by the two shapes.

mod disc_disc;
mod disc_edge;
mod disc_outline;
mod feature;
mod manifold;

mod pair;
mod pair_frame;
mod piece;
mod point;
mod polygon;
mod pose;
mod silhouette;

pub(crate) use disc_disc::{ContractedDisc, Pairing, rim_direction};
pub(crate) use feature::{Feature, distance_to_segment, extent, visit_features};
pub(crate) use manifold::{WHOLE_POLYGONS, find_all_contacts, is_within};
pub(crate) use pair::{in_order, may_touch, pair_size};
pub(crate) use pair_frame::PairFrame;
pub(crate) use point::{ContactPoint, KnownSide, Rebound};
pub(crate) use pose::Pose;
pub(crate) use silhouette::{Separation, Silhouette};
