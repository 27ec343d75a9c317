use super::{cause, window};
use std::io;

/// The site's local storage.
#[derive(Clone, Debug)]
pub struct Store;

fn with<T>(
    act: impl FnOnce(web_sys::Storage) -> Result<T, wasm_bindgen::JsValue>,
) -> io::Result<T> {
    let storage = window().local_storage().ok().flatten();
    let storage =
        storage.ok_or_else(|| io::Error::other("this browser lets the site store nothing"))?;
    act(storage).map_err(|error| io::Error::other(cause(&error)))
}

fn key(name: &str) -> String {
    format!("propertime/{name}")
}

impl Store {
    pub fn usual() -> Self {
        Self
    }

    pub fn read(&self, name: &str) -> io::Result<Option<String>> {
        with(|storage| storage.get_item(&key(name)))
    }

    pub fn write(&self, name: &str, text: &str) -> io::Result<()> {
        with(|storage| storage.set_item(&key(name), text))
    }

    /// Moves a damaged entry out of the way, whole, and says where to.
    pub fn set_aside(&self, name: &str) -> io::Result<String> {
        let is_free = |name: &String| matches!(self.read(name), Ok(None));
        let free = (1..1000).map(|number| format!("{name}.damaged-{number}")).find(is_free);
        let free = free.ok_or(io::ErrorKind::AlreadyExists)?;
        self.write(&free, &self.read(name)?.unwrap_or_default())?;
        with(|storage| storage.remove_item(&key(name))).map(|()| key(&free))
    }
}
