//! Light as a body: one so fast, and so light, that no `f64` can tell the difference.

use super::{Bodies, Body, BodyId, Join, Role};
use crate::spacetime::{Drive, FourVelocity, Frame, Spacetime};
use crate::{DVec2, Event};

/// The `gamma v / c` with which it sets off.
const LIGHT: f64 = 1e20;

fn frame_of_light(origin: Event, direction: DVec2) -> Frame {
    Frame::new(origin, FourVelocity::from_proper(direction * LIGHT))
}

impl Body {
    /// Light that leaves `origin` along a unit vector. `energy` is over c², and 0 for a pulse that hits nothing.
    pub fn light(
        id: BodyId,
        spacetime: &Spacetime,
        (origin, direction): (Event, DVec2),
        energy: f64,
    ) -> Self {
        let worldline = spacetime.worldline(frame_of_light(origin, direction), false);
        Self::new(id, Role::Light, worldline, energy / LIGHT).spawned()
    }

    /// Whether it is light that hits things.
    #[inline]
    pub fn is_photon(&self) -> bool {
        self.role == Role::Light && self.mass > 0.0
    }
}

impl Bodies {
    /// Sends a photon on from where it is, with this momentum over c.
    pub fn send_light(&mut self, id: BodyId, momentum: DVec2) {
        let now = self.moment(id);
        let frame = frame_of_light(now.frame.origin, momentum.normalize());
        self.set_mass(id, momentum.length() / LIGHT);
        self.add_piece(id, self.spacetime.launch(frame, now.tau, Drive::default()), Join::Smooth);
    }
}
