//! Proper Time over real sockets: a [`Server`] that hosts rooms for WebSocket clients.

mod bots;
mod connection;
mod lock;
mod metrics;
mod room_thread;
mod rooms;
mod routes;
mod server;
mod socket;
mod store;

#[doc(hidden)]
pub use bots::{BotReport, run_bots};
pub use server::{Server, Settings};
#[doc(hidden)]
pub use socket::{Socket, SocketEvent};
pub use store::{Store, StoreError, StoreLimits};

/// Raises the number of files that this process may have open, which is often only 1,024.
fn raise_file_limit(count: usize) {
    if let Err(error) = rlimit::increase_nofile_limit(count as u64 + 256) {
        tracing::warn!(%error, "the limit on open files could not be raised");
    }
}
