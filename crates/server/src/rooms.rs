//! Each room runs on a thread of its own and shares nothing, so one that is slow or fails takes no
//! other with it.

use crate::Settings;
use crate::metrics::Metrics;
use propertime_net::{Connection, Hello, Output, Refusal, Room, Rules, TICKS_PER_SECOND};
use std::collections::HashMap;
use std::net::IpAddr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicU64;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use tokio::sync::{mpsc, oneshot, watch};

/// Further joins wait for the next tick, so that a burst of them does not stall the room.
const JOINS_PER_TICK: usize = 16;
/// A room that has been more than a second behind for this long cannot keep up.
const OVERLOAD_TIMEOUT: Duration = Duration::from_secs(30);

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A room's channels to one connection's task.
pub struct ClientHandle {
    pub frames: mpsc::Sender<Vec<u8>>,
    pub close: oneshot::Sender<Refusal>,
}

/// A message from a connection's task to its room's thread.
pub enum Event {
    Join(Connection, Box<Hello>, ClientHandle),
    Message(Connection, Vec<u8>, Instant),
    Disconnected(Connection, Option<Refusal>),
}

/// The state that all connections share, including the table of open rooms.
pub struct Rooms {
    pub settings: Settings,
    pub metrics: Metrics,
    pub shutdown: watch::Sender<bool>,
    pub next_connection: AtomicU64,
    /// How many connections each address has.
    pub peers: Mutex<HashMap<IpAddr, usize>>,
    open: Mutex<HashMap<String, Sender<Event>>>,
}

/// The state of one room's thread.
struct RoomThread<'r> {
    rooms: &'r Rooms,
    name: &'r str,
    /// Identifies the room in the log. Its name is not logged, since that suffices to join an open room.
    number: Connection,
    inbox: Receiver<Event>,
    clients: HashMap<Connection, ClientHandle>,
    /// Connections that have not yet been joined to the room.
    waiting: std::collections::VecDeque<(Connection, Box<Hello>)>,
}

impl Rooms {
    pub fn new(settings: Settings) -> Self {
        let (peers, open, next_connection) = Default::default();
        Self {
            settings,
            metrics: Metrics::new(),
            shutdown: watch::Sender::new(false),
            next_connection,
            peers,
            open,
        }
    }

    /// Asks the room to join a connection, first opening the room if necessary. Returns its channel.
    pub fn enter(
        self: &Arc<Self>,
        name: &str,
        id: Connection,
        hello: Hello,
        client: ClientHandle,
    ) -> Result<Sender<Event>, Refusal> {
        let mut open = lock(&self.open);
        if !open.contains_key(name) {
            if self
                .settings
                .password
                .as_ref()
                .is_some_and(|password| !hello.password_matches(password))
            {
                return Err(Refusal::Password);
            } else if open.len() >= self.settings.max_rooms {
                return Err(Refusal::Full);
            }
            let ((sender, inbox), rooms, room, opener) =
                (channel(), self.clone(), name.to_owned(), hello.clone());
            std::thread::Builder::new()
                .name(format!("room {id}"))
                .spawn(move || rooms.run_room((&room, id), &opener, inbox))
                .map_err(|_| Refusal::Full)?;
            open.insert(name.into(), sender);
        }
        let _ = open[name].send(Event::Join(id, Box::new(hello), client));
        Ok(open[name].clone())
    }

    /// The body of a room's thread. If the room fails or panics, its clients are told why.
    fn run_room(&self, (name, number): (&str, Connection), opener: &Hello, inbox: Receiver<Event>) {
        let mut thread = RoomThread {
            rooms: self,
            name,
            number,
            inbox,
            clients: HashMap::new(),
            waiting: Default::default(),
        };
        self.metrics.rooms.inc();
        let ending = catch_unwind(AssertUnwindSafe(|| thread.run(opener)))
            .unwrap_or_else(|_| Err(Refusal::Failed("there is a bug in the server".into())));
        if let Err(refusal) = ending {
            tracing::warn!(room = number, cause = %refusal, "room failed");
            lock(&self.open).remove(name);
            let late = thread.inbox.try_iter().filter_map(|event| {
                if let Event::Join(_, _, client) = event { Some(client) } else { None }
            });
            thread
                .clients
                .into_values()
                .chain(late)
                .for_each(|client| _ = client.close.send(refusal.clone()));
        }
        self.metrics.record_room_closed(name);
        tracing::info!(room = number, "room closed");
    }
}

impl RoomThread<'_> {
    fn run(&mut self, opener: &Hello) -> Result<(), Refusal> {
        let (settings, metrics) = (&self.rooms.settings, &self.rooms.metrics);
        let mode = opener.options.mode.unwrap_or(settings.mode);
        let rules = match settings.level.clone().filter(|_| opener.options.level.is_none()) {
            Some(level) => Rules::new(mode, level)?,
            None => Rules::from_options(mode, &opener.options)?,
        };
        tracing::info!(
            room = self.number,
            ?mode,
            locked = !opener.password.is_empty(),
            "room opened"
        );
        let (mut room, start) =
            (Room::new(rules, settings.interest, &opener.password), Instant::now());
        let mut behind_since = None;
        for tick in 1_u64.. {
            let due = start + Duration::from_secs_f64(room.next_tick());
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            let began = Instant::now();
            behind_since =
                (began > due + Duration::from_secs(1)).then(|| behind_since.unwrap_or(began));
            if behind_since.is_some_and(|since| began - since > OVERLOAD_TIMEOUT) {
                return Err(Refusal::Failed("it cannot keep up with the clock".into()));
            }
            while let Ok(event) = self.inbox.try_recv() {
                self.handle(&mut room, event, start);
            }
            for (id, hello) in self
                .waiting
                .drain(..self.waiting.len().min(JOINS_PER_TICK))
                .filter(|waiting| self.clients.contains_key(&waiting.0))
            {
                let mut token = [0; 16];
                getrandom::fill(&mut token).map_err(|error| Refusal::Failed(error.to_string()))?;
                room.join(id, &hello, u128::from_le_bytes(token));
            }
            room.tick()?;
            metrics.ticks.observe(began.elapsed().as_secs_f64());
            self.deliver(&mut room);
            if tick.is_multiple_of(TICKS_PER_SECOND)
                && (*self.rooms.shutdown.borrow() || self.unlist_if_empty(&mut room, start))
            {
                break;
            }
        }
        Ok(())
    }

    fn handle(&mut self, room: &mut Room, event: Event, start: Instant) {
        match event {
            Event::Join(id, hello, client) => {
                tracing::info!(room = self.number, connection = id, "connection arrived");
                self.clients.insert(id, client);
                self.waiting.push_back((id, hello));
            }
            Event::Message(id, bytes, arrived) => {
                room.receive(id, &bytes, (arrived - start).as_secs_f64())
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

    fn deliver(&mut self, room: &mut Room) {
        let mut sent = 0;
        for output in room.take_outputs() {
            let (id, refusal) = match output {
                Output::Send(id, frame) => {
                    sent += frame.len() as u64;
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

    /// Removes the room from the table if it is empty and no event is waiting. Returns whether it did.
    fn unlist_if_empty(&mut self, room: &mut Room, start: Instant) -> bool {
        let stats = room.stats();
        self.rooms.metrics.record_stats(self.name, stats);
        // Waiting for those who may come back must not keep others from opening a room.
        let is_server_full = self.rooms.metrics.rooms.get() >= self.rooms.settings.max_rooms as i64;
        if (stats.seated > 0 && !is_server_full) || !self.clients.is_empty() {
            return false;
        }
        let mut open = lock(&self.rooms.open);
        let event = self.inbox.try_recv().ok();
        event.map(|event| self.handle(room, event, start)).is_none()
            && open.remove(self.name).is_some()
    }
}
