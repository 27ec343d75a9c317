//! Devices that only turn inputs, or their own time, into an output.

use crate::common::setters;
use crate::device::behaviour::{Device, Needs, Stimulus};
use crate::device::host::Host;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// Answers its inputs at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Gate {
    /// On while all are on.
    And,
    /// On while any is on.
    Or,
    /// On while none is on.
    Not,
}

impl Device for Gate {
    fn react(&mut self, _: Stimulus, host: &mut Host) {
        let (any_on, any_off) = (host.count_on() > 0, host.count_on() < host.inputs().len());
        host.set(match self {
            Self::And => any_on && !any_off,
            Self::Or => any_on,
            Self::Not => !any_on,
        });
    }
}

/// Turns on with its first input and stays on, until any other input turns it off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Latch;

impl Device for Latch {
    fn react(&mut self, _: Stimulus, host: &mut Host) {
        if let Some(&set) = host.inputs().first() {
            host.set((set || host.is_on()) && host.count_on() == usize::from(set));
        }
    }
}

/// Repeats whether any input is on, later by its own clock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Delay {
    duration: f64,
    #[serde(skip)]
    waiting: VecDeque<(f64, bool)>,
}

impl Delay {
    /// A delay of `duration` seconds.
    pub fn new(duration: f64) -> Self {
        Self { duration, waiting: VecDeque::new() }
    }
}

impl Device for Delay {
    fn needs(&self) -> Needs {
        Needs { positive: vec![("duration", self.duration)], ..Needs::default() }
    }

    fn react(&mut self, stimulus: Stimulus, host: &mut Host) {
        match stimulus {
            Stimulus::Signal => {
                self.waiting.push_back((host.tau() + self.duration, host.count_on() > 0))
            }
            Stimulus::Alarm => {
                if let Some((_, on)) = self.waiting.pop_front() {
                    host.set(on);
                }
            }
            _ => return,
        }
        if let Some(next) = self.waiting.front() {
            host.alarm_at(next.0);
        }
    }
}

/// Is on between two readings of its own clock, once or in every period.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    from: f64,
    until: f64,
    period: f64,
    /// The number of its next change. The change 0 is at `from`, and the even ones turn it on.
    #[serde(skip)]
    next: f64,
}
impl Clock {
    /// A clock that turns on at the reading `from`, and stays on.
    pub fn new(from: f64) -> Self {
        Self { from, until: f64::INFINITY, period: f64::INFINITY, next: 0.0 }
    }

    /// The reading at which the change with this number comes.
    fn reading_of(&self, change: f64) -> f64 {
        let (laps, first) = (
            (0.5 * change).floor(),
            if change.rem_euclid(2.0) == 0.0 { self.from } else { self.until },
        );
        if laps == 0.0 { first } else { first + laps * self.period }
    }

    setters! { /// The reading at which it turns off again.
        until: f64;
        /// Both readings come round again after this long.
        period: f64;
    }
}

impl Device for Clock {
    fn needs(&self) -> Needs {
        let spare =
            if self.period.is_finite() { self.period - (self.until - self.from) } else { 1.0 };
        Needs {
            positive: vec![
                ("until", (self.until - self.from).min(1.0)),
                ("period", spare.max(-1.0)),
            ],
            ..Needs::default()
        }
    }

    fn react(&mut self, stimulus: Stimulus, host: &mut Host) {
        match stimulus {
            Stimulus::Start => {
                self.next = if self.period.is_finite() {
                    2.0 * (((host.tau() - self.from) / self.period).floor() - 1.0)
                } else {
                    0.0
                };
                // The bound is for a period too short for the digits of `from`.
                for _ in 0..6 {
                    self.next += f64::from(self.reading_of(self.next) <= host.tau());
                }
            }
            Stimulus::Alarm => self.next += 1.0,
            _ => return,
        }
        host.set(self.next.rem_euclid(2.0) == 1.0);
        host.alarm_at(self.reading_of(self.next));
    }
}
