//! All that differs between a desktop and a browser: storage, files, the clipboard and sockets.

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

/// A file, text or notification that reaches the game from outside.
pub enum Incoming {
    /// A file that was dropped, chosen, or changed on disk. A browser gives no path.
    File { name: String, path: Option<PathBuf>, text: Result<String, FileError> },
    /// Text from the clipboard, which may be a link.
    Pasted(String),
    /// The page's address, when it loads and when the user changes it or goes back or forward.
    #[cfg_attr(not(target_family = "wasm"), expect(dead_code))]
    Navigated(String),
    /// The editor's level has been saved to this path, or downloaded (`None`).
    Saved(Option<PathBuf>),
}

/// A file for the user to save or download.
pub struct OutgoingFile {
    /// The suggested name, or a whole path.
    pub name: PathBuf,
    pub bytes: Vec<u8>,
    /// Whether it is the editor's level.
    pub is_draft: bool,
}

/// What a socket reports.
pub enum SocketMessage {
    Opened,
    /// A message's bytes, and the [`clock`] at its arrival.
    Message(Vec<u8>, f64),
    /// The close code and the reason.
    Closed(Option<u16>, String),
}
