//! Walls, pits and goals: what never moves.

use super::groups::Groups;
use super::outcome::Who;
use crate::DVec2;
use crate::shape::{Aabb, Bvh, signed_distance};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Straight, solid edges at rest, without thickness.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Wall {
    /// Its corners, in order.
    pub path: Vec<DVec2>,
    /// Whether the last corner is joined to the first.
    pub closed: bool,
    /// From 0 to 1.
    pub restitution: f64,
    /// Its own coefficient of friction, in place of the world's.
    pub friction: Option<f64>,
    /// The height that a jump must clear; `None` if no jump can.
    pub height: Option<f64>,
    /// Whether it reflects beams.
    pub mirror: bool,
    /// What collides with it.
    pub groups: Groups,
}

impl Wall {
    /// An open wall through these corners.
    pub fn new(path: impl IntoIterator<Item = impl Into<DVec2>>) -> Self {
        let path = path.into_iter().map(Into::into).collect();
        Self {
            path,
            closed: false,
            restitution: 1.0,
            friction: None,
            height: None,
            mirror: false,
            groups: Groups::ALL,
        }
    }

    setters! {
        /// Whether the last corner is joined to the first.
        closed: bool;
        /// From 0 (sticks) to 1 (loses nothing). A pair uses the lower of the two.
        restitution: f64;
        /// Its coefficient of friction, in place of the world's. A pair uses the lower of the two.
        friction: f64 => Some;
        /// Makes it low: a player who jumps higher than this passes over it.
        height: f64 => Some;
        /// Whether it reflects beams.
        mirror: bool;
        /// What collides with it; by default everything.
        groups: Groups;
    }

    /// The ends of each of its edges.
    pub fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> + '_ {
        crate::shape::sides(&self.path, self.closed)
    }
}

/// A hole in the floor. The player is lost if its centre is over it without being in the air.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pit {
    /// Its corners, in order.
    pub path: Vec<DVec2>,
}

impl Pit {
    /// The polygon with these corners.
    pub fn new(path: impl IntoIterator<Item = impl Into<DVec2>>) -> Self {
        Self { path: path.into_iter().map(Into::into).collect() }
    }
}

/// The values from `min` to `max`, both included. Either may be left open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Window {
    /// The least value.
    pub min: Option<f64>,
    /// The greatest value.
    pub max: Option<f64>,
}

impl Window {
    /// Whether `value` lies inside.
    pub fn contains(self, value: f64) -> bool {
        self.min.is_none_or(|min| value >= min) && !self.is_past(value)
    }

    /// By how much `value` falls short of `min`, and by how much it passes `max`. It lies inside if neither is above 0.
    pub(crate) fn gaps(self, value: f64) -> [f64; 2] {
        [self.min.map_or(-1.0, |min| min - value), self.max.map_or(-1.0, |max| value - max)]
    }

    /// Whether `value` lies above `max`.
    pub fn is_past(self, value: f64) -> bool {
        self.max.is_some_and(|max| value > max)
    }
}

/// A circle at rest that a pilot's centre must reach. Each pilot takes its own goals in order, and
/// the level is won when all are taken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Goal {
    /// Its centre.
    pub position: DVec2,
    /// Its radius.
    pub radius: f64,
    /// What the pilot's clock must read.
    pub own_time: Window,
    /// What the world's clocks must read.
    pub world_time: Window,
    /// How fast the pilot must be, in the level's frame.
    pub speed: Window,
    /// The id of a device whose output must be on, as its light arrives at the goal.
    pub input: Option<String>,
    /// Who must reach it.
    pub who: Who,
}

impl Goal {
    /// A goal of radius 1.5 m with no conditions.
    pub fn new(position: impl Into<DVec2>) -> Self {
        let open = Window::default();
        Self {
            position: position.into(),
            radius: 1.5,
            own_time: open,
            world_time: open,
            speed: open,
            input: None,
            who: Who::Player,
        }
    }

    setters! {
        /// Who must reach it; by default the player.
        who: Who;
        /// Its radius.
        radius: f64;
        /// What the pilot's clock must read.
        own_time: Window;
        /// What the world's clocks must read.
        world_time: Window;
        /// How fast the pilot must be, in the level's frame.
        speed: Window;
        /// The id of a device whose output must be on, as its light arrives at the goal.
        input: String => Some;
    }
}

#[derive(Clone, Debug)]
pub struct Scenery {
    pub walls: Vec<Wall>,
    pub pits: Vec<Pit>,
    pub goals: Vec<Goal>,
    /// The number of each pit, and how many there have been.
    pit_numbers: Vec<usize>,
    pits_made: usize,
    pit_index: Arc<Bvh>,
}

fn index_pits(pits: &[Pit]) -> Arc<Bvh> {
    Arc::new(Bvh::of_boxes(pits.iter().map(|pit| Aabb::of(pit.path.iter().copied())).collect()))
}

impl Scenery {
    pub fn new(walls: Vec<Wall>, pits: Vec<Pit>, goals: Vec<Goal>) -> Self {
        Self {
            pit_index: index_pits(&pits),
            pit_numbers: (0..pits.len()).collect(),
            pits_made: pits.len(),
            walls,
            pits,
            goals,
        }
    }

    /// A copy with a change.
    pub fn changed(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut copy = self.clone();
        change(&mut copy);
        Self { pit_index: index_pits(&copy.pits), ..copy }
    }

    /// A copy with one more pit, and that pit's number.
    pub fn with_pit(&self, pit: &Pit) -> (Self, usize) {
        let add = |scenery: &mut Self| {
            scenery.pits.push(pit.clone());
            scenery.pit_numbers.push(self.pits_made);
            scenery.pits_made += 1;
        };
        (self.changed(add), self.pits_made)
    }

    /// A copy without the pit that has this number, if there is one.
    pub fn without_pit(&self, number: usize) -> Option<Self> {
        let place = self.pit_numbers.binary_search(&number).ok()?;
        Some(
            self.changed(|scenery| {
                _ = (scenery.pits.remove(place), scenery.pit_numbers.remove(place))
            }),
        )
    }

    /// The distance from a place to the nearest pit; negative in one.
    pub fn distance_to_pits(&self, place: DVec2) -> f64 {
        let (mut nearest, mut traversal) = (f64::INFINITY, self.pit_index.traverse(place));
        while let Some(near) = traversal.next(|node| node.distance_to(place) < nearest) {
            let distances = near.iter().map(|&pit| signed_distance(place, &self.pits[pit].path));
            nearest = distances.fold(nearest, f64::min);
        }
        nearest
    }
}
