//! How much of one track has been sent to one connection. Each entry is held back until its light is
//! about to reach the player.

use super::track::{Observer, Track};
use super::track_store::TrackStore;
use crate::protocol::{Millis, Record, SendReason, StateChange, TrackId, TrackKind, millis};
use propertime::Event;

#[derive(Debug)]
pub struct Cursor {
    pub id: TrackId,
    pub has_entered: bool,
    serial: u64,
    reason: SendReason,
    /// The sequence numbers of the next keyframe, state change and snapped link to send.
    keyframe: u64,
    change: u64,
    snapped: usize,
    /// No unsent entry's light arrives before this event's. Until that is due, the track need not be
    /// read.
    next: Event,
    /// The seconds that light takes to cross the body's bounding radius.
    crossing_time: f64,
}

impl Cursor {
    /// Starts at the keyframe that the observer sees now, allowing for a large body's far side, which is
    /// seen at an earlier time.
    pub fn new(id: TrackId, track: &Track, reason: SendReason, observer: &Observer) -> Self {
        let crossing_time = track.reach / observer.spacetime.c();
        let keyframe = track.keyframes.latest(|event| {
            observer.arrives_within(event, -2.0 * crossing_time - track.afterglow())
        });
        let (change, next) =
            (track.changes.latest(|event| observer.arrives_within(event, 0.0)), observer.at);
        Self {
            id,
            has_entered: false,
            serial: track.serial,
            reason,
            keyframe,
            change,
            snapped: 0,
            next,
            crossing_time,
        }
    }

    pub fn track<'c>(&self, tracks: &'c TrackStore) -> Option<&'c Track> {
        tracks.get(self.id).filter(|track| track.serial == self.serial)
    }

    /// Whether [`send_due`](Self::send_due) may have something to send.
    #[inline]
    pub fn is_due(&self, observer: &Observer, margin: f64) -> bool {
        observer.arrives_within(self.next, margin + self.crossing_time)
    }

    #[inline]
    pub fn prefetch(&self, tracks: &TrackStore) {
        if let Some(track) = self.track(tracks) {
            [self.keyframe, self.keyframe + 1]
                .into_iter()
                .for_each(|keyframe| track.keyframes.prefetch(keyframe));
            track.changes.prefetch(self.change);
        }
    }

    /// Appends to `records` each unsent entry whose light, from the body's nearest point, reaches the
    /// player within `margin` seconds. Keyframes are made relative to `time` and `centre`.
    #[inline]
    pub fn send_due(
        &mut self,
        tracks: &TrackStore,
        observer: &Observer,
        margin: f64,
        (time, centre): (Millis, [i64; 2]),
        records: &mut Vec<Record>,
    ) {
        let margin = margin + self.crossing_time;
        let is_due = |event| observer.arrives_within(event, margin);
        let Some(track) = self.track(tracks) else { return };
        // The level's initial state is in its file, so sending it early reveals nothing.
        let is_known = |event: Event| event.time == 0.0 && matches!(track.kind, TrackKind::Part(_));
        (self.keyframe, self.change) =
            (self.keyframe.max(track.keyframes.first), self.change.max(track.changes.first));
        while let Some(&(_, (mut keyframe, tau))) =
            track.keyframes.get(self.keyframe).filter(|entry| is_due(entry.0) || is_known(entry.0))
        {
            keyframe = keyframe.toggle_relative(time, centre);
            records.push(match std::mem::replace(&mut self.has_entered, true) {
                true => Record::Keyframe(self.id, keyframe),
                false => Record::Enter(self.id, track.kind, self.reason, keyframe.with_tau(tau)),
            });
            self.keyframe += 1;
        }
        let mut push_change = |event: Event, change| {
            records.push(Record::StateChange(
                self.id,
                time.saturating_sub(millis(event.time)),
                change,
            ))
        };
        while let Some(&(event, change)) =
            track.changes.get(self.change).filter(|entry| self.has_entered && is_due(entry.0))
        {
            push_change(event, change);
            self.change += 1;
        }
        while let Some(&(event, link)) =
            track.snapped.get(self.snapped).filter(|entry| self.has_entered && is_due(entry.0))
        {
            push_change(event, StateChange::Snapped(link));
            self.snapped += 1;
        }
        let waiting = [
            track.keyframes.get(self.keyframe).map(|entry| entry.0),
            track.changes.get(self.change).map(|entry| entry.0),
            track.snapped.get(self.snapped).map(|entry| entry.0),
        ];
        let present = track.present.frame.origin;
        let later =
            if track.ended.is_some() { Event { time: f64::INFINITY, ..present } } else { present };
        self.next =
            waiting.into_iter().flatten().min_by(|a, b| a.time.total_cmp(&b.time)).unwrap_or(later);
    }
}
