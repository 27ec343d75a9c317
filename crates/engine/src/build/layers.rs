//! The layers that a description is added to.

use super::event::Cue;
use crate::body::{Body, BodyId};
use crate::common::{ObjectId, Roster, Scenery};
use crate::device::Devices;
use crate::physics::Physics;
use crate::pilot::Pilots;
use std::ops::Range;
use std::sync::Arc;

/// What a world says of the objects that do not say it themselves.
#[derive(Clone, Copy, Debug)]
pub struct Defaults {
    pub lowers_to_caps: bool,
    pub turns: bool,
    pub friction: f64,
}

#[derive(Clone, Debug)]
pub struct Layers {
    pub roster: Arc<Roster>,
    pub scenery: Arc<Scenery>,
    pub defaults: Defaults,
    pub events: Arc<Vec<(String, Cue)>>,
    pub physics: Physics,
    pub pilots: Pilots,
    pub devices: Devices,
}

impl Layers {
    pub fn id(&self, name: &str) -> Option<ObjectId> {
        self.roster.slot(name).map(|slot| self.physics.bodies.handle(slot))
    }

    /// The body of an object. A handle that was read from a file may mean a slot that holds none.
    #[inline]
    pub fn object(&self, id: ObjectId) -> Option<&Body> {
        self.physics.bodies.resolve(id).filter(|body| !body.is_part())
    }

    /// The slots of an object with its parts, or of the whole swarm that it is in.
    pub fn slots_with(&self, id: BodyId) -> Range<BodyId> {
        let (slots, parts) =
            (self.roster.slots_with(id), self.physics.links.parts_of(&self.physics.bodies[id]));
        slots.start..slots.end.max(parts.end)
    }

    /// Starts simulating bodies that have just been inserted.
    pub fn admit(&mut self, slots: Range<BodyId>) {
        let Self { roster, physics, devices, .. } = self;
        physics.admit(slots.clone());
        let born = roster.singles_in(slots).filter(|&id| physics.bodies[id].parent().is_none());
        devices.admit_to_zones(&physics.bodies, born);
    }

    pub fn set_scenery(&mut self, scenery: Scenery) {
        self.scenery = Arc::new(scenery);
        self.pilots.progress_mut().set_scenery(self.scenery.clone());
    }
}
