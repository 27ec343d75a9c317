//! What the window shows.

#[cfg(test)]
mod comfort_tests;
mod hud;
mod link_box;
mod map;
mod outcome;
mod painting;
mod settings;
mod share;
mod stage;
mod title;
mod tools;
mod touch_bar;

pub use hud::{corner, hint_row, thrust_hint};
pub use map::{Map, titled_levels};
pub use settings::SettingsPage;
pub use share::{Moment, Share};

pub use stage::{Origin, Stage};
pub use title::{pause_menu, title_screen};
pub use touch_bar::buttons as touch_buttons;

use propertime_level::Shipped;

/// Where a screen sends the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Go {
    Title,
    Map,
    Lab,
    Lobby,
    Settings,
    Level(Shipped),
    /// Back to the level that is being played.
    Stage,
    PauseMenu,
    /// With the level that is being played, if there is one.
    Editor,
    /// Play the editor's level, or watch its solution.
    Try {
        watches: bool,
    },
    Share,
    OpenFile,
    Quit,
}
