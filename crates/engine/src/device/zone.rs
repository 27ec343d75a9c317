//! Who is in a device's zone.
//!
//! A body far from the border only says how soon it could get there, by its speed limit, so its changes
//! of course cost nothing. One near the border is followed along its worldline, to the instant.

use super::Devices;
use super::behaviour::Stimulus;
use super::tracked::speed_bound;
use crate::DVec2;
use crate::body::{Bodies, BodyId, Role};
use crate::common::{Look, ObjectId, effort, first_time, time_after};
use crate::physics::Physics;
use crate::prediction::Predictor;
use crate::spacetime::{Chart, Frame};

/// A body is near the border within this part of the radius.
const NEAR: f64 = 0.25;
/// The search along its worldline takes steps of this part.
const STRIDE: f64 = 0.05;

#[derive(Clone, Debug)]
pub struct Zone {
    /// The index of its device.
    pub device: usize,
    last_check: Option<ZoneQuery>,
    /// The bodies that were then near its border, or over it in the air.
    pub near: Vec<BodyId>,
}

impl Zone {
    pub fn new(device: usize) -> Self {
        Self { device, last_check: None, near: Vec::new() }
    }
}

/// A zone at one time, in world coordinates.
#[derive(Clone, Copy, Debug)]
struct ZoneQuery {
    time: f64,
    centre: DVec2,
    /// The radii of two circles, between which its border stays until the next check.
    inner: f64,
    outer: f64,
    /// A speed that its centre will not pass before then.
    speed: f64,
}

impl ZoneQuery {
    /// The least world time in which a body at `position`, going no faster than `speed`, can get to the
    /// border; `None` if it is near.
    #[inline]
    fn time_to_border(&self, position: DVec2, speed: f64) -> Option<f64> {
        let distance = position.distance(self.centre);
        let clearance = (distance - self.outer).max(self.inner - distance);
        (clearance > NEAR * self.outer).then(|| clearance / (self.speed + speed))
    }
}

/// The distance from the origin of `frame` to a position in the world, as that frame measures it.
pub fn distance_in_frame(frame: &Frame, chart: &Chart, position: DVec2) -> f64 {
    frame.velocity.stretch(chart.to_local(position - frame.origin.position)).length()
}

/// The condition that the centre of `visitor` is within `radius` of that of `host`, in its frame.
fn look_inside(bodies: &Bodies, [host, visitor]: [BodyId; 2], radius: f64, time: f64) -> Look {
    bodies.effort().spend(2 * effort::PAIR);
    let [ours, theirs] = [host, visitor].map(|id| bodies[id].at(time, bodies.c()).frame);
    let chart = bodies.spacetime().chart(ours.origin.position);
    let gap = distance_in_frame(&ours, &chart, theirs.origin.position) - radius;
    let own_pace = bodies.pace(host, time);
    let (pace, stretch) =
        (own_pace.against(bodies.pace(visitor, time)), ours.velocity.gamma() * chart.distortion());
    // A change of the host's velocity moves the border too.
    let is_steady =
        bodies[host].worldline.piece_at_time(time).steady_velocity(bodies.c()).is_some();
    let safe = if is_steady { pace.time_for(gap.abs() / stretch) } else { 0.0 };
    Look { gap, safe, smooth: pace.time_for(STRIDE * radius / stretch).min(own_pace.steady_for) }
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
        self.check_zones_now(bodies);
    }

    pub fn check_zones_now(&mut self, bodies: &Bodies) {
        for place in 0..self.zones.len() {
            self.check_zone_by(self.zones[place].device, bodies.now());
        }
    }

    /// After a body's change of course, brings forward the zone checks that counted on the old one.
    pub(super) fn reschedule_zones(&mut self, bodies: &Bodies, predictor: &Predictor, id: BodyId) {
        let now = bodies.now();
        if self.zones.is_empty() {
            return;
        }
        let own = bodies[id]
            .has_device
            .then(|| self.index_of(id).and_then(|index| self.zone_of(index)))
            .flatten();
        if let Some(Zone { device, last_check: Some(last), near }) =
            own.map(|place| &self.zones[place])
            && (!near.is_empty() || speed_bound(bodies, predictor, id) > last.speed)
        {
            self.check_zone_by(*device, now);
        }
        // Only an end or a jump takes a body out of a zone without bringing it near the border.
        let may_have_left = bodies[id].ended().is_some() || bodies.is_in_the_air(bodies[id].family);
        let mut from = 0;
        while let Some(&(_, index)) = self.zones_of.range((id, from)..=(id, usize::MAX)).next() {
            let is_near = |place: usize| self.zones[place].near.binary_search(&id).is_ok();
            if may_have_left || self.zone_of(index).is_some_and(is_near) {
                self.check_zone_by(index, now);
            }
            from = index + 1;
        }
        let Some(speed_limit) = self.tracked.update(bodies, predictor, id) else { return };
        let position = bodies.moment(id).frame.origin.position;
        bodies.effort().spend(effort::NEIGHBOUR * self.zones.len() as u64);
        for place in 0..self.zones.len() {
            // Assume that the body was already this fast, and where it is now, at the zone's last check.
            let Zone { device, last_check: Some(last), .. } = self.zones[place] else { continue };
            let wait = last.time_to_border(position, speed_limit).unwrap_or(0.0);
            self.check_zone_by(device, (last.time + wait).max(now));
        }
    }

    /// The place in `zones` of the zone of the device with this index.
    fn zone_of(&self, index: usize) -> Option<usize> {
        self.zones.binary_search_by_key(&index, |zone| zone.device).ok()
    }

    /// Makes sure that the zone of the device with this index is checked no later than `time`.
    fn check_zone_by(&mut self, index: usize, time: f64) {
        if time < self.list[index].next_zone_check {
            self.list[index].next_zone_check = time;
            self.schedule.mark_stale(index);
        }
    }

    fn query(&self, Physics { bodies, predictor, .. }: &Physics, index: usize) -> ZoneQuery {
        let state = &self.list[index];
        let (centre, radius) =
            (bodies.moment(state.body).frame.origin.position, state.needs.zone.unwrap_or(0.0));
        let speed = self
            .tracked
            .speed_limit(state.body)
            .unwrap_or_else(|| speed_bound(bodies, predictor, state.body));
        // Under gravity the border of a zone that moves changes with its place, so all within it is near.
        let beta = if speed > 0.0 && !bodies.spacetime().is_flat() {
            1.0
        } else {
            (speed / bodies.c()).min(1.0)
        };
        let distortion = bodies.spacetime().chart(centre).distortion();
        let widening = if matches!(bodies.spacetime().gravity(), crate::Gravity::Cone { .. }) {
            distortion
        } else {
            1.0
        };
        let inner = radius * (1.0 - beta * beta).sqrt() / distortion;
        ZoneQuery { time: bodies.now(), centre, inner, outer: radius * widening, speed }
    }

    /// The bodies that are in a zone and those that are near its border, each in order of id, and a world
    /// time before which none enters or leaves.
    fn find_visitors(
        &mut self,
        physics: &Physics,
        index: usize,
        query: &ZoneQuery,
    ) -> (Vec<ObjectId>, Vec<BodyId>, f64) {
        let (bodies, now) = (&physics.bodies, query.time);
        let position_index = self.tracked.position_index(bodies, &physics.predictor);
        let (state, centre) = (&self.list[index], query.centre);
        let (mut inside, mut near, mut test_count) = (Vec::new(), Vec::new(), 0);
        let mut test_body = |wait: f64, id: BodyId| {
            if id == state.body || bodies[id].ended().is_some() {
                return wait;
            }
            test_count += 1;
            let position = bodies.moment(id).frame.origin.position;
            let far = query
                .time_to_border(position, self.tracked.speed_limit(id).unwrap_or(f64::INFINITY));
            let is_within = position.distance(centre) < query.outer;
            match far.filter(|_| !(is_within && bodies.is_in_the_air(bodies[id].family))) {
                Some(_) => inside.extend(is_within.then_some(bodies.handle(id))),
                None => near.push(id),
            }
            wait.min(far.unwrap_or(wait))
        };
        let mut wait = self.tracked.unindexed.iter().copied().fold(f64::INFINITY, &mut test_body);
        let matters = |indexed_distance: f64, wait: f64| {
            let beyond = indexed_distance - position_index.drift(now) - query.outer;
            beyond <= NEAR * query.outer
                || beyond < wait * (query.speed + position_index.speed_limit)
        };
        let mut traversal = position_index.bvh.traverse(centre);
        while let Some(leaf) = traversal.next(|node| matters(node.distance_to(centre), wait)) {
            for &(id, place) in leaf.iter().map(|&member| &position_index.places[member]) {
                if matters(place.distance(centre), wait) {
                    wait = test_body(wait, id);
                }
            }
        }
        near.sort_unstable();
        near.dedup();
        let (radius, mut next) = (state.needs.zone.unwrap_or(0.0), time_after(now, wait));
        for &id in near.iter().filter(|&&id| !bodies.is_in_the_air(bodies[id].family)) {
            let look = |time| look_inside(bodies, [state.body, id], radius, time);
            let is_within = look(now).holds();
            inside.extend(is_within.then_some(bodies.handle(id)));
            // By then it has crossed the border or is no longer near.
            let leaves =
                bodies.pace(id, now).against(bodies.pace(state.body, now)).time_for(query.outer);
            let until = [id, state.body]
                .map(|id| bodies.course_ends(id))
                .into_iter()
                .fold(next.min(time_after(now, leaves)), f64::min);
            next =
                first_time(
                    (now, until),
                    |time| if is_within { look(time).negated() } else { look(time) },
                )
                .time();
        }
        // A copy that runs ahead must not take the missing pilot for one who has left.
        let is_missing = |id: &&ObjectId| self.is_forecast && bodies[id.0].ended().is_some();
        inside.extend(state.visitors.iter().filter(is_missing));
        inside.sort_unstable();
        inside.dedup();
        self.tracked.test_count += test_count;
        bodies.effort().spend(effort::PAIR * (4 + test_count + 4 * near.len()) as u64);
        (inside, near, next)
    }

    /// Tells a device who has entered or left its zone, and schedules the next check.
    pub(super) fn check_zone(&mut self, physics: &mut Physics, index: usize) {
        let (Some(place), query) = (self.zone_of(index), self.query(physics, index)) else {
            return;
        };
        let (inside, near, next) = self.find_visitors(physics, index, &query);
        let (zone, visitors) = (&mut self.zones[place], &self.list[index].visitors);
        if zone.near != near || *visitors != inside {
            zone.near
                .iter()
                .chain(visitors.iter().map(|id| &id.0))
                .for_each(|&id| _ = self.zones_of.remove(&(id, index)));
            self.zones_of
                .extend(near.iter().chain(inside.iter().map(|id| &id.0)).map(|&id| (id, index)));
        }
        (zone.last_check, zone.near) = (Some(query), near);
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
        let has_ended = physics.bodies[self.list[index].body].ended().is_some();
        self.list[index].next_zone_check = if has_ended { f64::INFINITY } else { next };
    }
}
