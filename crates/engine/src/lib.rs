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

// The layers, from the bottom up. Each uses only those before it; `tests/engine/layers.rs` checks that.
// `docs/architecture.md` says what each owns, and has a glossary.
mod shape;

mod common;

mod body;

mod eye;
mod geometry;

mod prediction;

mod contact;
mod force;
mod link;
mod photon;

mod physics;

pub mod device;
mod pilot;

mod describe;

mod build;

mod world;

#[doc(hidden)]
pub mod multiplayer;
mod view;

pub use body::{History, Jump};
pub use build::WorldBuilder;
pub use common::{
    BuildError, Cause, Contact, Fate, Goal, Groups, Happening, ObjectId, Obstacle, Outcome,
    PathStep, Pit, Stamp, Visit, Wall, Who, Window, WorldError,
};
pub use describe::{
    Anchor, BodyKind, Decay, Edge, GoalId, Handle, Hinge, HingeId, Motion, Object, Occasion, PitId,
    Player, Product, Pulse, Repeat, Rope, RopeId, Spawn, Swarm,
};
pub use eye::Sighting;
pub use physics::{QueryFilter, Shape, ShapeHit};
pub use pilot::{
    Ability, Aim, Grapple, GrappleState, Input, RoutePreview, Swing, Transition, Waypoint,
};
pub use prediction::RayHit;
pub use propertime_spacetime as spacetime;
pub use propertime_spacetime::{DVec2, Event, Gravity, Sight};
pub use view::{
    EdgeState, Flash, Forecast, Mesh, ObjectView, Paint, Resolution, RopeView, Subject, Vertex,
    View,
};
pub use world::{PilotView, SaveError, State, World};

/// The Rust in the manual is compiled and run with the other examples.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/library.md")]
#[doc = include_str!("../../../docs/devices.md")]
struct Manual;
