//! A client's world time. It runs ahead of the room's by as long as an input takes to get there.

use std::collections::VecDeque;

/// The estimate is from this many frames.
const FRAMES: usize = 45;
/// It is corrected by running at most this much faster or slower, unless it is this many seconds off.
const SLEW: f64 = 0.1;
const LOST: f64 = 1.0;
/// For the time between an input and its sending.
const SLACK: f64 = 0.01;

#[derive(Clone, Debug)]
pub struct Clock {
    /// Each frame's time, less the local time at which it came.
    offsets: VecDeque<f64>,
    pub round_trip: f64,
    offset: f64,
    last: f64,
}

impl Clock {
    pub fn new(time: f64, now: f64, round_trip: f64) -> Self {
        Self {
            offsets: [time - now].into(),
            round_trip,
            offset: time - now + round_trip + SLACK,
            last: now,
        }
    }

    pub fn note_frame(&mut self, time: f64, now: f64) {
        // The local clock has leapt, or stood still while the machine slept.
        if self.offsets.back().is_some_and(|last| time - now - last > LOST) {
            self.offsets.clear();
        }
        self.offsets.push_back(time - now);
        self.offsets.drain(..self.offsets.len().saturating_sub(FRAMES));
    }

    /// The world time at the local time `now`.
    pub fn read(&mut self, now: f64) -> f64 {
        let wanted = self.offsets.iter().copied().fold(f64::NEG_INFINITY, f64::max)
            + self.round_trip
            + SLACK;
        let (error, most) = (wanted - self.offset, SLEW * (now - self.last).max(0.0));
        self.offset += if error.abs() > LOST { error } else { error.clamp(-most, most) };
        self.last = self.last.max(now);
        self.last + self.offset
    }
}
