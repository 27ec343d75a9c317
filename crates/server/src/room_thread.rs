//! Each room runs on a thread of its own and shares nothing, so one that is slow or fails takes no
//! other with it.

use crate::lock::Lock;
use crate::rooms::{Rooms, lock};
use crate::store::Record;
use propertime_net::{Admission, Connection, Hello, Host, Mode, Output, Refusal, RoomOptions};
use propertime_net::{TICKS_PER_SECOND, Unfit, open_room, restore_room};
use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};
use tokio::sync::{mpsc, oneshot, watch};

/// Further joins wait for the next tick, so that a burst of them does not stall the room.
const JOINS_PER_TICK: usize = 16;
/// A room that has been more than a second behind for this long cannot keep up.
const OVERLOAD_TIMEOUT: Duration = Duration::from_secs(30);
/// A room with no connection runs on for this long, for those who are coming back.
const LINGER: Duration = Duration::from_secs(300);
/// A room that has not changed is stored again after this long, so that it does not expire while it is in use.
const REFRESH_INTERVAL: Duration = Duration::from_secs(30);

/// A room's channels to one connection's task.
pub struct ClientHandle {
    pub frames: mpsc::Sender<Vec<u8>>,
    pub close: oneshot::Sender<Refusal>,
}

/// A message from a connection's task to its room's thread.
pub enum Event {
    Join(Connection, Box<(Hello, Admission)>, ClientHandle),
    Message(Connection, Vec<u8>, Instant),
    Disconnected(Connection, Option<Refusal>),
}

pub enum Opening {
    New(RoomOptions),
    Stored(Box<Record>),
}

pub struct RoomThread {
    rooms: Arc<Rooms>,
    name: String,
    number: Connection,
    lock: Option<Arc<Lock>>,
    inbox: Receiver<Event>,
    shutdown: watch::Receiver<bool>,
    clients: HashMap<Connection, ClientHandle>,
    /// Connections that have not yet been joined to the room.
    waiting: VecDeque<(Connection, Box<(Hello, Admission)>)>,
    /// What was last handed to the store, and when.
    stored: Option<(Arc<Record>, Instant)>,
    /// When a client was last in it; `None` if none has been yet.
    visited: Option<Instant>,
}

impl RoomThread {
    pub fn new(
        rooms: Arc<Rooms>,
        (name, number): (String, Connection),
        lock: Option<Arc<Lock>>,
        inbox: Receiver<Event>,
    ) -> Self {
        let ((clients, waiting, stored, visited), shutdown) =
            (Default::default(), rooms.shutdown.subscribe());
        Self { rooms, name, number, lock, inbox, shutdown, clients, waiting, stored, visited }
    }

    /// If the room fails or panics, its clients are told why.
    pub fn run(mut self, opening: Opening) {
        self.rooms.metrics.rooms.inc();
        let play = || self.open(opening).and_then(|mut room| self.play(&mut *room));
        if let Err(refusal) = catch_unwind(AssertUnwindSafe(play)).unwrap_or(Err(Refusal::Failed)) {
            tracing::warn!(room = self.number, cause = %refusal, "room failed");
            // Whoever has opened it is about to knock, and must not open it again and again.
            let first = self
                .clients
                .is_empty()
                .then(|| self.inbox.recv_timeout(Duration::from_secs(1)).ok())
                .flatten();
            lock(&self.rooms.open).remove(&self.name);
            let late = first.into_iter().chain(self.inbox.try_iter()).filter_map(|event| {
                if let Event::Join(_, _, client) = event { Some(client) } else { None }
            });
            std::mem::take(&mut self.clients)
                .into_values()
                .chain(late)
                .for_each(|client| _ = client.close.send(refusal));
        }
        self.rooms.metrics.record_room_closed(&self.name);
        tracing::info!(room = self.number, "room closed");
    }

    fn open(&self, opening: Opening) -> Result<Box<dyn Host>, Refusal> {
        let (settings, locked) = (&self.rooms.settings, self.lock.is_some());
        // Now, so that no tick has to wait for it.
        self.lock
            .iter()
            .filter(|_| settings.store.is_some())
            .try_for_each(|lock| lock.hash().map(drop))?;
        match opening {
            Opening::New(options) => {
                let mode = options.mode.unwrap_or(settings.mode);
                tracing::info!(room = self.number, ?mode, locked, "room opened");
                match open_room(mode, &options, settings.level.as_ref(), settings.interest) {
                    // The server's own level was meant for another mode.
                    Err(Refusal::Level(Unfit::NoTwin)) => {
                        open_room(Mode::Together, &options, None, settings.interest)
                    }
                    room => room,
                }
            }
            Opening::Stored(mut record) => {
                let was_locked_by = |password: &String| {
                    record
                        .lock
                        .clone()
                        .is_some_and(|hash| Lock::with_hash(hash).opens_with(password))
                };
                if !settings.password.iter().all(was_locked_by) {
                    record.room.play.ask_for_password_again();
                }
                tracing::info!(room = self.number, locked, "room restored");
                restore_room(&record.room, settings.interest)
            }
        }
    }

    fn play(&mut self, room: &mut dyn Host) -> Result<(), Refusal> {
        let (start, mut behind_since) = (Instant::now(), None);
        for tick in 1_u64.. {
            let due = start + Duration::from_secs_f64(room.next_tick());
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            let began = Instant::now();
            behind_since =
                (began > due + Duration::from_secs(1)).then(|| behind_since.unwrap_or(began));
            if behind_since.is_some_and(|since| began - since > OVERLOAD_TIMEOUT) {
                return Err(Refusal::Overloaded);
            }
            while let Ok(event) = self.inbox.try_recv() {
                self.handle(room, event, start);
            }
            let joining = self.waiting.drain(..self.waiting.len().min(JOINS_PER_TICK));
            for (id, request) in joining.filter(|waiting| self.clients.contains_key(&waiting.0)) {
                room.join(id, &request.0, request.1);
            }
            room.tick()?;
            let (is_stopping, is_review) =
                (*self.shutdown.borrow(), tick.is_multiple_of(TICKS_PER_SECOND));
            if is_stopping || is_review {
                self.store(room)?;
            }
            self.rooms.metrics.ticks.observe(began.elapsed().as_secs_f64());
            self.deliver(room);
            if is_stopping || (is_review && self.unlist_if_idle(room, start)) {
                break;
            }
        }
        Ok(())
    }

    fn handle(&mut self, room: &mut dyn Host, event: Event, start: Instant) {
        match event {
            Event::Join(id, request, client) => {
                tracing::info!(room = self.number, connection = id, "connection arrived");
                self.clients.insert(id, client);
                self.waiting.push_back((id, request));
            }
            Event::Message(id, bytes, arrived) => {
                room.receive(id, &bytes, arrived.saturating_duration_since(start).as_secs_f64())
            }
            Event::Disconnected(id, refusal) => {
                self.clients.remove(&id);
                match refusal {
                    Some(refusal) => room.close(id, refusal),
                    None => room.disconnect(id),
                }
            }
        }
    }

    fn deliver(&mut self, room: &mut dyn Host) {
        let mut sent = 0;
        for output in room.take_outputs() {
            let (id, refusal) = match output {
                Output::Send(id, frame) => {
                    sent += frame.len() as u64;
                    self.visited.get_or_insert_with(Instant::now);
                    (
                        id,
                        self.clients
                            .get(&id)
                            .and_then(|client| client.frames.try_send(frame).err())
                            .map(|_| Refusal::Silent),
                    )
                }
                Output::Close(id, refusal) => (id, Some(refusal)),
            };
            if let Some((refusal, client)) =
                refusal.and_then(|refusal| Some((refusal, self.clients.remove(&id)?)))
            {
                room.disconnect(id);
                let _ = client.close.send(refusal);
            }
        }
        self.rooms.metrics.sent.inc_by(sent);
    }

    /// Hands the room to the store if it has changed, or has it removed if all its players have left.
    fn store(&mut self, room: &mut dyn Host) -> Result<(), Refusal> {
        let Some(store) = &self.rooms.settings.store else {
            room.set_stored(false);
            return Ok(());
        };
        let has_failed = store.has_failed(&self.name);
        room.set_stored(!has_failed);
        // One whose every caller has been turned away is as it was.
        if self.visited.is_none() {
            return Ok(());
        } else if room.stats().seated == 0 {
            self.stored = None;
            store.put(&self.name, None);
            return Ok(());
        }
        let lock = self.lock.as_ref().map(|lock| lock.hash().map(String::from)).transpose()?;
        let record = Record { lock, room: room.stored() };
        if has_failed
            || self
                .stored
                .as_ref()
                .is_none_or(|(last, when)| **last != record || when.elapsed() > REFRESH_INTERVAL)
        {
            store.put(
                &self.name,
                Some(self.stored.insert((Arc::new(record), Instant::now())).0.clone()),
            );
        }
        Ok(())
    }

    /// Removes the room from the table if nobody needs it and no event is waiting. Returns whether it did.
    fn unlist_if_idle(&mut self, room: &mut dyn Host, start: Instant) -> bool {
        let stats = room.stats();
        self.rooms.metrics.record_stats(&self.name, stats);
        if stats.connected > 0 {
            self.visited = Some(Instant::now());
        }
        // Waiting for those who may come back must not keep others from opening a room.
        let is_server_full = self.rooms.metrics.rooms.get() >= self.rooms.settings.max_rooms as i64;
        let is_awaited =
            stats.seated > 0 && self.visited.is_some_and(|when| when.elapsed() < LINGER);
        if (is_awaited && !is_server_full) || !self.clients.is_empty() {
            return false;
        }
        let rooms = self.rooms.clone();
        let mut open = lock(&rooms.open);
        let event = self.inbox.try_recv().ok();
        event.map(|event| self.handle(room, event, start)).is_none()
            && open.remove(&self.name).is_some()
    }
}
