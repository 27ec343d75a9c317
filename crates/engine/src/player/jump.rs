use crate::World;
use crate::body::BodyId;
use crate::spacetime::Moment;

impl World {
    pub(super) fn jump(&mut self, moment: Moment) {
        let Some(pilot) = self.pilot.as_mut().filter(|pilot| pilot.landing == f64::INFINITY) else {
            return;
        };
        pilot.takeoffs.push(moment.tau);
        pilot.landing = moment.tau + pilot.handling.jump.duration();
        self.height_changes();
    }

    pub(super) fn land(&mut self) {
        if let Some(pilot) = &mut self.pilot {
            pilot.landing = f64::INFINITY;
        }
        self.height_changes();
    }

    /// What the player can hit now depends on its height, or no longer does.
    fn height_changes(&mut self) {
        let colliders = self.player().map(|player| self.colliders(player.0)).unwrap_or_default();
        colliders.into_iter().for_each(|id| self.contacts.mark(id));
        self.forces.wake(self.now);
    }

    #[inline]
    pub(crate) fn is_in_the_air(&self, id: BodyId) -> bool {
        self.pilot.as_ref().is_some_and(|pilot| pilot.body == id && pilot.landing < f64::INFINITY)
    }

    /// The height of the player's jump when its clock reads `tau`; 0 for any other body.
    pub(crate) fn height_at_tau(&self, id: BodyId, tau: f64) -> f64 {
        let Some(pilot) = self.pilot.as_ref().filter(|pilot| pilot.body == id) else { return 0.0 };
        let jumps = pilot.takeoffs.partition_point(|&takeoff| takeoff <= tau);
        pilot.takeoffs[..jumps]
            .last()
            .map_or(0.0, |takeoff| pilot.handling.jump.height(tau - takeoff))
    }

    pub(crate) fn height_at_time(&self, id: BodyId, time: f64) -> f64 {
        if self.is_in_the_air(id) {
            self.height_at_tau(id, self.body(id).at(time, self.c()).tau)
        } else {
            0.0
        }
    }
}
