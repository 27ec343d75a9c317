//! The clipboard. A page on plain http has no `navigator.clipboard`, but it may fill in a copy event.

use super::{document, listen, window};
use eframe::egui::{Context, FullOutput, OutputCommand};
use std::cell::Cell;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, HtmlDocument};

thread_local! {
    /// The text for the copy event that is under way.
    static OUTGOING: Cell<Option<String>> = const { Cell::new(None) };
}

/// Call after eframe has added its own listeners, which run the frame that asks for a copy.
pub(super) fn fill_copy_events() {
    for name in ["copy", "cut"] {
        listen(&document(), name, |event| {
            let data = event.dyn_ref().and_then(ClipboardEvent::clipboard_data);
            if let Some((text, data)) = OUTGOING.take().zip(data) {
                let _ = data.set_data("text/plain", &text);
                event.prevent_default();
            }
        });
    }
}

/// Saves the text that egui has copied in this frame, for the browser's copy event to carry.
pub fn record_copied_text(output: &FullOutput) {
    for command in &output.platform_output.commands {
        if let OutputCommand::CopyText(text) = command {
            OUTGOING.set(Some(text.clone()));
        }
    }
}

/// Returns whether the text is on the clipboard.
pub fn copy(context: &Context, text: &str) -> bool {
    if window().is_secure_context() {
        context.copy_text(text.into());
        return true;
    }
    OUTGOING.set(Some(text.into()));
    let is_allowed = document().unchecked_into::<HtmlDocument>().exec_command("copy") == Ok(true);
    OUTGOING.take().is_none() && is_allowed
}
