//! Who is in a device's zone.

use super::Devices;
use super::behaviour::Stimulus;
use super::tracked::{fit_speed_limit, speed_bound};
use crate::DVec2;
use crate::body::{Bodies, BodyId, Role};
use crate::common::{ObjectId, effort, time_after};
use crate::physics::Physics;
use crate::spacetime::{Chart, Frame};

/// The border of a zone is found to within this fraction of its radius.
const BORDER_TOLERANCE: f64 = 0.01;

/// A zone at one time.
#[derive(Clone, Copy, Debug)]
pub struct ZoneQuery {
    body: BodyId,
    frame: Frame,
    chart: Chart,
    radius: f64,
    /// A speed that the zone's object will not pass before the next check.
    speed: f64,
}

impl ZoneQuery {
    /// Whether `position` is in the zone, and the least world time in which a body there, going no
    /// faster than `speed`, can cross the border.
    fn approach(&self, position: DVec2, speed: f64) -> (bool, f64) {
        let beyond = distance_in_frame(&self.frame, &self.chart, position) - self.radius;
        (beyond <= 0.0, self.time_for(beyond.abs().max(BORDER_TOLERANCE * self.radius), speed))
    }

    /// The least world time in which a body no faster than `speed` can move by `distance` relative to
    /// the zone.
    fn time_for(&self, distance: f64, speed: f64) -> f64 {
        distance / ((self.speed + speed) * self.frame.velocity.gamma() * self.chart.lapse.max(1.0))
    }
}

/// The distance from the origin of `frame` to a position in the world, as that frame measures it.
pub fn distance_in_frame(frame: &Frame, chart: &Chart, position: DVec2) -> f64 {
    frame.velocity.stretch(chart.to_local(position - frame.origin.position)).length()
}

impl Devices {
    /// Has every zone watch for the free bodies among `ids`, from now on.
    pub fn admit_to_zones(&mut self, bodies: &Bodies, ids: impl IntoIterator<Item = BodyId>) {
        let is_free = |&id: &BodyId| bodies[id].role == Role::Free;
        let free: Vec<_> = ids.into_iter().filter(is_free).collect();
        if free.is_empty() || self.zones.is_empty() {
            return;
        }
        free.into_iter().for_each(|id| self.tracked.track(bodies, id));
        for place in 0..self.zones.len() {
            self.check_zone_by(self.zones[place].0, bodies.now());
        }
    }

    /// After a body's change of course, brings forward the zone checks that assumed it to be slower.
    pub(super) fn reschedule_zones(&mut self, bodies: &Bodies, id: BodyId) {
        let Some(speed_limit) = self.tracked.update(bodies, id) else { return };
        let position = bodies.moment(id).frame.origin.position;
        bodies.effort().spend(effort::NEIGHBOUR * self.zones.len() as u64);
        for place in 0..self.zones.len() {
            // Assume that the body was already this fast, and where it is now, at the zone's last
            // check.
            let (index, Some(last)) = self.zones[place] else { continue };
            let wait = if last.body == id { 0.0 } else { last.approach(position, speed_limit).1 };
            self.check_zone_by(index, (last.frame.origin.time + wait).max(bodies.now()));
        }
    }

    /// Makes sure that the zone of the device with this index is checked no later than `time`.
    fn check_zone_by(&mut self, index: usize, time: f64) {
        if time < self.list[index].next_zone_check {
            self.list[index].next_zone_check = time;
            self.schedule.mark_stale(index);
        }
    }

    fn query(&self, bodies: &Bodies, index: usize) -> ZoneQuery {
        let state = &self.list[index];
        let frame = bodies.moment(state.body).frame;
        let speed_limit = self.tracked.speed_limit(state.body);
        ZoneQuery {
            body: state.body,
            radius: state.needs.zone.unwrap_or(0.0),
            speed: speed_limit.unwrap_or_else(|| match bodies[state.body].role {
                Role::Scripted => speed_bound(bodies, state.body),
                _ => fit_speed_limit(bodies, state.body),
            }),
            chart: bodies.spacetime().chart(frame.origin.position),
            frame,
        }
    }

    /// The bodies that are in a zone, in order of id, and a span of world time in which none can enter
    /// or leave.
    fn find_visitors(
        &mut self,
        bodies: &Bodies,
        index: usize,
        query: &ZoneQuery,
    ) -> (Vec<ObjectId>, f64) {
        let position_index = self.tracked.position_index(bodies);
        let (state, centre) = (&self.list[index], query.frame.origin.position);
        let (mut inside, mut test_count) = (Vec::new(), 0);
        let mut test_body = |wait: f64, id: BodyId| {
            if id == state.body || bodies[id].ended().is_some() {
                return wait;
            }
            let speed_limit = self.tracked.speed_limit(id).unwrap_or(bodies.c());
            let (is_within, needed) =
                query.approach(bodies.moment(id).frame.origin.position, speed_limit);
            let is_aloft = bodies.is_in_the_air(bodies[id].family);
            inside.extend((is_within && !is_aloft).then_some(ObjectId(id)));
            test_count += 1;
            wait.min(needed)
        };
        let unindexed = self.tracked.unindexed.iter().copied();
        let mut wait = unindexed.fold(f64::INFINITY, &mut test_body);
        let least_wait = |indexed_distance: f64| {
            let on_map = indexed_distance - position_index.drift(bodies.now());
            let beyond = on_map / query.chart.distortion() - query.radius;
            query.time_for(beyond, position_index.speed_limit)
        };
        let mut traversal = position_index.bvh.traverse(centre);
        while let Some(near) =
            traversal.next(|node| least_wait(node.bounds.distance_to(centre)) < wait)
        {
            for &(id, place) in near.iter().map(|&member| &position_index.places[member]) {
                if least_wait(place.distance(centre)) < wait {
                    wait = test_body(wait, id);
                }
            }
        }
        // A copy that runs ahead must not take the missing pilot for one who has left.
        let is_missing = |id: &&ObjectId| self.is_forecast && bodies[id.0].ended().is_some();
        inside.extend(state.visitors.iter().filter(is_missing));
        inside.sort_unstable();
        inside.dedup();
        self.tracked.test_count += test_count;
        bodies.effort().spend(effort::PAIR * (4 + test_count as u64));
        (inside, wait)
    }

    /// Tells a device who has entered or left its zone, and schedules the next check for before any
    /// body can reach the border.
    pub(super) fn check_zone(&mut self, physics: &mut Physics, index: usize) {
        let query = self.query(&physics.bodies, index);
        let (inside, wait) = self.find_visitors(&physics.bodies, index, &query);
        if let Ok(place) = self.zones.binary_search_by_key(&index, |zone| zone.0) {
            self.zones[place].1 = Some(query);
        }
        let visitors = &self.list[index].visitors;
        let gone = visitors.iter().filter(|id| inside.binary_search(id).is_err());
        let come = inside.iter().filter(|id| visitors.binary_search(id).is_err());
        let mut changed: Vec<_> = gone.chain(come).copied().collect();
        changed.sort_unstable();
        for id in changed {
            let visitors = &mut self.list[index].visitors;
            let stimulus = match visitors.binary_search(&id) {
                Ok(place) => Stimulus::Left(visitors.remove(place)),
                Err(place) => Stimulus::Entered(*visitors.insert_mut(place, id)),
            };
            physics.bodies.log_observation(id.0);
            self.stimulate(physics, index, stimulus);
        }
        let bodies = &physics.bodies;
        let has_ended = bodies[self.list[index].body].ended().is_some();
        self.list[index].next_zone_check =
            if has_ended { f64::INFINITY } else { time_after(bodies.now(), wait) };
    }
}
