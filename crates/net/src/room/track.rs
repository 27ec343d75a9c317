//! What a room has published of one body, and where that body has been.

use super::log::Log;
use super::stride::{STRIDE_STEPS, Stride};
use crate::areas::Circle;
use crate::course::{Course, Line, Units};
use crate::protocol::{Kind, Millis, Note, TrackId, millis, seconds};
use propertime::shared::{Part, PartId};
use propertime::spacetime::{Drive, FourVelocity, Moment, Spacetime};
use propertime::{DVec2, Event};

/// Seconds of the past that are kept. What is farther off than light goes in this time is not seen.
pub const HISTORY: f64 = 30.0;
/// Seconds between samples.
pub const SAMPLING: f64 = super::TICKS_PER_SAMPLE as f64 / super::TICKS_PER_SECOND as f64;
/// A flash is drawn for this long after it has been seen.
pub const AFTERGLOW: f64 = 0.3;
/// A published line may stray by this many quanta, this part of c and these seconds of its clock.
const STRAY: (f64, f64, f64) = (4.0, 0.03, 0.015);

/// A player's place and time, from which light is reckoned.
#[derive(Clone, Copy)]
pub struct Eye<'s> {
    pub at: Event,
    pub spacetime: &'s Spacetime,
}

impl Eye<'_> {
    /// The seconds until the light of an event gets to this place; negative once it has passed.
    #[inline]
    pub fn wait_for(&self, event: Event) -> f64 {
        let delay = match self.spacetime.is_flat() {
            true => event.position.distance_squared(self.at.position).sqrt() / self.spacetime.c(),
            false => self.spacetime.light_time(event.position, self.at.position),
        };
        event.time + delay - self.at.time
    }

    /// Whether that wait is at most `seconds`. It needs no square root in flat spacetime.
    #[inline]
    pub fn is_within(&self, event: Event, seconds: f64) -> bool {
        if !self.spacetime.is_flat() {
            return self.wait_for(event) <= seconds;
        }
        let flown = (self.at.time + seconds - event.time) * self.spacetime.c();
        event.position.distance_squared(self.at.position) <= flown * flown.abs()
    }
}

/// What is read for every player that sees it comes first, and so lies together.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Track {
    /// Tells it from earlier tracks with the same id.
    pub serial: u64,
    pub kind: Kind,
    /// Each with the reading of the clock there.
    pub courses: Log<(Course, f64)>,
    pub notes: Log<Note>,
    pub snapped: Vec<(Event, u32)>,
    pub reach: f64,
    pub ended: Option<f64>,
    /// At the last tick and at the one before, or at its end.
    pub present: Moment,
    pub previous: DVec2,
    /// The engine's body that it follows, with the factor that gives a flash's gamma its colour.
    pub source: Option<(PartId, f64)>,
    /// With its clock, every tenth of a second.
    pub samples: Log<f64>,
    /// The number of the sample at which its last stride ended.
    strode_to: u64,
    is_on: bool,
    line: Line,
    /// The start of the latest true piece that has been looked at.
    looked_at: f64,
}

impl Track {
    pub fn new(kind: Kind, course: Course, reach: f64, units: &Units) -> Self {
        let mut line = Line::new(&course, DVec2::ZERO, units);
        let present = line.at(seconds(course.time), units);
        let (mut courses, mut samples, origin) = (Log::new(), Log::new(), present.frame.origin);
        courses.push(origin, (course, present.tau));
        // The level's own bodies were there before it began.
        if course.time == 0 && matches!(kind, Kind::Part(_)) && !course.is_light() {
            let past = (-(HISTORY / SAMPLING) as i32..0).map(|step| {
                line.worldline.at_time(f64::from(step) * SAMPLING, units.spacetime.c())
            });
            past.filter(|moment| moment.frame.origin.position.is_finite())
                .for_each(|moment| samples.push(moment.frame.origin, moment.tau));
        }
        samples.push(origin, present.tau);
        let (notes, snapped, previous) = (Log::new(), Vec::new(), origin.position);
        Self {
            kind,
            serial: 0,
            source: None,
            reach,
            courses,
            notes,
            samples,
            strode_to: 0,
            snapped,
            present,
            previous,
            ended: None,
            is_on: false,
            line,
            looked_at: origin.time,
        }
    }

    /// How a body moves at a time.
    pub fn truth(part: &Part, tint: f64, time: Millis, units: &Units) -> (Moment, Drive) {
        let piece = part.worldline.piece_at_time(seconds(time) + 1e-9);
        let (mut moment, drive) = (
            piece.moment_at(seconds(time), units.spacetime.c()),
            Drive { thrust: piece.thrust(), supported: part.is_supported },
        );
        if tint != 1.0 {
            moment.frame.velocity =
                FourVelocity::from_proper(moment.frame.velocity.proper() * tint);
        }
        (moment, drive)
    }

    /// Publishes whatever of a body's motion up to `time` its line does not foretell. Between changes of
    /// course the line drifts only slowly, so that is looked for only if `checks_drift`.
    pub fn follow(&mut self, part: &Part, time: Millis, checks_drift: bool, units: &Units) {
        let until = part.ended.map_or(time, |end| millis(end).min(time));
        let (worldline, tint) = (part.worldline, self.source.map_or(1.0, |source| source.1));
        let mut index = worldline.index_at_time(self.looked_at) + 1;
        while index < worldline.piece_count()
            && worldline.piece(index).start_time() <= seconds(until)
        {
            self.looked_at = worldline.piece(index).start_time();
            let time = millis(self.looked_at).min(until);
            self.compare(Self::truth(part, tint, time, units), time, units);
            index += 1;
        }
        let now = Self::truth(part, tint, until, units);
        if checks_drift {
            self.compare(now, until, units);
        }
        (self.previous, self.present) = (self.present.frame.origin.position, now.0);
        if std::mem::replace(&mut self.is_on, part.is_on) != part.is_on {
            self.notes.push(self.present.frame.origin, Note::Switched(part.is_on));
        }
        if part.ended.is_some() {
            self.end();
        }
    }

    fn compare(&mut self, (truth, drive): (Moment, Drive), time: Millis, units: &Units) {
        let told = self.line.at(seconds(time), units);
        let is_clock_off = (told.tau - truth.tau).abs() > STRAY.2;
        let strays = told.frame.origin.position.distance(truth.frame.origin.position)
            > STRAY.0 * units.quantum
            || told.frame.velocity.beta().distance(truth.frame.velocity.beta()) > STRAY.1
            || self.line.drive.thrust.distance(drive.thrust) > 1e-3 * drive.thrust.length()
            || is_clock_off;
        if strays && self.courses.last().is_some_and(|last| last.1.0.time <= time) {
            let mut course = Course::new(time, truth, drive, units);
            course.tau.take_if(|_| !is_clock_off);
            let tau = self.line.push(&course, DVec2::ZERO, units);
            self.courses.push(course.event(units), (course, tau));
        }
    }

    /// Moves a shot, which has no body, along its line.
    pub fn fly_to(&mut self, time: f64, units: &Units) {
        (self.previous, self.present) =
            (self.present.frame.origin.position, self.line.at(time, units));
    }

    /// Seconds for which it is drawn after its light has passed.
    pub fn lingers(&self) -> f64 {
        if self.kind == Kind::Flash { AFTERGLOW } else { 0.0 }
    }

    pub fn end(&mut self) {
        self.ended = Some(self.present.frame.origin.time);
        self.notes.push(self.present.frame.origin, Note::Ended);
    }

    pub fn sample(&mut self) {
        let now = self.present.frame.origin;
        if self.samples.last().is_some_and(|last| now.time > last.0.time) {
            self.samples.push(now, self.present.tau);
        }
    }

    /// The stride of no length that it starts with.
    pub fn first_stride(&self, id: TrackId) -> Option<Stride> {
        let (at, lingers) = (self.samples.get(0)?.0, self.lingers());
        Some(Stride { id, from: at, to: at, bend: 0.0, reach: self.reach, lingers })
    }

    /// Its next whole stride, once it has made one; or what is left at its end.
    pub fn next_stride(&mut self, id: TrackId) -> Option<Stride> {
        let steps = self.samples.next_number().saturating_sub(self.strode_to + 1).min(STRIDE_STEPS);
        if steps == 0 || (steps < STRIDE_STEPS && self.ended.is_none()) {
            return None;
        }
        let sample = |step| self.samples.get(self.strode_to + step).map(|sample| sample.0);
        let (from, to) = (sample(0)?, sample(steps)?);
        let off_line = |event: Event| {
            let share = (event.time - from.time) / (to.time - from.time);
            from.position.lerp(to.position, share).distance(event.position)
        };
        let bend = (1..steps).filter_map(sample).map(off_line).fold(0.0, f64::max);
        self.strode_to += steps;
        Some(Stride { id, from, to, bend, reach: self.reach, lingers: self.lingers() })
    }

    pub fn forget_before(&mut self, time: f64) {
        self.courses.forget_before(time);
        self.samples.forget_before(time);
        self.notes.forget_before(time);
        let now = self.present.frame.origin.time;
        self.line.worldline.forget_while(|event| event.time < now - 1.0);
    }

    /// The number of the last sample whose light had passed `ago` seconds before, or else of the first.
    /// Samples are evenly spaced, so two guesses come near, and touch far less memory than bisection.
    #[inline]
    fn last_seen(&self, eye: &Eye, ago: f64) -> u64 {
        let (samples, wait) = (&self.samples.entries, |event| eye.wait_for(event) + ago);
        let last = samples.len() - 1;
        let back =
            |from: usize, wait: f64| ((from as f64 - wait * (1.0 / SAMPLING)) as usize).min(last);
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

    /// If it is seen in one of `circles` between now and `ahead` seconds on: whether that
    /// is so at the first of those moments.
    pub fn meets(&self, eye: &Eye, ahead: f64, circles: &[Circle; 2], slack: f64) -> Option<bool> {
        let (since, reach, across) =
            (self.lingers(), self.reach + slack, self.reach / eye.spacetime.c());
        let first = self.last_seen(eye, since + across);
        let mut from = self.samples.get(first)?.0;
        let is_long_gone =
            self.ended.is_some() && eye.wait_for(self.present.frame.origin) <= -since - across;
        if is_long_gone || eye.wait_for(from) > ahead + across {
            return None;
        }
        for number in first + 1.. {
            let sample = self.samples.get(number);
            let to = sample.map_or(self.present.frame.origin, |sample| sample.0);
            if circles.iter().any(|circle| circle.touches(from.position, to.position, reach)) {
                return Some(number == first + 1);
            } else if sample.is_none() || eye.wait_for(to) > ahead + across {
                break;
            }
            from = to;
        }
        None
    }

    /// Its clock as it is seen.
    pub fn seen_age(&self, eye: &Eye) -> Option<f64> {
        let seen = self.samples.get(self.last_seen(eye, 0.0))?;
        (eye.wait_for(seen.0) <= 0.0).then_some(seen.1)
    }
}
