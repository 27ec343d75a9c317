//! Settings and recovery files in a browser, as entries in the site's local storage.

use super::{cause, listen, window};
use propertime_level::{FileError, Phrase, SaveError, phrase};

const PREFIX: &str = "propertime/";

/// The site's local storage.
#[derive(Clone, Debug)]
pub struct Store;

/// Keeps other tabs from an entry until this page goes away.
pub struct FileLock;

fn with_storage<T>(
    name: &str,
    act: impl FnOnce(web_sys::Storage, &str) -> Result<T, wasm_bindgen::JsValue>,
) -> Result<T, FileError> {
    let refusal = |cause: Phrase| FileError::new(name, cause);
    let storage = window().local_storage().ok().flatten();
    let storage =
        storage.ok_or_else(|| refusal(phrase!("this browser lets the site store nothing")))?;
    act(storage, &format!("{PREFIX}{name}")).map_err(|error| refusal(cause(&error).into()))
}

impl Store {
    pub fn for_user() -> Self {
        Self
    }

    pub fn names(&self) -> Vec<String> {
        let keys = with_storage("", |storage, _| {
            (0..storage.length()?).map(|at| storage.key(at)).collect()
        });
        let keys: Vec<Option<String>> = keys.unwrap_or_default();
        keys.iter().flatten().filter_map(|key| Some(key.strip_prefix(PREFIX)?.into())).collect()
    }

    /// In another's page nothing is read or kept: browsers often forbid it there, and a lesson should look as its teacher left it.
    pub fn read(&self, name: &str) -> Result<Option<String>, SaveError> {
        if super::is_embedded() {
            return Ok(None);
        }
        with_storage(name, |storage, key| storage.get_item(key)).map_err(SaveError::Unreadable)
    }

    pub fn write(&self, name: &str, text: &str) -> Result<(), FileError> {
        if super::is_embedded() {
            return Ok(());
        }
        with_storage(name, |storage, key| storage.set_item(key, text))
    }

    pub fn remove(&self, name: &str) {
        let _ = with_storage(name, |storage, key| storage.remove_item(key));
    }

    /// Locks an entry, or returns `None` if another tab holds the lock or crashed while holding it.
    /// The lock is a marker entry, since a page on plain http has no Web Locks.
    pub fn try_lock(&self, name: &str) -> Option<FileLock> {
        let mark = format!("{name}.lock");
        if matches!(self.read(&mark), Ok(Some(_))) {
            return None;
        }
        let (shown, hidden) = (mark.clone(), mark.clone());
        listen(&window(), "pageshow", move |_| _ = Self.write(&shown, ""));
        listen(&window(), "pagehide", move |_| Self.remove(&hidden));
        let _ = self.write(&mark, "");
        Some(FileLock)
    }

    /// Moves a damaged entry to a backup, and returns the backup's key.
    pub fn move_to_backup(&self, name: &str) -> Option<String> {
        let is_free = |name: &String| matches!(self.read(name), Ok(None));
        let free = (1..1000).map(|number| format!("{name}.damaged-{number}")).find(is_free)?;
        self.write(&free, &self.read(name).ok()??).ok()?;
        self.remove(name);
        Some(format!("{PREFIX}{free}"))
    }
}
