//! What Newton would have got from the same moves.

use crate::{Entry, Level};
use propertime::{DVec2, Input, Waypoint, Who};

/// An input along the level's axes, which was given along axes that were turned by `turn`.
fn unturned(input: &Input, turn: DVec2) -> Input {
    let waypoint = |waypoint: &Waypoint| Waypoint { at: turn.rotate(waypoint.at), ..*waypoint };
    match input {
        Input::Thrust(direction) => Input::Thrust(turn.rotate(*direction)),
        Input::Grapple(direction) => Input::Grapple(turn.rotate(*direction)),
        Input::Cruise(to) => Input::Cruise(waypoint(to)),
        Input::Route(legs) => Input::Route(legs.iter().map(waypoint).collect()),
        other => other.clone(),
    }
}

impl Level {
    /// The same moves for the [Newtonian](Self::newtonian) level, where all clocks agree and no axes turn: each input
    /// comes at the world time at which it came here, and points the same way in the level.
    pub fn newtonian_entries(&self, entries: &[Entry]) -> Vec<Entry> {
        let of_pilot = |who: Who| {
            let mut world = self.world();
            entries
                .iter()
                .filter(|entry| entry.who != who)
                .for_each(|entry| _ = entry.feed(&mut world));
            entries.iter().filter(move |entry| entry.who == who).map_while(move |entry| {
                let id = world.pilot(who)?.id();
                world.advance_to_clock(id, entry.tau).ok()?;
                let input = unturned(&entry.input, world.state(id).ok()?.frame.turn);
                entry.feed(&mut world).ok()?;
                Some(Entry { who, tau: world.time(), input }).filter(|_| world.outcome().is_none())
            })
        };
        Who::ALL.into_iter().flat_map(of_pilot).collect()
    }
}
