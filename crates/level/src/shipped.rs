//! The levels that are built into the program.

use crate::{FileError, Level, Replay};

/// Each level's folder, name, text and replay text. `build.rs` lists them in order.
const FILES: &[(&str, &str, &str, Option<&str>)] = include!(concat!(env!("OUT_DIR"), "/levels.rs"));

/// A level that comes with the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shipped(usize);

impl Shipped {
    /// The campaign in order, and then the sandboxes.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..FILES.len()).map(Self).filter(|level| !level.is_in_lab())
    }

    /// The lessons of the lab, in the order of a course.
    pub fn lab() -> impl Iterator<Item = Self> {
        (0..FILES.len()).map(Self).filter(|level| level.is_in_lab())
    }

    fn is_in_lab(self) -> bool {
        self.chapter() == "lab"
    }

    /// The file's name, without the number that sets the order. Saves refer to the level by this id.
    pub fn id(self) -> &'static str {
        unnumbered(FILES[self.0].1)
    }

    /// The name of its chapter, or `sandbox` or `lab`.
    pub fn chapter(self) -> &'static str {
        unnumbered(FILES[self.0].0)
    }

    /// Whether it is a lesson or a puzzle of the campaign, and not a sandbox.
    pub fn is_in_campaign(self) -> bool {
        self.chapter() != "sandbox" && !self.is_in_lab()
    }

    /// The built-in level with this id.
    pub fn named(id: &str) -> Option<Self> {
        Self::all().chain(Self::lab()).find(|level| level.id() == id)
    }

    /// The one that a user has named in the place of a file, unless there is a file of that name.
    pub fn of_argument(argument: &std::path::Path) -> Option<Self> {
        argument.to_str().and_then(Self::named).filter(|_| !argument.exists())
    }

    /// The text of its file.
    pub fn source(self) -> &'static str {
        FILES[self.0].2
    }

    /// Parses the level.
    pub fn level(self) -> Result<Level, FileError> {
        Level::parse(self.id(), self.source())
    }

    /// The replay that wins the level, if there is one. `c` is the level's speed of light.
    pub fn solution(self, c: f64) -> Result<Option<Replay>, FileError> {
        FILES[self.0].3.map(|text| Replay::parse(self.id(), text, c)).transpose()
    }
}

fn unnumbered(name: &str) -> &str {
    name.split_once('-')
        .filter(|(number, _)| number.parse::<f64>().is_ok())
        .map_or(name, |(_, rest)| rest)
}
