//! A bounding-volume hierarchy over segments. A point is stored as a segment of no length.

use crate::DVec2;
use std::ops::Range;

/// The most segments in one leaf.
const LEAF_SIZE: usize = 12;

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug)]
pub struct Aabb {
    low: DVec2,
    high: DVec2,
}

impl Aabb {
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

/// The strip between two parallel lines. It bounds long slanting segments far better than a box does.
#[derive(Clone, Copy, Debug)]
struct Slab {
    normal: DVec2,
    low: f64,
    high: f64,
}

impl Slab {
    /// The narrowest strip along the longest of the segments that holds them all.
    fn of(segments: impl Iterator<Item = [DVec2; 2]> + Clone) -> Self {
        let spans = segments.clone().map(|[from, to]| to - from);
        let longest = spans.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let normal = longest.unwrap_or_default().perp().normalize_or_zero();
        let heights = segments.flatten().map(|end| normal.dot(end));
        let (low, high) = heights
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), height| {
                (low.min(height), high.max(height))
            });
        Self { normal, low, high }
    }

    fn distance_to(self, [from, to]: [DVec2; 2]) -> f64 {
        let [a, b] = [from, to].map(|end| self.normal.dot(end));
        (self.low - a.max(b)).max(a.min(b) - self.high)
    }
}

/// One node of a [`Bvh`].
#[derive(Clone, Debug)]
pub struct BvhNode {
    pub bounds: Aabb,
    slab: Option<Slab>,

    /// The node's segments, as a range of `Bvh::members`.
    members: Range<usize>,
    children: Option<Box<[Self; 2]>>,
}

impl BvhNode {
    /// A distance by which all its segments are at least away from a point.
    #[inline]
    pub fn distance_to(&self, point: DVec2) -> f64 {
        self.bounds
            .distance_to(point)
            .max(self.slab.map_or(0.0, |slab| slab.distance_to([point; 2])))
    }

    /// The same from a segment.
    #[inline]
    pub fn distance_to_segment(&self, ends @ [from, to]: [DVec2; 2]) -> f64 {
        let (Aabb { low, high }, across) = (self.bounds, (to - from).perp().normalize_or_zero());
        let beside =
            across.dot(low.midpoint(high) - from).abs() - 0.5 * across.abs().dot(high - low);
        self.bounds
            .distance(Aabb::of(ends))
            .max(beside)
            .max(self.slab.map_or(0.0, |slab| slab.distance_to(ends)))
    }

    /// The distance from a point to its farthest corner.
    pub fn farthest_from(&self, point: DVec2) -> f64 {
        (self.bounds.low - point).abs().max((self.bounds.high - point).abs()).length()
    }

    /// Builds the subtree over `members`, which start at the index `first`, by splitting at the median.
    fn of(members: &mut [usize], first: usize, ends: &impl Fn(usize) -> [DVec2; 2]) -> Self {
        let range = first..first + members.len();
        if members.len() <= LEAF_SIZE {
            let segments = members.iter().map(|&member| ends(member));

            let bounds = Aabb::of(segments.flatten());
            return Self { bounds, slab: None, members: range, children: None };
        }
        let middle = |&member: &usize| ends(member)[0].midpoint(ends(member)[1]);
        let Aabb { low, high } = Aabb::of(members.iter().map(middle));
        let (axis, half) = (usize::from(high.y - low.y > high.x - low.x), members.len() / 2);
        members.select_nth_unstable_by(half, |a, b| {
            middle(a)[axis].total_cmp(&middle(b)[axis]).then(a.cmp(b))
        });
        let (before, after) = members.split_at_mut(half);
        let [a, b] = [Self::of(before, first, ends), Self::of(after, first + half, ends)];
        let bounds = a.bounds.joined(b.bounds);
        Self { bounds, slab: None, members: range, children: Some(Box::new([a, b])) }
    }

    fn add_slabs(&mut self, members: &[usize], ends: &impl Fn(usize) -> [DVec2; 2]) {
        self.slab =
            Some(Slab::of(members[self.members.clone()].iter().map(|&member| ends(member))));
        self.children
            .iter_mut()
            .flat_map(|pair| pair.iter_mut())
            .for_each(|child| child.add_slabs(members, ends));
    }
}

#[derive(Clone, Debug)]
pub struct Bvh {
    members: Vec<usize>,
    root: BvhNode,
}

impl Bvh {
    /// `ends` gives the two ends of each of `count` segments.
    pub fn new(count: usize, ends: impl Fn(usize) -> [DVec2; 2]) -> Self {
        let mut members: Vec<_> = (0..count).collect();
        Self { root: BvhNode::of(&mut members, 0, &ends), members }
    }

    /// Like `new`, and slower to build, for segments that may be long and lie side by side.
    pub fn with_slabs(count: usize, ends: impl Fn(usize) -> [DVec2; 2]) -> Self {
        let mut bvh = Self::new(count, &ends);
        bvh.root.add_slabs(&bvh.members, &ends);
        bvh
    }

    pub fn of_boxes(boxes: Vec<Aabb>) -> Self {
        Self::new(boxes.len(), |index| [boxes[index].low, boxes[index].high])
    }

    pub fn root(&self) -> &BvhNode {
        &self.root
    }

    /// Starts a depth-first traversal that visits the child nearer to `from` first.
    pub fn traverse(&self, from: DVec2) -> Traversal<'_> {
        Traversal { bvh: self, from, has_begun: false, stack: Vec::new() }
    }
}

pub struct Traversal<'b> {
    bvh: &'b Bvh,
    from: DVec2,
    has_begun: bool,
    stack: Vec<&'b BvhNode>,
}

impl<'b> Traversal<'b> {
    /// The segments of the next leaf, skipping every node that is not `wanted`. The root is not tested,
    /// so a tree of one leaf always yields its segments.
    pub fn next(&mut self, mut wanted: impl FnMut(&BvhNode) -> bool) -> Option<&'b [usize]> {
        let mut root = (!std::mem::replace(&mut self.has_begun, true)).then_some(&self.bvh.root);
        loop {
            let node = match root.take() {
                Some(root) => root,
                None => std::iter::from_fn(|| self.stack.pop()).find(|half| wanted(half))?,
            };
            let Some([a, b]) = node.children.as_deref() else {
                return Some(&self.bvh.members[node.members.clone()]);
            };
            let is_nearer = a.distance_to(self.from) <= b.distance_to(self.from);
            self.stack.extend(if is_nearer { [b, a] } else { [a, b] });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_traversal_finds_every_side_near_a_point_and_few_others() {
        // A circle of 5000 sides, listed in a scrambled order.
        let corner = |step: usize| DVec2::from_angle(step as f64 * std::f64::consts::TAU / 5e3);
        let ends = |side: usize| [corner(side * 1237 % 5000), corner(side * 1237 % 5000 + 1)];
        let bvh = Bvh::new(5000, ends);
        for point in (0..50).map(|step| corner(step * 97) * (1.0 + step as f64 * 1e-4)) {
            let (mut traversal, mut found) = (bvh.traverse(point), Vec::new());
            while let Some(sides) = traversal.next(|node| node.bounds.distance_to(point) <= 0.01) {
                found.extend_from_slice(sides);
            }
            let is_near = |&side: &usize| {
                crate::shape::segment_distance(point, ends(side)[0], ends(side)[1]) <= 0.01
            };
            let near: Vec<_> = (0..5000).filter(is_near).collect();
            assert!(near.len() >= 2 && near.iter().all(|side| found.contains(side)));
            assert!(found.len() < 100, "{} sides", found.len());
        }
    }
}
