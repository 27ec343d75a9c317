//! The editor's keyboard shortcuts.

use super::bars::FileCommand;
use super::things::{self, Thing};
use super::{Editor, Tool};
use crate::input;
use crate::screen::Go;
use eframe::egui::{Context, Event, Key, Modifiers};
use propertime::DVec2;

const NUDGES: [(Key, DVec2); 4] = [
    (Key::ArrowLeft, DVec2::NEG_X),
    (Key::ArrowRight, DVec2::X),
    (Key::ArrowUp, DVec2::Y),
    (Key::ArrowDown, DVec2::NEG_Y),
];

/// With Ctrl, or Command.
const SHORTCUTS: [(Key, FileCommand); 3] = [
    (Key::S, FileCommand::Save),
    (Key::Enter, FileCommand::Go(Go::Try { watches: false })),
    (Key::O, FileCommand::Go(Go::OpenFile)),
];

impl Editor {
    pub(super) fn keys_pressed(&mut self, context: &Context) -> Option<FileCommand> {
        if context.memory(|memory| memory.top_modal_layer().is_some()) {
            return None;
        }
        let is_pressed =
            |key| context.input_mut(|input| input.consume_key(Modifiers::COMMAND, key));
        if let Some((_, command)) = SHORTCUTS.into_iter().find(|shortcut| is_pressed(shortcut.0)) {
            // A field that is being typed in is left, and so takes its value.
            context.memory_mut(|memory| memory.stop_text_input());
            return Some(command);
        }
        // Things are known by their places in the file, which must not change under a gesture.
        if context.text_edit_focused() || self.drag.is_some() {
            return None;
        }
        for event in context.input(|input| input.events.clone()) {
            match event {
                Event::Copy | Event::Cut if !self.selection.is_empty() => {
                    context.copy_text(things::copy(&self.draft, &self.selection));
                    if event == Event::Cut {
                        self.delete();
                    }
                }
                Event::Paste(text) => self.paste(&text),
                Event::Key { key: Key::Escape, .. } if !input::escapes(context) => {}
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
            (Key::A, true) => self.selection = Thing::all(self.draft.root()).collect(),
            (Key::D, true) => self.paste(&things::copy(&self.draft, &self.selection)),
            (Key::Backspace, _) if !self.corners.is_empty() => _ = self.corners.pop(),
            (Key::Delete | Key::Backspace, _) => self.delete(),
            (Key::Enter, _) if self.tool.draws_path() => self.finish_path(false),
            (Key::Escape, _) if self.tool == Tool::Select => self.selection.clear(),
            (Key::Escape, _) => self.take_tool(Tool::Select),
            (Key::F, false) => self.wants_framing = true,
            _ => {
                let by =
                    NUDGES.iter().find(|nudge| nudge.0 == key).map(|nudge| nudge.1 * self.grid());
                if let Some(by) = by {
                    things::shift(&mut self.draft, &self.selection, by);
                }
            }
        }
    }
}
