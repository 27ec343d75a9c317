//! Bounds the work that a second of world time can take, so that no level can hang its caller.
//!
//! Effort is counted, not timed, so a world fails at the same event on every machine. A unit is
//! roughly three nanoseconds.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The budget is a token bucket. This is its capacity: a base amount, and an amount for each body.
const RESERVE: (f64, f64) = (1e9, 300.0);
/// The bucket's refill in each second of world time: a base amount, and an amount for each body.
const INCOME: (f64, f64) = (3e8, 1e5);

/// The cost of one event.
pub const EVENT: u64 = 50;
/// The whole cost of a plain event. In a budget of events, a costlier one counts as several.
pub const PLAIN_EVENT: u64 = 200;
/// The cost of one broad-phase test.
pub const NEIGHBOUR: u64 = 3;
/// The cost of one narrow-phase test.
pub const PAIR: u64 = 60;
/// The cost of one stepped body or link in a tick.
pub const STEP: u64 = 150;
/// The cost of scheduling one device.
pub const DEVICE: u64 = 50;
/// The cost of integrating one piece of a path under gravity.
pub const CURVE: u64 = 5000;
/// The cost of one contact point in an impact.
pub const TOUCH: u64 = 500;
/// The cost of one visit of the solver to a row.
pub const ROW: u64 = 4;

#[derive(Debug, Default)]
pub struct Effort {
    /// What the current event has cost. It is atomic only so that a world can be shared between threads.
    spent: AtomicU64,
    /// How much of the reserve is used up, and at which world time.
    debt: f64,
    since: f64,
    /// What all events so far have cost.
    total: u64,
}

impl Clone for Effort {
    fn clone(&self) -> Self {
        Self { spent: AtomicU64::new(0), ..*self }
    }
}

impl Effort {
    pub fn total(&self) -> u64 {
        self.total
    }

    /// Forgets what views and other questions have spent since the last event.
    #[inline]
    pub fn begin(&mut self) {
        *self.spent.get_mut() = 0;
    }

    #[inline]
    pub fn spend(&self, units: u64) {
        self.spent.store(self.spent.load(Relaxed) + units, Relaxed);
    }

    /// Whether the current event has by itself spent so much that the world will fail.
    #[inline]
    pub fn is_exhausted(&self, bodies: usize) -> bool {
        self.spent.load(Relaxed) as f64 > RESERVE.0 + RESERVE.1 * bodies as f64
    }

    /// Books the current event, and returns whether the world is still within its limit.
    #[inline]
    pub fn account(&mut self, now: f64, bodies: usize) -> bool {
        let income =
            (now - std::mem::replace(&mut self.since, now)) * (INCOME.0 + INCOME.1 * bodies as f64);
        let spent = std::mem::take(self.spent.get_mut());
        (self.debt, self.total) =
            ((self.debt - income).max(0.0) + spent as f64, self.total + spent);
        self.debt <= RESERVE.0 + RESERVE.1 * bodies as f64
    }
}
