//! The built-in devices.

mod light;
mod logic;
mod mechanism;

pub use light::{Lamp, Laser, Sensor, Turret};
pub use logic::{Clock, Delay, Gate, Latch};
pub use mechanism::{Door, Fuse, Lock, Plate, Platform, Switch, Trigger, When};
