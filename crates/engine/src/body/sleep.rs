//! Islands of resting bodies that have stopped, and cost nothing until something disturbs them.

use super::state::Body;
use super::{Bodies, BodyId};

slotmap::new_key_type! {
    /// Names an island while it sleeps.
    pub struct IslandId;
}

/// An island sleeps once all its bodies have been still for this many ticks.
const STILL_TICKS: u8 = 100;

impl Body {
    #[inline]
    pub fn is_asleep(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.island.is_some())
    }
}

impl Bodies {
    /// Counts ticks in which a body was or was not still. Returns whether it is ready to sleep.
    #[inline]
    pub fn count_still_ticks(&mut self, id: BodyId, is_still: bool, count: u8) -> bool {
        let ticks = &mut self.body_mut(id).still_ticks;
        *ticks = if is_still { ticks.saturating_add(count) } else { 0 };
        *ticks >= STILL_TICKS
    }

    /// Leaves these bodies, which must have been stopped, out of the ticks until one of them is woken.
    pub fn put_to_sleep(&mut self, members: Vec<BodyId>) {
        let island = self.sleeping.insert(members.clone());
        members.into_iter().for_each(|id| self.body_mut(id).extras_mut().island = Some(island));
    }

    /// Wakes a body, if it sleeps, and all that it rests with.
    #[inline]
    pub fn wake_island_of(&mut self, id: BodyId) {
        if let Some(island) = self[id].extras.as_ref().and_then(|extras| extras.island) {
            self.wake_island(island);
        }
    }

    /// Wakes every island, since something that one may rest on has changed.
    pub fn wake_all_islands(&mut self) {
        self.sleeping
            .keys()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|island| self.wake_island(island));
        self.wake();
    }

    fn wake_island(&mut self, island: IslandId) {
        for id in self.sleeping.remove(island).unwrap_or_default() {
            let body = self.body_mut(id);
            (body.extras_mut().island, body.still_ticks) = (None, 0);
            self.wake_ticks_of(id);
        }
    }
}
