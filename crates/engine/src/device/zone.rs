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
pub struct Lookout {
    body: BodyId,
    frame: Frame,
    chart: Chart,
    radius: f64,
    /// It goes no faster before its next look.
    speed: f64,
}

impl Lookout {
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
        free.into_iter().for_each(|id| self.add_wanderer(id));
        for place in 0..self.network.zones.len() {
            self.look_by(self.network.zones[place].0, self.now);
        }
    }

    /// Brings forward the looks that counted on a body that has changed course to be slower.
    pub(super) fn warn_zones(&mut self, id: BodyId) {
        let Some(allowance) = self.follow_wanderer(id) else { return };
        let position = self.moment(id).frame.origin.position;
        self.effort.spend(effort::NEIGHBOUR * self.network.zones.len() as u64);
        for place in 0..self.network.zones.len() {
            // As if it had been this fast, and where it is now, at the zone's last look.
            let (index, Some(last)) = self.network.zones[place] else { continue };
            let wait = if last.body == id { 0.0 } else { last.approach(position, allowance).1 };
            self.look_by(index, (last.frame.origin.time + wait).max(self.now));
        }
    }

    fn look_by(&mut self, index: usize, time: f64) {
        if time < self.network.fittings[index].next_look {
            self.network.fittings[index].next_look = time;
            self.network.schedule.renew(index);
        }
    }

    fn lookout(&self, index: usize) -> Lookout {
        let fitting = &self.network.fittings[index];
        let frame = self.moment(fitting.body).frame;
        let allowance = self.network.wanderers.allowance(fitting.body);
        Lookout {
            body: fitting.body,
            radius: fitting.needs.zone.unwrap_or(0.0),
            speed: allowance.unwrap_or_else(|| match self.body(fitting.body).role {
                Role::Scripted => self.speed_bound(fitting.body),
                _ => self.fit_allowance(fitting.body),
            }),
            chart: self.spacetime.chart(frame.origin.position),
            frame,
        }
    }

    /// Who is in a zone, in order, and how long that will hold.
    fn survey(&mut self, index: usize, lookout: &Lookout) -> (Vec<ObjectId>, f64) {
        let census = self.census();
        let (fitting, centre) = (&self.network.fittings[index], lookout.frame.origin.position);
        let (mut inside, mut looks) = (Vec::new(), 0);
        let mut look_at = |wait: f64, id: BodyId| {
            if id == fitting.body || self.body(id).ended().is_some() {
                return wait;
            }
            let allowance = self.network.wanderers.allowance(id).unwrap_or(self.c());
            let (is_within, needed) =
                lookout.approach(self.moment(id).frame.origin.position, allowance);
            let is_aloft = self.is_in_the_air(self.body(id).family);
            inside.extend((is_within && !is_aloft).then_some(ObjectId(id)));
            looks += 1;
            wait.min(needed)
        };
        let uncounted = self.network.wanderers.uncounted.iter().copied();
        let mut wait = uncounted.fold(f64::INFINITY, &mut look_at);
        let least_wait = |counted_at: f64| {
            let on_map = counted_at - census.drift(self.now);
            let beyond = on_map / lookout.chart.distortion() - lookout.radius;
            lookout.time_for(beyond, census.allowance)
        };
        let mut walk = census.boxes.walk(centre);
        while let Some(near) =
            walk.next(|cluster| least_wait(cluster.bounds.distance_to(centre)) < wait)
        {
            for &(id, place) in near.iter().map(|&member| &census.places[member]) {
                if least_wait(place.distance(centre)) < wait {
                    wait = look_at(wait, id);
                }
            }
        }
        // A copy that runs ahead must not take the missing player for one who has left.
        let is_missing = |id: &&ObjectId| self.is_forecast && self.body(id.0).ended().is_some();
        inside.extend(fitting.visitors.iter().filter(is_missing));
        inside.sort_unstable();
        inside.dedup();
        self.network.wanderers.looks += looks;
        self.effort.spend(effort::PAIR * (4 + looks as u64));
        (inside, wait)
    }

    /// Tells of comings and goings, and looks again before anyone can have reached the border.
    pub(super) fn look_at_zone(&mut self, index: usize) {
        let lookout = self.lookout(index);
        let (inside, wait) = self.survey(index, &lookout);
        if let Ok(place) = self.network.zones.binary_search_by_key(&index, |zone| zone.0) {
            self.network.zones[place].1 = Some(lookout);
        }
        let visitors = &self.network.fittings[index].visitors;
        let gone = visitors.iter().filter(|id| inside.binary_search(id).is_err());
        let come = inside.iter().filter(|id| visitors.binary_search(id).is_err());
        let mut changed: Vec<_> = gone.chain(come).copied().collect();
        changed.sort_unstable();
        for id in changed {
            let visitors = &mut self.network.fittings[index].visitors;
            let stimulus = match visitors.binary_search(&id) {
                Ok(place) => Stimulus::Left(visitors.remove(place)),
                Err(place) => Stimulus::Entered(*visitors.insert_mut(place, id)),
            };
            self.disturbances += u64::from(self.is_piloted(self.body(id.0).family));
            self.stimulate(index, stimulus);
        }
        let has_ended = self.body(self.network.fittings[index].body).ended().is_some();
        self.network.fittings[index].next_look =
            if has_ended { f64::INFINITY } else { later(self.now, wait) };
    }
}
