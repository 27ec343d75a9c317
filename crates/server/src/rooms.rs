//! The table of open rooms, and the way into one: opening it, restoring it, and checking its password.

use crate::Settings;
use crate::lock::{Lock, random_bytes};
use crate::metrics::Metrics;
use crate::room_thread::{ClientHandle, Event, Opening, RoomThread};
use propertime_net::{Admission, Connection, Hello, Refusal};
use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::atomic::AtomicU64;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tokio::sync::watch;

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone)]
pub struct OpenRoom {
    inbox: Sender<Event>,
    lock: Option<Arc<Lock>>,
    /// Identifies the room in the log. Its name is not logged, since that suffices to join an open room.
    number: Connection,
}

/// The state that all connections share.
pub struct Rooms {
    pub settings: Settings,
    pub metrics: Metrics,
    /// Each connection and each room holds a receiver, until it has ended.
    pub shutdown: watch::Sender<bool>,
    pub next_connection: AtomicU64,
    /// How many connections each address has.
    pub peers: Mutex<HashMap<IpAddr, usize>>,
    pub open: Mutex<HashMap<String, OpenRoom>>,
    /// The server's own password, which every room then has.
    lock: Option<Arc<Lock>>,
}

impl Rooms {
    pub fn new(settings: Settings) -> Self {
        let (peers, open, next_connection) = Default::default();
        Self {
            lock: settings
                .password
                .as_deref()
                .map(|password| Arc::new(Lock::with_password(password))),
            settings,
            metrics: Metrics::new(),
            shutdown: watch::Sender::new(false),
            next_connection,
            peers,
            open,
        }
    }

    /// Asks the room to join a connection, first opening the room if necessary. Returns its channel. This blocks.
    pub fn enter(
        self: &Arc<Self>,
        name: &str,
        id: Connection,
        hello: Hello,
        client: ClientHandle,
    ) -> Result<Sender<Event>, Refusal> {
        loop {
            let room = self.find_or_open(name, id, &hello)?;
            let admission = Admission {
                token: u128::from_le_bytes(random_bytes()?),
                is_locked: room.lock.is_some(),
                knows_password: room.lock.is_some_and(|lock| lock.opens_with(&hello.password)),
            };
            // A room leaves the table only while its inbox is empty, and may have done so during the check.
            let open = lock(&self.open);
            if open.get(name).is_some_and(|listed| listed.number == room.number) {
                _ = room.inbox.send(Event::Join(id, Box::new((hello, admission)), client));
                return Ok(room.inbox);
            }
        }
    }

    fn find_or_open(
        self: &Arc<Self>,
        name: &str,
        number: Connection,
        hello: &Hello,
    ) -> Result<OpenRoom, Refusal> {
        let mut open = lock(&self.open);
        if let Some(room) = open.get(name) {
            return Ok(room.clone());
        }
        let stored =
            self.settings.store.as_ref().map_or(Ok(None), |store| store.read(name)).map_err(
                |cause| {
                    tracing::error!(%cause, "a stored room could not be read");
                    Refusal::Damaged
                },
            )?;
        let (own_lock, opening) = match stored {
            Some(record) => {
                (record.lock.clone().map(Lock::with_hash), Opening::Stored(Box::new(record)))
            }
            None if !hello.opens => return Err(Refusal::Unopened),
            None if self.lock.as_ref().is_some_and(|lock| !lock.opens_with(&hello.password)) => {
                return Err(Refusal::Password);
            }
            None => {
                let lock =
                    (!hello.password.is_empty()).then(|| Lock::with_password(&hello.password));
                (lock, Opening::New(hello.options.clone()))
            }
        };
        if open.len() >= self.settings.max_rooms {
            return Err(Refusal::Full);
        }
        let ((inbox, events), lock) = (channel(), self.lock.clone().or(own_lock.map(Arc::new)));
        let thread = RoomThread::new(self.clone(), (name.into(), number), lock.clone(), events);
        std::thread::Builder::new()
            .name(format!("room {number}"))
            .spawn(move || thread.run(opening))
            .map_err(|_| Refusal::Full)?;
        Ok(open.entry(name.into()).or_insert(OpenRoom { inbox, lock, number }).clone())
    }
}
