//! A level, and perhaps a play of it, packed into the fragment of a web address.

use crate::without_comments;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::read::{ZlibDecoder, ZlibEncoder};
use propertime::Sight;
use serde::{Deserialize, Serialize};
use std::io::Read;

const FORMAT: u32 = 1;
const MARK: &str = "#level=";
/// Characters after the mark. Every current browser opens an address of this length.
const LONGEST: usize = 1_000_000;
const LARGEST_UNPACKED: u64 = 8 << 20;

/// What a link holds. Browsers do not send a fragment to the server, so none of it is stored there.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// The text of the level file.
    pub level: String,
    /// The text of a replay file.
    pub replay: Option<String>,
    /// The reading of the observer's clock at which it opens.
    pub tau: f64,
    /// The view that it opens in, if not the level's.
    pub sight: Option<Sight>,
}

/// Why a link cannot be made or opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    /// It has no level in its fragment.
    #[error(
        "this link is cut off or holds no level; a whole one has `#level=` in it and ends in `.z`"
    )]
    NoLevel,
    /// Its end is missing, or a character is wrong.
    #[error(
        "this link is cut off or damaged; mail and chat programs shorten long links or break them across lines, so copy all of it, up to its last `.z`, or ask for the level file"
    )]
    CutOff,
    /// It is beyond the limits.
    #[error("this link is too large: the limit is {LONGEST} characters, holding {} MB; send the files instead", LARGEST_UNPACKED >> 20)]
    TooLarge,
    /// It was made by a later version.
    #[error("this link is from a newer version of Proper Time")]
    Newer,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    format: u32,
    #[serde(default)]
    level: String,
    replay: Option<String>,
    tau: Option<f64>,
    seen: Option<bool>,
}

impl Link {
    /// From this many characters on, some mail and chat programs cut an address short.
    pub const LONG: usize = 2000;

    /// A link to the start of the level with this text.
    pub fn new(level: impl Into<String>) -> Self {
        Self { level: level.into(), replay: None, tau: 0.0, sight: None }
    }

    /// Whether `address` is meant as a link, be it sound or not.
    pub fn is_in(address: &str) -> bool {
        unwrapped(address).contains(MARK)
    }

    /// The address that opens it on the site at `site`. The files' comments are left out.
    pub fn to_address(&self, site: &str) -> Result<String, LinkError> {
        let contents = Contents {
            format: FORMAT,
            level: without_comments(&self.level),
            replay: self.replay.as_deref().map(without_comments),
            tau: Some(self.tau),
            seen: self.sight.map(|sight| sight == Sight::Seen),
        };
        let json = serde_json::to_vec(&contents).map_err(|_| LinkError::TooLarge)?;
        let mut packed = Vec::new();
        let packing =
            ZlibEncoder::new(&json[..], flate2::Compression::best()).read_to_end(&mut packed);
        let letters = URL_SAFE_NO_PAD.encode(packed);
        if packing.is_err() || json.len() as u64 > LARGEST_UNPACKED || letters.len() > LONGEST {
            return Err(LinkError::TooLarge);
        }
        // Chat programs leave a last `-` or `_` out of a link, so it ends on a letter.
        Ok(format!("{}{MARK}{letters}.z", site.split('#').next().unwrap_or_default().trim()))
    }

    /// Reads an address, of any site, also as a mail program has encoded or wrapped it.
    pub fn parse(address: &str) -> Result<Self, LinkError> {
        let address = unwrapped(address);
        let (_, fragment) = address.split_once(MARK).ok_or(LinkError::NoLevel)?;
        let letters = fragment.split('.').next().unwrap_or_default();
        if letters.len() > LONGEST {
            return Err(LinkError::TooLarge);
        }
        let packed = URL_SAFE_NO_PAD.decode(letters).map_err(|_| LinkError::CutOff)?;
        let mut json = Vec::new();
        let unpacking =
            ZlibDecoder::new(&packed[..]).take(LARGEST_UNPACKED + 1).read_to_end(&mut json);
        if unpacking.map_err(|_| LinkError::CutOff)? as u64 > LARGEST_UNPACKED {
            return Err(LinkError::TooLarge);
        }
        let contents: Contents = serde_json::from_slice(&json).map_err(|_| LinkError::CutOff)?;
        if contents.format > FORMAT {
            return Err(LinkError::Newer);
        }
        Ok(Self {
            level: contents.level,
            replay: contents.replay,
            tau: contents.tau.unwrap_or(0.0).max(0.0),
            sight: contents.seen.map(|seen| if seen { Sight::Seen } else { Sight::Now }),
        })
    }
}

/// Undoes what mail does to an address: percent-encoding, line breaks, and the `>` of a quotation.
fn unwrapped(address: &str) -> String {
    let is_added = |letter: char| letter.is_whitespace() || letter == '>';
    let joined = address.replace(is_added, "");
    percent_encoding::percent_decode_str(&joined).decode_utf8_lossy().replace(is_added, "")
}
