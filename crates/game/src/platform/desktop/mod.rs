//! The game in a window of its own.

mod file_exchange;
mod socket;
mod store;
mod window;

pub use file_exchange::FileExchange;
pub use socket::Socket;
pub use store::{FileLock, Store, data_folder};
pub use window::{Start, WindowError, open, site};

pub fn locale() -> String {
    sys_locale::get_locale().unwrap_or_default()
}

/// The site that the build names for links.
pub fn default_site() -> Option<propertime_level::Site> {
    option_env!("PROPERTIME_SITE")?.parse().ok()
}

/// Returns whether the text is on the clipboard.
pub fn copy(context: &eframe::egui::Context, text: &str) -> bool {
    context.copy_text(text.into());
    true
}

/// A desktop is taken to have a keyboard until its screen is touched.
pub fn is_touch_screen() -> bool {
    false
}

/// Does nothing: a window has no address bar or history.
pub fn show_fragment(_fragment: &str, _is_new_entry: bool) {}

/// Does nothing: only a web page declares its language.
pub fn show_language(_code: &str) {}

/// Does nothing: only a web page must keep state across a reload.
pub fn set_session_item(_key: &str, _value: &str) {}

pub fn session_item(_key: &str) -> Option<String> {
    None
}

/// Seconds since 1970.
pub fn unix_time() -> f64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}

/// Seconds since some fixed moment.
pub fn clock() -> f64 {
    static START: std::sync::LazyLock<std::time::Instant> =
        std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed().as_secs_f64()
}

/// A window is never part of another's page.
pub fn is_embedded() -> bool {
    false
}

/// Does nothing: a desktop's screen reader gets the live region from AccessKit.
pub fn announce(_text: &str) {}
