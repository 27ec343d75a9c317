//! A WebSocket to a room in the browser, which wakes the page on each event.

use super::{cause, clock};
use crate::platform::SocketMessage;
use eframe::egui::Context;
use propertime_net::RoomAddress;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::js_sys::Uint8Array;
use web_sys::{BinaryType, CloseEvent, MessageEvent, WebSocket};

pub struct Socket {
    socket: Option<WebSocket>,
    messages: Rc<RefCell<Vec<SocketMessage>>>,
    _listener: Closure<dyn Fn(JsValue)>,
}

fn signal_of(event: &JsValue) -> SocketMessage {
    match (event.dyn_ref::<MessageEvent>(), event.dyn_ref::<CloseEvent>()) {
        (Some(message), _) => {
            SocketMessage::Message(Uint8Array::new(&message.data()).to_vec(), clock())
        }
        (_, Some(close)) => SocketMessage::Closed(Some(close.code()), close.reason()),
        _ => SocketMessage::Opened,
    }
}

impl Socket {
    /// `pump` is called after each event, since a hidden tab draws no frames and runs its timers once a minute.
    pub fn open(address: &RoomAddress, context: &Context, pump: impl Fn() + 'static) -> Self {
        let messages = Rc::<RefCell<Vec<SocketMessage>>>::default();
        let (inbox, context) = (messages.clone(), context.clone());
        let listener = Closure::<dyn Fn(JsValue)>::new(move |event| {
            inbox.borrow_mut().push(signal_of(&event));
            context.request_repaint();
            pump();
        });
        let socket = WebSocket::new(&address.socket())
            .map_err(|error| messages.borrow_mut().push(SocketMessage::Closed(None, cause(&error))))
            .ok();
        if let Some(socket) = &socket {
            listen(socket, Some(listener.as_ref().unchecked_ref()));
        }
        Self { socket, messages, _listener: listener }
    }

    pub fn send(&self, bytes: Vec<u8>) {
        if let Some(socket) = &self.socket {
            _ = socket.send_with_u8_array(&bytes);
        }
    }

    pub fn messages(&self) -> Vec<SocketMessage> {
        self.messages.take()
    }
}

fn listen(socket: &WebSocket, listener: Option<&web_sys::js_sys::Function>) {
    socket.set_binary_type(BinaryType::Arraybuffer);
    socket.set_onopen(listener);
    socket.set_onmessage(listener);
    socket.set_onclose(listener);
}

impl Drop for Socket {
    fn drop(&mut self) {
        if let Some(socket) = &self.socket {
            listen(socket, None);
            let _ = socket.close();
        }
    }
}
