//! Keeps rooms across restarts. A room only hands over its state; one thread writes all that has come in.

mod database;

use crate::rooms::lock;
use database::Database;
use propertime_net::StoredRoom;
use std::collections::HashMap;
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, UNIX_EPOCH};

const WRITE_INTERVAL: Duration = Duration::from_secs(1);
const EXPIRY_INTERVAL: Duration = Duration::from_secs(60);

/// Why rooms cannot be stored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the message says it")]
pub enum StoreError {
    #[error("the store is damaged ({0}), and has been left as it is")]
    Damaged(String),
    #[error("this is another program's database, and has been left as it is")]
    Foreign,
    #[error("the store was written by a newer release, in format {0}, and has been left as it is")]
    Newer(i64),
    #[error("another server is using this store")]
    InUse,
    #[error("the disk is full, or the store has reached its limit")]
    Full,
    #[error("the store cannot be used: {0}")]
    Unusable(String),
}

/// How much a [`Store`] keeps, and for how long.
#[derive(Clone, Copy, Debug)]
pub struct StoreLimits {
    /// The size of its file.
    pub bytes: u64,
    /// A room that nobody has joined for so long is removed.
    pub idle: Duration,
}

impl Default for StoreLimits {
    fn default() -> Self {
        Self { bytes: 256_000_000, idle: Duration::from_secs(30 * 86_400) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// The hash of its password.
    pub lock: Option<String>,
    pub room: StoredRoom,
}

#[derive(Default)]
struct Queue {
    /// What has yet to be written for each room; `None` removes it.
    waiting: HashMap<String, Option<Arc<Record>>>,
    /// The rooms whose last write has failed, each with the time of that.
    failed: HashMap<String, Instant>,
}

struct Shared {
    database: Mutex<Database>,
    queue: Mutex<Queue>,
}

/// The rooms of one server, in one file. Dropping it writes what is still waiting.
pub struct Store {
    shared: Arc<Shared>,
    writer: Option<(Sender<()>, JoinHandle<()>)>,
}

fn unix_time() -> i64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as i64
}

impl Shared {
    /// Returns the error of any room that could not be written. What was stored of it before stays.
    fn write_waiting(&self) -> Option<StoreError> {
        // Held from before the queue is taken, so that no read can come between the two.
        let mut database = lock(&self.database);
        let waiting = std::mem::take(&mut lock(&self.queue).waiting);
        let rooms = || waiting.iter().map(|(name, record)| (name.as_str(), record.as_deref()));
        let mut failures = HashMap::new();
        if !waiting.is_empty() && database.write(rooms(), unix_time()).is_err() {
            // One room that no longer fits must not keep the others out.
            failures.extend(
                rooms()
                    .filter_map(|room| Some((room.0, database.write([room], unix_time()).err()?))),
            );
        }
        let mut queue = lock(&self.queue);
        // A room that is still open tries again long before this.
        queue
            .failed
            .retain(|name, since| !waiting.contains_key(name) && since.elapsed() < EXPIRY_INTERVAL);
        queue.failed.extend(failures.keys().map(|&name| (name.to_owned(), Instant::now())));
        failures.into_values().next()
    }
}

impl Store {
    /// Opens the file, or creates it and its folder.
    pub fn open(path: &Path, limits: StoreLimits) -> Result<Self, StoreError> {
        let expire = move |database: &Database| {
            database.expire(unix_time().saturating_sub_unsigned(limits.idle.as_secs()))
        };
        let database = Database::open(path, limits)?;
        expire(&database)?;
        let shared = Arc::new(Shared { database: Mutex::new(database), queue: Mutex::default() });
        let ((stop, stopped), own) = (channel(), shared.clone());
        let write = move || {
            let (mut expired, mut logged, mut is_last) = (Instant::now(), None::<Instant>, false);
            while !is_last {
                is_last = stopped.recv_timeout(WRITE_INTERVAL) != Err(RecvTimeoutError::Timeout);
                let mut error = own.write_waiting();
                if expired.elapsed() > EXPIRY_INTERVAL {
                    (error, expired) =
                        (error.or(expire(&lock(&own.database)).err()), Instant::now());
                }
                if let Some(cause) = error.filter(|_| {
                    is_last || logged.is_none_or(|then| then.elapsed() > EXPIRY_INTERVAL)
                }) {
                    tracing::error!(%cause, "rooms could not be stored");
                    logged = Some(Instant::now());
                }
            }
        };
        let writer = std::thread::Builder::new().name("store".into()).spawn(write);
        Ok(Self {
            shared,
            writer: Some((stop, writer.map_err(|error| StoreError::Unusable(error.to_string()))?)),
        })
    }

    pub(crate) fn read(&self, name: &str) -> Result<Option<Record>, StoreError> {
        let database = lock(&self.shared.database);
        let waiting = lock(&self.shared.queue).waiting.get(name).cloned();
        waiting.map_or_else(|| database.read(name), |record| Ok(record.as_deref().cloned()))
    }

    /// Has a room written soon, or removed if it is `None`.
    pub(crate) fn put(&self, name: &str, record: Option<Arc<Record>>) {
        lock(&self.shared.queue).waiting.insert(name.into(), record);
    }

    /// Whether the last write of a room has failed.
    pub(crate) fn has_failed(&self, name: &str) -> bool {
        lock(&self.shared.queue).failed.contains_key(name)
    }

    /// Writes what is waiting, now.
    pub(crate) fn flush(&self) {
        if let Some(cause) = self.shared.write_waiting() {
            tracing::error!(%cause, "rooms could not be stored");
        }
    }
}

impl std::fmt::Debug for Store {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Store").finish_non_exhaustive()
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        if let Some((stop, writer)) = self.writer.take() {
            drop(stop);
            _ = writer.join();
        }
    }
}
