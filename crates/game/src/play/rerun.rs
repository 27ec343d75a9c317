//! A play that is run again and again by world time, to be looked at.

use propertime::{Happening, ObjectId, World};
use propertime_level::{Entry, Level};

/// The most events in one call, so that a frame stays short.
const EVENTS_AT_ONCE: u64 = 20_000;

pub struct Rerun {
    start: World,
    pub world: World,
}

impl Rerun {
    pub fn new(level: &Level, entries: &[Entry]) -> Self {
        let mut world = level.world();
        entries.iter().for_each(|entry| _ = entry.feed(&mut world));
        world.close_inputs();
        Self { start: world.clone(), world }
    }

    /// Goes toward a world time, but not beyond the level's end. Returns the devices that have turned on on the way.
    pub fn go_to(&mut self, time: f64) -> Vec<ObjectId> {
        if time < self.world.time() {
            self.world = self.start.clone();
        }
        if self.world.outcome().is_none() {
            _ = self.world.advance_to_within(time, EVENTS_AT_ONCE);
        }
        let turned_on = |happening| {
            if let Happening::Switched(id, true, _) = happening { Some(id) } else { None }
        };
        self.world.take_happenings().into_iter().filter_map(turned_on).collect()
    }
}
