//! Serves one client's WebSocket: enforces its limits, and relays messages to and from its room.

use crate::room_thread::{ClientHandle, Event};
use crate::rooms::Rooms;
use axum::extract::ws::{CloseFrame, Message, WebSocket};
use propertime_net::{Connection, Hello, Refusal, is_farewell, limits};
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

/// A client that has this many frames waiting is not reading.
const MAX_QUEUED_FRAMES: usize = 64;
/// The longest wait for a client's hello, or for a blocked send.
const IO_TIMEOUT: Duration = Duration::from_secs(5);
/// The longest time that is spent on closing a connection.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

/// Counts one connection against the server's limits, until it is dropped.
pub struct ConnectionPermit {
    rooms: Arc<Rooms>,
    peer: IpAddr,
}

impl ConnectionPermit {
    pub fn acquire(rooms: &Arc<Rooms>, peer: IpAddr) -> Option<Self> {
        let (mut peers, settings) = (crate::rooms::lock(&rooms.peers), &rooms.settings);
        let is_over_limit = !peer.to_canonical().is_loopback()
            && peers.get(&peer).is_some_and(|&count| count >= settings.max_per_address);
        if is_over_limit || rooms.metrics.connections.get() >= settings.max_connections as i64 {
            return None;
        }
        *peers.entry(peer).or_default() += 1;
        rooms.metrics.connections.inc();
        Some(Self { rooms: rooms.clone(), peer })
    }
}

impl Drop for ConnectionPermit {
    fn drop(&mut self) {
        let mut peers = crate::rooms::lock(&self.rooms.peers);
        if *peers.entry(self.peer).and_modify(|count| *count -= 1).or_default() == 0 {
            peers.remove(&self.peer);
        }
        self.rooms.metrics.connections.dec();
    }
}

/// A token bucket for a client's messages.
struct RateLimiter {
    tokens: f64,
    refilled_at: Instant,
}

impl RateLimiter {
    fn spend(&mut self, now: Instant) -> Result<(), Refusal> {
        let earned = (now - std::mem::replace(&mut self.refilled_at, now)).as_secs_f64()
            * limits::MESSAGE_RATE;
        self.tokens = (self.tokens + earned).min(limits::MESSAGE_BURST) - 1.0;
        if self.tokens < 0.0 { Err(Refusal::Flood) } else { Ok(()) }
    }
}

/// The bytes of a binary message, or `Ok(None)` for a ping or pong. `Err(None)` if the peer has gone.
fn payload(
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

/// Serves a connection until it ends or the server shuts down, and then tells the client why.
pub async fn serve(mut socket: WebSocket, room: String, permit: ConnectionPermit) {
    let (rooms, mut shutdown) = (&permit.rooms, permit.rooms.shutdown.subscribe());
    let (id, mut inbox) = (rooms.next_connection.fetch_add(1, Ordering::Relaxed), None);
    let refusal = tokio::select! {
        // A room ends at shutdown too, which must not be taken for its failure.
        biased;
        _ = shutdown.wait_for(|&is_due| is_due) => Some(Refusal::Shutdown),
        Err(refusal) = relay(&mut socket, (&room, id), rooms, &mut inbox) => refusal,
    };
    inbox.inspect(|inbox| _ = inbox.send(Event::Disconnected(id, refusal)));
    let reason = refusal.map_or("lost".into(), Refusal::label);
    tracing::info!(connection = id, peer = %permit.peer, reason, "connection closed");
    rooms.metrics.record_closed(&reason);
    if let Some(refusal) = refusal {
        let frame = CloseFrame { code: refusal.code(), reason: refusal.to_string().into() };
        // Drain the socket: closing with unread messages would reset it, and lose the reason.
        let close = async {
            if socket.send(Message::Close(Some(frame))).await.is_ok() {
                for _ in 0..2 * limits::MESSAGE_BURST as usize {
                    socket.recv().await?.ok()?;
                }
                std::future::pending::<()>().await;
            }
            Some(())
        };
        let _ = timeout(CLOSE_TIMEOUT, close).await;
    }
}

/// Reads the hello, joins the room, and relays messages until the connection ends. Sets `inbox` to the
/// room's channel, so that the caller can report the end.
async fn relay(
    socket: &mut WebSocket,
    (room, id): (&str, Connection),
    rooms: &Arc<Rooms>,
    inbox: &mut Option<Sender<Event>>,
) -> Result<std::convert::Infallible, Option<Refusal>> {
    let first = async {
        for _ in 0..limits::MESSAGE_RATE as usize {
            if let Some(bytes) = payload(socket.recv().await)? {
                return Ok(bytes);
            }
        }
        Err(Some(Refusal::Flood))
    };
    let hello = Hello::read(&timeout(IO_TIMEOUT, first).await.map_err(|_| Refusal::Silent)??)?;
    let ((frames, mut to_send), (close, mut closed)) =
        (mpsc::channel(MAX_QUEUED_FRAMES), oneshot::channel());
    let (rooms, room) = (rooms.clone(), room.to_owned());
    let entering = tokio::task::spawn_blocking(move || {
        rooms.enter(&room, id, hello, ClientHandle { frames, close })
    });
    let inbox = inbox.insert(entering.await.map_err(|_| Refusal::Failed)??);
    let mut limiter = RateLimiter { tokens: limits::MESSAGE_BURST, refilled_at: Instant::now() };
    loop {
        tokio::select! {
            Some(frame) = to_send.recv() => {
                timeout(IO_TIMEOUT, socket.send(Message::Binary(frame.into()))).await.map_err(|_| Refusal::Silent)?.map_err(|_| None)?;
            }
            message = socket.recv() => {
                let (bytes, now) = (payload(message)?, Instant::now());
                limiter.spend(now)?;
                // The client hangs up without waiting for the room's answer.
                if bytes.as_deref().is_some_and(is_farewell) {
                    return Err(Some(Refusal::Left));
                }
                bytes.into_iter().for_each(|bytes| _ = inbox.send(Event::Message(id, bytes, now)));
            }
            refusal = &mut closed => return Err(Some(refusal.unwrap_or(Refusal::Failed))),
        }
    }
}
