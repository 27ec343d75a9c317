//! A level, and perhaps a play of it, packed into the fragment of a web address.

use crate::settings::with_settings;
use crate::{Parameters, Shipped, without_comments};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::read::{ZlibDecoder, ZlibEncoder};
use propertime::Sight;
use serde::{Deserialize, Serialize};
use std::io::Read;
use std::path::Path;

const FORMAT: u32 = 1;
const FRAGMENT_PREFIX: &str = "#level=";
/// A built-in lesson needs only its id and its settings, as in `#lab=twin-paradox&speed=0.6c&at-step=2`.
const LESSON_PREFIX: &str = "#lab=";
/// No parameter has a hyphen in its name.
const STEP_KEY: &str = "at-step";
/// The most characters after [`FRAGMENT_PREFIX`]. Every current browser opens an address of this
/// length.
const MAX_ENCODED_LENGTH: usize = 1_000_000;
const MAX_UNPACKED_BYTES: u64 = 8 << 20;

/// What a link holds. Browsers do not send a fragment to the server, so none of it is stored there.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// The text of the level file.
    pub level: String,
    /// The text of a replay file.
    pub replay: Option<String>,
    /// The reading of the observer's clock at which the link opens, in seconds.
    pub tau: f64,
    /// The view that the link opens in; `None` for the level's own.
    pub sight: Option<Sight>,
    /// The index of the step at which a lesson opens.
    pub step: usize,
}

/// Why a link cannot be made or opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    /// The address has no level in its fragment.
    #[error(
        "this link is cut off or holds no level; a whole one has `#level=` in it and ends in `.z`"
    )]
    NoLevel,
    /// The link's end is missing, or a character is wrong.
    #[error(
        "this link is cut off or damaged; mail and chat programs shorten long links or break them across lines, so copy all of it, up to its last `.z`, or ask for the level file"
    )]
    CutOff,
    /// The link is too long, or unpacks to too many bytes.
    #[error("this link is too large: the limit is {MAX_ENCODED_LENGTH} characters, holding {} MB; send the files instead", MAX_UNPACKED_BYTES >> 20)]
    TooLarge,
    /// The link was made by a later version.
    #[error("this link is from a newer version of Proper Time")]
    Newer,
    /// The link names a built-in lesson, or a setting of one, that there is not.
    #[error("this link names a lesson or a setting that this version of Proper Time does not have")]
    NoLesson,
}

/// The JSON in a link, before zlib and base64. `seen` chooses the seen view over the now view.
#[derive(Serialize, Deserialize)]
struct Payload {
    format: u32,
    #[serde(default)]
    level: String,
    replay: Option<String>,
    tau: Option<f64>,
    seen: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<usize>,
}

impl Link {
    /// From this many characters on, some mail and chat programs cut an address short.
    pub const LONG: usize = 2000;

    /// A link to the start of the level with this text.
    pub fn new(level: impl Into<String>) -> Self {
        Self { level: level.into(), replay: None, tau: 0.0, sight: None, step: 0 }
    }

    /// Whether `address` looks like a link, even a damaged one.
    pub fn looks_like_link(address: &str) -> bool {
        [FRAGMENT_PREFIX, LESSON_PREFIX]
            .iter()
            .any(|prefix| undo_mail_encoding(address).contains(prefix))
    }

    /// Reads what a user has given in the place of a file. `None` if it is no web address, or a file has that name.
    pub fn of_argument(argument: &Path) -> Result<Option<Self>, LinkError> {
        let is_address = |text: &&str| {
            Self::looks_like_link(text)
                || ["http://", "https://"].iter().any(|scheme| text.starts_with(scheme))
        };
        argument
            .to_str()
            .filter(is_address)
            .filter(|_| !argument.exists())
            .map(Self::parse)
            .transpose()
    }

    /// The address that opens this link on the site at `site`. The files' comments are left out.
    pub fn to_address(&self, site: &str) -> Result<String, LinkError> {
        let site = site.split('#').next().unwrap_or_default().trim();
        if let Some(fragment) = self.lesson_fragment() {
            return Ok(format!("{site}{LESSON_PREFIX}{fragment}"));
        }
        let contents = Payload {
            format: FORMAT,
            level: without_comments(&self.level),
            replay: self.replay.as_deref().map(without_comments),
            tau: Some(self.tau),
            seen: self.sight.map(|sight| sight == Sight::Seen),
            step: Some(self.step).filter(|&step| step > 0),
        };
        let json = serde_json::to_vec(&contents).map_err(|_| LinkError::TooLarge)?;
        let mut packed = Vec::new();
        let packing =
            ZlibEncoder::new(&json[..], flate2::Compression::best()).read_to_end(&mut packed);
        let encoded = URL_SAFE_NO_PAD.encode(packed);
        if packing.is_err()
            || json.len() as u64 > MAX_UNPACKED_BYTES
            || encoded.len() > MAX_ENCODED_LENGTH
        {
            return Err(LinkError::TooLarge);
        }
        // Chat programs leave a last `-` or `_` out of a link, so `.z` is added to end it on a letter.
        Ok(format!("{site}{FRAGMENT_PREFIX}{encoded}.z"))
    }

    /// The short form of this link, if its level is a built-in lesson in which only parameters are changed.
    fn lesson_fragment(&self) -> Option<String> {
        // Settings change nothing above the first list, which rules out most levels without parsing them.
        let head = |text: &str| text.split("[[").next().map(without_comments);
        let own_head = head(&self.level).filter(|_| self.replay.is_none())?;
        Shipped::lab().filter(|lesson| head(lesson.source()).as_ref() == Some(&own_head)).find_map(
            |lesson| {
                let [ours, usual] =
                    [&self.level, lesson.source()].map(|text| Parameters::of_text("", text).ok());
                let (ours, usual) = (ours?, usual?);
                let changed = usual
                    .iter()
                    .zip(ours.iter())
                    .filter(|(usual, ours)| usual.unit.is_some() && usual.number != ours.number);
                let changed: Vec<_> = changed
                    .map(|(usual, ours)| (usual.id.clone(), ours.number.to_string()))
                    .collect();
                let [ours, theirs] =
                    [&self.level, &with_settings("", lesson.source(), &changed).ok()?]
                        .map(|text| text.parse::<toml::Table>().ok());
                let step = (self.step > 0).then(|| (STEP_KEY.into(), (self.step + 1).to_string()));
                let pairs: String = changed
                    .into_iter()
                    .chain(step)
                    .map(|(key, value)| format!("&{key}={value}"))
                    .collect();
                (ours? == theirs?).then(|| format!("{}{pairs}", lesson.id()))
            },
        )
    }

    fn of_lesson(fragment: &str) -> Option<Self> {
        let (id, pairs) = fragment.split_once('&').unwrap_or((fragment, ""));
        let (mut settings, mut step) = (Vec::new(), 0);
        for pair in pairs.split('&').filter(|pair| !pair.is_empty()) {
            match pair.split_once('=')? {
                (STEP_KEY, number) => step = number.parse::<usize>().ok()?.saturating_sub(1),
                (key, value) => settings.push((key.into(), value.into())),
            }
        }
        let lesson = Shipped::lab().find(|lesson| lesson.id() == id)?;
        Some(Self { step, ..Self::new(with_settings(id, lesson.source(), &settings).ok()?) })
    }

    /// Reads an address, of any site, also as a mail program has encoded or wrapped it.
    pub fn parse(address: &str) -> Result<Self, LinkError> {
        let address = undo_mail_encoding(address);
        if let Some((_, fragment)) = address.split_once(LESSON_PREFIX) {
            return Self::of_lesson(fragment).ok_or(LinkError::NoLesson);
        }
        let (_, fragment) = address.split_once(FRAGMENT_PREFIX).ok_or(LinkError::NoLevel)?;
        let encoded = fragment.split('.').next().unwrap_or_default();
        if encoded.len() > MAX_ENCODED_LENGTH {
            return Err(LinkError::TooLarge);
        }
        let packed = URL_SAFE_NO_PAD.decode(encoded).map_err(|_| LinkError::CutOff)?;
        let mut json = Vec::new();
        let unpacking =
            ZlibDecoder::new(&packed[..]).take(MAX_UNPACKED_BYTES + 1).read_to_end(&mut json);
        if unpacking.map_err(|_| LinkError::CutOff)? as u64 > MAX_UNPACKED_BYTES {
            return Err(LinkError::TooLarge);
        }
        let contents: Payload = serde_json::from_slice(&json).map_err(|_| LinkError::CutOff)?;
        if contents.format > FORMAT {
            return Err(LinkError::Newer);
        }
        Ok(Self {
            level: contents.level,
            replay: contents.replay,
            tau: contents.tau.unwrap_or(0.0).max(0.0),
            sight: contents.seen.map(|seen| if seen { Sight::Seen } else { Sight::Now }),
            step: contents.step.unwrap_or(0),
        })
    }
}

/// Undoes what mail does to an address: percent-encoding, line breaks, and the `>` of a quotation.
fn undo_mail_encoding(address: &str) -> String {
    let is_added = |character: char| character.is_whitespace() || character == '>';
    let joined = address.replace(is_added, "");
    percent_encoding::percent_decode_str(&joined).decode_utf8_lossy().replace(is_added, "")
}
