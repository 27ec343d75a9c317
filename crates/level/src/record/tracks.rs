//! Samples of worldlines, with their corners exact, taken while a world runs.

use crate::lesson::Axis;
use propertime::spacetime::Frame;
use propertime::{DVec2, Event, ObjectId, View, World, WorldError};
use std::collections::BTreeMap;

/// The most objects that are followed. The discs of swarms come last.
const MOST_OBJECTS: usize = 1000;
/// The most corners that are kept between two samples of all objects together, and the most and the least for each.
const CORNERS: [usize; 3] = [400, 24, 2];

/// An object's centre at one event.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// The event, and the velocity with which the object leaves it.
    pub frame: Frame,
    /// The reading of its clock.
    pub tau: f64,
}

/// The samples of one object, oldest first.
#[derive(Clone, Debug, Default)]
pub struct Track {
    /// Of its centre. There is at least one.
    pub samples: Vec<Sample>,
    /// World times, each with its first and last point along x and along y.
    ends: Vec<(f64, [[DVec2; 2]; 2])>,
}

/// The tracks of a world's objects.
#[derive(Clone, Debug, Default)]
pub struct Tracks {
    by_object: BTreeMap<ObjectId, Track>,
    left_out: usize,
}

impl Track {
    /// The events of its centre.
    pub fn path(&self) -> impl DoubleEndedIterator<Item = Event> + Clone {
        self.samples.iter().map(|sample| sample.frame.origin)
    }

    /// Whether it has points, and so a world sheet.
    pub fn is_long(&self) -> bool {
        !self.ends.is_empty()
    }

    /// The two edges of its world sheet along an axis. They are empty unless it has points.
    pub fn edges(&self, along: Axis) -> [Vec<Event>; 2] {
        [0, 1].map(|side| {
            self.ends
                .iter()
                .map(|(time, ends)| Event::new(*time, ends[along as usize][side]))
                .collect()
        })
    }

    /// Its frame at each multiple of `period` on its clock.
    pub fn ticks(&self, period: f64) -> impl Iterator<Item = Frame> {
        let count = (self.samples[self.samples.len() - 1].tau / period + 1e-9).floor();
        (0..=count as u64).map(move |tick| {
            let tau = tick as f64 * period;
            let after = self
                .samples
                .partition_point(|sample| sample.tau <= tau)
                .min(self.samples.len() - 1);
            let (early, late) = (self.samples[after.saturating_sub(1)], self.samples[after]);
            let share =
                if late.tau > early.tau { (tau - early.tau) / (late.tau - early.tau) } else { 0.0 };
            let (from, to) = (early.frame.origin, late.frame.origin);
            Frame {
                origin: Event::new(
                    from.time + share * (to.time - from.time),
                    from.position.lerp(to.position, share),
                ),
                ..early.frame
            }
        })
    }

    fn add(&mut self, sample: Sample) {
        if self.samples.last().is_none_or(|last| last.frame.origin.time < sample.frame.origin.time)
        {
            self.samples.push(sample);
        }
    }

    fn add_ends(&mut self, snapshot: &View, id: ObjectId) {
        let Some(object) = snapshot.object(id) else { return };
        let points: Vec<_> = object.points().filter_map(|point| Some(point.1?.position)).collect();
        let ends = |axis: usize| {
            let order = |a: &&DVec2, b: &&DVec2| a[axis].total_cmp(&b[axis]);
            Some([*points.iter().min_by(order)?, *points.iter().max_by(order)?])
        };
        self.ends.extend(ends(0).zip(ends(1)).map(|ends| (snapshot.tau(), ends.into())));
    }
}

impl Tracks {
    /// Into how many parts the samples should divide a run.
    pub const INTERVALS: u32 = 600;

    /// One object's track, if it is followed and has ever existed.
    pub fn get(&self, id: ObjectId) -> Option<&Track> {
        self.by_object.get(&id)
    }

    /// All tracks, in the order of their objects.
    pub fn iter(&self) -> impl Iterator<Item = (ObjectId, &Track)> {
        self.by_object.iter().map(|(&id, track)| (id, track))
    }

    /// How many objects are not followed.
    pub fn left_out(&self) -> usize {
        self.left_out
    }

    /// Samples the present, and the corners of each worldline since the last call.
    pub fn follow(&mut self, world: &World) {
        let (c, is_single) = (world.c(), |id: &ObjectId| world.swarm_of(*id).is_none());
        let discs = world.objects().filter(|id| !is_single(id));
        let followed: Vec<_> =
            world.objects().filter(is_single).chain(discs).take(MOST_OBJECTS).collect();
        self.left_out = world.objects().count() - followed.len();
        let most_corners = (CORNERS[0] / followed.len().max(1)).clamp(CORNERS[2], CORNERS[1]);
        let snapshot = world.snapshot();
        for id in followed {
            let Ok(line) = world.worldline(id) else { continue };
            let last = match world.state(id) {
                Ok(state) => Sample { frame: state.frame, tau: state.tau },
                Err(WorldError::Ended { tau, .. }) => Sample { frame: line.at_tau(tau, c), tau },
                Err(_) => continue,
            };
            let track = self.by_object.entry(id).or_default();
            if track.samples.is_empty() {
                track.add(Sample { frame: line.at_tau(0.0, c), tau: 0.0 });
            }
            let since = track.samples[track.samples.len() - 1].frame.origin.time;
            let corners =
                line.index_at_time(since) + 1..line.index_at_time(last.frame.origin.time) + 1;
            for index in corners.clone().step_by(corners.len().div_ceil(most_corners).max(1)) {
                track.add(Sample { frame: *line.piece(index).start(), tau: line.span(index).0 });
            }
            track.add(last);
            track.add_ends(&snapshot, id);
        }
    }
}
