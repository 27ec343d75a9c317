//! The tokens with which a player gets its seat in a room back.

use crate::platform::{self, Store};
use propertime_net::{Claim, RoomAddress};
use serde::{Deserialize, Serialize};

const FILE: &str = "seats.toml";
/// Only the latest are remembered.
const MOST_SEATS: usize = 50;

#[derive(Default, Serialize, Deserialize)]
struct Seats {
    /// Each [`Seat::key`] with its token.
    seats: Vec<(String, String)>,
}

/// One name's seat in one room. Another person at the same computer has another name, and so another seat.
pub struct Seat {
    key: String,
    store: Store,
}

impl Seat {
    pub fn new(address: &RoomAddress, name: &str, store: Store) -> Self {
        Self { key: format!("{} {name}", address.socket()), store }
    }

    fn stored(&self) -> Seats {
        self.store
            .read(FILE)
            .ok()
            .flatten()
            .and_then(|text| toml::from_str(&text).ok())
            .unwrap_or_default()
    }

    /// A tab that is reloaded takes its own seat over. A new one asks for the last, unless a window is still in it.
    pub fn claim(&self) -> Option<Claim> {
        let own = platform::session_item(&self.key).and_then(|token| token.parse().ok());
        let last =
            || self.stored().seats.into_iter().find(|seat| seat.0 == self.key)?.1.parse().ok();
        Some(Claim { token: own.or_else(last)?, takes_over: own.is_some() })
    }

    /// Remembers a token, or with `None` that the seat has been given up.
    pub fn keep(&self, token: Option<u128>) {
        let (token, mut stored) = (token.map(|token| token.to_string()), self.stored());
        platform::set_session_item(&self.key, token.as_deref().unwrap_or_default());
        stored.seats.retain(|seat| seat.0 != self.key);
        stored.seats.splice(..0, token.map(|token| (self.key.clone(), token)));
        stored.seats.truncate(MOST_SEATS);
        // Without it, a closed window only means a new seat.
        _ = toml::to_string(&stored).map(|text| self.store.write(FILE, &text));
    }
}
