//! What the engine keeps for one device.

use super::behaviour::{Device, Needs};
use super::schedule::Signal;
use crate::Event;
use crate::body::BodyId;
use crate::common::ObjectId;
use crate::spacetime::Spacetime;
use std::collections::{BTreeSet, VecDeque};

/// A device with its state.
#[derive(Clone, Debug)]
pub struct DeviceState {
    pub body: BodyId,
    /// `None` during a call of its `react`, and once it has been freed.
    pub device: Option<Box<dyn Device>>,
    pub needs: Needs,
    /// The objects in `needs.names`.
    pub named: Vec<ObjectId>,
    /// The devices that are its inputs.
    pub sources: Vec<BodyId>,
    /// The devices that have it as an input, each with the number of that input.
    pub(super) listeners: Vec<(usize, usize)>,
    /// For each input, the signals on their way. None can overtake another.
    pub(super) in_flight: Vec<VecDeque<Signal>>,
    /// Each input's value, as light has last brought it.
    pub inputs: Vec<bool>,
    /// How many of those are on.
    pub count_on: usize,
    /// The world time of the next arrival at each input that awaits one, as bits, with that input.
    pub(super) arrivals: BTreeSet<(u64, usize)>,
    /// The batch of the change log in which its own course last changed, when those were worked out.
    pub(super) course: u64,
    /// How many devices are wired together with it, however indirectly.
    pub(super) circuit_size: u32,
    /// The world time at which it has asked to look again at what it follows.
    pub wakes: f64,
    /// Each change of its output, with the reading of its clock and the event. The output starts off,
    /// and alternates.
    pub changes: Vec<(f64, Event)>,
    /// How many earlier changes have been dropped from `changes`; an even number.
    pub dropped_changes: u64,
    /// The reading of its clock at which its alarm rings.
    pub alarm: f64,
    /// The readings of its clock at the start and the end of a countdown that is shown.
    pub countdown: Option<(f64, f64)>,
    /// The latest values that it has shown, each with the reading of its clock from which it holds.
    pub readings: VecDeque<(f64, f64)>,
    /// The frequency of its light, if it is a lamp.
    pub frequency: Option<f64>,
    /// The objects in its zone, in order of id.
    pub visitors: Vec<ObjectId>,
    /// The world time at which to check its zone again.
    pub next_zone_check: f64,
}

impl DeviceState {
    pub(super) fn new(body: BodyId, device: &(dyn Device + 'static)) -> Self {
        Self {
            body,
            device: Some(dyn_clone::clone_box(device)),
            needs: device.needs(),
            named: Vec::new(),
            sources: Vec::new(),
            listeners: Vec::new(),
            in_flight: Vec::new(),
            inputs: Vec::new(),
            count_on: 0,
            arrivals: BTreeSet::new(),
            course: 0,
            circuit_size: 1,
            wakes: f64::INFINITY,
            changes: Vec::new(),
            dropped_changes: 0,
            alarm: f64::INFINITY,
            countdown: None,
            readings: VecDeque::new(),
            frequency: None,
            visitors: Vec::new(),
            next_zone_check: f64::INFINITY,
        }
    }

    /// Its output as light has brought it to an event.
    pub fn is_heard_on(&self, spacetime: &Spacetime, at: Event) -> bool {
        self.changes_heard(spacetime, at) % 2 == 1
    }

    /// How many of its `changes` light has brought to an event.
    pub(super) fn changes_heard(&self, spacetime: &Spacetime, at: Event) -> usize {
        let has_arrived = |(_, sent): &(f64, Event)| {
            sent.time <= 0.0
                || sent.time + spacetime.light_time(sent.position, at.position) <= at.time
        };
        self.changes.partition_point(has_arrived)
    }

    pub fn is_on(&self) -> bool {
        self.changes.len() % 2 == 1
    }

    /// Its output when its clock read `tau`. What it is set to at the start, it has been for ever.
    pub fn was_on(&self, tau: f64) -> bool {
        self.changes.partition_point(|change| change.0 <= tau.max(0.0)) % 2 == 1
    }
}
