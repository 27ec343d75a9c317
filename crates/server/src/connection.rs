//! One client's socket: its limits, and the way between it and its room.

use crate::rooms::{Event, Guest, Rooms};
use axum::extract::ws::{CloseFrame, Message, WebSocket};
use propertime_net::{Connection, Hello, Refusal, limits};
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

/// A client that has this many frames waiting is not reading.
const QUEUE: usize = 64;
const PATIENCE: Duration = Duration::from_secs(5);
const FAREWELL: Duration = Duration::from_secs(1);
/// A close frame holds no longer a reason.
const REASON_LENGTH: usize = 123;

/// A place among the server's connections, which is given back when this is dropped.
pub struct Ticket {
    rooms: Arc<Rooms>,
    peer: IpAddr,
}

impl Ticket {
    pub fn take(rooms: &Arc<Rooms>, peer: IpAddr) -> Option<Self> {
        let (mut peers, settings) = (crate::rooms::lock(&rooms.peers), &rooms.settings);
        let is_greedy = !peer.to_canonical().is_loopback()
            && peers.get(&peer).is_some_and(|&count| count >= settings.most_from_one_address);
        if is_greedy || rooms.metrics.connections.get() >= settings.most_connections as i64 {
            return None;
        }
        *peers.entry(peer).or_default() += 1;
        rooms.metrics.connections.inc();
        Some(Self { rooms: rooms.clone(), peer })
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut peers = crate::rooms::lock(&self.rooms.peers);
        if *peers.entry(self.peer).and_modify(|count| *count -= 1).or_default() == 0 {
            peers.remove(&self.peer);
        }
        self.rooms.metrics.connections.dec();
    }
}

struct Allowance {
    messages: f64,
    at: Instant,
}

impl Allowance {
    fn spend(&mut self, now: Instant) -> Result<(), Refusal> {
        let earned =
            (now - std::mem::replace(&mut self.at, now)).as_secs_f64() * limits::MESSAGE_RATE;
        self.messages = (self.messages + earned).min(limits::MESSAGE_BURST) - 1.0;
        if self.messages < 0.0 { Err(Refusal::Flood) } else { Ok(()) }
    }
}

/// `Err(None)` if the other end has gone.
fn contents(
    message: Option<Result<Message, axum::Error>>,
) -> Result<Option<Vec<u8>>, Option<Refusal>> {
    use tokio_tungstenite::tungstenite::Error;
    match message.map(|message| message.map_err(|error| error.into_inner().downcast::<Error>())) {
        Some(Ok(Message::Binary(bytes))) => Ok(Some(bytes.into())),
        Some(Ok(Message::Ping(_) | Message::Pong(_))) => Ok(None),
        Some(Ok(Message::Text(_))) => Err(Some(Refusal::Garbage)),
        Some(Err(Ok(error))) if matches!(*error, Error::Capacity(_)) => Err(Some(Refusal::Size)),
        _ => Err(None),
    }
}

pub async fn attend(mut socket: WebSocket, room: String, ticket: Ticket) {
    let (rooms, mut shutdown) = (&ticket.rooms, ticket.rooms.shutdown.subscribe());
    let (id, mut inbox) = (rooms.next_connection.fetch_add(1, Ordering::Relaxed), None);
    let refusal = tokio::select! {
        Err(refusal) = converse(&mut socket, (&room, id), rooms, &mut inbox) => refusal,
        _ = shutdown.wait_for(|&is_due| is_due) => Some(Refusal::Shutdown),
    };
    inbox.inspect(|inbox| _ = inbox.send(Event::Gone(id, refusal.clone())));
    let reason = refusal.as_ref().map_or("lost".into(), Refusal::label);
    tracing::info!(connection = id, peer = %ticket.peer, reason, "connection closed");
    rooms.metrics.note_closed(&reason);
    if let Some(refusal) = refusal {
        let text = refusal.to_string();
        let frame = CloseFrame {
            code: refusal.code(),
            reason: text[..text.floor_char_boundary(REASON_LENGTH)].into(),
        };
        // Closing with its messages unread would reset the connection, and lose the reason.
        let farewell = async {
            if socket.send(Message::Close(Some(frame))).await.is_ok() {
                for _ in 0..2 * limits::MESSAGE_BURST as usize {
                    socket.recv().await?.ok()?;
                }
                std::future::pending::<()>().await;
            }
            Some(())
        };
        let _ = timeout(FAREWELL, farewell).await;
    }
}

async fn converse(
    socket: &mut WebSocket,
    (room, id): (&str, Connection),
    rooms: &Arc<Rooms>,
    inbox: &mut Option<Sender<Event>>,
) -> Result<std::convert::Infallible, Option<Refusal>> {
    let first = async {
        for _ in 0..limits::MESSAGE_RATE as usize {
            if let Some(bytes) = contents(socket.recv().await)? {
                return Ok(bytes);
            }
        }
        Err(Some(Refusal::Flood))
    };
    let hello = Hello::read(&timeout(PATIENCE, first).await.map_err(|_| Refusal::Silent)??)?;
    let ((frames, mut to_send), (verdict, mut judged)) = (mpsc::channel(QUEUE), oneshot::channel());
    let inbox = inbox.insert(rooms.enter(room, id, hello, Guest { frames, verdict })?);
    let mut allowance = Allowance { messages: limits::MESSAGE_BURST, at: Instant::now() };
    loop {
        tokio::select! {
            Some(frame) = to_send.recv() => {
                timeout(PATIENCE, socket.send(Message::Binary(frame.into()))).await.map_err(|_| Refusal::Silent)?.map_err(|_| None)?;
            }
            message = socket.recv() => {
                let (bytes, now) = (contents(message)?, Instant::now());
                allowance.spend(now)?;
                bytes.into_iter().for_each(|bytes| _ = inbox.send(Event::Message(id, bytes, now)));
            }
            verdict = &mut judged => return Err(Some(verdict.unwrap_or(Refusal::Failed("it has ended".into())))),
        }
    }
}
