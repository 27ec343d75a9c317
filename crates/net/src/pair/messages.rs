//! What a pair's room and its clients say to each other.

use crate::protocol::Millis;
use propertime::{DVec2, Who, World, WorldError};
use propertime_level::Entry;
use propertime_level::plan::Part;
use serde::{Deserialize, Serialize};

/// Something that is done only once both have asked for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Wish {
    /// Starts the clocks, and both plans.
    Go,
    /// Stops the clocks.
    Pause,
    /// Goes back to this world time, and forgets what was done since.
    Rewind(f64),
    /// Shows the next hint.
    Hint,
    /// Starts the built-in level with this id.
    Level(String),
}

/// A change at the end of one twin's list of inputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    /// Whose list it is.
    pub who: Who,
    /// How many of its last inputs are taken back.
    pub withdrawn: usize,
    /// Those that follow instead.
    pub added: Vec<Entry>,
}

impl Revision {
    /// Makes the change in a world that has been given the list. After an error, part of it may have been made.
    pub fn feed(&self, world: &mut World) -> Result<(), WorldError> {
        if self.withdrawn > 0 {
            world.withdraw_inputs(self.who, self.withdrawn)?;
        }
        self.added.iter().try_for_each(|entry| entry.feed(world))
    }

    /// Makes the change in the list itself.
    pub fn apply(&self, list: &mut Vec<Entry>) {
        list.truncate(list.len().saturating_sub(self.withdrawn));
        list.extend_from_slice(&self.added);
    }
}

/// A plan that has been laid while the clocks stand still.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub part: Part,
    /// How many of its twin's inputs come before it. It takes the place of the rest.
    pub kept: usize,
}

/// From one of the pair.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// A revision, with the number of the [`News::State`] that it builds on.
    Revise(u32, Revision),
    /// Likewise its plan, or that it has none.
    Plan(u32, Option<Plan>),
    /// Asks for something, or agrees to it.
    Wish(Wish),
    /// Turns down what has been asked for, by either.
    Decline,
    /// Points at a place in the level.
    Point(DVec2),
}

/// Why a client is sent the whole play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// It has joined, or has given an input too late.
    Synchronised,
    /// The pair have gone back.
    Rewound,
    /// The plans have been set going.
    Planned,
    /// Another level has begun.
    Begun,
}

/// Who is there, and what they have agreed on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Seating {
    /// The courier's player and the twin's: each with its name, and whether it is connected.
    pub players: [Option<(String, bool)>; 2],
    /// How many others are watching.
    pub watchers: usize,
    /// Whether the pair have started the clocks.
    pub is_running: bool,
    /// The one for whose slow line the clocks are held.
    pub held_for: Option<Who>,
    /// What one has asked for, and the other has yet to answer.
    pub proposal: Option<(Who, Wish)>,
    /// How many hints are shown.
    pub hints: usize,
    /// Whether the room would survive a restart.
    pub is_stored: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum News {
    State {
        /// Counts those that this client has been sent.
        number: u32,
        cause: Cause,
        /// The twin that it flies; `None` for a watcher.
        who: Option<Who>,
        /// The level's text, and its id if it is built in.
        level: (String, Option<String>),
        /// How often the pair have gone back or on to another level.
        take: u32,
        entries: [Vec<Entry>; 2],
    },
    Seating(Seating),
    Revised(Revision),
    Plan(Option<Plan>),
    Pointed(Who, DVec2),
    Declined(Who),
}

/// Every message from a pair's room after its welcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PairFrame {
    /// The room's time.
    pub time: Millis,
    /// The world time of the play.
    pub played: f64,
    pub news: Vec<News>,
}
