//! The game in a browser's tab.

mod courier;
mod page;
mod socket;
mod store;

pub use courier::Courier;
pub use page::note_widgets;
pub use socket::Socket;
pub use store::Store;

use wasm_bindgen::JsValue;

fn window() -> web_sys::Window {
    web_sys::window().expect("the game runs in a page, never in a worker")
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

/// Where links point unless the settings say otherwise: this very site.
pub fn usual_site() -> String {
    address().split(['#', '?']).next().unwrap_or_default().into()
}

/// Puts `fragment` in the address bar, so that a reload comes back to the same screen.
pub fn show_fragment(fragment: &str) {
    let page = address().split('#').next().unwrap_or_default().to_owned();
    let _ = window().history().and_then(|history| {
        history.replace_state_with_url(&JsValue::NULL, "", Some(&(page + fragment)))
    });
}

/// Seconds since some fixed moment.
pub fn clock() -> f64 {
    eframe::web::now_sec()
}
