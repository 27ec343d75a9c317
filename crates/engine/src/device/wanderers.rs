//! The bodies that zones look out for: how fast each may go, and roughly where they all are.

use crate::body::BodyId;
use crate::shape::Boxes;
use crate::{DVec2, World};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Anybody may reach this speed, in m/s, without the zones having to look again.
const ORDINARY_SPEED: f64 = 20.0;
/// An allowance is cut when it is this many times what it need be.
const WASTEFUL: f64 = 64.0;
/// This many that are far faster than the rest are left out of a census, which they would soon put out of date.
const FASTEST: usize = 16;
/// A census is taken again when the zones have looked at this many times as many as it holds.
const LOOKS_PER_CENSUS: usize = 12;

#[derive(Clone, Debug, Default)]
pub struct Wanderers {
    /// For each, a speed that the zones count on it not to pass.
    allowances: BTreeMap<BodyId, f64>,
    census: Option<Arc<Census>>,
    /// Those of whom the census says nothing, or nothing true.
    pub uncounted: Vec<BodyId>,
    /// How many have been looked at since the census.
    pub looks: usize,
}

/// Where they were at one time.
#[derive(Debug)]
pub struct Census {
    time: f64,
    /// In order of body.
    pub places: Vec<(BodyId, DVec2)>,
    pub boxes: Boxes,
    /// The greatest of their allowances, and the most speed on the map that those come to.
    pub allowance: f64,
    map_speed: f64,
}

impl Census {
    /// How far any of them can have gone by `time`.
    pub fn drift(&self, time: f64) -> f64 {
        self.map_speed * (time - self.time)
    }
}

impl Wanderers {
    pub fn allowance(&self, id: BodyId) -> Option<f64> {
        self.allowances.get(&id).copied()
    }
}

impl World {
    /// A speed that a body will not pass before its course is next marked as changed.
    pub(super) fn speed_bound(&self, id: BodyId) -> f64 {
        let (body, c) = (self.body(id), self.c());
        match body.script() {
            Some(script) => c * script.top_speed / libm::hypot(1.0, script.top_speed),
            None => {
                let piece = body.worldline.piece_at_time(self.now);
                let ahead = (self.now + 1.0).min(piece.end_time());
                let speed = |time| piece.moment_at(time, c).frame.velocity.beta().length() * c;
                // A long burn is marked each time that it has lasted a quarter longer.
                let growth = if piece.steady_velocity(c).is_some() { 1.0 } else { 2.0 };
                (growth * speed(self.now).max(speed(ahead))).min(c)
            }
        }
    }

    pub(super) fn fit_allowance(&self, id: BodyId) -> f64 {
        (2.0 * self.speed_bound(id)).max(ORDINARY_SPEED).min(self.c())
    }

    pub(super) fn add_wanderer(&mut self, id: BodyId) {
        let allowance = self.fit_allowance(id);
        self.network.wanderers.allowances.insert(id, allowance);
        self.network.wanderers.uncounted.push(id);
    }

    /// Takes note of a change of course. Returns its new allowance, if the zones had counted on less.
    pub(super) fn follow_wanderer(&mut self, id: BodyId) -> Option<f64> {
        let wanderers = &self.network.wanderers;
        let allowance = wanderers.allowance(id).filter(|_| self.body(id).ended().is_none())?;
        let is_faster = self.speed_bound(id) > allowance;
        // What is picked up or put down jumps.
        let has_strayed = wanderers.census.as_ref().is_some_and(|census| {
            census.places.binary_search_by_key(&id, |place| place.0).is_ok_and(|index| {
                let position = self.moment(id).frame.origin.position;
                position.distance(census.places[index].1) > census.drift(self.now)
            })
        });
        let fitting = self.fit_allowance(id);
        let wanderers = &mut self.network.wanderers;
        if is_faster || allowance > WASTEFUL * fitting {
            wanderers.allowances.insert(id, fitting);
        }
        let counted_on = wanderers.census.as_ref().map_or(0.0, |census| census.allowance);
        if has_strayed || (is_faster && fitting > counted_on) {
            wanderers.uncounted.push(id);
        }
        is_faster.then_some(fitting)
    }

    pub(super) fn census(&mut self) -> Arc<Census> {
        let wanderers = &self.network.wanderers;
        let size = wanderers.allowances.len();
        if let Some(census) = &wanderers.census
            && wanderers.looks <= LOOKS_PER_CENSUS * size
            && wanderers.uncounted.len() <= FASTEST + size.isqrt()
        {
            return census.clone();
        }
        self.effort.spend(crate::world::effort::PAIR * size as u64);
        let mut living: Vec<_> = (wanderers.allowances.iter())
            .filter(|&(&id, _)| self.body(id).ended().is_none())
            .map(|(&id, &allowance)| (id, allowance))
            .collect();
        living.sort_by(|a, b| a.1.total_cmp(&b.1));
        let crowd = living.get(living.len().saturating_sub(FASTEST + 1)).map_or(0.0, |one| one.1);
        let fastest = living.split_off(living.partition_point(|one| one.1 <= 2.0 * crowd));
        let allowance = living.last().map_or(0.0, |last| last.1);
        living.sort_by_key(|wanderer| wanderer.0);
        let place = |&(id, _): &(BodyId, f64)| (id, self.moment(id).frame.origin.position);
        let places: Vec<_> = living.iter().map(place).collect();
        let widening = |place: &(BodyId, DVec2)| {
            let chart = self.spacetime.chart(place.1);
            chart.lapse * chart.distortion()
        };
        let census = Arc::new(Census {
            time: self.now,
            boxes: Boxes::around(places.len(), |index| [places[index].1; 2]),
            allowance,
            map_speed: allowance * places.iter().map(widening).fold(1.0, f64::max),
            places,
        });
        let wanderers = &mut self.network.wanderers;
        wanderers.uncounted = fastest.into_iter().map(|wanderer| wanderer.0).collect();
        (wanderers.census, wanderers.looks) = (Some(census.clone()), 0);
        census
    }
}
