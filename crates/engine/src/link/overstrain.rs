//! Ropes between two ends that no pull moves, as in Bell's paradox. No tick sees to them, so the instant
//! at which one snaps is searched for.

use super::end::rest_distance_at;
use super::{Link, Links};
use crate::body::{Bodies, BodyId, Pace};
use crate::common::{Found, Happening, Look, first_time};

impl Link {
    /// When it first passes its breaking strain, up to the world time `until`.
    fn first_overstrain(&self, bodies: &Bodies, until: f64) -> Found {
        let longest = self.length * (1.0 + self.breaks_at.unwrap_or(f64::INFINITY));
        let ends = || self.ends.into_iter().filter_map(|end| end.body());
        let until = ends().map(|id| bodies.course_ends(id)).fold(until, f64::min);
        first_time((bodies.now(), until), |time| {
            let rim = |id: BodyId| {
                bodies[id].spin_at(bodies[id].at(time, bodies.c()).tau).1.abs()
                    * bodies[id].hoop_radius()
            };
            let pace = ends().map(|id| bodies.pace(id, time).plus(rim(id))).reduce(Pace::against);
            let smooth = pace
                .map_or(f64::INFINITY, |pace| pace.steady_for.min(pace.time_for(0.05 * longest)));
            Look::smooth(rest_distance_at(bodies, self.ends, time) - longest, smooth).negated()
        })
    }
}

impl Links {
    /// The world time at which `snap_overstrained` must be called.
    #[inline]
    pub fn next_snap(&self) -> f64 {
        self.next_snap
    }

    /// Works that out anew if an anchor is among the bodies that have `changed`.
    #[inline]
    pub fn refresh(&mut self, bodies: &Bodies, changed: &[BodyId]) {
        if !self.anchored.is_empty()
            && changed.iter().any(|&id| bodies[id].link_count > 0 && !bodies[id].stepped)
        {
            self.schedule_snap(bodies);
        }
    }

    pub(super) fn schedule_snap(&mut self, bodies: &Bodies) {
        let intact = self.anchored.iter().map(|&id| &self.all[id]).filter(|link| link.is_intact());
        self.next_snap = intact.fold(f64::INFINITY, |first, link| {
            first.min(link.first_overstrain(bodies, first).time())
        });
    }

    pub fn snap_overstrained(&mut self, bodies: &mut Bodies, happenings: &mut Vec<Happening>) {
        for id in self.anchored.clone() {
            let (link, now) = (&self.all[id], bodies.now());
            if link.is_intact() && link.first_overstrain(bodies, now) == Found::At(now) {
                happenings.push(self.snap(bodies, id));
            }
        }
        self.schedule_snap(bodies);
    }
}
