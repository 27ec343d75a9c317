//! What the window shows.

#[cfg(test)]
mod comfort_tests;
mod hud;
mod map;
mod outcome;
mod painting;
mod settings;
mod stage;
mod title;
mod tools;

pub use map::Map;
pub use settings::SettingsPage;
pub use stage::Stage;
pub use title::{Title, pause_menu};

use propertime_level::Shipped;

/// Where a screen sends the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Go {
    Title,
    Map,
    Lab,
    Settings,
    Level(Shipped),
    /// Back to the level that is being played.
    Stage,
    PauseMenu,
    Quit,
}
