//! What a room has published of one body, and where that body has been.

use crate::areas::Circle;
use crate::course::{Course, Line, Units};
use crate::protocol::{Kind, Millis, Note, millis, seconds};
use propertime::shared::{Part, PartId};
use propertime::spacetime::{Drive, FourVelocity, Moment, Spacetime};
use propertime::{DVec2, Event};
use std::collections::VecDeque;

/// Seconds of the past that are kept. What is farther off than light goes in this time is not seen.
pub const HISTORY: f64 = 30.0;
/// Seconds between samples.
pub const SAMPLING: f64 = 0.1;
/// A flash is drawn for this long after it has been seen.
pub const AFTERGLOW: f64 = 0.3;
/// A published line may stray by this many quanta, this part of c and these seconds of its clock.
const STRAY: (f64, f64, f64) = (4.0, 0.03, 0.015);

/// A list that forgets its oldest entries, while each keeps its number.
#[derive(Clone, Debug)]
pub struct Log<T> {
    entries: VecDeque<(Event, T)>,
    pub first: u64,
}

impl<T> Log<T> {
    pub fn new() -> Self {
        Self { entries: VecDeque::new(), first: 0 }
    }

    pub fn push(&mut self, event: Event, entry: T) {
        self.entries.push_back((event, entry));
    }

    pub fn get(&self, number: u64) -> Option<&(Event, T)> {
        self.entries.get(number.checked_sub(self.first)? as usize)
    }

    pub fn last(&self) -> Option<&(Event, T)> {
        self.entries.back()
    }

    /// The number of the last entry for which `holds`, or of the first if there is none. It is usually
    /// among the newest, so the search starts there.
    pub fn latest(&self, holds: impl Fn(Event) -> bool) -> u64 {
        self.first + self.entries.iter().rposition(|entry| holds(entry.0)).unwrap_or(0) as u64
    }

    /// Keeps the entry that held at `time`, and all since.
    pub fn forget_before(&mut self, time: f64) {
        while self.entries.get(1).is_some_and(|next| next.0.time < time) {
            self.entries.pop_front();
            self.first += 1;
        }
    }
}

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
}

#[derive(Clone, Debug)]
pub struct Track {
    pub kind: Kind,
    /// Tells it from earlier tracks with the same id.
    pub serial: u64,
    /// The engine's body that it follows, with the factor that gives a flash's gamma its colour.
    pub source: Option<(PartId, f64)>,
    pub reach: f64,
    /// Each with the reading of the clock there.
    pub courses: Log<(Course, f64)>,
    pub notes: Log<Note>,
    /// With its clock, every tenth of a second.
    pub samples: Log<f64>,
    pub snapped: Vec<(Event, u32)>,
    /// At the last tick and at the one before, or at its end.
    pub present: Moment,
    pub previous: DVec2,
    pub ended: Option<f64>,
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
            snapped,
            present,
            previous,
            ended: None,
            is_on: false,
            line,
            looked_at: origin.time,
        }
    }

    /// The course that a body is on at a time.
    pub fn course_of(
        part: &Part,
        tint: f64,
        time: Millis,
        units: &Units,
    ) -> (Course, Moment, Drive) {
        let piece = part.worldline.piece_at_time(seconds(time) + 1e-9);
        let (mut moment, drive) = (
            piece.moment_at(seconds(time), units.spacetime.c()),
            Drive { thrust: piece.thrust(), supported: part.is_supported },
        );
        if tint != 1.0 {
            moment.frame.velocity =
                FourVelocity::from_proper(moment.frame.velocity.proper() * tint);
        }
        (Course::new(time, moment, drive, units), moment, drive)
    }

    /// Publishes whatever of a body's motion up to `time` its line does not foretell.
    pub fn follow(&mut self, part: &Part, time: Millis, units: &Units) {
        let until = part.ended.map_or(time, |end| millis(end).min(time));
        let (worldline, tint) = (part.worldline, self.source.map_or(1.0, |source| source.1));
        let mut index = worldline.index_at_time(self.looked_at) + 1;
        while index < worldline.piece_count()
            && worldline.piece(index).start_time() <= seconds(until)
        {
            self.looked_at = worldline.piece(index).start_time();
            self.compare(
                Self::course_of(part, tint, millis(self.looked_at).min(until), units),
                units,
            );
            index += 1;
        }
        let now = Self::course_of(part, tint, until, units);
        self.compare(now, units);
        (self.previous, self.present) = (self.present.frame.origin.position, now.1);
        if std::mem::replace(&mut self.is_on, part.is_on) != part.is_on {
            self.notes.push(self.present.frame.origin, Note::Switched(part.is_on));
        }
        if part.ended.is_some() {
            self.end();
        }
    }

    fn compare(&mut self, (mut course, truth, drive): (Course, Moment, Drive), units: &Units) {
        let told = self.line.at(seconds(course.time), units);
        let is_clock_off = (told.tau - truth.tau).abs() > STRAY.2;
        let strays = told.frame.origin.position.distance(truth.frame.origin.position)
            > STRAY.0 * units.quantum
            || told.frame.velocity.beta().distance(truth.frame.velocity.beta()) > STRAY.1
            || self.line.drive.thrust.distance(drive.thrust) > 1e-3 * drive.thrust.length()
            || is_clock_off;
        if strays && self.courses.last().is_some_and(|last| last.1.0.time <= course.time) {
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

    /// Notes and returns the present event; `None` once its end has been noted.
    pub fn sample(&mut self) -> Option<Event> {
        let (last, now) = (self.samples.last()?.0, self.present.frame.origin);
        (now.time > last.time).then(|| self.samples.push(now, self.present.tau)).map(|()| now)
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
