//! Moving a body at once. No worldline can jump, so the old one ends and a new one begins.

use super::{Bodies, Body, BodyId, Join};
use crate::DVec2;
use crate::spacetime::Worldline;

impl Bodies {
    /// Starts a body anew at `position`, with all else as it was. Returns a body that has ended and holds its
    /// past, for as long as that can be seen. It has yet to be admitted.
    pub fn teleport(&mut self, id: BodyId, position: DVec2) -> BodyId {
        let (mut moment, slot) = (self.moment(id), self.find_slots(1));
        let mut past = Body {
            link_count: 0,
            stepped: false,
            is_in_heap: false,
            ..self[id].copied_as(slot, self[id].worldline.clone())
        };
        if past.yields() {
            past.role = super::Role::Free;
        }
        let extras = past.extras_mut();
        (extras.ended, extras.past_of) = (Some(moment.tau), Some(id));
        (extras.motor, extras.grip, extras.island, extras.decays) = (None, None, None, false);
        self.insert(slot, past);
        let generation = &mut self.body_mut(slot).generation;
        *generation = (*generation).max(1);
        self.pasts.insert((id, slot));

        moment.frame.origin.position = position;
        self.end_manoeuvre(id);
        self.unpress(id);
        let straight = Worldline::new(self.spacetime.glide(moment.frame, moment.tau, 0.0));
        let body = self.body_mut(id);
        (body.worldline, body.extras_mut().born) = (straight, Some(moment.tau));
        body.extras_mut().cargo_of.clear();
        if self.root(id) == id {
            self.set_course(id, moment, Join::Smooth);
        }
        self.wake_all_islands();
        slot
    }

    /// The pasts that a body has left behind.
    #[inline]
    pub fn pasts_of(&self, id: BodyId) -> impl Iterator<Item = BodyId> {
        self.pasts.range((id, 0)..=(id, BodyId::MAX)).map(|entry| entry.1)
    }

    /// Each body that has been moved at once, with each past that it has left behind.
    pub fn pasts(&self) -> impl Iterator<Item = (BodyId, BodyId)> {
        self.pasts.iter().copied()
    }
}
