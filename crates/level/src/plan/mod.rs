//! Plans: waypoints, waits and actions in the level's own places, and what would come of them.
//!
//! ```
//! use propertime::Who;
//! use propertime_level::Level;
//! use propertime_level::plan::{Part, Rehearsal, Step};
//!
//! let level = Level::parse("trip.toml", "format = 2\n[player]")?;
//! let steps = vec![Step::Wait(1.0), Step::Go { place: [30.0, 0.0].into(), speed: 6.0 }];
//! let mut rehearsal = Rehearsal::new(&level, level.world(), [Part { who: Who::Player, from: 0.0, steps }]);
//! rehearsal.finish();
//! let arrival = rehearsal.stops(Who::Player).last().unwrap();
//! assert!((arrival.tau - 5.0).abs() < 1e-4 && (arrival.event.time - 6.0).abs() < 1e-4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod follower;
mod rehearsal;

pub use rehearsal::{Note, Rehearsal, Stop};

use propertime::{DVec2, Who};

/// One step of a plan. Waypoints that follow each other are flown as one route, without a stop.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Step {
    /// Flies straight to a place in the level.
    Go {
        /// In the level's coordinates.
        place: DVec2,
        /// In m/s, in the level's frame.
        speed: f64,
    },
    /// Stays for this many seconds of the pilot's own time.
    Wait(f64),
    /// Stops, and then uses a device, picks something up or puts it down.
    Use,
    /// Does the same in passing the waypoint before it, so that a load keeps the speed of that leg.
    Throw,
    /// Jumps in passing the waypoint before it.
    Jump,
}

/// One pilot's plan.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Part {
    /// Who follows it.
    pub who: Who,
    /// The reading of that pilot's clock at which it begins.
    pub from: f64,
    /// What the pilot does, in order.
    pub steps: Vec<Step>,
}
