//! A WebSocket to a room on the desktop, which wakes the window on each event.

use crate::platform::{SocketMessage, clock};
use eframe::egui::Context;
use propertime_net::RoomAddress;
use propertime_server::SocketEvent;

pub struct Socket(propertime_server::Socket);

impl Socket {
    /// A hidden window still runs when it is woken, so it needs no `_pump`.
    pub fn open(address: &RoomAddress, context: &Context, _pump: impl Fn() + 'static) -> Self {
        let context = context.clone();
        Self(propertime_server::Socket::open(address, move || context.request_repaint()))
    }

    pub fn send(&self, bytes: Vec<u8>) {
        self.0.send(bytes);
    }

    pub fn messages(&self) -> Vec<SocketMessage> {
        let signal = |event| match event {
            SocketEvent::Opened => SocketMessage::Opened,
            SocketEvent::Message(bytes, arrived) => {
                SocketMessage::Message(bytes, clock() - arrived.elapsed().as_secs_f64())
            }
            SocketEvent::Closed(code, reason) => SocketMessage::Closed(code, reason),
        };
        self.0.events().map(signal).collect()
    }
}
