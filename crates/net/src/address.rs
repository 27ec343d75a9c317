//! Parses a room's URL, and formats it for a WebSocket or a browser.

use crate::limits;
use std::str::FromStr;
use url::{Position, Url};

/// Where a room is. It is read from a `ws`, `wss`, `http` or `https` address that ends in `/room/NAME`
/// or `#room=NAME`; with no scheme it is `ws`, and with no room it is `lobby`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoomAddress {
    is_secure: bool,
    /// The host and port, with any path prefix that the server is mounted under.
    server: String,
    room: String,
}

/// Why a text could not be parsed as a [`RoomAddress`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AddressError {
    /// The text is not a URL with a supported scheme.
    #[error("expected an address such as ws://localhost:8080/room/lobby")]
    Server,
    /// The room's name is not allowed.
    #[error(
        "a room's name has 1 to {} of the characters A-Z, a-z, 0-9, - and _",
        limits::ROOM_NAME_LENGTH
    )]
    Room,
    /// A page that came over HTTPS may not open a plain WebSocket.
    #[error("this page is secure, and a browser lets it join only an https:// or wss:// address")]
    Insecure,
}

impl FromStr for RoomAddress {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let text = text.trim();
        let address = if text.contains("://") { text.into() } else { format!("ws://{text}") };
        let url = Url::parse(&address).map_err(|_| AddressError::Server)?;
        let is_secure = match url.scheme() {
            "ws" | "http" => false,
            "wss" | "https" => true,
            _ => return Err(AddressError::Server),
        };
        let place = &url[Position::BeforeHost..Position::AfterPath];
        let named =
            url.fragment().and_then(|fragment| Some((place, fragment.strip_prefix("room=")?)));
        let (server, room) = named.or(place.rsplit_once("/room/")).unwrap_or((place, "lobby"));
        // Sites that pass a link on add their own query to its very end.
        let (server, room) = (
            server.trim_end_matches("index.html").trim_end_matches('/'),
            room.split(['?', '&']).next().unwrap_or(room).trim_end_matches('/'),
        );
        limits::is_room_name(room)
            .then(|| Self { is_secure, server: server.into(), room: room.into() })
            .ok_or(AddressError::Room)
    }
}

impl RoomAddress {
    /// Reads what a player has typed beside this address. A bare name is a room on the same server, and an
    /// address without a scheme is as secure as this one.
    pub fn beside(&self, text: &str) -> Result<Self, AddressError> {
        let text = text.trim();
        if !text.contains(['.', ':', '/', '#']) && text != "localhost" {
            let room =
                Some(text).filter(|name| limits::is_room_name(name)).ok_or(AddressError::Room)?;
            return Ok(Self { room: room.into(), ..self.clone() });
        }
        let address: Self = text.parse()?;
        Ok(Self {
            is_secure: address.is_secure || (self.is_secure && !text.contains("://")),
            ..address
        })
    }

    /// Whether it is reached over TLS.
    pub fn is_secure(&self) -> bool {
        self.is_secure
    }

    /// The room's name.
    pub fn room(&self) -> &str {
        &self.room
    }

    /// The room's `ws` or `wss` URL, for a WebSocket.
    pub fn socket(&self) -> String {
        self.with_scheme("ws")
    }

    /// The room's `http` or `https` URL, for a browser.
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
        for link in [
            "http://a.org/#room=7b?fbclid=1",
            "a.org/?x=1#room=7b&fbclid=1",
            "a.org/room/7b/?fbclid=1",
        ] {
            assert_eq!(socket(link).unwrap(), "ws://a.org/room/7b");
        }
        assert_eq!(socket("ws://[::1]:81/room/a/").unwrap(), "ws://[::1]:81/room/a");
        assert_eq!(
            [socket("ftp://a/room/b"), socket("ws://a/room/b c")],
            [Err(AddressError::Server), Err(AddressError::Room)]
        );
    }

    #[test]
    fn what_is_typed_beside_an_address_takes_what_it_lacks_from_that() {
        let page: RoomAddress = "https://school.org/game/".parse().unwrap();
        let socket = |text| page.beside(text).map(|address| address.socket());
        assert_eq!(socket(" 7b ").unwrap(), "wss://school.org/game/room/7b");
        assert_eq!(socket("other.org/room/a").unwrap(), "wss://other.org/room/a");
        assert_eq!(socket("ws://other.org/room/a").unwrap(), "ws://other.org/room/a");
        assert_eq!(
            [socket("class 7b"), socket("")],
            [Err(AddressError::Room), Err(AddressError::Room)]
        );
    }
}
