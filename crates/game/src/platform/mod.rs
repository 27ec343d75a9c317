//! All that differs between a desktop and a browser: where things are kept, and how files come and go.

#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
pub use desktop::*;
#[cfg(target_family = "wasm")]
pub use web::*;

use propertime_level::FileError;
use std::path::PathBuf;

pub const IS_BROWSER: bool = cfg!(target_family = "wasm");

/// Something from outside the game.
pub enum Arrival {
    /// Dropped, chosen, or changed on disk. A browser gives no path.
    File { name: String, path: Option<PathBuf>, text: Result<String, FileError> },
    /// Text from the clipboard, which may be a link.
    Pasted(String),
    /// The page's address, when it loads and when the user changes it or goes back or forward.
    #[cfg_attr(not(target_family = "wasm"), expect(dead_code))]
    Navigated(String),
    /// The editor's level has been written.
    Saved(Option<PathBuf>),
}

/// A file to hand to the user.
pub struct Parcel {
    /// Its name, or a whole path, as a suggestion.
    pub name: PathBuf,
    pub bytes: Vec<u8>,
    /// Whether it is the editor's level.
    pub is_draft: bool,
}

/// What a socket reports.
pub enum Signal {
    Opened,
    /// With the [`clock`] at its arrival.
    Message(Vec<u8>, f64),
    /// The close code and the reason.
    Closed(Option<u16>, String),
}
