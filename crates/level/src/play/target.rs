//! Advancing a world a bounded amount at a time, so that its caller can draw or show progress between.

use propertime::{Happening, ObjectId, Sight, View, World, WorldError};

/// A moment to advance a world to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    /// The object whose clock gives `reading`; `None` for world time.
    pub clock: Option<ObjectId>,
    /// The time to reach, in seconds.
    pub reading: f64,
}

/// The result of one [`Target::approach`].
#[derive(Clone, Debug)]
pub struct Advance {
    /// Whether the target has been reached, or why the world cannot go on.
    pub arrived: Result<bool, WorldError>,
    /// What happened on the way, oldest first.
    pub happenings: Vec<Happening>,
}

impl Target {
    /// A world time.
    pub fn time(time: f64) -> Self {
        Self { clock: None, reading: time }
    }

    /// A reading of an object's clock.
    pub fn clock(id: ObjectId, tau: f64) -> Self {
        Self { clock: Some(id), reading: tau }
    }

    /// Advances `world` toward the target by about `events` events at most.
    pub fn approach(self, world: &mut World, events: u64) -> Advance {
        let arrived = match self.clock {
            Some(id) => world.advance_to_clock_within(id, self.reading, events),
            None => world.advance_to_within(self.reading, events),
        };
        Advance { arrived, happenings: world.take_happenings() }
    }

    /// How much of the way from 0 `world` has come, from 0 to 1.
    pub fn progress(self, world: &World) -> f64 {
        let reached = self.clock.and_then(|id| world.clock(id).ok()).unwrap_or(world.time());
        if self.reading > 0.0 { (reached / self.reading).min(1.0) } else { 1.0 }
    }

    /// The view that the target's object has at the target time. For a world time it is the world
    /// frame.
    pub fn view(self, world: &World, sight: Sight) -> Result<View<'_>, WorldError> {
        match self.clock {
            Some(id) => world.view_at(id, self.reading, sight),
            None => world.snapshot_at(self.reading),
        }
    }
}
