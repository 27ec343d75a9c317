//! Whether one corner of an outline touches one side of another, and from which side.

use super::outline::{Corner, FLAT, Outline};
use super::point::{ContactPoint, LocalContact};
use crate::DVec2;
use crate::shape::{segment_crossing, segment_distance};

// These are parts of the smaller body's size.
/// A corner may lie this far beyond the end of a side that holds it.
pub const OVERHANG: f64 = 1e-3;
/// A corner that is deeper behind a side than this has been shifted there by a change of contraction.
pub const SHIFTED: f64 = 0.02;
/// Nothing but this little thickness says on which side a flat corner is.
const SKIN: f64 = 1e-6;
/// A corner that is farther than this from both ends of a side meets it in the middle.
const MIDDLE: f64 = 0.05;

#[derive(Clone, Copy)]
pub struct VertexEdge<'o> {
    ours: &'o Outline,
    corner: &'o Corner,
    theirs: &'o Outline,
    /// Of their side.
    ends: [&'o Corner; 2],
    /// The far end of one of the corner's own sides that crosses it.
    crossing: Option<DVec2>,
    size: f64,
}

impl<'o> VertexEdge<'o> {
    pub fn new(
        (ours, corner): (&'o Outline, &'o Corner),
        (theirs, side): (&'o Outline, usize),
        size: f64,
    ) -> Self {
        let ends = theirs.sides[side].map(|end| &theirs.corners[end]);
        let crosses =
            |&far: &DVec2| segment_crossing((corner.at, far), (ends[0].at, ends[1].at)).is_some();
        let crossing = corner.neighbours.iter().copied().find(crosses);
        Self { ours, corner, theirs, ends, crossing, size }
    }

    pub fn distance(&self) -> f64 {
        let [from, to] = self.ends;
        if self.crossing.is_some() { 0.0 } else { segment_distance(self.corner.at, from.at, to.at) }
    }

    /// `may_cross` says whether the two outlines cross anywhere.
    pub fn touch(&self, may_cross: impl Fn() -> bool, c: f64) -> Option<ContactPoint> {
        let (Self { ours, corner, theirs, size, .. }, [from, to]) = (*self, self.ends);
        let (along, offset) = ((to.at - from.at).try_normalize()?, corner.at - from.at);
        let (mut normal, is_flat) =
            free_side(corner, along.perp(), from.at, [ours.centre, theirs.centre])?;
        let length = from.at.distance(to.at);
        let room = [along.dot(offset), length - along.dot(offset)];
        // What has been shifted through one wall of a room must not slip past the end of the next.
        let is_cornered =
            (0..2).any(|end| room[end] < OVERHANG * size && theirs.is_hollow(self.ends[end], ours));
        // A corner has not come through a side unless the outlines cross. It is beyond the line
        // because its own sides lead past that side's end.
        if normal.dot(offset) < if is_flat { 0.0 } else { -SKIN * size }
            && !corner.neighbours.is_empty()
            && self.crossing.is_none()
            && !is_cornered
            && !may_cross()
        {
            normal = is_flat.then_some(-normal)?;
        }
        // A flat corner can sink into a wall a little too, if the rest of its body shows the side.
        let height = |centre: DVec2| {
            let across = corner.departures().next().map_or(DVec2::ZERO, DVec2::perp);
            across.dot(centre - corner.at) * across.dot(normal)
        };
        let stands_out = theirs.centre.is_none()
            && ours.sides.len() > 1
            && ours.centre.is_some_and(|centre| height(centre) > MIDDLE * size);
        let (skin, give) = if is_flat && !stands_out { (SKIN, 0.5 * SKIN) } else { (0.0, SHIFTED) };
        let gap = normal.dot(offset) - skin * size;
        let applies = if gap < -SHIFTED * size {
            !ours.is_hollow(corner, theirs) && self.was_shifted_through(normal, gap)
        } else {
            // A bent body can have its centre in the hollow of a corner that sticks into it from outside.
            (room[0].min(room[1]) > MIDDLE * size || !ours.is_hollow(corner, theirs))
                && (is_cornered || self.is_held(along, room))
                && !self.shallower_ends(gap).any(|theirs| theirs.dot(normal) > 0.5)
        };
        applies.then(|| {
            let place_velocity = from.velocity_toward(to, (room[0] / length).clamp(0.0, 1.0));
            let thickness = 2.0 * give * size;
            let found =
                LocalContact { gap, thickness, normal, place_velocity, angle: None, bend: 0.0 };
            found.at(corner.at, corner.velocity, c)
        })
    }

    /// At the very end of a side, only a body that lies along that side is held by it.
    fn is_held(&self, along: DVec2, room: [f64; 2]) -> bool {
        let (margin, bulk) = (OVERHANG * self.size, along.dot(self.corner.departures().sum()));
        let holds = |room: f64, inward: f64| room > margin || (room >= -margin && inward >= -FLAT);
        holds(room[0], bulk) && holds(room[1], -bulk)
    }

    /// The normals of those ends of their side that lie less deep than `gap` behind the side of ours
    /// that crosses it.
    fn shallower_ends(&self, gap: f64) -> impl Iterator<Item = DVec2> {
        let Self { ours, corner, theirs, .. } = *self;
        self.ends.into_iter().filter_map(move |end| {
            let left = (self.crossing? - corner.at).perp().normalize_or_zero();
            let (normal, _) = free_side(end, left, corner.at, [theirs.centre, ours.centre])?;
            let is_shallower = (gap..=0.0).contains(&normal.dot(end.at - corner.at));
            (is_shallower && !theirs.is_hollow(end, ours)).then_some(normal)
        })
    }

    /// Of the four ends of two sides that cross, the one that was shifted through lies least deep with
    /// its body left behind.
    fn was_shifted_through(&self, normal: DVec2, gap: f64) -> bool {
        let (Self { ours, corner, theirs, .. }, on_line) = (*self, self.ends[0].at);
        let Some(far) = self.crossing else { return false };
        let is_behind = |normal: DVec2, centre: Option<DVec2>, on_line: DVec2| {
            centre.is_none_or(|centre| normal.dot(centre - on_line) > 0.0)
        };
        let is_nearer_end = ours.centre.is_some() || normal.dot(far - on_line) > -gap;
        // It can have got there only if it is still within the other body.
        let is_inside =
            theirs.centre.is_none_or(|centre| corner.at.distance(centre) <= 2.0 * theirs.reach);
        is_behind(normal, ours.centre, on_line)
            && is_nearer_end
            && is_inside
            && !self.shallower_ends(gap).any(|normal| is_behind(normal, theirs.centre, corner.at))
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
