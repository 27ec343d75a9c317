//! The far end of each ship's line, as a body that a client can be told of: the hook while it flies, and then the
//! place that it holds.

use super::PartId;
use crate::Event;
use crate::body::Bodies;
use crate::build::Layers;
use crate::link::End;
use crate::pilot::Hook;
use crate::spacetime::{Drive, Frame, Worldline};
use std::collections::BTreeMap;

/// The ids of throws start here, above those of all bodies and tracers.
const FIRST_ID: PartId = 1 << 31;

#[derive(Clone, Debug)]
pub struct Throw {
    pub ship: PartId,
    pub worldline: Worldline,
    /// The world times at which it was thrown, and at which it was let go.
    pub thrown: f64,
    pub ended: Option<f64>,
    is_caught: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Throws {
    by_id: BTreeMap<PartId, Throw>,
    count: u32,
}

impl Throw {
    /// Goes on from a world time with the place and the velocity that `end` has then.
    fn follow(&mut self, bodies: &Bodies, end: End, time: f64) {
        let ((place, velocity), tau) =
            (end.at(bodies, time), self.worldline.at_time(time, bodies.c()).tau);
        let held = Drive { supported: true, ..Drive::default() };
        self.worldline.extend(bodies.spacetime().launch(
            Frame::new(Event::new(time, place), velocity),
            tau,
            held,
        ));
    }
}

impl Throws {
    pub fn get(&self, id: PartId) -> Option<&Throw> {
        self.by_id.get(&id)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (PartId, &Throw)> {
        self.by_id.iter().map(|(&id, throw)| (id, throw))
    }

    /// Notes that a ship has let go of its line at a world time.
    pub fn end(&mut self, ship: PartId, time: f64) {
        self.by_id
            .values_mut()
            .filter(|throw| throw.ship == ship)
            .for_each(|throw| _ = throw.ended.get_or_insert(time));
    }

    /// Notes the hook that a ship has just thrown, if it has.
    pub fn start(&mut self, layers: &Layers, ship: PartId, time: f64) {
        self.end(ship, time);
        if let Some(Hook::Flying { body, .. }) = layers.pilots.of(ship).map(|pilot| pilot.hook) {
            let worldline = Worldline::new(layers.physics.bodies[body].worldline.last().clone());
            self.count = self.count.wrapping_add(1);
            self.by_id.insert(
                FIRST_ID | self.count,
                Throw { ship, worldline, thrown: time, ended: None, is_caught: false },
            );
        }
    }

    /// Follows each line up to a world time that has been reached.
    pub fn follow(&mut self, Layers { pilots, physics, .. }: &Layers, time: f64) {
        let (bodies, is_curved) = (&physics.bodies, !physics.bodies.spacetime().is_flat());
        for throw in self.by_id.values_mut().filter(|throw| throw.ended.is_none()) {
            let (since, hook) = (
                throw.worldline.last().start_time(),
                pilots.of(throw.ship).map(|pilot| pilot.hook),
            );
            match hook {
                Some(Hook::Flying { body, .. }) if is_curved && time > since => {
                    throw.follow(bodies, End::centre(body), time)
                }
                Some(Hook::Flying { .. }) => {}
                Some(Hook::Caught { link }) if let Some(rope) = physics.links.get(link) => {
                    if !std::mem::replace(&mut throw.is_caught, true) {
                        throw.follow(bodies, rope.ends[1], rope.made);
                    } else if rope.is_intact() && rope.ends[1].body().is_some() && time > since {
                        throw.follow(bodies, rope.ends[1], time);
                    }
                    throw.ended = Some(rope.broken).filter(|&broken| broken <= time);
                }
                _ => throw.ended = Some(time),
            }
        }
    }

    pub fn forget_before(&mut self, time: f64) {
        self.by_id.retain(|_, throw| throw.ended.is_none_or(|ended| ended >= time));
        self.by_id
            .values_mut()
            .for_each(|throw| throw.worldline.forget_while(|event| event.time < time));
    }
}
