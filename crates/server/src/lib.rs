//! Proper Time over real sockets: a [`Server`] of rooms, a client's [`Socket`], and [bots](run_bots).

mod bots;
mod connection;
mod dial;
mod metrics;
mod rooms;
mod routes;
mod server;

pub use bots::{BotReport, run_bots};
pub use dial::{Socket, SocketEvent};
pub use server::{Server, Settings};

/// Raises the number of files that this process may have open, which is often only 1,024.
fn allow_sockets(count: usize) {
    if let Err(error) = rlimit::increase_nofile_limit(count as u64 + 256) {
        tracing::warn!(%error, "the limit on open files could not be raised");
    }
}
