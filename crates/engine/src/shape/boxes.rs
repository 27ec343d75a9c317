//! Nested boxes around many segments, so that a search need not try each. A point is a segment too.

use crate::DVec2;
use std::ops::Range;

/// No more segments than this are left together in one box.
const FEW: usize = 12;

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    low: DVec2,
    high: DVec2,
}

impl Bounds {
    pub fn of(points: impl IntoIterator<Item = DVec2>) -> Self {
        let empty = Self { low: DVec2::INFINITY, high: DVec2::NEG_INFINITY };
        points.into_iter().fold(empty, |bounds, point| Self {
            low: bounds.low.min(point),
            high: bounds.high.max(point),
        })
    }

    pub fn distance(self, other: Self) -> f64 {
        (self.low - other.high).max(other.low - self.high).max(DVec2::ZERO).length()
    }

    pub fn distance_to(self, point: DVec2) -> f64 {
        self.distance(Self { low: point, high: point })
    }

    fn joined(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

/// One box, and what is in it.
#[derive(Debug)]
pub struct Cluster {
    pub bounds: Bounds,
    /// Of the segments' unit directions.
    headings: Bounds,
    members: Range<usize>,
    halves: Option<Box<[Self; 2]>>,
}

impl Cluster {
    fn of(members: &mut [usize], first: usize, ends: &impl Fn(usize) -> [DVec2; 2]) -> Self {
        let range = first..first + members.len();
        if members.len() <= FEW {
            let segments = members.iter().map(|&member| ends(member));
            let heading = |[from, to]: [DVec2; 2]| (to - from).normalize_or_zero();
            let headings = Bounds::of(segments.clone().map(heading));
            let bounds = Bounds::of(segments.flatten());
            return Self { bounds, headings, members: range, halves: None };
        }
        let middle = |&member: &usize| ends(member)[0].midpoint(ends(member)[1]);
        let Bounds { low, high } = Bounds::of(members.iter().map(middle));
        let (axis, half) = (usize::from(high.y - low.y > high.x - low.x), members.len() / 2);
        members.select_nth_unstable_by(half, |a, b| {
            middle(a)[axis].total_cmp(&middle(b)[axis]).then(a.cmp(b))
        });
        let (before, after) = members.split_at_mut(half);
        let [a, b] = [Self::of(before, first, ends), Self::of(after, first + half, ends)];
        let (bounds, headings) = (a.bounds.joined(b.bounds), a.headings.joined(b.headings));
        Self { bounds, headings, members: range, halves: Some(Box::new([a, b])) }
    }

    /// Whether the foot of the perpendicular from `point` may lie within `margin` of a segment.
    pub fn may_face(&self, point: DVec2, margin: f64) -> bool {
        // Bounds on heading . (point - place), by interval arithmetic.
        let products = [self.headings.low, self.headings.high].map(|heading| {
            [self.bounds.low, self.bounds.high].map(|place| heading * (point - place))
        });
        let Bounds { low, high } = Bounds::of(products.into_iter().flatten());
        low.element_sum() <= margin && high.element_sum() >= -margin
    }
}

#[derive(Debug)]
pub struct Boxes {
    members: Vec<usize>,
    whole: Cluster,
}

impl Boxes {
    /// `ends` gives the two ends of each of `count` segments.
    pub fn around(count: usize, ends: impl Fn(usize) -> [DVec2; 2]) -> Self {
        let mut members: Vec<_> = (0..count).collect();
        Self { whole: Cluster::of(&mut members, 0, &ends), members }
    }

    /// Goes through the boxes, the half that is nearer to `from` first.
    pub fn walk(&self, from: DVec2) -> Walk<'_> {
        Walk { boxes: self, from, has_begun: false, put_off: Vec::new() }
    }
}

pub struct Walk<'b> {
    boxes: &'b Boxes,
    from: DVec2,
    has_begun: bool,
    put_off: Vec<&'b Cluster>,
}

impl<'b> Walk<'b> {
    /// The segments in the next smallest box, passing over every box that is not `wanted`. A few
    /// segments are handed out unasked.
    pub fn next(&mut self, mut wanted: impl FnMut(&Cluster) -> bool) -> Option<&'b [usize]> {
        let mut whole =
            (!std::mem::replace(&mut self.has_begun, true)).then_some(&self.boxes.whole);
        loop {
            let cluster = match whole.take() {
                Some(whole) => whole,
                None => std::iter::from_fn(|| self.put_off.pop()).find(|half| wanted(half))?,
            };
            let Some([a, b]) = cluster.halves.as_deref() else {
                return Some(&self.boxes.members[cluster.members.clone()]);
            };
            let is_nearer = a.bounds.distance_to(self.from) <= b.bounds.distance_to(self.from);
            self.put_off.extend(if is_nearer { [b, a] } else { [a, b] });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_finds_every_side_that_a_point_faces_and_few_others() {
        // In no useful order.
        let corner = |step: usize| DVec2::from_angle(step as f64 * std::f64::consts::TAU / 5e3);
        let ends = |side: usize| [corner(side * 1237 % 5000), corner(side * 1237 % 5000 + 1)];
        let boxes = Boxes::around(5000, ends);
        for point in (0..50).map(|step| corner(step * 97) * (1.01 + step as f64 / 100.0)) {
            let (mut walk, mut found) = (boxes.walk(point), Vec::new());
            while let Some(sides) = walk.next(|cluster| cluster.may_face(point, 1e-3)) {
                found.extend_from_slice(sides);
            }
            let faces = |&side: &usize| {
                let [from, to] = ends(side);
                let travelled = (to - from).normalize().dot(point - from);
                (-1e-3..from.distance(to) + 1e-3).contains(&travelled)
            };
            let faced: Vec<_> = (0..5000).filter(faces).collect();
            assert!(faced.len() >= 2 && faced.iter().all(|side| found.contains(side)));
            assert!(found.len() < 100, "{} sides", found.len());
        }
    }
}
