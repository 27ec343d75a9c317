//! All that can be done to a running world, as data. A saved world holds these by their names.

use super::part::{Handle, Part};
use crate::DVec2;
use crate::common::{Groups, ObjectId, Who};
use crate::pilot::Input;
use serde::{Deserialize, Serialize};

/// Each is documented at the method of `World` that makes it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Edit {
    Spawn(Part),
    Remove(Handle),
    Change(ObjectId, Change),
    SetUserData(ObjectId, u128),
    Steer(ObjectId, Input),
    Input(Who, f64, Input),
    CloseInputs(Who),
    WithdrawInputs(Who, usize),
}

/// A change of one living object.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Change {
    Push(DVec2),
    Velocity(DVec2),
    Spin(f64),
    Thrust(DVec2),
    Torque(f64),
    Teleport(DVec2),
    Groups(Groups),
    Ignore(ObjectId, bool),
}
