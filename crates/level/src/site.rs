//! The web address that links point to.

use std::fmt;
use std::str::FromStr;
use url::{Host, Url};

/// The address of a site that hosts the game. One that is typed without a scheme is taken as `https`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site(Url);

/// A text that is no web address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected the address of a site, such as https://example.org/game/")]
pub struct SiteError;

impl FromStr for Site {
    type Err = SiteError;

    fn from_str(text: &str) -> Result<Self, SiteError> {
        let text = text.trim();
        let address = if text.contains("://") { text.into() } else { format!("https://{text}") };
        let mut url = Url::parse(&address).map_err(|_| SiteError)?;
        url.set_fragment(None);
        matches!(url.scheme(), "http" | "https").then_some(Self(url)).ok_or(SiteError)
    }
}

impl Site {
    /// Whether the host is a loopback or unspecified address, so that a link to it works on no other
    /// computer.
    pub fn is_local(&self) -> bool {
        match self.0.host() {
            Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
            Some(Host::Ipv6(address)) => address.is_loopback() || address.is_unspecified(),
            _ => self.0.domain().and_then(|name| name.rsplit('.').next()) == Some("localhost"),
        }
    }
}

impl fmt::Display for Site {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}
