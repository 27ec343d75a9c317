//! Who has the keys: another window, a field that is being typed in, or the screen.

use eframe::egui::{Context, Event, Id, Key, ModalResponse};

/// Follows the focus of the game's window.
#[derive(Debug, Default)]
pub struct WindowFocus {
    /// A window that has just opened says that it has no focus, without having lost it.
    has_had_it: bool,
}

impl WindowFocus {
    /// Whether `events` take the focus away.
    pub fn is_lost(&mut self, events: &[Event]) -> bool {
        let mut is_lost = false;
        for event in events {
            match event {
                Event::WindowFocused(false) => is_lost |= self.has_had_it,
                Event::WindowFocused(true) | Event::Key { .. } | Event::PointerButton { .. } => {
                    self.has_had_it = true
                }
                _ => {}
            }
        }
        is_lost
    }
}

fn typing() -> Id {
    Id::unique("typing")
}

/// Call at the end of a frame. By the next, Esc has already taken the focus from the field that had it.
pub fn note_typing(context: &Context) {
    let is_typing = context.text_edit_focused() || context.any_popup_open();
    context.data_mut(|data| data.insert_temp(typing(), is_typing));
}

/// Whether Esc was pressed, and not to leave a field or to close a list.
pub fn escapes(context: &Context) -> bool {
    context.input(|input| input.key_pressed(Key::Escape))
        && context.data(|data| data.get_temp(typing())) != Some(true)
}

/// Whether the user has clicked beside a dialog, or has escaped from it.
pub fn is_dismissed<T>(modal: &ModalResponse<T>) -> bool {
    modal.backdrop_response.clicked() || (escapes(&modal.response.ctx) && modal.should_close())
}
