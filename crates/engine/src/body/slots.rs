//! The slots that bodies take and give back, and the handles that tell their tenants apart.

use super::{Bodies, Body, BodyId, Role};
use crate::common::{Groups, ObjectId};
use crate::spacetime::{Frame, Piece, Worldline};
use std::collections::BTreeSet;
use std::ops::Range;

impl Bodies {
    /// The handle of the body in a slot.
    #[inline]
    pub fn handle(&self, id: BodyId) -> ObjectId {
        ObjectId(id, self[id].generation)
    }

    /// The body that a handle means, unless that has been freed.
    #[inline]
    pub fn resolve(&self, id: ObjectId) -> Option<&Body> {
        self.get(id.0).filter(|body| body.generation == id.1)
    }

    pub fn reserve(&mut self, count: usize) {
        self.list.reserve_exact(count);
    }

    /// The first of `count` slots in a row that are vacant or new.
    pub fn find_slots(&self, count: usize) -> BodyId {
        let mut run = 0..0;
        for &slot in &self.vacant {
            run = if slot == run.end { run.start..slot + 1 } else { slot..slot + 1 };
            if run.len() == count {
                return run.start;
            }
        }
        if run.end == self.next_id() { run.start } else { self.next_id() }
    }

    /// Adds a body as `next_id`, or puts it in the place of one that has ended, whose handle it takes over. It
    /// collides with nothing until the physics admits it.
    pub fn insert(&mut self, id: BodyId, body: Body) {
        self.has_devices |= body.has_device;
        self.has_struts |= body.is_strut();
        self.has_filters |= body.groups != Groups::ALL;
        if body.yields() {
            self.greatest_free_mass = self.greatest_free_mass.max(body.mass);
        }
        self.vacant.remove(&id);
        match self.list.get_mut(id as usize) {
            Some(old) => {
                *old = Body { changed_in: old.changed_in, generation: old.generation, ..body }
            }
            None => self.list.push(Body {
                changed_in: 0,
                generation: self.dropped.pop().unwrap_or(0),
                ..body
            }),
        }
    }

    /// Marks bodies that have just been inserted as having no past, and as not built with the world.
    pub fn mark_spawned(&mut self, ids: Range<BodyId>) {
        for id in ids {
            let body = self.body_mut(id);
            body.generation = body.generation.max(1);
            body.extras_mut().born.get_or_insert(0.0);
        }
    }

    /// Frees the slots of bodies that have ended, and takes them out of what the others remember.
    pub fn free(&mut self, freed: &BTreeSet<BodyId>) {
        let nowhere = Piece::coasting(Frame::at_rest(crate::Event::default()), 0.0);
        for &id in freed {
            let Body { generation, changed_in, .. } = self[id];
            let mut husk =
                Body::new(id, Role::Scripted, Worldline::new(nowhere.clone()), 0.0).spawned();
            husk.extras_mut().ended = Some(0.0);
            *self.body_mut(id) =
                Body { generation: generation.saturating_add(1), changed_in, ..husk };
            // A slot that has run out of generations stays empty.
            self.vacant.extend((generation < u32::MAX - 1).then_some(id));
        }
        // The lowest slots are taken first, so what a busy spell has needed is given back.
        while self.next_id().checked_sub(1).is_some_and(|last| self.vacant.remove(&last)) {
            self.dropped.extend(self.list.pop().map(|husk| husk.generation));
        }
        self.list.shrink_to(self.list.len() + self.list.len() / 2);
        self.ticks.forget(freed);
        self.pasts.retain(|(_, past)| !freed.contains(past));
        for (id, body) in (0..).zip(&mut self.list) {
            if freed.contains(&body.bounces.partner) {
                body.bounces.partner = id;
            }
            if let Some(extras) = &mut body.extras {
                for others in [&mut extras.hinged_to, &mut extras.cargo_of, &mut extras.ignored] {
                    others.retain(|other| !freed.contains(other));
                }
            }
        }
    }
}
