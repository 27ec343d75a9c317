//! Who is in a device's zone.

use super::Stimulus;
use crate::body::{BodyId, Role};
use crate::contact::later;
use crate::spacetime::{Chart, Frame};
use crate::world::effort;
use crate::{DVec2, ObjectId, World};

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

pub(super) fn distance_in_frame(frame: &Frame, chart: &Chart, position: DVec2) -> f64 {
    frame.velocity.stretch(chart.to_local(position - frame.origin.position)).length()
}

impl World {
    /// Has every zone look out for those of these bodies that are free, from now on.
    pub(crate) fn admit_to_zones(&mut self, ids: impl IntoIterator<Item = BodyId>) {
        let is_free = |&id: &BodyId| self.body(id).role == Role::Free;
        let free: Vec<_> = ids.into_iter().filter(is_free).collect();
        if free.is_empty() || self.network.zones.is_empty() {
            return;
        }
        free.into_iter().for_each(|id| self.track(id));
        for place in 0..self.network.zones.len() {
            self.look_by(self.network.zones[place].0, self.now);
        }
    }

    /// Brings forward the looks that counted on a body that has changed course to be slower.
    pub(super) fn warn_zones(&mut self, id: BodyId) {
        let Some(speed_limit) = self.update_tracked(id) else { return };
        let position = self.moment(id).frame.origin.position;
        self.effort.spend(effort::NEIGHBOUR * self.network.zones.len() as u64);
        for place in 0..self.network.zones.len() {
            // As if it had been this fast, and where it is now, at the zone's last look.
            let (index, Some(last)) = self.network.zones[place] else { continue };
            let wait = if last.body == id { 0.0 } else { last.approach(position, speed_limit).1 };
            self.look_by(index, (last.frame.origin.time + wait).max(self.now));
        }
    }

    fn look_by(&mut self, index: usize, time: f64) {
        if time < self.network.devices[index].next_look {
            self.network.devices[index].next_look = time;
            self.network.schedule.renew(index);
        }
    }

    fn query(&self, index: usize) -> ZoneQuery {
        let device_state = &self.network.devices[index];
        let frame = self.moment(device_state.body).frame;
        let speed_limit = self.network.tracked.speed_limit(device_state.body);
        ZoneQuery {
            body: device_state.body,
            radius: device_state.needs.zone.unwrap_or(0.0),
            speed: speed_limit.unwrap_or_else(|| match self.body(device_state.body).role {
                Role::Scripted => self.speed_bound(device_state.body),
                _ => self.fit_speed_limit(device_state.body),
            }),
            chart: self.spacetime.chart(frame.origin.position),
            frame,
        }
    }

    /// Who is in a zone, in order, and how long that will hold.
    fn survey(&mut self, index: usize, query: &ZoneQuery) -> (Vec<ObjectId>, f64) {
        let position_index = self.position_index();
        let (device_state, centre) = (&self.network.devices[index], query.frame.origin.position);
        let (mut inside, mut looks) = (Vec::new(), 0);
        let mut look_at = |wait: f64, id: BodyId| {
            if id == device_state.body || self.body(id).ended().is_some() {
                return wait;
            }
            let speed_limit = self.network.tracked.speed_limit(id).unwrap_or(self.c());
            let (is_within, needed) =
                query.approach(self.moment(id).frame.origin.position, speed_limit);
            let is_aloft = self.is_in_the_air(self.body(id).family);
            inside.extend((is_within && !is_aloft).then_some(ObjectId(id)));
            looks += 1;
            wait.min(needed)
        };
        let unindexed = self.network.tracked.unindexed.iter().copied();
        let mut wait = unindexed.fold(f64::INFINITY, &mut look_at);
        let least_wait = |counted_at: f64| {
            let on_map = counted_at - position_index.drift(self.now);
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
        // A copy that runs ahead must not take the missing player for one who has left.
        let is_missing = |id: &&ObjectId| self.is_forecast && self.body(id.0).ended().is_some();
        inside.extend(device_state.visitors.iter().filter(is_missing));
        inside.sort_unstable();
        inside.dedup();
        self.network.tracked.looks += looks;
        self.effort.spend(effort::PAIR * (4 + looks as u64));
        (inside, wait)
    }

    /// Tells of comings and goings, and looks again before anyone can have reached the border.
    pub(super) fn look_at_zone(&mut self, index: usize) {
        let query = self.query(index);
        let (inside, wait) = self.survey(index, &query);
        if let Ok(place) = self.network.zones.binary_search_by_key(&index, |zone| zone.0) {
            self.network.zones[place].1 = Some(query);
        }
        let visitors = &self.network.devices[index].visitors;
        let gone = visitors.iter().filter(|id| inside.binary_search(id).is_err());
        let come = inside.iter().filter(|id| visitors.binary_search(id).is_err());
        let mut changed: Vec<_> = gone.chain(come).copied().collect();
        changed.sort_unstable();
        for id in changed {
            let visitors = &mut self.network.devices[index].visitors;
            let stimulus = match visitors.binary_search(&id) {
                Ok(place) => Stimulus::Left(visitors.remove(place)),
                Err(place) => Stimulus::Entered(*visitors.insert_mut(place, id)),
            };
            self.disturbances += u64::from(self.is_piloted(self.body(id.0).family));
            self.stimulate(index, stimulus);
        }
        let has_ended = self.body(self.network.devices[index].body).ended().is_some();
        self.network.devices[index].next_look =
            if has_ended { f64::INFINITY } else { later(self.now, wait) };
    }
}
