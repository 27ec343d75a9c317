//! Level and replay files for Proper Time.
//!
//! ```
//! use propertime_level::{Level, Replay};
//!
//! let level = Level::parse("demo.toml", "format = 2\n[player]\nspeed = \"0.6c\"")?;
//! let replay = Replay::parse("run.toml", "format = 1\ninput = [{ tau = 0, cruise = [1, 0] }]", level.c())?;
//! let mut world = level.world();
//! replay.feed(&mut world)?;
//! world.advance_to(5.0)?;
//! assert!((world.state(world.id("player")?)?.position.x - 30.0).abs() < 1e-9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod device;
mod dial;
mod error;
mod event;
#[doc(hidden)]
pub mod fields;
#[doc(hidden)]
pub mod files;
mod format;
pub mod formula;
mod fragment;
mod gravity;
mod groups;
pub mod lesson;
mod level;
mod link;
mod look;
mod object;
mod parameter;
mod particle;
#[doc(hidden)]
pub mod place;
pub mod plan;
pub mod play;
mod player;
mod proof;
pub mod record;
mod replay;
mod save;
mod scenery;
mod settings;
mod shipped;
mod site;
pub mod solve;
mod source;
mod text;
pub mod units;
mod value;

pub use dial::Dial;
pub use error::FileError;
pub use event::NamedEvent;
pub use level::{Kind, Level};
pub use link::{Link, LinkError};
pub use look::{Colour, Condition, Figure, Look, Looks, Symbol};
pub use parameter::{Parameter, Parameters};
pub use proof::Proof;
#[doc(hidden)]
pub use propertime_text::phrase;
pub use propertime_text::{Language, Phrase};
pub use replay::{Entry, Replay};
#[doc(hidden)]
pub use save::parse_versioned;
pub use save::{Best, Save, SaveError};
pub use settings::Placement;
pub use shipped::Shipped;
#[doc(hidden)]
pub use site::{Site, SiteError};
#[doc(hidden)]
pub use source::without_comments;
pub use text::Text;
#[doc(hidden)]
pub use text::{is_unprintable, printable};

/// A small level with comments, to start a new one from.
#[doc(hidden)]
pub const STARTER: &str = include_str!("starter.toml");
