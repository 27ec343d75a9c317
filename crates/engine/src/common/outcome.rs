//! Who plays a level, and how it can end.

use serde::{Deserialize, Serialize};

/// One of a world's pilots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Who {
    /// The object `player`.
    #[default]
    Player,
    /// The object `twin`: a second [`Player`](crate::Player), under the same rules.
    Twin,
}

impl Who {
    /// Both, the player first.
    pub const ALL: [Self; 2] = [Self::Player, Self::Twin];

    /// The id of its object.
    pub fn name(self) -> &'static str {
        match self {
            Self::Player => "player",
            Self::Twin => "twin",
        }
    }
}

/// A moment on both clocks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    /// World time.
    pub time: f64,
    /// The player's own time.
    pub tau: f64,
}

/// How a level ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Fate {
    /// The last goal was reached.
    Won,
    /// A pilot fell into a pit.
    Fell,
    /// A pilot reached a horizon, or the tip of a cone.
    Swallowed,
    /// A beam, a shot or a blast hit a pilot.
    Hit,
    /// A door shut on a pilot or its load.
    Crushed,
}

/// How and when a level ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// How it ended.
    pub fate: Fate,
    /// When it ended. `tau` is always on the player's clock, even if the twin decided the outcome.
    pub at: Stamp,
    /// The pilot who was lost, or who took the last goal.
    pub who: Who,
}
