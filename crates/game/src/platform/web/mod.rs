//! The game in a browser's tab.

mod clipboard;
mod file_exchange;
mod page;
mod socket;
mod store;

pub use clipboard::{copy, record_copied_text};
pub use file_exchange::FileExchange;
pub use page::{add_focus_events, announce_focus, record_widgets};
pub use socket::Socket;
pub use store::{FileLock, Store};

use wasm_bindgen::prelude::*;

fn window() -> web_sys::Window {
    web_sys::window().expect("the game runs in a page, never in a worker")
}

fn document() -> web_sys::Document {
    window().document().expect("a page has a document")
}

/// Adds an event listener that lasts as long as the page.
fn listen(target: &web_sys::EventTarget, name: &str, listener: impl Fn(web_sys::Event) + 'static) {
    let listener = Closure::<dyn Fn(web_sys::Event)>::new(listener).into_js_value();
    let _ = target.add_event_listener_with_callback(name, listener.unchecked_ref());
}

fn address() -> String {
    window().location().href().unwrap_or_default()
}

fn cause(error: &JsValue) -> String {
    let message = web_sys::js_sys::Reflect::get(error, &"message".into()).ok();
    message.and_then(|message| message.as_string()).unwrap_or_else(|| format!("{error:?}"))
}

pub fn locale() -> String {
    window().navigator().language().unwrap_or_default()
}

/// The site that this page was loaded from.
pub fn default_site() -> Option<propertime_level::Site> {
    address().split(['#', '?']).next()?.parse().ok()
}

/// Whether a finger is the main way to point, as on a phone.
pub fn is_touch_screen() -> bool {
    window().match_media("(pointer: coarse)").ok().flatten().is_some_and(|query| query.matches())
}

/// Puts `fragment` in the address bar, perhaps as a new entry in the history.
pub fn show_fragment(fragment: &str, is_new_entry: bool) {
    let page = address().split('#').next().unwrap_or_default().to_owned() + fragment;
    let _ = window().history().and_then(|history| match is_new_entry && !is_embedded() {
        true => history.push_state_with_url(&JsValue::NULL, "", Some(&page)),
        false => history.replace_state_with_url(&JsValue::NULL, "", Some(&page)),
    });
}

pub fn show_language(code: &str) {
    document().document_element().inspect(|root| _ = root.set_attribute("lang", code));
}

/// Keeps `value` for this tab alone, across reloads, if there is room for it.
pub fn set_session_item(key: &str, value: &str) {
    if let Ok(Some(storage)) = window().session_storage() {
        let _ = storage.set_item(key, value).or_else(|_| storage.remove_item(key));
    }
}

pub fn session_item(key: &str) -> Option<String> {
    window().session_storage().ok()??.get_item(key).ok()?
}

/// Seconds since 1970.
pub fn unix_time() -> f64 {
    web_sys::js_sys::Date::now() / 1000.0
}

/// Seconds since some fixed moment.
pub fn clock() -> f64 {
    eframe::web::now_sec()
}

/// Whether the game is in a frame of another page, such as a course's.
pub fn is_embedded() -> bool {
    window().top().ok().flatten().is_none_or(|top| !web_sys::js_sys::Object::is(&top, &window()))
}

fn set_text(id: &str, text: &str) {
    document().get_element_by_id(id).inspect(|region| region.set_text_content(Some(text)));
}

/// Puts a text in the page's live region, from which a screen reader reads it out.
pub fn announce(text: &str) {
    set_text("announcement", text);
}
