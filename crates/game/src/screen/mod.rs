//! The menus, the play screen with its HUD, and the Share dialog.

#[cfg(test)]
mod comfort_tests;
mod debrief;
mod hud;
mod link_box;
mod map;
mod outcome;
mod painting;
mod plan_marks;
mod plan_panel;
mod play_screen;
mod settings;
mod share;
mod title;
mod tools;
mod touch_bar;
mod town_plan;

pub use hud::{anchored_panel, hint_row, panel_widths, thrust_hint, within_height};
pub use link_box::LinkBox;
pub use map::{Map, titled_levels};
pub use settings::SettingsPage;
pub use share::{Moment, Share};

pub use play_screen::{Origin, PlayScreen};
pub use title::{Title, pause_menu};
pub use touch_bar::buttons as touch_buttons;

use propertime_level::Shipped;

/// A navigation request, which a screen returns to the app.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Navigate {
    Title,
    Map,
    Lab,
    /// Open the play so far in the lab.
    Study,
    /// Back to where a lesson was opened from.
    LeaveLesson,
    Lobby,
    Settings,
    Level(Shipped),
    /// Back to the level that is being played.
    Resume,
    PauseMenu,
    /// Open the editor, on the level that is being played if there is one.
    Editor,
    /// Play the editor's level, or watch its solution.
    Try {
        watches: bool,
    },
    Share,
    OpenFile,
    Quit,
}
