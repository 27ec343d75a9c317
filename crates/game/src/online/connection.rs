//! The connection to a room, which reconnects by itself when it drops.

use super::seats::Seat;
use crate::platform::{Socket, SocketMessage, Store, clock};
use eframe::egui::Context;
use propertime_net::{Client, Hello, Refusal, RoomAddress, limits};
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

/// The first and the longest delay before a reconnect, in seconds. The delay doubles with each try.
const BACKOFF: (f64, f64) = (0.3, 3.0);

pub struct Connection {
    pub address: RoomAddress,
    pub client: Client,
    seat: Seat,
    socket: Option<Socket>,
    /// With a socket, the local time of its last activity. Without one, the time of the next try.
    since: f64,
    /// The delay before the next reconnect, in seconds.
    backoff: f64,
    /// Whether this window has been in the room, so that a failure is worth another try.
    has_been_in: bool,
    /// The reason that the server last gave for closing, until it answers again.
    pub reason: Option<String>,
    pub has_failed: bool,
}

impl Connection {
    pub fn new(address: RoomAddress, mut hello: Hello, store: Store) -> Self {
        let seat = Seat::new(&address, &hello.name, store);
        hello.claim = seat.claim();
        Self {
            has_been_in: hello.claim.is_some_and(|claim| claim.takes_over),
            address,
            client: Client::new(hello),
            seat,
            socket: None,
            since: 0.0,
            backoff: BACKOFF.0,
            reason: None,
            has_failed: false,
        }
    }

    /// Connects if a try is due, and then does as [`pump`](Self::pump). The socket's own events pump it too.
    pub fn poll(shared: &Rc<RefCell<Self>>, context: &Context) {
        let (mut connection, weak) = (shared.borrow_mut(), Rc::downgrade(shared));
        context.request_repaint_after(Duration::from_millis(250));
        if connection.socket.is_none() && !connection.has_failed && clock() >= connection.since {
            let pump = move || {
                _ = weak.upgrade().map(|shared| {
                    shared.try_borrow_mut().map(|mut connection| connection.pump()).is_ok()
                })
            };
            (connection.socket, connection.since) =
                (Some(Socket::open(&connection.address, context, pump)), clock());
        }
        connection.pump();
    }

    /// Handles the socket's events, and sends the queued messages.
    fn pump(&mut self) {
        let now = clock();
        for message in self.socket.iter().flat_map(Socket::messages).collect::<Vec<_>>() {
            match message {
                SocketMessage::Opened => self.client.connect(now),
                SocketMessage::Message(bytes, arrived) => {
                    let token = self.client.token();
                    if let Err(refusal) = self.client.receive(&bytes, arrived) {
                        return self.disconnect(true, Some(refusal.to_string()));
                    } else if self.client.token() != token {
                        self.seat.keep(self.client.token());
                    }
                    (self.since, self.backoff, self.has_been_in, self.reason) =
                        (arrived, BACKOFF.0, true, None);
                }
                SocketMessage::Closed(code, reason) => {
                    // Without a code the text is the system's, and says less than the last that the server gave.
                    let is_telling = !reason.is_empty() && (code.is_some() || !self.has_been_in);
                    return self
                        .disconnect(code == Some(Refusal::FINAL), is_telling.then_some(reason));
                }
            }
        }
        if self.socket.is_some() && now - self.since > limits::SILENCE {
            self.disconnect(false, None);
        }
        self.flush();
    }

    /// Drops the socket, and schedules a reconnect unless `is_final`. A room that was never reached is
    /// not tried again, since the address is probably wrong.
    fn disconnect(&mut self, is_final: bool, reason: Option<String>) {
        self.client.disconnect();
        (self.has_failed, self.reason) =
            (is_final || !self.has_been_in, reason.or(self.reason.take()));
        (self.socket, self.since, self.backoff) =
            (None, clock() + self.backoff, (2.0 * self.backoff).min(BACKOFF.1));
    }

    pub fn flush(&mut self) {
        let messages = self.client.take_messages(clock());
        if let Some(socket) = &self.socket {
            messages.into_iter().for_each(|message| socket.send(message));
        }
    }

    /// Gives the seat up. A connection that is only dropped keeps it.
    pub fn leave(&mut self) {
        self.client.leave();
        self.flush();
        self.seat.keep(None);
    }
}
