use crate::limits;
use std::str::FromStr;

/// Where a room is. It is read from a `ws`, `wss`, `http` or `https` address that ends in `/room/NAME`
/// or `#room=NAME`; with no scheme it is `ws`, and with no room it is `lobby`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoomAddress {
    is_secure: bool,
    /// The host, and any path that the server stands under.
    server: String,
    room: String,
}

/// Why a text is no [`RoomAddress`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AddressError {
    /// It names no server.
    #[error("expected an address such as ws://localhost:8080/room/lobby")]
    Server,
    /// The room's name is not allowed.
    #[error(
        "a room's name has 1 to {} of the characters A-Z, a-z, 0-9, - and _",
        limits::ROOM_NAME_LENGTH
    )]
    Room,
}

impl FromStr for RoomAddress {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let (scheme, rest) = text.trim().split_once("://").unwrap_or(("ws", text.trim()));
        let is_secure = match scheme.to_ascii_lowercase().as_str() {
            "ws" | "http" => false,
            "wss" | "https" => true,
            _ => return Err(AddressError::Server),
        };
        let (server, room) =
            rest.split_once("#room=").or(rest.rsplit_once("/room/")).unwrap_or((rest, "lobby"));
        let (server, room) = (
            server.trim_end_matches("index.html").trim_end_matches('/'),
            room.trim_end_matches('/'),
        );
        if server.is_empty()
            || server.starts_with('/')
            || server.contains(|letter: char| letter.is_whitespace() || "#?".contains(letter))
        {
            return Err(AddressError::Server);
        }
        limits::is_room_name(room)
            .then(|| Self { is_secure, server: server.into(), room: room.into() })
            .ok_or(AddressError::Room)
    }
}

impl RoomAddress {
    /// The room's name.
    pub fn room(&self) -> &str {
        &self.room
    }

    /// For a WebSocket.
    pub fn socket(&self) -> String {
        self.with_scheme("ws")
    }

    /// For a browser.
    pub fn link(&self) -> String {
        self.with_scheme("http")
    }

    fn with_scheme(&self, scheme: &str) -> String {
        format!(
            "{scheme}{}://{}/room/{}",
            if self.is_secure { "s" } else { "" },
            self.server,
            self.room
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_writing_a_room_gives_its_socket() {
        let socket = |text: &str| text.parse::<RoomAddress>().map(|address| address.socket());
        assert_eq!(
            socket(" HTTPS://example.org/game/#room=7b ").unwrap(),
            "wss://example.org/game/room/7b"
        );
        assert_eq!(socket("localhost:8080").unwrap(), "ws://localhost:8080/room/lobby");
        assert_eq!(socket("ws://[::1]:80/room/a/").unwrap(), "ws://[::1]:80/room/a");
        assert_eq!(
            [socket("ftp://a/room/b"), socket("ws://a/room/b c")],
            [Err(AddressError::Server), Err(AddressError::Room)]
        );
    }
}
