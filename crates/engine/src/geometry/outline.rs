//! A graph or a wall's edge as corners and straight sides, at one world time.

use super::disc_disc::ContractedDisc;
use super::pair_frame::PairFrame;
use crate::body::Body;
use crate::shape::{Aabb, Bvh, Graph, segment_crossing};
use crate::spacetime::{FourVector, FourVelocity, Frame, Locator, RestState, Surface};
use crate::{DVec2, Event, Sight};

/// An arc counts as chords that each turn by at most this angle.
const CHORD_ANGLE: f64 = 0.1;
/// Sides within this sine of parallel count as lying flat on each other.
pub const FLAT: f64 = 0.05;

pub struct Outline {
    pub corners: Vec<Corner>,
    pub sides: Vec<[usize; 2]>,
    /// Of mass. A wall has none.
    pub centre: Option<DVec2>,
    pub velocity: FourVelocity,
    pub reach: f64,
}

pub struct Corner {
    pub at: DVec2,
    pub velocity: FourVelocity,
    /// The far ends of the sides that meet here.
    pub neighbours: Vec<DVec2>,
}

impl Outline {
    /// The corner of a room cannot stick into what is inside the room.
    pub fn is_hollow(&self, corner: &Corner, other: &Self) -> bool {
        other.reach < self.reach && other.centre.is_some_and(|centre| corner.embraces(centre))
    }

    fn ends(&self, side: usize) -> [DVec2; 2] {
        self.sides[side].map(|end| self.corners[end].at)
    }

    pub fn boxes(&self) -> Bvh {
        Bvh::new(self.sides.len(), |side| self.ends(side))
    }

    pub fn crosses(&self, other: &Self) -> bool {
        let boxes = other.boxes();
        (0..self.sides.len()).map(|side| self.ends(side)).any(|ours| {
            let (own, mut walk) = (Aabb::of(ours), boxes.traverse(ours[0]));
            std::iter::from_fn(|| walk.next(|cluster| cluster.bounds.distance(own) == 0.0))
                .flatten()
                .any(|&side| segment_crossing(ours.into(), other.ends(side).into()).is_some())
        })
    }

    /// A wall comes one edge at a time, so it may also be crossed further along.
    pub fn may_cross(&self, other: &Self) -> bool {
        let goes_on = |wall: &Self, body: &Self| {
            let is_toward = |centre: DVec2, end: usize| {
                let [here, there] = [end, 1 - end].map(|end| &wall.corners[end]);
                here.neighbours.len() > 1 && (here.at - there.at).dot(centre - here.at) > 0.0
            };
            wall.centre.is_none()
                && body.centre.is_some_and(|centre| is_toward(centre, 0) || is_toward(centre, 1))
        };
        goes_on(self, other) || goes_on(other, self) || self.crosses(other)
    }

    /// Its corner that lies deepest behind `side`, if that is deeper than `depth`, and it has sunk so far
    /// that the corner's own sides no longer show it.
    pub fn sunk_corner(&self, side: [DVec2; 2], normal: DVec2, depth: f64) -> Option<&Corner> {
        let height = |at: DVec2| normal.dot(at - side[0]);
        let deepest = self.corners.iter().min_by(|a, b| height(a.at).total_cmp(&height(b.at)))?;
        if height(deepest.at) > -depth || deepest.neighbours.iter().any(|&far| height(far) > 0.0) {
            return None;
        }
        // The end of a side may lie in the hollow of an open shape, and touch it there.
        let along = (side[1] - side[0]).clamp_length_max(if self.tips().next().is_some() {
            depth
        } else {
            0.0
        });
        let inner = (side[0] + along, side[1] - along);
        let crosses = |ours: usize| segment_crossing(self.ends(ours).into(), inner).is_some();
        (0..self.sides.len()).any(crosses).then_some(deepest)
    }

    pub fn tips(&self) -> impl Iterator<Item = &Corner> {
        self.corners.iter().filter(|corner| corner.neighbours.len() < 2)
    }
}

impl Corner {
    /// The velocity of the place at `share` of the way to `other`.
    pub fn velocity_toward(&self, other: &Self, share: f64) -> FourVelocity {
        let beta = self.velocity.beta().lerp(other.velocity.beta(), share);
        if self.velocity == other.velocity {
            self.velocity
        } else {
            FourVelocity::along(FourVector::new(1.0, beta))
        }
    }

    /// Whether `point` lies in the angle between its two sides.
    fn embraces(&self, point: DVec2) -> bool {
        let [first, second] = self.neighbours[..] else { return false };
        let [first, second, point] = [first, second, point].map(|far| far - self.at);
        let turn = first.perp_dot(second);
        turn.abs() > FLAT * first.length() * second.length()
            && first.perp_dot(point) * turn > 0.0
            && point.perp_dot(second) * turn > 0.0
    }

    /// Whether all its sides lead off to the side of `normal`, or lie flat.
    pub fn leads_to(&self, normal: DVec2) -> bool {
        self.departures().all(|departure| normal.dot(departure) >= -FLAT)
    }

    pub fn round(&self, radius: f64) -> ContractedDisc {
        ContractedDisc { position: self.at, velocity: self.velocity, radius }
    }

    pub fn departures(&self) -> impl Iterator<Item = DVec2> + '_ {
        self.neighbours.iter().map(|&far| (far - self.at).normalize_or_zero())
    }
}

impl PairFrame<'_> {
    pub fn wall_outline(&self, edge: u32) -> Outline {
        let walls = self.bodies.walls();
        let edge = walls.edge(edge);
        let corner = |end: usize| Corner {
            at: self.local(edge.ends[end]),
            velocity: FourVelocity::REST,
            neighbours: walls.neighbours(edge, end).iter().map(|&far| self.local(far)).collect(),
        };
        Outline {
            corners: vec![corner(0), corner(1)],
            sides: vec![[0, 1]],
            centre: None,
            velocity: FourVelocity::REST,
            reach: edge.ends[0].distance(edge.ends[1]),
        }
    }

    pub fn outline(&self, body: &Body, graph: &Graph) -> Outline {
        let moment = self.moment(body);
        let frame = moment.frame;
        let present =
            Surface::new(Frame::at_rest(Event::new(self.time, DVec2::ZERO)), Sight::Now, self.c);
        let locator =
            self.is_born_rigid(body).then(|| Locator::new(&present, &body.worldline, graph.reach));
        let corner = |rest: &dyn Fn(f64) -> RestState| {
            let (at, velocity) = match locator.as_ref().and_then(|locator| locator.moving(rest)) {
                Some(crossing) => (crossing.offset.space, crossing.velocity),
                None => {
                    let RestState { at, rate } = rest(moment.tau);
                    let own = FourVelocity::along(FourVector::new(1.0, rate / self.c));
                    let velocity = if rate == DVec2::ZERO {
                        frame.velocity
                    } else {
                        frame.world_velocity(own)
                    };
                    (
                        frame.origin.position + frame.velocity.contract(frame.turn.rotate(at)),
                        velocity,
                    )
                }
            };
            Corner { at, velocity, neighbours: Vec::new() }
        };
        let mut corners: Vec<_> =
            (0..graph.points.len()).map(|point| corner(&|tau| graph.point(point, tau))).collect();
        let mut sides = Vec::new();
        for (index, edge) in graph.edges.iter().enumerate() {
            let chords = (graph.curve(index, moment.tau).turning() / CHORD_ANGLE).ceil();
            let mut from = edge.from;
            for chord in 1..chords as u32 {
                corners.push(corner(&|tau| graph.place(index, f64::from(chord) / chords, tau)));
                sides.push([std::mem::replace(&mut from, corners.len() - 1), from]);
            }
            sides.push([from, edge.to]);
        }
        for &[a, b] in &sides {
            let (at_a, at_b) = (corners[a].at, corners[b].at);
            corners[a].neighbours.push(at_b);
            corners[b].neighbours.push(at_a);
        }
        Outline {
            corners,
            sides,
            centre: Some(frame.origin.position),
            velocity: frame.velocity,
            reach: graph.reach,
        }
    }
}
