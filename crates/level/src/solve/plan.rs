//! Plans: moves that say what is meant, so that they keep their sense when an earlier one changes.

use propertime::{DVec2, Input, ObjectId, Who};

/// One move of a plan.
#[derive(Clone, Debug)]
pub struct Step {
    pub who: Who,
    pub act: Act,
    /// When the next step begins.
    pub until: Until,
}

#[derive(Clone, Debug)]
pub enum Act {
    Wait,
    /// An input that needs no aim.
    Give(Input),
    /// Goes round walls and pits, `laps` times through the places `via`, and stops at the target.
    Go {
        via: Vec<DVec2>,
        laps: u32,
        to: Target,
        speed: f64,
    },
    /// Sets off straight, to intercept the target at this speed in the level's frame.
    Head(Target, f64),
    Thrust(Target),
    Grapple(Target),
}

#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// A place in the level.
    Place(DVec2),
    /// The place at this offset from the pilot.
    Offset(DVec2),
    /// The place at this offset from an object.
    Object(ObjectId, DVec2),
    /// The place at this offset from the pilot's next goal.
    Goal(DVec2),
}

/// Durations are on the pilot's clock.
#[derive(Clone, Copy, Debug)]
pub enum Until {
    For(f64),
    /// Its route or its change of speed is over.
    Steady,
    /// It has come this part of the way to where it was heading.
    Covered(f64),
    /// It is this long before a pit or a low wall.
    Brink(f64),
    /// Something has happened for the first time, or this long has passed.
    News(f64),
}
