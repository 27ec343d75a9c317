use propertime::{Event, ObjectId, World};
use std::collections::{BTreeMap, VecDeque};

const MOST_OBJECTS: usize = 40;
const MOST_POINTS: usize = 4;
const MOST_SAMPLES: usize = 1200;

/// Events, each with the reading of the object's clock.
type Samples = VecDeque<(Event, f64)>;

/// Recent events on the worldlines of the first 40 objects that are in no swarm. The world itself
/// forgets its past as soon as nobody can see it.
#[derive(Clone, Debug)]
pub struct Trails {
    /// By object and point; `None` is the centre.
    pub(crate) lines: BTreeMap<(ObjectId, Option<usize>), Samples>,
    interval: f64,
    last: Option<f64>,
}

impl Trails {
    /// Keeps the last 1,200 events of each, at least `interval` of world time apart.
    pub fn new(interval: f64) -> Self {
        Self { lines: BTreeMap::new(), interval, last: None }
    }

    /// Notes where everything is now, and forgets whatever is later than that.
    pub fn follow(&mut self, world: &World) {
        let time = world.time();
        if self.last.is_some_and(|last| (last..last + self.interval).contains(&time)) {
            return;
        }
        self.last = Some(time);
        self.lines
            .values_mut()
            .for_each(|line| line.truncate(line.partition_point(|sample| sample.0.time < time)));
        for id in world.objects().filter(|&id| world.swarm_of(id).is_none()).take(MOST_OBJECTS) {
            let (places, tau) =
                (world.outline(id).unwrap_or_default(), world.clock(id).unwrap_or(0.0));
            let count = if places.len() > 1 + MOST_POINTS { 1 } else { places.len() };
            for (index, place) in places.into_iter().take(count).enumerate() {
                let line = self.lines.entry((id, index.checked_sub(1))).or_default();
                line.push_back((Event::new(time, place), tau));
                line.drain(..line.len().saturating_sub(MOST_SAMPLES));
            }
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
            let share = ((late / period + 1e-9).floor() * period - early) / (late - early);
            let time = from.time + share * (to.time - from.time);
            (share > 1e-6).then(|| Event::new(time, from.position.lerp(to.position, share)))
        })
    }
}
