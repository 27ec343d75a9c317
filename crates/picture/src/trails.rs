//! Records samples of objects' worldlines, for diagrams and previews.

use propertime::{Event, ObjectId, World};
use std::collections::{BTreeMap, VecDeque};

/// The most objects that are followed.
const MAX_OBJECTS: usize = 200;
/// An object with more points than this has only its centre followed.
const MAX_POINTS: usize = 4;
/// The most samples in one trail. Older ones are dropped.
const MAX_SAMPLES: usize = 1200;

/// Events, each with the reading of the object's clock.
type Samples = VecDeque<(Event, f64)>;

/// Recent events on objects' worldlines. The world itself forgets its past as soon as nobody can see it.
#[derive(Clone, Debug)]
pub struct Trails {
    /// The trails, by object and index of its point; `None` is the centre.
    pub(crate) lines: BTreeMap<(ObjectId, Option<usize>), Samples>,
    /// The least world time between samples, in seconds.
    interval: f64,
    /// The world time of the latest sample.
    last: Option<f64>,
    left_out: usize,
}

impl Trails {
    /// Keeps the last 1,200 events, at least `interval` of world time apart, of the first 200 objects
    /// that are in no swarm.
    pub fn new(interval: f64) -> Self {
        Self { lines: BTreeMap::new(), interval, last: None, left_out: 0 }
    }

    /// How many of the world's objects have no trail.
    pub(crate) fn left_out(&self) -> usize {
        self.left_out
    }

    /// Drops the trails of the objects for which `keeps` is false.
    pub fn retain(&mut self, keeps: impl Fn(ObjectId) -> bool) {
        self.lines.retain(|line, _| keeps(line.0));
    }

    /// A copy of the trails that ends exactly at `world`'s present time.
    pub fn up_to(&self, world: &World) -> Self {
        let mut trails = Self { last: None, ..self.clone() };
        trails.follow(world);
        trails
    }

    /// Samples every followed object, unless the last sample is too recent. Samples from later times,
    /// which a rewind leaves behind, are dropped.
    pub fn follow(&mut self, world: &World) {
        let time = world.time();
        if self.last.is_some_and(|last| (last..last + self.interval).contains(&time)) {
            return;
        }
        self.last = Some(time);
        self.lines
            .values_mut()
            .for_each(|line| line.truncate(line.partition_point(|sample| sample.0.time < time)));
        let is_single = |id: &ObjectId| world.swarm_of(*id).is_none();
        let followed: Vec<_> = world.objects().filter(is_single).take(MAX_OBJECTS).collect();
        self.left_out = world.objects().count() - followed.len();
        for id in followed {
            let tau = world.clock(id).unwrap_or(0.0);
            let Ok(places) = world.outline(id) else {
                self.extend_to_end(world, id, tau);
                continue;
            };
            let count = if places.len() > 1 + MAX_POINTS { 1 } else { places.len() };
            for (index, place) in places.into_iter().take(count).enumerate() {
                let line = self.lines.entry((id, index.checked_sub(1))).or_default();
                line.push_back((Event::new(time, place), tau));
                line.drain(..line.len().saturating_sub(MAX_SAMPLES));
            }
        }
    }

    /// Extends the trail of an object's centre to `tau`, the reading of its clock when its life ended.
    fn extend_to_end(&mut self, world: &World, id: ObjectId, tau: f64) {
        if let (Some(line), Ok(worldline)) = (self.lines.get_mut(&(id, None)), world.worldline(id))
            && line.back().is_some_and(|last| last.1 < tau)
        {
            line.push_back((worldline.at_tau(tau, world.c()).origin, tau));
        }
    }

    /// The events of an object's centre, oldest first.
    pub fn path(&self, id: ObjectId) -> impl Iterator<Item = Event> {
        self.lines.get(&(id, None)).into_iter().flatten().map(|sample| sample.0)
    }

    /// The events at which an object's clock passed a multiple of `period`.
    pub fn ticks(&self, id: ObjectId, period: f64) -> impl Iterator<Item = Event> {
        let samples = || self.lines.get(&(id, None)).into_iter().flatten();
        samples().zip(samples().skip(1)).filter_map(move |((from, early), (to, late))| {
            let fraction = ((late / period + 1e-9).floor() * period - early) / (late - early);
            let time = from.time + fraction * (to.time - from.time);
            (fraction > 1e-6).then(|| Event::new(time, from.position.lerp(to.position, fraction)))
        })
    }
}
