//! Who is in a device's zone.

use super::Devices;
use super::behaviour::Stimulus;
use super::tracked::{fit_speed_limit, speed_bound};
use crate::DVec2;
use crate::body::{Bodies, BodyId, Role};
use crate::common::{ObjectId, effort, later};
use crate::physics::Physics;
use crate::spacetime::{Chart, Frame};

/// The border of a zone is found to this part of its radius.
const SHARPNESS: f64 = 0.01;

/// A zone at one time.
#[derive(Clone, Copy, Debug)]
pub struct ZoneQuery {
    body: BodyId,
    frame: Frame,
    chart: Chart,
    radius: f64,
    /// It goes no faster before its next look.
    speed: f64,
}

impl ZoneQuery {
    /// Whether a place is within it, and how long something there needs at least to cross the border.
    fn approach(&self, position: DVec2, speed: f64) -> (bool, f64) {
        let beyond = distance_in_frame(&self.frame, &self.chart, position) - self.radius;
        (beyond <= 0.0, self.time_for(beyond.abs().max(SHARPNESS * self.radius), speed))
    }

    /// The least world time in which something that goes no faster than `speed` gains `distance` on it.
    fn time_for(&self, distance: f64, speed: f64) -> f64 {
        distance / ((self.speed + speed) * self.frame.velocity.gamma() * self.chart.lapse.max(1.0))
    }
}

pub fn distance_in_frame(frame: &Frame, chart: &Chart, position: DVec2) -> f64 {
    frame.velocity.stretch(chart.to_local(position - frame.origin.position)).length()
}

impl Devices {
    /// Has every zone look out for those of these bodies that are free, from now on.
    pub fn admit_to_zones(&mut self, bodies: &Bodies, ids: impl IntoIterator<Item = BodyId>) {
        let is_free = |&id: &BodyId| bodies[id].role == Role::Free;
        let free: Vec<_> = ids.into_iter().filter(is_free).collect();
        if free.is_empty() || self.zones.is_empty() {
            return;
        }
        free.into_iter().for_each(|id| self.tracked.track(bodies, id));
        for place in 0..self.zones.len() {
            self.look_by(self.zones[place].0, bodies.now());
        }
    }

    /// Brings forward the looks that counted on a body that has changed course to be slower.
    pub(super) fn warn_zones(&mut self, bodies: &Bodies, id: BodyId) {
        let Some(speed_limit) = self.tracked.update(bodies, id) else { return };
        let position = bodies.moment(id).frame.origin.position;
        bodies.effort().spend(effort::NEIGHBOUR * self.zones.len() as u64);
        for place in 0..self.zones.len() {
            // As if it had been this fast, and where it is now, at the zone's last look.
            let (index, Some(last)) = self.zones[place] else { continue };
            let wait = if last.body == id { 0.0 } else { last.approach(position, speed_limit).1 };
            self.look_by(index, (last.frame.origin.time + wait).max(bodies.now()));
        }
    }

    fn look_by(&mut self, index: usize, time: f64) {
        if time < self.list[index].next_look {
            self.list[index].next_look = time;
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

    /// The bodies that are in a zone, in order of id, and a world time for which none can come or go.
    fn survey(&mut self, bodies: &Bodies, index: usize, query: &ZoneQuery) -> (Vec<ObjectId>, f64) {
        let position_index = self.tracked.position_index(bodies);
        let (state, centre) = (&self.list[index], query.frame.origin.position);
        let (mut inside, mut looks) = (Vec::new(), 0);
        let mut look_at = |wait: f64, id: BodyId| {
            if id == state.body || bodies[id].ended().is_some() {
                return wait;
            }
            let speed_limit = self.tracked.speed_limit(id).unwrap_or(bodies.c());
            let (is_within, needed) =
                query.approach(bodies.moment(id).frame.origin.position, speed_limit);
            let is_aloft = bodies.is_in_the_air(bodies[id].family);
            inside.extend((is_within && !is_aloft).then_some(ObjectId(id)));
            looks += 1;
            wait.min(needed)
        };
        let unindexed = self.tracked.unindexed.iter().copied();
        let mut wait = unindexed.fold(f64::INFINITY, &mut look_at);
        let least_wait = |indexed_distance: f64| {
            let on_map = indexed_distance - position_index.drift(bodies.now());
            let beyond = on_map / query.chart.distortion() - query.radius;
            query.time_for(beyond, position_index.speed_limit)
        };
        let mut walk = position_index.boxes.walk(centre);
        while let Some(near) =
            walk.next(|cluster| least_wait(cluster.bounds.distance_to(centre)) < wait)
        {
            for &(id, place) in near.iter().map(|&member| &position_index.places[member]) {
                if least_wait(place.distance(centre)) < wait {
                    wait = look_at(wait, id);
                }
            }
        }
        // A copy that runs ahead must not take the missing pilot for one who has left.
        let is_missing = |id: &&ObjectId| self.is_forecast && bodies[id.0].ended().is_some();
        inside.extend(state.visitors.iter().filter(is_missing));
        inside.sort_unstable();
        inside.dedup();
        self.tracked.looks += looks;
        bodies.effort().spend(effort::PAIR * (4 + looks as u64));
        (inside, wait)
    }

    /// Tells of comings and goings, and looks again before anyone can have reached the border.
    pub(super) fn look_at_zone(&mut self, physics: &mut Physics, index: usize) {
        let query = self.query(&physics.bodies, index);
        let (inside, wait) = self.survey(&physics.bodies, index, &query);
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
        self.list[index].next_look =
            if has_ended { f64::INFINITY } else { later(bodies.now(), wait) };
    }
}
