//! Devices that measure something, and turn on when it is within a range.

use super::mechanism::zone_needs;
use super::settling::Settling;
use crate::DVec2;
use crate::body::{BodyId, Role};
use crate::common::{Found, Look, ObjectId, Window, first_time_of_all, setters};
use crate::device::behaviour::{Device, Needs, Stimulus};
use crate::device::host::Host;
use crate::device::watch::Watch;
use crate::spacetime::Moment;
use serde::{Deserialize, Serialize};

/// Turns on for good when its key is in its zone and meets all its conditions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lock {
    /// `None` for either pilot.
    key: Option<String>,
    with: Option<String>,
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
        Self { key: None, with: None, zone: 2.0, age: open, lag: open, angle: open, band: open }
    }

    setters! {
            /// The radius of its zone.
            zone: f64;
            /// An object that must be in its zone together with the key, and takes the lock's place in `lag` and `angle`.
    with: String => Some;
    /// What the key's clock must read.
            age: Window;
            /// By how much the key's clock must be behind the lock's.
            lag: Window;
            /// By how much the key's axes must be turned against the lock's, from -pi to pi.
            angle: Window;
            /// The frequency at which the key's light must arrive.
            band: Window;
        }

    /// When a key that stays in its zone first meets all its conditions. It is compared with `standard`.
    fn first_fit(&self, [standard, key]: [BodyId; 2], watch: &Watch) -> Found {
        let (bodies, c) = (watch.bodies, watch.bodies.c());
        let moments = |time| [standard, key].map(|id| bodies[id].at(time, c));
        let smooth = |time| bodies.pace(standard, time).against(bodies.pace(key, time)).steady_for;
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
        let mut needs = zone_needs(self.zone, ("key", self.key.as_ref()));
        needs.names.extend(self.with.clone().map(|with| ("with", with)));
        needs
    }

    fn react(&mut self, _: Stimulus, host: &mut Host) {
        let key = host.named(0).filter(|_| self.key.is_some());
        let with = host.named(usize::from(self.key.is_some()));
        let is_inside = |id: &ObjectId| host.visitors().contains(id);
        let mut inside = key.map_or_else(|| host.pilots(), |key| host.stand_ins(key));
        inside.retain(is_inside);
        let mut others = with.map_or(Vec::new(), |with| host.stand_ins(with));
        others.retain(is_inside);
        let own = with.is_none().then_some(host.watch().body);
        let pairs = others.iter().map(|other| other.0).chain(own).flat_map(|standard| {
            inside.iter().map(move |key| [standard, key.0]).filter(|pair| pair[0] != pair[1])
        });
        let fits: Vec<_> = pairs
            .filter(|_| !host.is_on())
            .map(|pair| self.first_fit(pair, &host.watch()))
            .collect();
        if fits.is_empty() {
            return;
        }
        inside.extend(others);
        host.set(fits.contains(&Found::At(host.watch().bodies.now())));
        if !host.is_on() {
            host.follow(&inside, fits.into_iter().map(Found::time).fold(f64::INFINITY, f64::min));
        }
    }
}

/// Weighs the loose things in its zone: their energy in its own frame, over `c^2`. So heat, spin and motion all
/// count. It is on once the weight has stayed within its range for a while.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    weight: Window,
    zone: f64,
    settle: f64,
    latch: bool,
    #[serde(skip)]
    settling: Settling,
}

impl Scale {
    /// A scale that wants this range of kilograms for 1 s, in a zone of 2 m.
    pub fn new(weight: Window) -> Self {
        Self { weight, zone: 2.0, settle: 1.0, latch: false, settling: Settling::default() }
    }

    setters! {
        /// The radius of its zone.
        zone: f64;
        /// How long the weight must stay in range, on its own clock.
        settle: f64;
        /// Whether it stays on for good.
        latch: bool;
    }
}

impl Device for Scale {
    fn needs(&self) -> Needs {
        let mut needs = zone_needs(self.zone, ("", None));
        needs.positive.push(("settle", self.settle));
        needs
    }

    fn react(&mut self, _: Stimulus, host: &mut Host) {
        let (Watch { bodies, body, .. }, visitors) = (host.watch(), host.visitors().to_vec());
        let (now, mut weight, mut steady_for) = (bodies.now(), 0.0, f64::INFINITY);
        let is_loose = |id: &&ObjectId| {
            !bodies.is_piloted(id.0) && !matches!(bodies[id.0].role, Role::Carried | Role::Lifted)
        };
        for &ObjectId(id, _) in visitors.iter().filter(is_loose) {
            let velocity = bodies.moment(id).frame.velocity.relative_to(host.frame().velocity);
            weight += bodies.rest_mass(id) * velocity.gamma();
            steady_for =
                steady_for.min(bodies.pace(body, now).against(bodies.pace(id, now)).steady_for);
        }
        host.show(weight);
        host.follow(&visitors, crate::common::time_after(now, steady_for));
        let has_settled = self.settling.update(host, self.weight.contains(weight), self.settle);
        host.set(has_settled || (self.latch && host.is_on()));
    }
}

/// Finds how long after its first input its second last turned on, in its own frame: it allows for the time that
/// the light of each took to come. It is on while that gap is within its range.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judge {
    gap: Window,
    latch: bool,
    /// For each input, whether it is on, and the judge's time at which it last turned on.
    #[serde(skip)]
    heard: [(bool, Option<f64>); 2],
}

impl Judge {
    /// A judge that wants a gap within this range of seconds.
    pub fn new(gap: Window) -> Self {
        Self { gap, latch: false, heard: Default::default() }
    }

    setters! {
        /// Whether it stays on for good.
        latch: bool;
    }
}

impl Device for Judge {
    fn needs(&self) -> Needs {
        Needs { compares_two_inputs: true, ..Needs::default() }
    }

    fn react(&mut self, _: Stimulus, host: &mut Host) {
        for (input, (was_on, time)) in self.heard.iter_mut().enumerate() {
            let is_on = host.inputs().get(input) == Some(&true);
            if is_on && !*was_on {
                *time = host.time_of_signal(input);
            }
            *was_on = is_on;
        }
        if let [(_, Some(first)), (_, Some(second))] = self.heard {
            host.show(second - first);
            host.set(self.gap.contains(second - first) || (self.latch && host.is_on()));
        }
    }
}
