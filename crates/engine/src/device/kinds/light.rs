//! Devices that send or sense light.

use super::settling::Settling;
use crate::DVec2;
use crate::common::{ObjectId, Window, first_time, first_time_of_all, setters};
use serde::{Deserialize, Serialize};

use crate::device::behaviour::{Device, Needs, Stimulus};
use crate::device::host::Host;

/// Sends a beam while it has no inputs or any of them is on. Its output says whether it does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Laser {
    pub(in crate::device) direction: DVec2,
    pub(in crate::device) frequency: f64,
    pub(in crate::device) deadly: bool,
    pub(in crate::device) range: f64,
    pub(in crate::device) height: Option<f64>,
}

impl Laser {
    /// A deadly red beam of 80 m, along its own axes.
    pub fn new(direction: impl Into<DVec2>) -> Self {
        Self {
            direction: direction.into(),
            frequency: 0.5,
            deadly: true,
            range: 80.0,
            height: None,
        }
    }

    setters! {
        /// The beam's frequency in the laser's frame, as a multiple of green's.
        frequency: f64;
        /// Whether it kills the player.
        deadly: bool;
        /// How far the beam goes.
        range: f64;
        /// Makes the beam low: a player who jumps higher than this passes over it.
        height: f64 => Some;
    }
}

impl Device for Laser {
    fn needs(&self) -> Needs {
        let positive = vec![
            ("direction", self.direction.length()),
            ("colour", self.frequency),
            ("range", self.range),
            ("beam_height", self.height.unwrap_or(1.0)),
        ];
        Needs { positive, ..Needs::default() }
    }

    fn react(&mut self, _: Stimulus, host: &mut Host) {
        if host.is_on() != host.is_powered() {
            host.set(host.is_powered());
            host.set_beam(host.is_on().then_some(self));
        }
    }
}

/// Shines while it is on. Without inputs the player switches it; with them it follows them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lamp {
    frequency: f64,
    on: bool,
}

impl Lamp {
    /// A lamp that starts lit, with this multiple of green's frequency.
    pub fn new(frequency: f64) -> Self {
        Self { frequency, on: true }
    }

    setters! {
        /// Whether it starts lit.
        on: bool;
    }
}

impl Device for Lamp {
    fn needs(&self) -> Needs {
        Needs { is_usable: true, positive: vec![("colour", self.frequency)], ..Needs::default() }
    }

    fn react(&mut self, stimulus: Stimulus, host: &mut Host) {
        host.shine(self.frequency);
        self.on ^= stimulus == Stimulus::Used;
        host.set(if host.inputs().is_empty() { self.on } else { host.is_powered() });
    }
}

/// Is on while it receives light within a band: a beam that hits it, or the light of one object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sensor {
    band: Window,
    watch: Option<String>,
    latch: bool,
    settle: Option<f64>,
    #[serde(skip)]
    settling: Settling,
}

impl Sensor {
    /// A sensor for beams whose frequency in its own frame lies in `band`.
    pub fn new(band: Window) -> Self {
        Self { band, watch: None, latch: false, settle: None, settling: Settling::default() }
    }

    setters! {
    /// Looks at this object instead of waiting for a beam.
    watch: String => Some;
        /// How long the light must last without a break, on its own clock.
        settle: f64 => Some;
        /// Whether it stays on for good.
        latch: bool;
    }

    /// Whether the light of any of these objects is in its band. Asks to look again when that may have changed.
    fn look_at_all(&self, watched: &[ObjectId], host: &mut Host) -> bool {
        let looks = watched.iter().map(|&id| self.look_at(id, host));
        let (is_on, next) =
            looks.fold((false, f64::INFINITY), |all, one| (all.0 | one.0, all.1.min(one.1)));
        host.follow(watched, next);
        is_on
    }

    /// Whether an object's light is in its band, and the world time at which that changes.
    fn look_at(&self, watched: ObjectId, host: &Host) -> (bool, f64) {
        let watch = host.watch();
        let span = watch.span(watched.0);
        let looks = [0, 1, 2].map(|which| {
            let watch = &watch;
            move |time| watch.colour_within(watched.0, self.band, time)[which]
        });
        let is_on = looks.iter().all(|look| look(span.0).holds());
        let next = match is_on {
            true => looks.iter().fold(span.1, |first, look| {
                first_time((span.0, first), |time| look(time).negated()).time()
            }),
            false => first_time_of_all(span, &[&looks[0], &looks[1], &looks[2]]).time(),
        };
        (is_on, next)
    }
}

impl Device for Sensor {
    fn needs(&self) -> Needs {
        Needs {
            band: self.band,
            positive: self.settle.map(|settle| ("settle", settle)).into_iter().collect(),
            names: self.watch.iter().map(|name| ("watch", name.clone())).collect(),
            ..Needs::default()
        }
    }

    fn react(&mut self, _: Stimulus, host: &mut Host) {
        let is_lit = match host.named(0) {
            _ if self.latch && host.is_on() => return,
            Some(watched) => self.look_at_all(&host.stand_ins(watched), host),
            None => host.beams().into_iter().any(|frequency| self.band.contains(frequency)),
        };
        let is_on = self.settle.map_or(is_lit, |settle| self.settling.update(host, is_lit, settle));
        host.set(is_on);
    }
}

/// Shoots a deadly flash at the player as it sees it, while it has no inputs or any of them is on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turret {
    period: f64,
    range: f64,
    lead: bool,
}

impl Default for Turret {
    fn default() -> Self {
        Self { period: 1.0, range: 40.0, lead: false }
    }
}

impl Turret {
    setters! {
        /// The time between shots, on its own clock; 1 s by default.
        period: f64;
        /// How far it sees; 40 m by default.
        range: f64;
        /// Whether it aims where its target will be if it keeps the velocity that is seen.
        lead: bool;
    }
}

impl Device for Turret {
    fn needs(&self) -> Needs {
        Needs { positive: vec![("period", self.period), ("range", self.range)], ..Needs::default() }
    }

    fn react(&mut self, stimulus: Stimulus, host: &mut Host) {
        host.set(host.is_powered());
        if matches!(stimulus, Stimulus::Start | Stimulus::Alarm) {
            host.alarm_after(self.period);
        }
        if stimulus != Stimulus::Alarm || !host.is_on() {
            return;
        }
        let sightings: Vec<_> =
            host.pilots().into_iter().filter_map(|pilot| host.see(pilot)).collect();
        let nearest = sightings
            .into_iter()
            .filter(|seen| {
                seen.position.length() <= self.range && host.has_clear_line(seen.position)
            })
            .min_by(|a, b| a.position.length().total_cmp(&b.position.length()));
        let Some(seen) = nearest else { return };
        // The light left at  -|x|/c,  so a shot meets the target after a further
        //   2 (|x| + x.b) / (1 - b^2)  of its flight.
        let beta = if self.lead { seen.velocity / host.c() } else { DVec2::ZERO };
        let flight = 2.0 * (seen.position.length() + seen.position.dot(beta))
            / (1.0 - beta.length_squared());
        host.fire(seen.position + beta * flight, &Laser::new(DVec2::X).range(3.0 * self.range));
    }
}
