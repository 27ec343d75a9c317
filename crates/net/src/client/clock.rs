//! Clock synchronisation. A client's world time runs ahead of the room's by as long as an input takes to
//! get there.

use std::collections::VecDeque;

/// The offset is estimated from the least delayed of this many recent frames.
const WINDOW: usize = 45;
/// The clock is corrected by running faster or slower by at most this fraction.
const MAX_SLEW: f64 = 0.1;
/// An error of more than this many seconds is corrected in one jump.
const SNAP_THRESHOLD: f64 = 1.0;
/// Extra seconds of lead, to cover the wait between an input and its sending.
const SLACK: f64 = 0.01;

#[derive(Clone, Debug)]
pub struct Clock {
    /// For each recent frame, its world time minus the local time of its arrival.
    offsets: VecDeque<f64>,
    pub round_trip: f64,
    /// World time minus local time, as currently applied.
    offset: f64,
    /// The local time of the latest reading.
    last_read: f64,
}

impl Clock {
    pub fn new(time: f64, now: f64, round_trip: f64) -> Self {
        Self {
            offsets: [time - now].into(),
            round_trip,
            offset: time - now + round_trip + SLACK,
            last_read: now,
        }
    }

    pub fn record_frame(&mut self, time: f64, now: f64) {
        // The local clock has leapt, or stood still while the machine slept.
        if self.offsets.back().is_some_and(|last| time - now - last > SNAP_THRESHOLD) {
            self.offsets.clear();
        }
        self.offsets.push_back(time - now);
        self.offsets.drain(..self.offsets.len().saturating_sub(WINDOW));
    }

    /// The world time at the local time `now`.
    pub fn read(&mut self, now: f64) -> f64 {
        let wanted = self.offsets.iter().copied().fold(f64::NEG_INFINITY, f64::max)
            + self.round_trip
            + SLACK;
        let (error, max_step) = (wanted - self.offset, MAX_SLEW * (now - self.last_read).max(0.0));
        self.offset +=
            if error.abs() > SNAP_THRESHOLD { error } else { error.clamp(-max_step, max_step) };
        self.last_read = self.last_read.max(now);
        self.last_read + self.offset
    }
}
