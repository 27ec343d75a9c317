//! The connection to a room, which reconnects by itself when it drops.

use crate::platform::{self, Socket, SocketMessage, clock};
use eframe::egui::Context;
use propertime_net::{Client, Hello, Refusal, RoomAddress, limits};
use std::time::Duration;

/// The first and the longest delay before a reconnect, in seconds. The delay doubles with each try.
const BACKOFF: (f64, f64) = (0.3, 5.0);

pub struct Connection {
    pub address: RoomAddress,
    pub client: Client,
    socket: Option<Socket>,
    /// With a socket, the local time of its last activity. Without one, the time of the next try.
    since: f64,
    /// The delay before the next reconnect, in seconds.
    backoff: f64,
    /// Set once the connection has failed for good. The text may be empty, as a browser gives no cause.
    pub refusal: Option<String>,
}

fn lock_key(address: &RoomAddress) -> String {
    format!("locked {}", address.socket())
}

/// Whether the room had a password when this tab was last in it.
pub fn was_locked(address: &RoomAddress) -> bool {
    platform::session_item(&lock_key(address)).as_deref() == Some("true")
}

impl Connection {
    pub fn new(address: RoomAddress, hello: Hello) -> Self {
        let mut client = Client::new(hello);
        if let Some(token) =
            platform::session_item(&address.socket()).and_then(|token| token.parse().ok())
        {
            client.set_token(token);
        }
        Self { address, client, socket: None, since: 0.0, backoff: BACKOFF.0, refusal: None }
    }

    /// Connects if a try is due, handles the socket's events, and sends the queued messages.
    pub fn poll(&mut self, context: &Context) {
        let (now, token) = (clock(), self.client.token());
        context.request_repaint_after(Duration::from_millis(250));
        if self.socket.is_none() && self.refusal.is_none() && now >= self.since {
            (self.socket, self.since) = (Some(Socket::open(&self.address, context)), now);
        }
        for message in self.socket.iter().flat_map(Socket::messages).collect::<Vec<_>>() {
            match message {
                SocketMessage::Opened => self.client.connect(now),
                SocketMessage::Message(bytes, arrived) => {
                    match self.client.receive(&bytes, arrived) {
                        Ok(()) => (self.since, self.backoff) = (arrived, BACKOFF.0),
                        Err(refusal) => return self.disconnect(true, refusal.to_string()),
                    }
                }
                SocketMessage::Closed(code, reason) => {
                    return self.disconnect(code == Some(Refusal::FINAL), reason);
                }
            }
        }
        if let Some(token) = self.client.token().filter(|new| Some(*new) != token) {
            // So that a reload comes back to the same ship, and never opens a locked room unlocked.
            platform::set_session_item(&self.address.socket(), &token.to_string());
            platform::set_session_item(
                &lock_key(&self.address),
                &self.client.is_locked().to_string(),
            );
        }
        if self.socket.is_some() && now - self.since > limits::SILENCE {
            self.disconnect(false, String::new());
        }
        self.flush();
    }

    /// Drops the socket, and schedules a reconnect unless `is_final`. A room that was never reached is
    /// not tried again, since the address is probably wrong.
    fn disconnect(&mut self, is_final: bool, reason: String) {
        self.client.disconnect();
        self.refusal = (is_final || self.client.rules().is_none()).then_some(reason);
        (self.socket, self.since, self.backoff) =
            (None, clock() + self.backoff, (2.0 * self.backoff).min(BACKOFF.1));
    }

    pub fn flush(&mut self) {
        let messages = self.client.take_messages(clock());
        if let Some(socket) = &self.socket {
            messages.iter().cloned().for_each(|message| socket.send(message));
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.client.leave();
        self.flush();
    }
}
