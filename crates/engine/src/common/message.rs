//! Devices and pilots never call each other. The world carries these messages between them.

use super::outcome::Fate;
use super::roster::ObjectId;
use crate::Event;

/// From the devices to the pilots.
#[derive(Clone, Copy, Debug)]
pub enum DeviceMessage {
    /// A device's output changed at this event.
    Switched(ObjectId, Event),
    /// A device ends the level for this pilot.
    Defeat(ObjectId, Fate),
}

/// From a pilot to the devices.
#[derive(Clone, Copy, Debug)]
pub enum PilotMessage {
    /// This pilot has pressed "use". If no device is in reach, the press is handed back to it.
    Use(ObjectId),
}
