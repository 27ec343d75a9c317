//! Keys, the mouse, fingers and gamepads, and what the player means by them.

mod bindings;
mod controls;
mod focus;
mod pad;
mod prompts;
#[cfg(test)]
mod tests;
mod touch;

pub use bindings::{Action, Bindings, is_shortcut_key};
pub use controls::{Command, Controls};
pub use focus::{WindowFocus, is_dismissed, is_escape_pressed, record_typing, scroll_to_focus};
pub use pad::{Pad, PadReport};
pub use prompts::Device;
pub use touch::Touches;
