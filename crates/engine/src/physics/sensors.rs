//! Sensors: bodies that stop nothing, and report the instants at which others start and cease to overlap them.

use crate::DVec2;
use crate::Event;
use crate::body::{Bodies, BodyId, Collider, Pace, Role};
use crate::common::{Happening, Look, Visit, effort, first_time, time_after};
use crate::geometry::{Separation, Silhouette};
use crate::link::Links;
use crate::shape::circle_entry;
use std::collections::{BTreeMap, BTreeSet};

/// Near each other, a pair moves by at most this part of the smaller's size between two looks.
const STRIDE: f64 = 0.1;

/// A sensor, and another object.
type Watched = [BodyId; 2];

#[derive(Clone, Debug, Default)]
pub struct Sensors {
    sensors: BTreeSet<BodyId>,
    overlapping: BTreeSet<Watched>,
    /// The world time, as bits, at which each pair must be looked at again, if it ever must.
    due: BTreeMap<Watched, u64>,
    agenda: BTreeSet<(u64, Watched)>,
}

/// The bodies, with the links that say which belong to an elastic one.
#[derive(Clone, Copy)]
struct Scene<'w>(&'w Bodies, &'w Links);

impl Scene<'_> {
    fn separation(self, pair: Watched, time: f64) -> Separation {
        let [sensor, object] =
            pair.map(|id| Silhouette::of(self.0, id, self.1.parts_of(&self.0[id]), time));
        sensor.against(&object, self.0)
    }

    fn can_overlap(self, pair @ [sensor, object]: Watched) -> bool {
        pair.iter().all(|&id| self.0[id].ended().is_none())
            && !self.0.are_filtered(sensor, Collider::Body(object))
    }

    /// The bodies whose worldlines carry an object's places.
    fn carriers(self, id: BodyId) -> std::ops::Range<BodyId> {
        self.1.elastic(&self.0[id]).map_or(id..id + 1, |elastic| elastic.particles.clone())
    }

    /// The least world time in which a place on one of a pair can get `distance` nearer to a place on the other.
    fn time_for(self, pair: Watched, distance: f64, time: f64) -> f64 {
        let bodies = self.0;
        let velocity =
            |id: BodyId| bodies[id].worldline.piece_at_time(time).steady_velocity(bodies.c());
        let of = |ids @ [ours, theirs]: Watched| {
            let pace = bodies.pace(ours, time).against(bodies.pace(theirs, time));
            let turning = ids.iter().map(|&id| bodies[id].edge_speed()).sum::<f64>();
            match velocity(ours).zip(velocity(theirs)) {
                Some((ours, theirs)) => {
                    (distance / (ours.distance(theirs) + turning)).min(pace.lasts)
                }
                // A change of contraction moves the edges too.
                None => Pace::time_for(&pace.plus(turning), 0.5 * distance).min(pace.steady_for),
            }
        };
        self.carriers(pair[1]).map(|carrier| of([pair[0], carrier])).fold(f64::INFINITY, f64::min)
    }

    /// For how long the circles round a rigid pair are sure to stay apart; `None` if they are not apart now.
    fn time_apart(self, pair: Watched, time: f64) -> Option<f64> {
        let (bodies, c) = (self.0, self.0.c());
        let [ours, theirs] = pair.map(|id| &bodies[id]);
        let [from, to] = [ours, theirs].map(|body| body.at(time, c).frame.origin.position);
        // A kick throws a script's points outward.
        let reach = |body: &crate::body::Body| {
            body.reach() * (1.0 + 2.0 * body.script().map_or(0.0, |script| script.top_speed))
        };
        let radius = (reach(ours) + reach(theirs))
            * bodies.spacetime().chart(from).distortion()
            * (1.0 + STRIDE);
        let clearance = Some(from.distance(to) - radius * (1.0 + STRIDE))
            .filter(|&gap| gap > 0.0 && theirs.role != Role::Elastic)?;
        let velocities =
            [ours, theirs].map(|body| body.worldline.piece_at_time(time).steady_velocity(c));
        let pace = bodies.pace(pair[0], time).against(bodies.pace(pair[1], time));
        Some(match velocities {
            [Some(ours), Some(theirs)] => circle_entry(from - to, ours - theirs, radius)
                .filter(|&wait| wait > 0.0)
                .unwrap_or(f64::INFINITY)
                .min(pace.lasts),
            _ => pace.time_for(clearance + STRIDE * radius),
        })
    }

    fn look(self, pair: Watched, time: f64) -> Look {
        if let Some(safe) = self.time_apart(pair, time) {
            return Look::lasting(false, safe);
        }
        let sizes = self.carriers(pair[1]).take(1).chain([pair[0]]).map(|id| self.0[id].size());
        let size = sizes.filter(|&size| size > 0.0).fold(f64::INFINITY, f64::min);
        let gap = self.separation(pair, time).gap;
        Look {
            gap,
            safe: self.time_for(pair, gap.abs(), time),
            smooth: self.time_for(pair, STRIDE * size, time),
        }
    }
}

impl Sensors {
    /// Watches a sensor, from when it is next logged as changed.
    pub fn add(&mut self, sensor: BodyId) {
        self.sensors.insert(sensor);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.sensors.is_empty()
    }

    #[inline]
    pub fn next_due(&self) -> f64 {
        self.agenda.first().map_or(f64::INFINITY, |first| f64::from_bits(first.0))
    }

    /// The objects that overlap a sensor.
    pub fn visitors(&self, sensor: BodyId) -> impl Iterator<Item = BodyId> {
        self.overlapping.range([sensor, 0]..=[sensor, BodyId::MAX]).map(|pair| pair[1])
    }

    /// Looks anew at each pair that has one of the bodies that have `changed`.
    pub fn refresh(
        &mut self,
        bodies: &Bodies,
        links: &Links,
        changed: &[BodyId],
        reports: &mut Vec<Happening>,
    ) {
        let is_watched = |&id: &BodyId| !(bodies[id].is_part() || bodies[id].role == Role::Light);
        let mut pairs = BTreeSet::new();
        for id in changed.iter().map(|&id| bodies.owner(id).0) {
            if self.sensors.contains(&id) {
                let is_known = |&object: &BodyId| {
                    bodies[object].ended().is_none() || self.due.contains_key(&[id, object])
                };
                pairs.extend(
                    (0..bodies.next_id())
                        .filter(is_watched)
                        .filter(is_known)
                        .chain(self.visitors(id))
                        .map(|object| [id, object]),
                );
            }
            if is_watched(&id) {
                pairs.extend(self.sensors.iter().map(|&sensor| [sensor, id]));
            }
        }
        pairs
            .into_iter()
            .filter(|pair| pair[0] != pair[1])
            .for_each(|pair| self.check(Scene(bodies, links), pair, false, reports));
        changed
            .iter()
            .filter(|&&id| bodies[id].ended().is_some())
            .for_each(|id| _ = self.sensors.remove(id));
    }

    /// Looks at the pair that is due.
    pub fn handle_due(&mut self, bodies: &Bodies, links: &Links, reports: &mut Vec<Happening>) {
        if let Some(&(_, pair)) = self.agenda.first() {
            self.check(Scene(bodies, links), pair, true, reports);
        }
    }

    /// Reports whether a pair has begun or ceased to overlap, and schedules the next look at it.
    fn check(
        &mut self,
        scene @ Scene(bodies, _): Scene,
        pair: Watched,
        is_foreseen: bool,
        reports: &mut Vec<Happening>,
    ) {
        bodies.effort().spend(effort::PAIR);
        let (now, can_overlap) = (bodies.now(), scene.can_overlap(pair));
        let time_apart = can_overlap.then(|| scene.time_apart(pair, now)).flatten();
        let overlaps = can_overlap && time_apart.is_none() && scene.look(pair, now).holds();
        if if overlaps { self.overlapping.insert(pair) } else { self.overlapping.remove(&pair) } {
            let place: DVec2 = match is_foreseen {
                true => scene.separation(pair, now).point,
                false => bodies.moment(pair[1]).frame.origin.position,
            };
            let [sensor, object] = pair.map(|id| bodies.handle(id));
            let visit = Visit { sensor, object, event: Event::new(now, place) };
            reports.push(if overlaps { Happening::Entered(visit) } else { Happening::Left(visit) });
        }
        if let Some(old) = self.due.remove(&pair) {
            self.agenda.remove(&(old, pair));
        }
        if can_overlap {
            let until = scene
                .carriers(pair[1])
                .chain([pair[0]])
                .map(|id| bodies.course_ends(id))
                .fold(f64::INFINITY, f64::min);
            let look = |time| {
                if overlaps { scene.look(pair, time).negated() } else { scene.look(pair, time) }
            };
            // A pair that is far apart is not followed now, since a course will often have changed before it is near.
            let next = time_apart.map_or_else(
                || first_time((now, until), look).time(),
                |wait| time_after(now, wait.min(until - now)),
            );
            if next.is_finite() {
                self.due.insert(pair, next.to_bits());
                self.agenda.insert((next.to_bits(), pair));
            }
        }
    }
}
