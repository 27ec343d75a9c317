//! The geometry of two graphs: the corners of each against the sides of the other, at one world time.

use super::discs::{Pairing, Round};
use super::gather::{Gathering, Stage};
use super::touch::{Found, Touch};
use crate::body::Body;
use crate::shape::{Graph, nearest_share, segment_crossing, segment_distance};
use crate::spacetime::{FourVector, FourVelocity, Frame, Locator, RestState, Sight, Surface};
use crate::{DVec2, Event};

/// An arc counts as chords that each turn by at most this angle.
const CHORD_ANGLE: f64 = 0.1;
/// Sides within this sine of parallel count as lying flat on each other.
const FLAT: f64 = 0.05;

pub struct Outline {
    pub corners: Vec<Corner>,
    pub sides: Vec<[usize; 2]>,
    /// Of mass. A wall has none.
    centre: Option<DVec2>,
    velocity: FourVelocity,
    reach: f64,
}

pub struct Corner {
    pub at: DVec2,
    pub velocity: FourVelocity,
    /// The far ends of the sides that meet here.
    neighbours: Vec<DVec2>,
}

impl Outline {
    /// The corner of a room cannot poke what is inside the room.
    fn is_hollow(&self, corner: &Corner, other: &Self) -> bool {
        other.reach < self.reach && other.centre.is_some_and(|centre| corner.embraces(centre))
    }

    pub fn crosses(&self, other: &Self) -> bool {
        let ends = |outline: &Self, side: &[usize; 2]| {
            (outline.corners[side[0]].at, outline.corners[side[1]].at)
        };
        self.sides.iter().any(|ours| {
            other
                .sides
                .iter()
                .any(|theirs| segment_crossing(ends(self, ours), ends(other, theirs)).is_some())
        })
    }

    fn tips(&self) -> impl Iterator<Item = &Corner> {
        self.corners.iter().filter(|corner| corner.neighbours.len() < 2)
    }
}

impl Corner {
    /// The velocity of the place at `share` of the way to `other`.
    fn velocity_toward(&self, other: &Self, share: f64) -> FourVelocity {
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
    fn leads_to(&self, normal: DVec2) -> bool {
        self.departures().all(|departure| normal.dot(departure) >= -FLAT)
    }

    pub fn round(&self, radius: f64) -> Round {
        Round { position: self.at, velocity: self.velocity, radius }
    }

    fn departures(&self) -> impl Iterator<Item = DVec2> + '_ {
        self.neighbours.iter().map(|&far| (far - self.at).normalize_or_zero())
    }
}

impl Stage<'_> {
    pub fn wall_outline(&self, edge: u32) -> Outline {
        let walls = &self.world.scenery.edges;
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

    /// `size` is that of the smaller body.
    pub fn outlines(&self, a: &Outline, b: &Outline, size: f64, out: &mut Gathering) {
        self.corners_and_sides(a, b, size, out);
        out.flipped(|out| self.corners_and_sides(b, a, size, out));
        self.centre_and_sides(a, b, size, out);
        out.flipped(|out| self.centre_and_sides(b, a, size, out));
        // Two rods in one line would meet no side of each other.
        let pairs = a.tips().flat_map(|ours| b.tips().map(move |theirs| (ours, theirs)));
        for (feature, (ours, theirs)) in (1 << 28..).zip(pairs) {
            if out.is_near(ours.at.distance(theirs.at) - 2e-6 * size) {
                let touch = Pairing::new(&ours.round(1e-6 * size), &theirs.round(1e-6 * size))
                    .touch(self.c);
                if ours.leads_to(touch.normal) && theirs.leads_to(-touch.normal) {
                    out.add(Touch { feature, ..touch });
                }
            }
        }
    }

    /// A corner that has been thrown through one wall can miss the next. The centre never jumps, so
    /// it is the last guard, against any side that is too long to lie in a hollow of the body.
    fn centre_and_sides(&self, ours: &Outline, theirs: &Outline, size: f64, out: &mut Gathering) {
        let Some(centre) = ours.centre else { return };
        for (feature, side) in (1 << 27..).zip(&theirs.sides) {
            let [from, to] = side.map(|end| &theirs.corners[end]);
            let share = nearest_share(centre, from.at, to.at);
            let is_guarded = ours.sides.len() == 1 || from.at.distance(to.at) > 2.0 * ours.reach;
            if is_guarded
                && out.is_near(segment_distance(centre, from.at, to.at))
                && 0.0 < share
                && share < 1.0
            {
                let left = (to.at - from.at).perp().normalize();
                let (normal, thickness) =
                    (left * left.dot(centre - from.at).signum(), 0.5e-6 * size);
                let found = Found {
                    gap: normal.dot(centre - from.at) - thickness,
                    thickness,
                    normal,
                    place_velocity: from.velocity_toward(to, share),
                    angle: None,
                    bend: 0.0,
                };
                out.add(Touch {
                    feature,
                    ..found.in_world(
                        &Frame::at_rest(Event::default()),
                        centre,
                        [ours.velocity, found.place_velocity],
                        self.c,
                    )
                });
            }
        }
    }

    fn corners_and_sides(&self, ours: &Outline, theirs: &Outline, size: f64, out: &mut Gathering) {
        let pairs = ours
            .corners
            .iter()
            .flat_map(|corner| theirs.sides.iter().map(move |side| (corner, side)));
        for (feature, (corner, side)) in
            (0..).zip(pairs).filter(|(_, (corner, _))| !ours.is_hollow(corner, theirs))
        {
            let [from, to] = side.map(|end| &theirs.corners[end]);
            let crosses =
                |&far: &DVec2| segment_crossing((corner.at, far), (from.at, to.at)).is_some();
            let crossing = corner.neighbours.iter().copied().find(crosses);
            if !out.is_near(if crossing.is_some() {
                0.0
            } else {
                segment_distance(corner.at, from.at, to.at)
            }) {
                continue;
            }
            let Some(along) = (to.at - from.at).try_normalize() else { continue };
            let Some((normal, is_flat)) =
                free_side(corner, along.perp(), from.at, [ours.centre, theirs.centre])
            else {
                continue;
            };
            // Nothing but a little thickness says on which side a flat corner is.
            let (skin, give) =
                if is_flat { (1e-6 * size, 0.5e-6 * size) } else { (0.0, 0.02 * size) };
            let (gap, length, travelled) = (
                normal.dot(corner.at - from.at) - skin,
                from.at.distance(to.at),
                along.dot(corner.at - from.at),
            );
            let applies = if gap >= -0.02 * size {
                // At the very end of a side, only a body that lies along that side is held by it.
                let (margin, bulk) = (1e-3 * size, along.dot(corner.departures().sum()));
                (travelled > margin || (travelled >= -margin && bulk >= -FLAT))
                    && (travelled < length - margin
                        || (travelled <= length + margin && bulk <= FLAT))
            } else {
                // A change of contraction has thrown something through. Of the four ends of the two
                // sides that cross, it is the one that lies least deep with its body left behind.
                let is_behind = |normal: DVec2, centre: Option<DVec2>, on_line: DVec2| {
                    centre.is_none_or(|centre| normal.dot(centre - on_line) > 0.0)
                };
                crossing.is_some_and(|far| {
                    let left = (far - corner.at).perp().normalize_or_zero();
                    let is_shallower = |end: &&Corner| {
                        free_side(end, left, corner.at, [theirs.centre, ours.centre]).is_some_and(
                            |(normal, _)| {
                                (gap..=0.0).contains(&normal.dot(end.at - corner.at))
                                    && is_behind(normal, theirs.centre, corner.at)
                            },
                        )
                    };
                    let is_nearer_end = ours.centre.is_some() || normal.dot(far - from.at) > -gap;
                    // It can have got there only if it is still within the other body.
                    let is_inside = theirs
                        .centre
                        .is_none_or(|centre| corner.at.distance(centre) <= 2.0 * theirs.reach);
                    is_behind(normal, ours.centre, from.at)
                        && is_nearer_end
                        && is_inside
                        && ![from, to]
                            .iter()
                            .filter(|end| !theirs.is_hollow(end, ours))
                            .any(is_shallower)
                })
            };
            if applies {
                let share = (travelled / length).clamp(0.0, 1.0);
                let place_velocity = from.velocity_toward(to, share);
                let found = Found {
                    gap,
                    thickness: 2.0 * give,
                    normal,
                    place_velocity,
                    angle: None,
                    bend: 0.0,
                };
                let touch = found.in_world(
                    &Frame::at_rest(Event::default()),
                    corner.at,
                    [corner.velocity, place_velocity],
                    self.c,
                );
                out.add(Touch { feature, ..touch });
            }
        }
    }
}

/// The side of a line from which `corner` can touch it, which is the one that its own sides lead
/// to, and whether those lie flat along the line. `None` if they lead to both.
fn free_side(
    corner: &Corner,
    left: DVec2,
    on_line: DVec2,
    centres: [Option<DVec2>; 2],
) -> Option<(DVec2, bool)> {
    match (corner.leads_to(left), corner.leads_to(-left)) {
        (false, false) => None,
        (true, false) => Some((left, false)),
        (false, true) => Some((-left, false)),
        (true, true) => {
            let across = corner.departures().next().map_or(left, DVec2::perp);
            let side = match centres {
                [Some(ours), _] => left.dot(ours - on_line),
                [None, theirs] => across.dot(corner.at - theirs?) * across.dot(left),
            };
            Some((left * side.signum(), true))
        }
    }
}
