//! Two players who solve a puzzle for twins.
//!
//! The engine is exact, so no worldline is sent. The room keeps each twin's inputs and the time of the play, and
//! each client runs the whole level from those. An input is dated by its twin's own clock, as in a replay, and so
//! means the same however late it arrives.

mod client;
mod messages;
mod play;
mod room;

pub use client::{Change, Pair};
pub use messages::{Cause, Request, Revision, Seating, Wish};
pub use room::PairRoom;

use propertime::Who;
use propertime_level::Shipped;
use std::sync::LazyLock;

/// The built-in levels that have a twin, in the order of the campaign.
pub fn twin_levels() -> &'static [Shipped] {
    static LEVELS: LazyLock<Vec<Shipped>> = LazyLock::new(|| {
        let has_twin = |shipped: &Shipped| {
            shipped.source().contains(Who::Twin.name())
                && shipped.level().is_ok_and(|level| level.world().pilot(Who::Twin).is_some())
        };
        Shipped::all().filter(has_twin).collect()
    });
    &LEVELS
}

fn other(who: Who) -> Who {
    Who::ALL[1 - who as usize]
}
