//! Devices that are touched, used or in the way.

use crate::DVec2;
use crate::body::BodyId;
use crate::common::{Fate, Found, Look, ObjectId, Window, first_time_of_all, setters};
use crate::device::behaviour::{Device, Needs, Stimulus};
use crate::device::host::Host;
use crate::device::watch::Watch;
use crate::spacetime::Moment;

/// The needs of a device with a zone of radius `zone`. `name` is a setting, with the object that it
/// names, if any.
fn zone_needs(zone: f64, name: (&'static str, Option<&String>)) -> Needs {
    Needs {
        zone: Some(zone),
        positive: vec![("zone", zone)],
        names: name.1.map(|id| (name.0, id.clone())).into_iter().collect(),
        ..Needs::default()
    }
}

/// The player turns it on and off.
#[derive(Clone, Debug, Default, PartialEq)]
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
#[derive(Clone, Debug, PartialEq)]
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
#[derive(Clone, Debug, Default, PartialEq)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[derive(Clone, Debug, PartialEq)]
pub struct Fuse {
    length: f64,
    when: When,
    zone: f64,
    deadly: bool,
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

/// Turns on for good when its key is in its zone and meets all its conditions.
#[derive(Clone, Debug, PartialEq)]
pub struct Lock {
    /// `None` for either pilot.
    key: Option<String>,
    zone: f64,
    age: Window,
    lag: Window,
    angle: Window,
    band: Window,
}

impl Lock {
    /// A lock for the object `key`, which may be the player, with a zone of 2 m.
    pub fn new(key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..Self::for_pilots() }
    }

    /// A lock for the player or its twin, with a zone of 2 m.
    pub fn for_pilots() -> Self {
        let open = Window::default();
        Self { key: None, zone: 2.0, age: open, lag: open, angle: open, band: open }
    }

    setters! {
        /// The radius of its zone.
        zone: f64;
        /// What the key's clock must read.
        age: Window;
        /// By how much the key's clock must be behind the lock's.
        lag: Window;
        /// By how much the key's axes must be turned against the lock's, from -pi to pi.
        angle: Window;
        /// The frequency at which the key's light must arrive.
        band: Window;
    }

    /// When a key that stays in its zone first meets all its conditions.
    fn first_fit(&self, key: BodyId, watch: &Watch) -> Found {
        let (bodies, c) = (watch.bodies, watch.bodies.c());
        let moments = |time| [watch.body, key].map(|id| bodies[id].at(time, c));
        let smooth =
            |time| bodies.pace(watch.body, time).against(bodies.pace(key, time)).steady_for;
        let lag = |time, side: usize| {
            let [ours, theirs] = moments(time);
            let rate = |Moment { frame, .. }| {
                bodies.spacetime().chart(frame.origin.position).lapse / frame.velocity.gamma()
            };
            let gap = self.lag.gaps(ours.tau - theirs.tau)[side];
            let closing = (rate(ours) - rate(theirs)) * [1.0, -1.0][side];
            Look::smooth(gap, smooth(time).min(2.0 * gap / closing.max(0.0)))
        };
        let angle = |time, side: usize| {
            let [ours, theirs] = moments(time);
            let DVec2 { x, y } = ours.frame.axes_of(&theirs.frame).turn;
            Look::smooth(self.angle.gaps(libm::atan2(y, x))[side], smooth(time))
        };
        let has_band = self.band != Window::default();
        let colour = |time, which: usize| {
            if has_band {
                watch.colour_within(key, self.band, time)[which]
            } else {
                Look::lasting(true, 0.0)
            }
        };
        first_time_of_all(
            watch.span(key),
            &[
                &|time| bodies[key].clock_within(self.age, time, c)[1],
                &|time| bodies[key].clock_within(self.age, time, c)[0],
                &|time| lag(time, 0),
                &|time| lag(time, 1),
                &|time| angle(time, 0),
                &|time| angle(time, 1),
                &|time| colour(time, 0),
                &|time| colour(time, 1),
                &|time| colour(time, 2),
            ],
        )
    }
}

impl Device for Lock {
    fn needs(&self) -> Needs {
        zone_needs(self.zone, ("key", self.key.as_ref()))
    }

    fn react(&mut self, _: Stimulus, host: &mut Host) {
        let keys = host.named(0).map_or_else(|| host.pilots(), |key| vec![key]);
        let inside: Vec<_> = keys.into_iter().filter(|id| host.visitors().contains(id)).collect();
        if host.is_on() || inside.is_empty() {
            return;
        }
        let fits: Vec<_> = inside.iter().map(|key| self.first_fit(key.0, &host.watch())).collect();
        host.set(fits.contains(&Found::At(host.watch().bodies.now())));
        if !host.is_on() {
            host.follow(&inside, fits.into_iter().map(Found::time).fold(f64::INFINITY, f64::min));
        }
    }
}

/// Speaks, and turns on, when it is set off: each time if it is used, and else once.
#[derive(Clone, Debug, PartialEq)]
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
