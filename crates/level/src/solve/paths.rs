//! Shortest ways round what never moves, through a graph of the places that see each other.

use crate::place::distance_to_segment;
use propertime::{DVec2, Gravity, View};

/// Only so many sides are steered round, and so many places kept beside their corners: the nearest to the start.
const MOST_SIDES: usize = 256;
const MOST_PLACES: usize = 160;

#[derive(Clone, Copy, Debug)]
struct Side {
    ends: [DVec2; 2],
    /// How far a pilot's centre must keep from it.
    clearance: f64,
    /// Whether a jump can clear it.
    is_low: bool,
}

impl Side {
    fn distance(&self, place: DVec2) -> f64 {
        distance_to_segment(place, self.ends[0], self.ends[1])
    }

    /// A way may begin or end beside it, as long as it comes no nearer.
    fn blocks(&self, [from, to]: [DVec2; 2]) -> bool {
        let straddles = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
            (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
        };
        let allowed = self.clearance.min(0.99 * self.distance(from).min(self.distance(to)));
        (straddles(self.ends, [from, to]) && straddles([from, to], self.ends))
            || self.ends.iter().any(|&end| distance_to_segment(end, from, to) < allowed)
    }
}

#[derive(Clone, Debug)]
pub struct Paths {
    sides: Vec<Side>,
    places: Vec<DVec2>,
    /// For each pair of places, the length of the shortest way and the index of the next place on it.
    ways: Vec<Vec<(f64, usize)>>,
}

impl Paths {
    /// Doors count as open.
    pub fn new(view: &View, home: DVec2) -> Self {
        let world = view.world();
        let radius = world.player().and_then(|player| view.object(player)?.radius()).unwrap_or(0.0);
        let mut sides = Vec::new();
        let mut add = |ends: [DVec2; 2], thickness: f64, is_low| {
            sides.push(Side { ends, clearance: thickness + 1.2 * radius, is_low });
        };
        for wall in world.walls() {
            wall.edges().for_each(|ends| add(ends.into(), 0.0, wall.height.is_some()));
        }
        for path in world.pits().iter().map(|pit| &pit.path) {
            path.iter()
                .zip(path.iter().cycle().skip(1))
                .for_each(|(&from, &to)| add([from, to], 0.0, true));
        }
        let fixtures = world
            .objects()
            .filter(|&id| world.swarm_of(id).is_none())
            .filter_map(|id| view.object(id));
        for object in fixtures
            .filter(|object| object.is_fixture() && object.kind() == propertime::BodyKind::Scripted)
        {
            let centre = object.frame().origin.position;
            object.radius().inspect(|&radius| add([centre; 2], radius, object.is_low()));
            if object.is_solid() && !object.has_device() {
                object.trace_edges(propertime::Resolution::new(radius, f64::INFINITY), |_, run| {
                    add([run[0].position, run[run.len() - 1].position], 0.0, object.is_low());
                });
            }
        }
        if let Gravity::Star { gm } = world.spacetime().gravity() {
            add([DVec2::ZERO; 2], 3.0 * gm / world.c().powi(2), false);
        }
        sides.sort_by(|a, b| a.distance(home).total_cmp(&b.distance(home)));
        sides.truncate(MOST_SIDES);

        let mut places: Vec<DVec2> = Vec::new();
        for (side, end) in sides.iter().flat_map(|side| side.ends.map(|end| (side, end))) {
            for corner in [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]] {
                let place = end + DVec2::from(corner) * (side.clearance + radius);
                let is_new = places.len() < MOST_PLACES
                    && places.iter().all(|known| known.distance(place) > radius);
                places.extend(
                    (is_new && sides.iter().all(|side| side.distance(place) > side.clearance))
                        .then_some(place),
                );
            }
        }
        let mut paths = Self { sides, places, ways: Vec::new() };
        let row = |&from: &DVec2| {
            (0..).zip(&paths.places).map(|(index, &to)| (paths.straight(from, to), index)).collect()
        };
        let mut ways: Vec<Vec<_>> = paths.places.iter().map(row).collect();
        // Floyd and Warshall's method.
        for middle in 0..ways.len() {
            let onward = ways[middle].clone();
            for row in &mut ways {
                let first = row[middle];
                for (way, rest) in
                    row.iter_mut().zip(&onward).filter(|(way, rest)| first.0 + rest.0 < way.0)
                {
                    *way = (first.0 + rest.0, first.1);
                }
            }
        }
        paths.ways = ways;
        paths
    }

    /// The length of the straight way, which is infinite if that is blocked.
    fn straight(&self, from: DVec2, to: DVec2) -> f64 {
        if self.sides.iter().any(|side| side.blocks([from, to])) {
            f64::INFINITY
        } else {
            from.distance(to)
        }
    }

    /// The corners of the shortest way, ending with `to`. If there is none it goes straight.
    pub fn between(&self, from: DVec2, to: DVec2) -> Vec<DVec2> {
        if self.straight(from, to).is_finite() {
            return vec![to];
        }
        let seen_from = |end| -> Vec<(usize, f64)> {
            let lengths = self.places.iter().map(|&place| self.straight(end, place)).enumerate();
            lengths.filter(|way| way.1.is_finite()).collect()
        };
        let (firsts, lasts) = (seen_from(from), seen_from(to));
        let ways = firsts.iter().flat_map(|first| {
            lasts
                .iter()
                .map(|last| (first.1 + self.ways[first.0][last.0].0 + last.1, first.0, last.0))
        });
        let shortest = ways.filter(|way| way.0.is_finite()).min_by(|a, b| a.0.total_cmp(&b.0));
        let corners = shortest.into_iter().flat_map(|(_, first, last)| {
            std::iter::successors(Some(first), move |&at| {
                (at != last).then(|| self.ways[at][last].1)
            })
        });
        corners.map(|index| self.places[index]).chain([to]).collect()
    }

    /// The farthest place that can be reached on the straight way to `to`, to a part in a thousand.
    pub fn as_far_as(&self, from: DVec2, to: DVec2) -> DVec2 {
        let is_clear = |place: DVec2| {
            self.straight(from, place).is_finite()
                && self.sides.iter().all(|side| {
                    side.distance(place) >= side.clearance.min(0.99 * side.distance(from))
                })
        };
        let halve = |[near, far]: [DVec2; 2], _| {
            if is_clear(near.midpoint(far)) {
                [near.midpoint(far), far]
            } else {
                [near, near.midpoint(far)]
            }
        };
        (0..10).fold([from, to], halve)[0]
    }

    /// Whether the straight way meets something that a jump can clear.
    pub fn needs_a_jump(&self, from: DVec2, to: DVec2) -> bool {
        self.sides.iter().any(|side| side.is_low && side.blocks([from, to]))
    }
}
