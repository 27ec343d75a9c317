//! The built-in devices.

mod gauges;
mod light;
mod logic;
mod mechanism;
mod settling;

pub use gauges::{Judge, Lock, Scale};
pub use light::{Lamp, Laser, Sensor, Turret};
pub use logic::{Clock, Delay, Gate, Latch};
pub use mechanism::{Door, Fuse, Plate, Platform, Switch, Trigger, When};
