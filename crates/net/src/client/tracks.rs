//! What a client has been told of one body.

use crate::course::{Course, Line, Units};
use crate::protocol::{Kind, Millis, Note, Reason, seconds};
use propertime::{DVec2, Event};
use std::collections::VecDeque;

/// A course is kept for this many seconds after the light of its end has passed.
const LINGER: f64 = 3.0;
const MOST_ENTRIES: usize = 4096;

#[derive(Clone, Debug)]
pub struct Known {
    pub kind: Kind,
    pub reason: Reason,
    /// Each with the reading of its clock.
    courses: VecDeque<Course>,
    pub line: Option<Line>,
    pub switches: Vec<f64>,
    pub snapped: Vec<(u32, f64)>,
    pub ended: Option<f64>,
    /// How many courses have come.
    pub revision: u32,
}

impl Known {
    pub fn new(kind: Kind, reason: Reason) -> Self {
        Self {
            kind,
            reason,
            courses: VecDeque::new(),
            line: None,
            switches: Vec::new(),
            snapped: Vec::new(),
            ended: None,
            revision: 0,
        }
    }

    /// The world time from which it is known.
    pub fn since(&self) -> f64 {
        self.courses.front().map_or(f64::INFINITY, |course| seconds(course.time))
    }

    /// `here` is the player's event. Returns false for a course that is out of order.
    pub fn push(&mut self, mut course: Course, here: Event, units: &Units) -> bool {
        if self.courses.back().is_some_and(|last| last.time > course.time) || !course.is_sound() {
            return false;
        }
        match &mut self.line {
            Some(line) => course = course.with_clock(line.push(&course, DVec2::ZERO, units)),
            None => self.line = Some(Line::new(&course, DVec2::ZERO, units)),
        }
        self.courses.push_back(course);
        self.revision = self.revision.wrapping_add(1);
        let is_stale = |event: Event| {
            event.time + units.spacetime.light_time(event.position, here.position) + LINGER
                < here.time
        };
        while self.courses.len() > MOST_ENTRIES
            || self.courses.get(1).is_some_and(|next| is_stale(next.event(units)))
        {
            self.courses.pop_front();
        }
        let since = self.since();
        if let Some(line) = &mut self.line {
            line.worldline.forget_while(|event| event.time < since);
        }
        true
    }

    pub fn note(&mut self, time: Millis, note: Note) {
        match note {
            Note::Switched(is_on) if is_on != (self.switches.len() % 2 == 1) => {
                self.switches.push(seconds(time))
            }
            Note::Switched(_) => {}
            Note::Snapped(link) => self.snapped.push((link, seconds(time))),
            Note::Ended => self.ended = Some(seconds(time)),
        }
        self.switches.drain(..self.switches.len().saturating_sub(64) / 2 * 2);
        self.snapped.truncate(MOST_ENTRIES);
    }

    /// Its line, moved in space.
    pub fn shifted(&self, shift: DVec2, units: &Units) -> Option<Line> {
        let mut line = Line::new(self.courses.front()?, shift, units);
        self.courses.iter().skip(1).for_each(|course| _ = line.push(course, shift, units));
        Some(line)
    }
}
