//! The game in a window of its own.

mod courier;
mod socket;
mod store;
mod window;

pub use courier::Courier;
pub use socket::Socket;
pub use store::Store;
pub use window::{Start, WindowError, open, site};

pub fn locale() -> String {
    ["LC_ALL", "LC_MESSAGES", "LANG"]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|locale| !locale.is_empty())
        .unwrap_or_default()
}

/// Where links point unless the settings say otherwise: the site that the build names, or one on this machine.
pub fn usual_site() -> String {
    option_env!("PROPERTIME_SITE")
        .filter(|site| !site.is_empty())
        .unwrap_or("http://localhost:8080/")
        .into()
}

/// A window has no address bar.
pub fn show_fragment(_fragment: &str) {}

/// Seconds since some fixed moment.
pub fn clock() -> f64 {
    static START: std::sync::LazyLock<std::time::Instant> =
        std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed().as_secs_f64()
}
