//! A track: the keyframes that a room has published for one body, and samples of its past positions.

use super::log::EventLog;
use super::sweep::{SWEEP_STEPS, Sweep};
use crate::areas::Circle;
use crate::keyframe::{Keyframe, Trajectory, Units};
use crate::protocol::{Millis, StateChange, TrackId, TrackKind, millis, seconds};
use propertime::multiplayer::{Part, PartId, Pose};
use propertime::spacetime::{Drive, FourVelocity, Moment, Spacetime};
use propertime::{DVec2, Event};

/// Seconds between samples.
pub const SAMPLE_INTERVAL: f64 = super::TICKS_PER_SAMPLE as f64 / crate::TICKS_PER_SECOND as f64;
/// A flash is drawn for this long after it has been seen.
pub const AFTERGLOW: f64 = 0.3;
/// A new keyframe is published when dead reckoning is off by more than this many quanta of position,
/// this fraction of c, or these seconds of proper time.
const TOLERANCE: (f64, f64, f64) = (4.0, 0.03, 0.015);

/// A player's event, from which light delays are measured.
#[derive(Clone, Copy)]
pub struct Observer<'s> {
    pub at: Event,
    pub spacetime: &'s Spacetime,
}

impl Observer<'_> {
    /// The seconds until the light of an event gets to this place; negative once it has passed.
    #[inline]
    pub fn arrival_delay(&self, event: Event) -> f64 {
        let delay = match self.spacetime.is_flat() {
            true => event.position.distance_squared(self.at.position).sqrt() / self.spacetime.c(),
            false => self.spacetime.light_time(event.position, self.at.position),
        };
        event.time + delay - self.at.time
    }

    /// Whether `arrival_delay(event)` is at most `seconds`. This needs no square root in flat spacetime.
    #[inline]
    pub fn arrives_within(&self, event: Event, seconds: f64) -> bool {
        if !self.spacetime.is_flat() {
            return self.arrival_delay(event) <= seconds;
        }
        let flown = (self.at.time + seconds - event.time) * self.spacetime.c();
        event.position.distance_squared(self.at.position) <= flown * flown.abs()
    }
}

/// One body's replicated history. The fields that are read for every observer come first, and `repr(C)`
/// keeps them together in the cache.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Track {
    /// Distinguishes this track from earlier ones with the same id.
    pub serial: u64,
    pub kind: TrackKind,
    /// The published keyframes, each with the body's proper time.
    pub keyframes: EventLog<(Keyframe, f64)>,
    pub changes: EventLog<StateChange>,
    /// The links that have broken, each with its event.
    pub snapped: Vec<(Event, u32)>,
    /// The body's bounding radius at rest.
    pub reach: f64,
    /// The world time at which the body ceased to exist.
    pub ended: Option<f64>,
    /// The body's state at the last tick, or at its end.
    pub present: Moment,
    /// The body's position one update before `present`.
    pub previous: DVec2,
    /// The engine body that is followed; `None` for a shot. The factor scales the published `gamma v /
    /// c`, which is how a flash's colour is sent. It is 1 for other bodies.
    pub source: Option<(PartId, f64)>,
    /// The body's event and proper time, every `SAMPLE_INTERVAL`.
    pub samples: EventLog<f64>,
    /// The number of the sample at which the last sweep ended.
    swept_to: u64,
    is_on: bool,
    pose: Pose,
    /// What clients extrapolate from the published keyframes.
    trajectory: Trajectory,
    /// The start time of the latest piece of the true worldline that has been compared with
    /// `trajectory`.
    checked_until: f64,
}

impl Track {
    pub fn new(kind: TrackKind, keyframe: Keyframe, reach: f64, units: &Units) -> Self {
        let mut trajectory = Trajectory::new(&keyframe, DVec2::ZERO, units);
        let present = trajectory.at(seconds(keyframe.time), units);
        let (mut keyframes, mut samples, origin) =
            (EventLog::new(), EventLog::new(), present.frame.origin);
        keyframes.push(origin, (keyframe, present.tau));
        // The level's bodies existed before time 0, and distant players see that past.
        if keyframe.time == 0 && matches!(kind, TrackKind::Part(_)) && !keyframe.is_light() {
            let past = (-(units.history / SAMPLE_INTERVAL) as i32..0).map(|step| {
                trajectory.worldline.at_time(f64::from(step) * SAMPLE_INTERVAL, units.spacetime.c())
            });
            past.filter(|moment| moment.frame.origin.position.is_finite())
                .for_each(|moment| samples.push(moment.frame.origin, moment.tau));
        }
        samples.push(origin, present.tau);
        let (changes, snapped, previous) = (EventLog::new(), Vec::new(), origin.position);
        Self {
            kind,
            serial: 0,
            source: None,
            reach,
            keyframes,
            changes,
            samples,
            swept_to: 0,
            snapped,
            present,
            previous,
            ended: None,
            is_on: false,
            pose: Pose::default(),
            trajectory,
            checked_until: origin.time,
        }
    }

    /// A body's true state and drive at a world time, with `gamma v / c` scaled by `gamma_scale`.
    pub fn truth(part: &Part, gamma_scale: f64, time: Millis, units: &Units) -> (Moment, Drive) {
        let piece = part.worldline.piece_at_time(seconds(time) + 1e-9);
        let (mut moment, drive) = (
            piece.moment_at(seconds(time), units.spacetime.c()),
            Drive { thrust: piece.thrust(), supported: part.is_supported },
        );
        if gamma_scale != 1.0 {
            moment.frame.velocity =
                FourVelocity::from_proper(moment.frame.velocity.proper() * gamma_scale);
        }
        (moment, drive)
    }

    /// Follows `part` up to `time`, and publishes a keyframe wherever dead reckoning goes wrong. Between
    /// pieces of the worldline the error grows slowly, so it is tested there only if `checks_drift`.
    pub fn follow(&mut self, part: &Part, time: Millis, checks_drift: bool, units: &Units) {
        let until = part.ended.map_or(time, |end| millis(end).min(time));
        let (worldline, gamma_scale) = (part.worldline, self.source.map_or(1.0, |source| source.1));
        let mut index = worldline.index_at_time(self.checked_until) + 1;
        while index < worldline.piece_count()
            && worldline.piece(index).start_time() <= seconds(until)
        {
            self.checked_until = worldline.piece(index).start_time();
            let time = millis(self.checked_until).min(until);
            self.publish_if_off(part, Self::truth(part, gamma_scale, time, units), time, units);
            index += 1;
        }
        let now = Self::truth(part, gamma_scale, until, units);
        if checks_drift {
            self.publish_if_off(part, now, until, units);
        }
        (self.previous, self.present) = (self.present.frame.origin.position, now.0);
        if std::mem::replace(&mut self.is_on, part.is_on) != part.is_on {
            self.changes.push(self.present.frame.origin, StateChange::Switched(part.is_on));
        }
        if part.ended.is_some() {
            self.end();
        }
    }

    /// Publishes a ship's pose, if that has changed.
    pub fn strike(&mut self, pose: Pose) {
        if std::mem::replace(&mut self.pose, pose) != pose {
            self.changes.push(self.present.frame.origin, StateChange::Posed(pose));
        }
    }

    fn publish_if_off(
        &mut self,
        part: &Part,
        (truth, drive): (Moment, Drive),
        time: Millis,
        units: &Units,
    ) {
        let extrapolated = self.trajectory.at(seconds(time), units);
        let is_clock_off = (extrapolated.tau - truth.tau).abs() > TOLERANCE.2;
        let spin = part.spin_at(truth.tau).filter(|_| drive.thrust == DVec2::ZERO);
        let is_turned = |(angle, _): (f64, f64)| {
            let off = DVec2::from_angle(angle)
                .distance(DVec2::from_angle(self.trajectory.angle_at(extrapolated.tau)));
            off * part.reach > TOLERANCE.0 * units.quantum && off > 1e-3
        };
        let strays = spin.is_some_and(is_turned)
            || extrapolated.frame.origin.position.distance(truth.frame.origin.position)
                > TOLERANCE.0 * units.quantum
            || extrapolated.frame.velocity.beta().distance(truth.frame.velocity.beta())
                > TOLERANCE.1
            || self.trajectory.drive.thrust.distance(drive.thrust) > 1e-3 * drive.thrust.length()
            || is_clock_off;
        if strays && self.keyframes.last().is_some_and(|last| last.1.0.time <= time) {
            let mut keyframe = Keyframe::new(time, truth, drive, units).with_spin(spin);
            keyframe.tau.take_if(|_| !is_clock_off);
            let tau = self.trajectory.push(&keyframe, DVec2::ZERO, units);
            self.keyframes.push(keyframe.event(units), (keyframe, tau));
        }
    }

    /// Moves a shot, which has no engine body, along its trajectory.
    pub fn fly_to(&mut self, time: f64, units: &Units) {
        (self.previous, self.present) =
            (self.present.frame.origin.position, self.trajectory.at(time, units));
    }

    /// Seconds for which the body is still drawn after its light has passed.
    pub fn afterglow(&self) -> f64 {
        if self.kind == TrackKind::Flash { AFTERGLOW } else { 0.0 }
    }

    pub fn end(&mut self) {
        self.ended = Some(self.present.frame.origin.time);
        self.changes.push(self.present.frame.origin, StateChange::Ended);
    }

    pub fn sample(&mut self) {
        let now = self.present.frame.origin;
        if self.samples.last().is_some_and(|last| now.time > last.0.time) {
            self.samples.push(now, self.present.tau);
        }
    }

    /// A sweep of zero length at the first sample, so that the index knows of the body at once.
    pub fn first_sweep(&self, id: TrackId) -> Option<Sweep> {
        let (at, afterglow) = (self.samples.get(0)?.0, self.afterglow());
        Some(Sweep { id, from: at, to: at, deviation: 0.0, reach: self.reach, afterglow })
    }

    /// The next full sweep, once there are enough samples; or the remainder, if the body has ended.
    pub fn next_sweep(&mut self, id: TrackId) -> Option<Sweep> {
        let steps = self.samples.next_number().saturating_sub(self.swept_to + 1).min(SWEEP_STEPS);
        if steps == 0 || (steps < SWEEP_STEPS && self.ended.is_none()) {
            return None;
        }
        let sample = |step| self.samples.get(self.swept_to + step).map(|sample| sample.0);
        let (from, to) = (sample(0)?, sample(steps)?);
        let off_line = |event: Event| {
            let fraction = (event.time - from.time) / (to.time - from.time);
            from.position.lerp(to.position, fraction).distance(event.position)
        };
        let deviation = (1..steps).filter_map(sample).map(off_line).fold(0.0, f64::max);
        self.swept_to += steps;
        Some(Sweep { id, from, to, deviation, reach: self.reach, afterglow: self.afterglow() })
    }

    pub fn forget_before(&mut self, time: f64) {
        self.keyframes.forget_before(time);
        self.samples.forget_before(time);
        self.changes.forget_before(time);
        let now = self.present.frame.origin.time;
        self.trajectory.forget_before(now - 1.0);
    }

    /// The number of the last sample whose light had passed `ago` seconds before, or else of the first.
    /// Samples are evenly spaced, so two guesses come near, and touch far less memory than bisection.
    #[inline]
    fn last_seen(&self, observer: &Observer, ago: f64) -> u64 {
        let (samples, wait) = (&self.samples.entries, |event| observer.arrival_delay(event) + ago);
        let last = samples.len() - 1;
        let back = |from: usize, wait: f64| {
            ((from as f64 - wait * (1.0 / SAMPLE_INTERVAL)) as usize).min(last)
        };
        let guess = back(last, wait(self.present.frame.origin));
        let mut index = back(guess, wait(samples[guess].0));
        while index > 0 && wait(samples[index].0) > 0.0 {
            index -= 1;
        }
        while index < last && wait(samples[index + 1].0) <= 0.0 {
            index += 1;
        }
        self.samples.first + index as u64
    }

    /// Tests whether the body is seen within `slack` metres of `circles` in the next `ahead` seconds.
    /// Returns `Some(true)` if it is seen there now, `Some(false)` if only later, and otherwise `None`.
    pub fn seen_in(
        &self,
        observer: &Observer,
        ahead: f64,
        circles: &[Circle; 2],
        slack: f64,
    ) -> Option<bool> {
        let (since, reach, crossing_time) =
            (self.afterglow(), self.reach + slack, self.reach / observer.spacetime.c());
        let first = self.last_seen(observer, since + crossing_time);
        let mut from = self.samples.get(first)?.0;
        let is_long_gone = self.ended.is_some()
            && observer.arrival_delay(self.present.frame.origin) <= -since - crossing_time;
        if is_long_gone || observer.arrival_delay(from) > ahead + crossing_time {
            return None;
        }
        for number in first + 1.. {
            let sample = self.samples.get(number);
            let to = sample.map_or(self.present.frame.origin, |sample| sample.0);
            if circles.iter().any(|circle| circle.touches(from.position, to.position, reach)) {
                return Some(number == first + 1);
            } else if sample.is_none() || observer.arrival_delay(to) > ahead + crossing_time {
                break;
            }
            from = to;
        }
        None
    }

    /// The body's proper time as the observer sees it; `None` if no sample's light has arrived.
    pub fn seen_age(&self, observer: &Observer) -> Option<f64> {
        let seen = self.samples.get(self.last_seen(observer, 0.0))?;
        (observer.arrival_delay(seen.0) <= 0.0).then_some(seen.1)
    }
}
