//! Keyboard focus: whether the window has it, and whether Esc is meant for a field or for the screen.

use eframe::egui::{Context, Event, Id, Key, ModalResponse, Ui};

/// Follows the focus of the game's window.
#[derive(Debug, Default)]
pub struct WindowFocus {
    /// A newly opened window reports having no focus, which must not count as losing it.
    has_had_focus: bool,
}

impl WindowFocus {
    /// Whether `events` take the focus away.
    pub fn is_lost(&mut self, events: &[Event]) -> bool {
        let mut is_lost = false;
        for event in events {
            match event {
                Event::WindowFocused(false) => is_lost |= self.has_had_focus,
                Event::WindowFocused(true) | Event::Key { .. } | Event::PointerButton { .. } => {
                    self.has_had_focus = true
                }
                _ => {}
            }
        }
        is_lost
    }
}

fn typing_id() -> Id {
    Id::unique("typing")
}

/// Records whether a text field or a popup has the keyboard. Call it at the end of a frame: when
/// the next frame sees Esc, egui has already taken the focus from the field.
pub fn record_typing(context: &Context) {
    let is_typing = context.text_edit_focused() || context.any_popup_open();
    context.data_mut(|data| data.insert_temp(typing_id(), is_typing));
}

/// Whether Esc was pressed, and not to leave a field or to close a list.
pub fn is_escape_pressed(context: &Context) -> bool {
    context.input(|input| input.key_pressed(Key::Escape))
        && context.data(|data| data.get_temp(typing_id())) != Some(true)
}

/// Whether the user has clicked beside a dialog, or has escaped from it.
pub fn is_dismissed<T>(modal: &ModalResponse<T>) -> bool {
    modal.backdrop_response.clicked()
        || (is_escape_pressed(&modal.response.ctx) && modal.should_close())
}

/// Brings a widget of this scrolling area into sight when the keyboard moves the focus to it. Call it after the area's contents.
pub fn scroll_to_focus(ui: &Ui) {
    let (focused, id) = (ui.memory(|memory| memory.focused()), ui.scope_id().with("focus"));
    let before = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, None), focused));
    let widget = focused.filter(|_| focused != before).and_then(|id| ui.ctx().read_response(id));
    if let Some(widget) = widget.filter(|widget| {
        widget.layer_id == ui.layer_id() && ui.min_rect().contains(widget.rect.center())
    }) {
        ui.scroll_to_rect(widget.rect.expand(8.0), None);
    }
}
