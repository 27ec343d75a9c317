//! The connection to a room, which is made again by itself when it drops.

use crate::platform::{self, Signal, Socket, clock};
use eframe::egui::Context;
use propertime_net::{Client, Hello, Refusal, RoomAddress, limits};
use std::time::Duration;

/// Seconds before the first new try, and the most between two.
const RETRY: (f64, f64) = (0.3, 5.0);

pub struct Line {
    pub address: RoomAddress,
    pub client: Client,
    socket: Option<Socket>,
    /// When something was last heard, or else when to try again.
    since: f64,
    wait: f64,
    /// Why it will not be tried again. The text may be empty, as a browser gives no cause.
    pub refusal: Option<String>,
}

fn lock_key(address: &RoomAddress) -> String {
    format!("locked {}", address.socket())
}

/// Whether the room had a password when this tab was last in it.
pub fn was_locked(address: &RoomAddress) -> bool {
    platform::recall(&lock_key(address)).as_deref() == Some("true")
}

impl Line {
    pub fn new(address: RoomAddress, hello: Hello) -> Self {
        let mut client = Client::new(hello);
        if let Some(token) =
            platform::recall(&address.socket()).and_then(|token| token.parse().ok())
        {
            client.set_token(token);
        }
        Self { address, client, socket: None, since: 0.0, wait: RETRY.0, refusal: None }
    }

    /// Takes in what has come, and sends what is waiting.
    pub fn pump(&mut self, context: &Context) {
        let (now, token) = (clock(), self.client.token());
        context.request_repaint_after(Duration::from_millis(250));
        if self.socket.is_none() && self.refusal.is_none() && now >= self.since {
            (self.socket, self.since) = (Some(Socket::open(&self.address, context)), now);
        }
        for signal in self.socket.iter().flat_map(Socket::signals).collect::<Vec<_>>() {
            match signal {
                Signal::Opened => self.client.connect(now),
                Signal::Message(bytes, arrived) => match self.client.receive(&bytes, arrived) {
                    Ok(()) => (self.since, self.wait) = (arrived, RETRY.0),
                    Err(refusal) => return self.hang_up(true, refusal.to_string()),
                },
                Signal::Closed(code, reason) => {
                    return self.hang_up(code == Some(Refusal::FINAL), reason);
                }
            }
        }
        if let Some(token) = self.client.token().filter(|new| Some(*new) != token) {
            // So that a reload comes back to the same ship, and never opens a locked room unlocked.
            platform::remember(&self.address.socket(), &token.to_string());
            platform::remember(&lock_key(&self.address), &self.client.is_locked().to_string());
        }
        if self.socket.is_some() && now - self.since > limits::SILENCE {
            self.hang_up(false, String::new());
        }
        self.flush();
    }

    /// A room that was never reached is not tried again, since the address is probably wrong.
    fn hang_up(&mut self, is_final: bool, reason: String) {
        self.client.disconnect();
        self.refusal = (is_final || self.client.rules().is_none()).then_some(reason);
        (self.socket, self.since, self.wait) =
            (None, clock() + self.wait, (2.0 * self.wait).min(RETRY.1));
    }

    pub fn flush(&mut self) {
        let messages = self.client.take_messages(clock());
        if let Some(socket) = &self.socket {
            messages.iter().cloned().for_each(|message| socket.send(message));
        }
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.client.leave();
        self.flush();
    }
}
