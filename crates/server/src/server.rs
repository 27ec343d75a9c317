use crate::rooms::Rooms;
use axum::serve::ListenerExt;
use propertime_level::Level;
use propertime_net::{Interest, Mode};
use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use tokio::runtime::Runtime;
use tokio::task::JoinHandle;

/// At shutdown, connections get this long to take their leave.
const GRACE: Duration = Duration::from_secs(3);

/// How a [`Server`] runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The folder of the web build.
    pub site: Option<PathBuf>,
    /// For every room.
    pub interest: Interest,
    /// For rooms whose first player wishes for none.
    pub mode: Mode,
    /// Likewise; `None` for the mode's own.
    pub level: Option<Level>,
    /// For every room. Without it, whoever opens a room may set one.
    pub password: Option<String>,
    /// Rooms at once.
    pub most_rooms: usize,
    /// WebSockets at once.
    pub most_connections: usize,
    /// The same from one address, unless that is this machine's, as a proxy's is.
    pub most_from_one_address: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            site: None,
            interest: Interest::View,
            mode: Mode::Free,
            level: None,
            password: None,
            most_rooms: 64,
            most_connections: 4096,
            most_from_one_address: 256,
        }
    }
}

/// A running server. Dropping it closes every connection with a reason, and waits for that.
pub struct Server {
    runtime: Runtime,
    address: SocketAddr,
    rooms: Arc<Rooms>,
    listener: JoinHandle<io::Result<()>>,
}

impl Server {
    /// Listens on `address`, such as `127.0.0.1:8080`, and serves from threads of its own.
    pub fn start(address: &str, settings: Settings) -> io::Result<Self> {
        crate::allow_sockets(settings.most_connections);
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        let listener = runtime.block_on(tokio::net::TcpListener::bind(address))?;
        let (address, rooms) = (listener.local_addr()?, Arc::new(Rooms::new(settings)));
        let routes = crate::routes::router(rooms.clone())
            .into_make_service_with_connect_info::<SocketAddr>();
        let listener = runtime.spawn(
            axum::serve(listener.tap_io(|stream| _ = stream.set_nodelay(true)), routes)
                .into_future(),
        );
        tracing::info!(%address, site = rooms.settings.site.as_ref().map(|site| site.display().to_string()), "listening");
        Ok(Self { runtime, address, rooms, listener })
    }

    /// With the port that was chosen, if 0 was asked for.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Calls `ready` once the process listens for Ctrl+C and SIGTERM, and returns at the first of them.
    pub fn wait_for_signal(&self, ready: impl FnOnce()) -> io::Result<()> {
        self.runtime.block_on(async {
            #[cfg(unix)]
            let (mut interrupt, mut terminate) = {
                use tokio::signal::unix::{SignalKind, signal};
                (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
            };
            #[cfg(windows)]
            let (mut interrupt, mut terminate) =
                (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);
            ready();
            tokio::select! {
                _ = interrupt.recv() => Ok(()),
                _ = terminate.recv() => Ok(()),
            }
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.listener.abort();
        self.rooms.shutdown.send_replace(true);
        let _ = self
            .runtime
            .block_on(async { tokio::time::timeout(GRACE, self.rooms.shutdown.closed()).await });
        tracing::info!("stopped");
    }
}
