//! The narrow phase: functions that give the contact points of two colliders at one world time.
//!
//! It has no state, and only reads bodies. [`find_all_contacts`] picks a routine by the two shapes.

mod disc_disc;
mod disc_edge;
mod manifold;
mod outline;
mod outline_outline;
mod pair;
mod pair_frame;
mod point;
mod vertex_edge;

pub(crate) use disc_disc::{ContractedDisc, Pairing};
pub(crate) use manifold::find_all_contacts;
pub(crate) use pair::{in_order, may_touch, pair_size};
pub(crate) use pair_frame::PairFrame;
pub(crate) use point::{ContactPoint, Rebound};
