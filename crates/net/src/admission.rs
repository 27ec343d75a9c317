//! Who is let into a room, and who gets a seat back.

use crate::{Arrival, Hello, Refusal};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A player's claim to a seat that it has had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    /// The secret from an earlier welcome.
    pub token: u128,
    /// Whether to take the seat even from a connection that seems alive, as a reconnect must. A second window
    /// leaves it, and gets a seat of its own.
    pub takes_over: bool,
}

/// What the server has found out about a client, before a room seats it.
#[derive(Clone, Copy, Debug)]
pub struct Admission {
    /// The token for a new seat. It must be unguessable, since it is all that a player needs to come back.
    pub token: u128,
    /// Whether the room has a password.
    pub is_locked: bool,
    /// Whether the client has given it.
    pub knows_password: bool,
}

/// What a room keeps of a player's token, from which the token cannot be had again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticket {
    digest: [u8; 32],
    /// Whether the password has changed since its player gave it.
    pub needs_password: bool,
}

/// How a client comes in.
pub struct Entrance<S> {
    /// The seat that it has had, if that is still its own.
    pub seat: Option<S>,
    pub token: u128,
    pub arrival: Arrival,
}

impl Ticket {
    pub fn of(token: u128) -> Self {
        Self { digest: Sha256::digest(token.to_le_bytes()).into(), needs_password: false }
    }
}

impl Admission {
    /// To a room that has no password.
    pub fn unlocked(token: u128) -> Self {
        Self { token, is_locked: false, knows_password: false }
    }

    /// Checks a hello against the room's `seats`: each with its ticket, and whether its player is connected.
    pub(crate) fn check<'t, S>(
        self,
        hello: &Hello,
        mut seats: impl Iterator<Item = (S, &'t Ticket, bool)>,
    ) -> Result<Entrance<S>, Refusal> {
        let claimed = hello.claim.map(|claim| {
            let digest = Ticket::of(claim.token).digest;
            (claim, seats.find(|seat| seat.1.digest == digest))
        });
        let new = |arrival| (Entrance { seat: None, token: self.token, arrival }, false);
        let (entrance, is_vouched_for) = match claimed {
            Some((Claim { token, takes_over }, Some((seat, ticket, is_connected))))
                if takes_over || !is_connected =>
            {
                (
                    Entrance { seat: Some(seat), token, arrival: Arrival::Back },
                    !ticket.needs_password,
                )
            }
            Some((_, None)) => new(Arrival::Forgotten),
            _ => new(Arrival::New),
        };
        match self.is_locked {
            false if !hello.password.is_empty() => Err(Refusal::NotLocked),
            true if !(self.knows_password || is_vouched_for) => Err(Refusal::Password),
            _ => Ok(entrance),
        }
    }
}
