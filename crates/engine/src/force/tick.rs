use crate::body::Role;
use crate::contact::Mobiles;
use crate::spacetime::{FourVelocity, Moment};
use crate::world::{Join, effort};
use crate::{DVec2, World};

/// A body that something slows comes to rest below this speed, in its own sizes per second.
const STANDSTILL: f64 = 1e-6;

impl World {
    /// Kicks every stepped body, and returns a measure of the work.
    pub(crate) fn tick(&mut self) -> u64 {
        let tick = self.forces.tick;
        self.forces.next_tick = self.forces.tick_after(self.now);
        let mut restless = self.tend_pilots(tick);

        let mut mobiles = self.stepped_mobiles();
        if self.forces.groups_are_stale {
            self.regroup();
        }
        self.reframe(&mobiles);
        // Half before the links and half after, so that the step reads the same backward.
        self.push_alone(&mut mobiles, 0.5 * tick);
        restless |= self.pull_links(&mut mobiles, tick);
        self.push_alone(&mut mobiles, 0.5 * tick);
        self.keep_course(&mut mobiles, tick);
        let rested = self.rest(&mut mobiles, tick);
        restless |= rested.restless;

        for (slot, mobile) in mobiles.list.iter().enumerate() {
            let (id, Moment { frame, tau }) = (mobile.id, mobile.start);
            let mut proper = mobile.velocity.proper();
            let body = self.body(id);
            let is_slowed = rested.loaded[slot]
                || (self.forces.drag > 0.0 && body.drive.thrust == DVec2::ZERO && body.pull == 0.0);
            if is_slowed && mobile.forced && proper.length() * self.c() < STANDSTILL * body.size() {
                proper = DVec2::ZERO;
            }
            if rested.nudges[slot] != DVec2::ZERO {
                self.forces.nudges.insert(id, rested.nudges[slot]);
                proper += rested.nudges[slot];
            }
            let changes = proper != frame.velocity.proper();
            if changes {
                self.stop_autopilot(id);
                self.heat(id, mobile.mass / self.burden(id));
            }
            restless |= changes || rested.nudges[slot] != DVec2::ZERO;
            // Under gravity even a steady velocity changes its pace on the map.
            let drifts = proper != DVec2::ZERO && !self.spacetime.is_flat();
            restless |= drifts;
            if changes || drifts || self.wants_steps(id) != self.body(id).stepped {
                self.set_course(
                    id,
                    Moment { frame: frame.boosted_to(FourVelocity::from_proper(proper)), tau },
                    Join::Smooth,
                );
            } else if proper != DVec2::ZERO {
                // Its prediction reached only as far as this tick.
                self.colliders(id).into_iter().for_each(|collider| self.contacts.mark(collider));
            }
        }
        for mobile in &mobiles.list {
            if self.spacetime.is_beyond_reach(mobile.start.frame.origin.position) {
                self.swallow(mobile.id);
            }
        }
        self.follow_elastics();
        if !restless && self.forces.impacts.is_empty() {
            self.forces.next_tick = f64::INFINITY;
        }
        self.effort.spend(effort::STEP * (mobiles.list.len() + self.forces.links.len()) as u64);
        1 + 4 * mobiles.list.len() as u64
    }

    /// The forces that act on each body by itself: thrust, drag and gravity.
    fn push_alone(&self, mobiles: &mut Mobiles, duration: f64) {
        let slowing = libm::exp(-self.forces.drag * duration);
        for mobile in mobiles.list.iter_mut().filter(|mobile| self.body(mobile.id).stepped) {
            let (unforced, position) = (mobile.velocity, mobile.start.frame.origin.position);
            if self.is_piloted(mobile.id) || self.body(mobile.id).is_ship {
                mobile.velocity = self.thrust_for(
                    mobile.id,
                    mobile.start.frame,
                    mobile.velocity,
                    duration * self.spacetime.chart(position).lapse,
                );
            }
            if !self.is_side_view() || self.body(mobile.id).pressed > 0 {
                mobile.velocity = FourVelocity::from_proper(mobile.velocity.proper() * slowing);
            }
            mobile.velocity = self.spacetime.fall(position, mobile.velocity, duration);
            mobile.forced |= mobile.velocity != unforced;
        }
    }

    fn stepped_mobiles(&mut self) -> Mobiles {
        let mut stepped = std::mem::take(&mut self.forces.stepped);
        stepped.retain(|&id| self.body(id).stepped);
        stepped.sort_unstable();
        stepped.dedup();
        let (mut mobiles, nudges) = (Mobiles::default(), std::mem::take(&mut self.forces.nudges));
        for &id in stepped.iter().filter(|&&id| self.body(id).role != Role::Lifted) {
            let slot = mobiles.slot(self, id);
            if let Some(&nudge) = nudges.get(&id) {
                let velocity = &mut mobiles.list[slot].velocity;
                *velocity = FourVelocity::from_proper(velocity.proper() - nudge);
            }
        }
        self.forces.stepped = stepped;
        mobiles
    }
}
