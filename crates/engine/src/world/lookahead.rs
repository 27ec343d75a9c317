//! The copy of a world that its last view had to run ahead, kept for the next view.

use super::World;
use std::sync::{Arc, Mutex, PoisonError};

/// A copy that has run ahead, and what says whether it still holds.
#[derive(Debug)]
pub struct Kept {
    pub copy: Arc<World>,
    /// The world's count of edits when it was made.
    pub edits: u64,
    /// The first batch of the world's change log that it has not been checked against.
    pub unchecked: u64,
    /// The world time at which a fresh one takes over, before rounding can lead it astray.
    pub expiry: f64,
}

#[derive(Debug, Default)]
pub struct Lookahead(Mutex<Option<Kept>>);

/// A clone of the world may go another way, so it starts without one.
impl Clone for Lookahead {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Lookahead {
    pub fn replace(&self, kept: Option<Kept>) -> Option<Kept> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), kept)
    }
}
