//! How far one body has been sent to one connection. Nothing passes here ahead of its light.

use super::chronicle::Chronicle;
use super::track::{Eye, Track};
use crate::protocol::{Kind, Millis, Note, Reason, Record, TrackId, millis};
use propertime::Event;

#[derive(Debug)]
pub struct Cursor {
    pub id: TrackId,
    pub has_entered: bool,
    serial: u64,
    reason: Reason,
    /// The numbers of the next course, note and snapped link.
    course: u64,
    note: u64,
    snapped: usize,
    /// Nothing that is still to be sent has light that comes sooner than this event's, so until that is
    /// due the track need not be read.
    next: Event,
    /// The time that light takes to cross the body's reach.
    across: f64,
}

impl Cursor {
    /// From the course that is in sight now; the far side of a large body is seen earlier still.
    pub fn new(id: TrackId, track: &Track, reason: Reason, eye: &Eye) -> Self {
        let across = track.reach / eye.spacetime.c();
        let course =
            track.courses.latest(|event| eye.is_within(event, -2.0 * across - track.lingers()));
        let (note, next) = (track.notes.latest(|event| eye.is_within(event, 0.0)), eye.at);
        Self {
            id,
            has_entered: false,
            serial: track.serial,
            reason,
            course,
            note,
            snapped: 0,
            next,
            across,
        }
    }

    pub fn track<'c>(&self, chronicle: &'c Chronicle) -> Option<&'c Track> {
        chronicle.get(self.id).filter(|track| track.serial == self.serial)
    }

    /// Whether [`release`](Self::release) may have something to send.
    #[inline]
    pub fn is_due(&self, eye: &Eye, margin: f64) -> bool {
        eye.is_within(self.next, margin + self.across)
    }

    #[inline]
    pub fn warm(&self, chronicle: &Chronicle) {
        if let Some(track) = self.track(chronicle) {
            [self.course, self.course + 1]
                .into_iter()
                .for_each(|course| track.courses.warm(course));
            track.notes.warm(self.note);
        }
    }

    /// Sends all whose light is within `margin` of the player, from the body's nearest point.
    #[inline]
    pub fn release(
        &mut self,
        chronicle: &Chronicle,
        eye: &Eye,
        margin: f64,
        (time, centre): (Millis, [i64; 2]),
        records: &mut Vec<Record>,
    ) {
        let margin = margin + self.across;
        let is_due = |event| eye.is_within(event, margin);
        let Some(track) = self.track(chronicle) else { return };
        // How a level starts is in its file, and no news.
        let is_known = |event: Event| event.time == 0.0 && matches!(track.kind, Kind::Part(_));
        (self.course, self.note) =
            (self.course.max(track.courses.first), self.note.max(track.notes.first));
        while let Some(&(_, (mut course, tau))) =
            track.courses.get(self.course).filter(|entry| is_due(entry.0) || is_known(entry.0))
        {
            course = course.mirrored(time, centre);
            records.push(match std::mem::replace(&mut self.has_entered, true) {
                true => Record::Course(self.id, course),
                false => Record::Enter(self.id, track.kind, self.reason, course.with_clock(tau)),
            });
            self.course += 1;
        }
        let mut tell = |event: Event, note| {
            records.push(Record::Note(self.id, time.saturating_sub(millis(event.time)), note))
        };
        while let Some(&(event, note)) =
            track.notes.get(self.note).filter(|entry| self.has_entered && is_due(entry.0))
        {
            tell(event, note);
            self.note += 1;
        }
        while let Some(&(event, link)) =
            track.snapped.get(self.snapped).filter(|entry| self.has_entered && is_due(entry.0))
        {
            tell(event, Note::Snapped(link));
            self.snapped += 1;
        }
        let waiting = [
            track.courses.get(self.course).map(|entry| entry.0),
            track.notes.get(self.note).map(|entry| entry.0),
            track.snapped.get(self.snapped).map(|entry| entry.0),
        ];
        let present = track.present.frame.origin;
        let later =
            if track.ended.is_some() { Event { time: f64::INFINITY, ..present } } else { present };
        self.next =
            waiting.into_iter().flatten().min_by(|a, b| a.time.total_cmp(&b.time)).unwrap_or(later);
    }
}
