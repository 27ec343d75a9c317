//! An exact relativistic physics engine for two dimensions of space and one of time.
//!
//! Describe a [`World`] with its builder, advance it, and take a [`View`] from any object:
//!
//! ```
//! use propertime::{Motion, Object, Sight, World};
//!
//! let mut world = World::builder(10.0) // light at 10 m/s
//!     .object(Object::new("home"))
//!     .object(Object::new("twin").velocity([8.0, 0.0]).then(Motion::Coast(3.0)))
//!     .build()?;
//! world.advance_to(5.0)?;
//!
//! let (home, twin) = (world.id("home")?, world.id("twin")?);
//! assert!((world.clock(twin)? - 3.0).abs() < 1e-12);
//!
//! let view = world.view(twin, Sight::Seen)?;
//! let seen = view.object(home).and_then(|home| home.centre()).expect("home is in sight");
//! assert!((seen.doppler - 1.0 / 3.0).abs() < 1e-12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Units are metres, seconds, kilograms and radians, and y points up. The engine reads no clock
//! and starts no thread: the same description and inputs give the same bits, however the calls
//! that advance the world are spaced.

mod agenda;
mod body;
mod build;
mod contact;
mod describe;
pub mod device;
mod error;
mod force;
mod happening;
mod pilot;
mod roster;
mod script;
mod shape;
pub mod shared;
mod view;
mod world;

pub use build::WorldBuilder;
pub use contact::RayHit;
pub use describe::{
    Ability, BodyKind, Edge, Goal, Grapple, Jump, Motion, Object, Pit, Player, Pulse, Repeat, Rope,
    Swarm, Transition, Wall, Who, Window,
};
pub use error::{BuildError, Cause, PathStep, WorldError};
pub use happening::{Contact, Happening, Obstacle};
pub use pilot::{
    Aim, Fate, GrappleState, Input, Outcome, PilotView, RoutePreview, Stamp, Swing, Waypoint,
};
pub use propertime_spacetime as spacetime;
pub use propertime_spacetime::{DVec2, Event, Gravity, Sight};
pub use roster::ObjectId;
pub use view::{EdgeState, Flash, Forecast, ObjectView, Resolution, RopeView, Sighting, View};
pub use world::{History, State, World};

/// The Rust in the manual is compiled and run with the other examples.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/library.md")]
#[doc = include_str!("../../../docs/devices.md")]
struct Manual;
