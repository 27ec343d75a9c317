//! The log of what has happened to the bodies, for the layers that keep data derived from them.

use super::{Bodies, BodyId};
use crate::spacetime::FourVector;

/// Changes come in batches, usually one for each event. Each body also records the last batch that it
/// was in, so a reader that looks only now and then can still tell what has changed since.
#[derive(Clone, Debug)]
pub struct ChangeLog {
    /// The number of the batch that is being written.
    batch: u64,
    /// Each body once, in the order of its first change.
    changed: Vec<BodyId>,
    ended: Vec<(BodyId, EndCause)>,
    impulses: Vec<Impulse>,
}

impl Default for ChangeLog {
    fn default() -> Self {
        Self { batch: 1, changed: Vec::new(), ended: Vec::new(), impulses: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EndCause {
    Removed,
    /// The body reached a horizon, or the tip of a cone.
    Swallowed,
}

/// An impact on a body that has ropes or springs tied to it.
#[derive(Clone, Copy, Debug)]
pub struct Impulse {
    pub body: BodyId,
    pub time: f64,
    /// The change of its four-momentum, over `c`.
    pub change: FourVector,
}

impl Bodies {
    /// Logs that whatever was predicted of a body no longer holds.
    #[inline]
    pub fn log_change(&mut self, id: BodyId) {
        let batch = self.log.batch;
        if std::mem::replace(&mut self.body_mut(id).changed_in, batch) != batch {
            self.log.changed.push(id);
        }
    }

    /// Logs a change of everything solid that moves with a body.
    pub fn log_change_of_colliders(&mut self, id: BodyId) {
        self.colliders(id).into_iter().for_each(|collider| self.log_change(collider));
    }

    /// Logs that a device has learned something of a body, and may act on it.
    pub fn log_observation(&mut self, id: BodyId) {
        self.body_mut(id).extras_mut().observed_in = self.log.batch;
    }

    pub(super) fn log_end(&mut self, id: BodyId, cause: EndCause) {
        self.log.ended.push((id, cause));
        self.log_change(id);
    }

    pub(super) fn log_impulse(&mut self, body: BodyId, change: FourVector) {
        self.log.impulses.push(Impulse { body, time: self.now, change });
    }

    /// The number of the batch that is being written. All later changes have this one or a higher.
    pub fn batch(&self) -> u64 {
        self.log.batch
    }

    /// The bodies in the batch that is being written.
    pub fn changed(&self) -> &[BodyId] {
        &self.log.changed
    }

    #[inline]
    pub fn has_changes(&self) -> bool {
        !self.log.changed.is_empty()
    }

    /// Lets `read` see the bodies that have changed, and starts the next batch.
    #[inline]
    pub fn close_batch(&mut self, read: impl FnOnce(&Self, &[BodyId])) {
        // A strut has no course of its own, and changes with the particles at its ends.
        if self.has_struts {
            let mut struts: Vec<_> =
                self.log.changed.iter().flat_map(|&id| self.struts_at(id)).copied().collect();
            struts.sort_unstable();
            struts.into_iter().for_each(|strut| self.log_change(strut));
        }
        read(self, &self.log.changed);
        self.log.changed.clear();
        self.log.batch += 1;
    }

    #[inline]
    pub fn pop_ended(&mut self) -> Option<(BodyId, EndCause)> {
        self.log.ended.pop()
    }

    pub fn take_impulses(&mut self) -> Vec<Impulse> {
        std::mem::take(&mut self.log.impulses)
    }
}
