use propertime::{Event, ObjectId, World};
use std::collections::{BTreeMap, VecDeque};

const MOST_OBJECTS: usize = 40;
const MOST_POINTS: usize = 4;
const MOST_SAMPLES: usize = 1200;
/// In world time.
const INTERVAL: f64 = 0.04;

/// Recent events on the worldlines of objects' centres (point `None`) and of their few points. The
/// world itself forgets its past as soon as nobody can see it.
#[derive(Debug, Default)]
pub struct Trails {
    pub lines: BTreeMap<(ObjectId, Option<usize>), VecDeque<Event>>,
    last: Option<f64>,
}

impl Trails {
    pub fn follow(&mut self, world: &World) {
        let time = world.time();
        if self.last.is_some_and(|last| (last..last + INTERVAL).contains(&time)) {
            return;
        }
        self.last = Some(time);
        self.lines
            .values_mut()
            .for_each(|line| line.truncate(line.partition_point(|event| event.time < time)));
        for id in world.objects().filter(|&id| world.swarm_of(id).is_none()).take(MOST_OBJECTS) {
            let places = world.outline(id).unwrap_or_default();
            let count = if places.len() > 1 + MOST_POINTS { 1 } else { places.len() };
            for (index, place) in places.into_iter().take(count).enumerate() {
                let line = self.lines.entry((id, index.checked_sub(1))).or_default();
                line.push_back(Event::new(time, place));
                line.drain(..line.len().saturating_sub(MOST_SAMPLES));
            }
        }
    }
}
