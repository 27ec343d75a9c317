//! Devices that are touched, used or in the way.

use crate::common::{Fate, ObjectId, setters};
use crate::device::behaviour::{Device, Needs, Stimulus};
use crate::device::host::Host;
use serde::{Deserialize, Serialize};

/// The needs of a device with a zone of radius `zone`. `name` is a setting, with the object that it
/// names, if any.
pub(super) fn zone_needs(zone: f64, name: (&'static str, Option<&String>)) -> Needs {
    Needs {
        zone: Some(zone),
        positive: vec![("zone", zone)],
        names: name.1.map(|id| (name.0, id.clone())).into_iter().collect(),
        ..Needs::default()
    }
}

/// The player turns it on and off.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Switch {
    on: bool,
    hold: Option<f64>,
}

impl Switch {
    setters! {
        /// Whether it starts on.
        on: bool;
        /// Makes it a button, which turns off again after this long on its own clock.
        hold: f64 => Some;
    }
}

impl Device for Switch {
    fn needs(&self) -> Needs {
        Needs {
            is_usable: true,
            positive: vec![("hold", self.hold.unwrap_or(1.0))],
            ..Needs::default()
        }
    }

    fn react(&mut self, stimulus: Stimulus, host: &mut Host) {
        match (stimulus, self.hold) {
            (Stimulus::Start, _) => host.set(self.on),
            (Stimulus::Used, None) => host.set(!host.is_on()),
            (Stimulus::Used, Some(hold)) => {
                host.set(true);
                host.count_down(hold);
            }
            (Stimulus::Alarm, _) => host.set(false),
            _ => {}
        }
    }
}

/// Is on while something stands in its zone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plate {
    zone: f64,
    by: Option<String>,
    hold: Option<f64>,
    latch: bool,
}

impl Plate {
    /// A plate whose zone has this radius.
    pub fn new(zone: f64) -> Self {
        Self { zone, by: None, hold: None, latch: false }
    }

    setters! {
        /// Only this object counts.
        by: String => Some;
        /// Makes it give one pulse of this length, on its own clock, for each object that enters.
        hold: f64 => Some;
        /// Whether it stays on for good.
        latch: bool;
    }
}

impl Device for Plate {
    fn needs(&self) -> Needs {
        let mut needs = zone_needs(self.zone, ("by", self.by.as_ref()));
        needs.positive.extend(self.hold.map(|hold| ("hold", hold)));
        needs
    }

    fn react(&mut self, stimulus: Stimulus, host: &mut Host) {
        let counts = |id: &ObjectId| host.named(0).is_none_or(|only| host.counts_as(*id, only));
        match (stimulus, self.hold) {
            _ if self.latch && host.is_on() => {}
            (Stimulus::Entered(id), Some(hold)) if counts(&id) => {
                host.set(true);
                host.count_down(hold);
            }
            (Stimulus::Alarm, _) => host.set(false),
            (_, None) => host.set(host.visitors().iter().any(counts)),
            _ => {}
        }
    }
}

/// Lets things through while any input is on. Its output says whether it is open. Like any rigid
/// body it answers as a whole, when the signal reaches its centre.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Door {
    invert: bool,
    deadly: bool,
}

impl Door {
    setters! {
        /// Makes it open until an input shuts it.
        invert: bool;
        /// Whether shutting on a pilot, or on its load, loses the level.
        deadly: bool;
    }
}

impl Device for Door {
    fn react(&mut self, _: Stimulus, host: &mut Host) {
        let is_open = (host.count_on() > 0) != self.invert;
        if self.deadly && host.is_on() && !is_open {
            for pilot in host.pilots() {
                if host.overlaps(pilot) {
                    host.defeat(pilot, Fate::Crushed);
                }
            }
        }
        host.set(is_open);
        host.set_passable(is_open);
    }
}

/// Holds its object's motion back until an input turns on, if it has any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Platform;

impl Device for Platform {
    fn needs(&self) -> Needs {
        Needs { holds_motion: true, ..Needs::default() }
    }

    fn react(&mut self, _: Stimulus, host: &mut Host) {
        if host.is_powered() {
            host.set(true);
            host.start_motion();
        }
    }
}

/// What sets a fuse or a trigger off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum When {
    /// The start of the level.
    Start,
    /// A pilot coming into its zone.
    Touched,
    /// A pilot using it.
    Used,
    /// An input turning on.
    Signalled,
}

impl When {
    fn is_met(self, stimulus: Stimulus, host: &Host) -> bool {
        match (self, stimulus) {
            (Self::Start, Stimulus::Start) | (Self::Used, Stimulus::Used) => true,
            (Self::Touched, Stimulus::Entered(id)) => {
                host.pilots().into_iter().any(|pilot| host.counts_as(id, pilot))
            }
            (Self::Signalled, Stimulus::Signal) => host.is_powered(),
            _ => false,
        }
    }

    fn needs(self, zone: f64) -> Needs {
        Needs { is_usable: self == Self::Used, ..zone_needs(zone, ("", None)) }
    }
}

/// Burns for a length of its own time. Then it turns on, and its object is gone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fuse {
    length: f64,
    when: When,
    zone: f64,
    deadly: bool,
    #[serde(skip)]
    is_lit: bool,
}

impl Fuse {
    /// A fuse that is lit at the start, and burns for `length` seconds.
    pub fn new(length: f64) -> Self {
        Self { length, when: When::Start, zone: 1.5, deadly: false, is_lit: false }
    }

    setters! {
        /// What lights it.
        when: When;
        /// The radius within which it is touched, and of its blast.
        zone: f64;
        /// Whether a pilot within its blast loses.
        deadly: bool;
    }
}

impl Device for Fuse {
    fn needs(&self) -> Needs {
        let mut needs = self.when.needs(self.zone);
        needs.positive.push(("length", self.length));
        needs
    }

    fn react(&mut self, stimulus: Stimulus, host: &mut Host) {
        if stimulus == Stimulus::Alarm {
            for pilot in host.pilots() {
                if self.deadly && host.visitors().contains(&pilot) {
                    host.defeat(pilot, Fate::Hit);
                }
            }
            host.set(true);
            host.vanish();
        } else if self.when.is_met(stimulus, host) && !std::mem::replace(&mut self.is_lit, true) {
            host.count_down(self.length);
        }
    }
}

/// Speaks, and turns on, when it is set off: each time if it is used, and else once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trigger {
    when: When,
    zone: f64,
}

impl Trigger {
    /// A trigger whose zone has this radius.
    pub fn new(when: When, zone: f64) -> Self {
        Self { when, zone }
    }
}

impl Device for Trigger {
    fn needs(&self) -> Needs {
        self.when.needs(self.zone)
    }

    fn react(&mut self, stimulus: Stimulus, host: &mut Host) {
        if self.when.is_met(stimulus, host) && (self.when == When::Used || !host.is_on()) {
            host.set(true);
            host.speak();
        }
    }
}
