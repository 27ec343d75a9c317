//! The editor's keyboard shortcuts.

use super::bars::FileCommand;
use super::entities::{self, Entity};
use super::{Editor, Tool};
use crate::input;
use crate::screen::Navigate;
use eframe::egui::{Context, Event, Key, Modifiers};
use propertime::DVec2;

const NUDGES: [(Key, DVec2); 4] = [
    (Key::ArrowLeft, DVec2::NEG_X),
    (Key::ArrowRight, DVec2::X),
    (Key::ArrowUp, DVec2::Y),
    (Key::ArrowDown, DVec2::NEG_Y),
];

/// The shortcuts that are pressed with Ctrl, or with Command on macOS.
const SHORTCUTS: [(Key, FileCommand); 3] = [
    (Key::S, FileCommand::Save),
    (Key::Enter, FileCommand::Navigate(Navigate::Try { watches: false })),
    (Key::O, FileCommand::Navigate(Navigate::OpenFile)),
];

impl Editor {
    pub(super) fn handle_keys(&mut self, context: &Context) -> Option<FileCommand> {
        if context.memory(|memory| memory.top_modal_layer().is_some()) {
            return None;
        }
        let is_pressed =
            |key| context.input_mut(|input| input.consume_key(Modifiers::COMMAND, key));
        if let Some((_, command)) = SHORTCUTS.into_iter().find(|shortcut| is_pressed(shortcut.0)) {
            // End any typing, so that the field commits its value before the command runs.
            context.memory_mut(|memory| memory.stop_text_input());
            return Some(command);
        }
        // Entities are identified by their index in the file, which must not change during typing
        // or a drag.
        if context.text_edit_focused() || self.drag.is_some() {
            return None;
        }
        for event in context.input(|input| input.events.clone()) {
            match event {
                Event::Copy | Event::Cut if !self.selection.is_empty() => {
                    context.copy_text(entities::copy(&self.draft, &self.selection));
                    if event == Event::Cut {
                        self.delete();
                    }
                }
                Event::Paste(text) => self.paste(&text),
                Event::Key { key: Key::Escape, .. } if !input::is_escape_pressed(context) => {}
                Event::Key { key, pressed: true, modifiers, .. } => self.press(key, modifiers),
                _ => {}
            }
        }
        None
    }

    fn press(&mut self, key: Key, modifiers: Modifiers) {
        match (key, modifiers.command) {
            (Key::Z, true) if !modifiers.shift => self.draft.undo(),
            (Key::Z | Key::Y, true) => self.draft.redo(),
            (Key::A, true) => self.selection = Entity::all(self.draft.root()).collect(),
            (Key::D, true) => self.paste(&entities::copy(&self.draft, &self.selection)),
            (Key::Backspace, _) if !self.corners.is_empty() => _ = self.corners.pop(),
            (Key::Delete | Key::Backspace, _) => self.delete(),
            (Key::Enter, _) if self.tool.draws_path() => self.finish_path(false),
            (Key::Escape, _) if self.tool == Tool::Select => self.selection.clear(),
            (Key::Escape, _) => self.set_tool(Tool::Select),
            (Key::F, false) => self.wants_zoom_to_fit = true,
            _ => {
                let by =
                    NUDGES.iter().find(|nudge| nudge.0 == key).map(|nudge| nudge.1 * self.grid());
                if let Some(by) = by {
                    entities::translate(&mut self.draft, &self.selection, by);
                }
            }
        }
    }
}
