//! The server's settings, start-up and shutdown.

use crate::Store;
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

/// At shutdown, connections get this long to close.
const GRACE: Duration = Duration::from_secs(3);

/// How a [`Server`] runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The folder of the web build.
    pub site: Option<PathBuf>,
    /// How much every room sends to each player.
    pub interest: Interest,
    /// The mode of a room whose first player asks for none.
    pub mode: Mode,
    /// The level of a room whose first player asks for none; `None` for the mode's default.
    pub level: Option<Level>,
    /// A password for every room. Without one, whoever opens a room may set its password.
    pub password: Option<String>,
    /// Where rooms are kept across restarts. Without one they end with the server, and their players are told so.
    pub store: Option<Arc<Store>>,
    /// The most rooms that can be open at once.
    pub max_rooms: usize,
    /// The most WebSockets that can be open at once.
    pub max_connections: usize,
    /// The most WebSockets from one IP address. Loopback is exempt, so that a local proxy works.
    pub max_per_address: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            site: None,
            interest: Interest::View,
            mode: Mode::Free,
            level: None,
            password: None,
            store: None,
            max_rooms: 1024,
            max_connections: 4096,
            max_per_address: 256,
        }
    }
}

/// A running server. Dropping it stores its rooms and closes every connection with a reason, and waits for that.
pub struct Server {
    runtime: Runtime,
    address: SocketAddr,
    rooms: Arc<Rooms>,
    listener: JoinHandle<io::Result<()>>,
}

impl Server {
    /// Listens on `address`, such as `127.0.0.1:8080`, and serves from threads of its own.
    pub fn start(address: &str, settings: Settings) -> io::Result<Self> {
        crate::raise_file_limit(settings.max_connections);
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

    /// The address that the server listens on, with the actual port if port 0 was asked for.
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
        self.rooms.settings.store.iter().for_each(|store| store.flush());
        tracing::info!("stopped");
    }
}
