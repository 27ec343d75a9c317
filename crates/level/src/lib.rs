//! Level and replay files for Proper Time.
//!
//! ```
//! use propertime_level::{Level, Replay};
//!
//! let level = Level::parse("demo.toml", "format = 1\n[player]\nspeed = \"0.6c\"")?;
//! let replay = Replay::parse("run.toml", "format = 1\ninput = [{ tau = 0, cruise = [1, 0] }]", level.c())?;
//! let mut world = level.world();
//! replay.feed(&mut world)?;
//! world.advance_to(5.0)?;
//! assert!((world.state(world.id("player")?)?.position.x - 30.0).abs() < 1e-9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod device;
mod error;
pub mod fields;
pub mod files;
mod gravity;
mod level;
mod link;
mod look;
mod object;

pub mod play;
mod player;
mod proof;
mod replay;
mod save;
mod scenery;
mod shipped;
mod site;
mod source;
mod text;
mod value;

pub use error::FileError;
pub use level::Level;
pub use link::{Link, LinkError};
pub use look::{Colour, Look, Looks, Symbol};
pub use propertime_text::{Language, Phrase, phrase};

pub use proof::Proof;
pub use replay::{Entry, Replay};
pub use save::{Best, Save, SaveError, parse_versioned};
pub use shipped::Shipped;
pub use site::{Site, SiteError};
pub use source::without_comments;
pub use text::{Text, is_unprintable, printable};

/// A small level with comments, to start a new one from.
pub const STARTER: &str = include_str!("starter.toml");
