//! The geometry of two outlines: the corners of each against the sides of the other.

use super::discs::Pairing;
use super::gather::Gathering;
use super::outline::{Corner, FLAT, Outline};
use super::stage::Stage;
use super::touch::{Found, Touch};
use crate::shape::{Bounds, Boxes, nearest_share, segment_crossing, segment_distance};
use crate::spacetime::Frame;
use crate::world::effort;
use crate::{DVec2, Event};

/// A corner may lie this part of the smaller body's size beyond the end of a side that holds it.
const OVERHANG: f64 = 1e-3;
/// A tip is tried against this many of the other's, the nearest.
const NEAR_TIPS: usize = 12;

impl Stage<'_> {
    /// `size` is that of the smaller body.
    pub fn outlines(&self, a: &Outline, b: &Outline, size: f64, out: &mut Gathering) {
        self.corners_and_sides(a, b, size, out);
        out.flipped(|out| self.corners_and_sides(b, a, size, out));
        self.centre_and_sides(a, b, size, out);
        out.flipped(|out| self.centre_and_sides(b, a, size, out));
        self.tips(a, b, size, out);
    }

    /// Two rods in one line would meet no side of each other.
    fn tips(&self, a: &Outline, b: &Outline, size: f64, out: &mut Gathering) {
        let others: Vec<_> = b.tips().collect();
        let boxes = Boxes::around(others.len(), |tip| [others[tip].at; 2]);
        let mut near: Vec<(f64, usize)> = Vec::new();
        for (index, ours) in a.tips().enumerate() {
            let mut walk = boxes.walk(ours.at);
            while let Some(tips) = walk.next(|cluster| {
                let distance = cluster.bounds.distance_to(ours.at);
                out.is_near(distance - 2e-6 * size)
                    && near.get(NEAR_TIPS - 1).is_none_or(|last| distance <= last.0)
            }) {
                near.extend(tips.iter().map(|&tip| (ours.at.distance(others[tip].at), tip)));
                near.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
                near.truncate(NEAR_TIPS);
            }
            for (distance, tip) in near.drain(..) {
                if !out.is_near(distance - 2e-6 * size) {
                    continue;
                }
                let theirs = others[tip];
                let touch = Pairing::new(&ours.round(1e-6 * size), &theirs.round(1e-6 * size))
                    .touch(self.c);
                if ours.leads_to(touch.normal) && theirs.leads_to(-touch.normal) {
                    let feature = (1 << 28) + (index * others.len() + tip) as u32;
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
        let (boxes, mut near) = (theirs.boxes(), Vec::new());
        for (index, corner) in ours.corners.iter().enumerate() {
            // Many edges that meet at a point can cost too much within a single event.
            if self.world.effort.is_exhausted(self.world.bodies.len()) {
                return;
            } else if ours.is_hollow(corner, theirs) {
                continue;
            }
            let own = Bounds::of(corner.neighbours.iter().copied().chain([corner.at]));
            let mut walk = boxes.walk(corner.at);
            while let Some(sides) = walk.next(|cluster| {
                let distance = cluster.bounds.distance(own);
                out.is_near(distance)
                    && (distance == 0.0 || cluster.may_face(corner.at, 2.0 * OVERHANG * size))
            }) {
                near.extend_from_slice(sides);
            }
            near.sort_unstable();
            for side in near.drain(..) {
                let ends = theirs.sides[side].iter().map(|&end| &theirs.corners[end]);
                let spokes: usize = ends.chain([corner]).map(|end| end.neighbours.len()).sum();
                self.world.effort.spend(effort::NEIGHBOUR * spokes.saturating_sub(4) as u64);
                let feature = (index * theirs.sides.len() + side) as u32;
                let touch = self.corner_and_side((ours, corner), (theirs, side), size, out);
                touch.into_iter().for_each(|touch| out.add(Touch { feature, ..touch }));
            }
        }
    }

    fn corner_and_side(
        &self,
        (ours, corner): (&Outline, &Corner),
        (theirs, side): (&Outline, usize),
        size: f64,
        out: &mut Gathering,
    ) -> Option<Touch> {
        let [from, to] = theirs.sides[side].map(|end| &theirs.corners[end]);
        let crosses = |&far: &DVec2| segment_crossing((corner.at, far), (from.at, to.at)).is_some();
        let crossing = corner.neighbours.iter().copied().find(crosses);
        if !out.is_near(if crossing.is_some() {
            0.0
        } else {
            segment_distance(corner.at, from.at, to.at)
        }) {
            return None;
        }
        let along = (to.at - from.at).try_normalize()?;
        let (normal, is_flat) =
            free_side(corner, along.perp(), from.at, [ours.centre, theirs.centre])?;
        // Nothing but a little thickness says on which side a flat corner is.
        let (skin, give) = if is_flat { (1e-6 * size, 0.5e-6 * size) } else { (0.0, 0.02 * size) };
        let (gap, length, travelled) = (
            normal.dot(corner.at - from.at) - skin,
            from.at.distance(to.at),
            along.dot(corner.at - from.at),
        );
        let applies = if gap >= -0.02 * size {
            // At the very end of a side, only a body that lies along that side is held by it.
            let (margin, bulk) = (OVERHANG * size, along.dot(corner.departures().sum()));
            (travelled > margin || (travelled >= -margin && bulk >= -FLAT))
                && (travelled < length - margin || (travelled <= length + margin && bulk <= FLAT))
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
        applies.then(|| {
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
            found.in_world(
                &Frame::at_rest(Event::default()),
                corner.at,
                [corner.velocity, place_velocity],
                self.c,
            )
        })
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
