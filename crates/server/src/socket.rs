//! A client's end of a WebSocket.

use futures_util::{SinkExt, StreamExt};
use propertime_net::RoomAddress;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// The largest message that is accepted, in bytes. A welcome holds a whole level file.
const MAX_MESSAGE_SIZE: usize = 40 << 20;

pub type Stream = WebSocketStream<MaybeTlsStream<tokio::net::TcpStream>>;

/// Something that a [`Socket`] reports.
#[derive(Clone, Debug, PartialEq)]
pub enum SocketEvent {
    /// The connection is ready for the client's first message.
    Opened,
    /// A binary message, and when it arrived.
    Message(Vec<u8>, Instant),
    /// The connection has ended, with the close code, if there was one, and the reason.
    Closed(Option<u16>, String),
}

pub async fn connect(address: &RoomAddress) -> Result<Stream, String> {
    let config = WebSocketConfig::default()
        .read_buffer_size(8192)
        .write_buffer_size(0)
        .max_message_size(Some(MAX_MESSAGE_SIZE))
        .max_frame_size(Some(MAX_MESSAGE_SIZE));
    match tokio::time::timeout(
        CONNECT_TIMEOUT,
        connect_async_with_config(address.socket(), Some(config), true),
    )
    .await
    {
        Ok(Ok((stream, _))) => Ok(stream),
        Ok(Err(Error::Io(error))) => Err(error.to_string()),
        Ok(Err(error)) => Err(error.to_string()),
        Err(_) => Err("the server did not answer".into()),
    }
}

/// Converts the result of a read to an event; `None` for pings and other messages that are ignored.
pub fn event_of(message: Option<Result<Message, Error>>) -> Option<SocketEvent> {
    Some(match message {
        Some(Ok(Message::Binary(bytes))) => SocketEvent::Message(bytes.into(), Instant::now()),
        Some(Ok(Message::Close(Some(frame)))) => {
            SocketEvent::Closed(Some(frame.code.into()), frame.reason.to_string())
        }
        Some(Ok(Message::Close(None))) | None => {
            SocketEvent::Closed(None, "the connection was closed".into())
        }
        Some(Err(error)) => SocketEvent::Closed(None, error.to_string()),
        Some(Ok(_)) => return None,
    })
}

/// A connection to a room, on a thread of its own, for a program that has no async runtime. Dropping
/// it sends what is waiting and then closes it.
pub struct Socket {
    outgoing: UnboundedSender<Vec<u8>>,
    events: Receiver<SocketEvent>,
}

impl Socket {
    /// Starts to connect. `wake` is called from the socket's thread after each event.
    pub fn open(address: &RoomAddress, wake: impl Fn() + Send + 'static) -> Self {
        let ((outgoing, mut to_send), (reports, events), address) =
            (unbounded_channel::<Vec<u8>>(), channel(), address.clone());
        std::thread::spawn(move || {
            let report = |event| reports.send(event).map(|()| wake()).is_ok();
            let relay = async {
                let mut stream = connect(&address).await?;
                report(SocketEvent::Opened);
                loop {
                    tokio::select! {
                        bytes = to_send.recv() => match bytes {
                            // If this fails, reading says why.
                            Some(bytes) => _ = stream.send(bytes.into()).await,
                            None => return stream.close(None).await.map_err(|error| error.to_string()),
                        },
                        message = stream.next() => match event_of(message) {
                            Some(closed @ SocketEvent::Closed(..)) => return Ok(_ = report(closed)),
                            event => _ = event.map(&report),
                        },
                    }
                }
            };
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            let ended = runtime
                .map_err(|error| error.to_string())
                .and_then(|runtime| runtime.block_on(relay));
            ended.unwrap_or_else(|cause| _ = report(SocketEvent::Closed(None, cause)));
        });
        Self { outgoing, events }
    }

    /// Queues `bytes` as one binary message.
    pub fn send(&self, bytes: Vec<u8>) {
        let _ = self.outgoing.send(bytes);
    }

    /// What has happened since the last call.
    pub fn events(&self) -> impl Iterator<Item = SocketEvent> {
        self.events.try_iter()
    }
}
