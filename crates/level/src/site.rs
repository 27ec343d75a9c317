//! The web address that links point to.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

/// The address of a site that hosts the game. One that is typed without a scheme is taken as `https`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    address: String,
    is_local: bool,
}

/// A text that is no web address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected the address of a site, such as https://example.org/game/")]
pub struct SiteError;

impl FromStr for Site {
    type Err = SiteError;

    fn from_str(text: &str) -> Result<Self, SiteError> {
        let text = text.split('#').next().unwrap_or_default().trim();
        let (scheme, rest) = text.split_once("://").unwrap_or(("https", text));
        let authority = rest.split(['/', '?']).next().unwrap_or_default();
        let host = match authority.strip_prefix('[') {
            Some(bracketed) => bracketed.split(']').next(),
            None => authority.split(':').next(),
        };
        let host = host.unwrap_or_default().to_ascii_lowercase();
        if !["http", "https"].contains(&scheme.to_ascii_lowercase().as_str())
            || host.is_empty()
            || rest.contains(|letter: char| letter.is_whitespace() || letter.is_control())
        {
            return Err(SiteError);
        }
        let is_local = host.rsplit('.').next() == Some("localhost")
            || host.parse().is_ok_and(|host: IpAddr| host.is_loopback() || host.is_unspecified());
        Ok(Self { address: format!("{scheme}://{rest}"), is_local })
    }
}

impl Site {
    /// Whether it names whichever computer opens it, and so is of no use to anyone else.
    pub fn is_local(&self) -> bool {
        self.is_local
    }
}

impl fmt::Display for Site {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.address)
    }
}
