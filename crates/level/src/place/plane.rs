//! The plane geometry that laying out scenery needs.

use super::Capsule;
use propertime::DVec2;
use std::f64::consts::TAU;

/// The distance from `point` to the nearest point of a segment.
pub fn distance_to_segment(point: DVec2, from: DVec2, to: DVec2) -> f64 {
    let along = to - from;
    let share = (point - from).dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
    point.distance(from + along * share.clamp(0.0, 1.0))
}

/// Cuts a polygon into triangles, as three indices of corners each.
pub fn triangles(polygon: &[DVec2]) -> Vec<u32> {
    let mut indices = Vec::new();
    earcut::Earcut::new().earcut(polygon.iter().map(DVec2::to_array), &[], &mut indices);
    indices
}

/// Each corner of a polygon with the next.
pub fn sides(polygon: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> + '_ {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// By the even-odd rule.
pub fn contains(polygon: &[DVec2], point: DVec2) -> bool {
    let is_crossed = |&(from, to): &(DVec2, DVec2)| {
        (from.y > point.y) != (to.y > point.y)
            && ((to - from).perp_dot(point - from) > 0.0) == (to.y > from.y)
    };
    sides(polygon).filter(is_crossed).count() % 2 == 1
}

/// It is negative if the corners run clockwise.
pub fn area(polygon: &[DVec2]) -> f64 {
    0.5 * sides(polygon)
        .map(|(from, to)| (from - polygon[0]).perp_dot(to - polygon[0]))
        .sum::<f64>()
}

/// 1 if the corners run anticlockwise, and else -1.
pub fn winding(polygon: &[DVec2]) -> f64 {
    area(polygon).signum()
}

/// The lowest and the highest corner of the box round some points; `None` if there are none.
pub fn bounds(points: impl IntoIterator<Item = DVec2>) -> Option<[DVec2; 2]> {
    let boxes = points.into_iter().map(|point| [point; 2]);
    boxes.reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}

/// A path moved to its left by `distance`, with mitred corners.
pub fn offset(path: &[DVec2], is_closed: bool, distance: f64) -> Vec<DVec2> {
    let last = path.len() - 1;
    let moved = |index: usize| {
        let before = if index > 0 { index - 1 } else { usize::from(is_closed) * last };
        let after = if index < last { index + 1 } else { usize::from(!is_closed) * last };
        let [incoming, outgoing] = [path[index] - path[before], path[after] - path[index]]
            .map(|side| side.normalize_or_zero().perp());
        let normal = (incoming + outgoing).normalize_or(incoming);
        path[index] + normal * (distance / normal.dot(incoming).max(normal.dot(outgoing)).max(0.4))
    };
    (0..=last).map(moved).collect()
}

/// The outline of the points within `radius` of a path that does not turn sharply.
pub fn strip(path: &[DVec2], radius: f64) -> Vec<DVec2> {
    const STEPS: u32 = 14;
    let mut outline = Vec::new();
    for is_back in [false, true] {
        let mut path = path.to_vec();
        if is_back {
            path.reverse();
        }
        let (end, before) = (path[path.len() - 1], path[path.len().saturating_sub(2)]);
        let ahead = (end - before).normalize_or(if is_back { DVec2::NEG_X } else { DVec2::X });
        outline.extend(&offset(&path, false, -radius)[1..path.len().max(2) - 1]);
        let turn =
            |step: u32| DVec2::from_angle(TAU * (f64::from(step) / f64::from(2 * STEPS) - 0.25));
        outline.extend((0..=STEPS).map(|step| end + turn(step).rotate(ahead) * radius));
    }
    outline.dedup_by(|a, b| a.distance(*b) < 1e-6 * radius);
    outline
}

impl Capsule {
    pub(super) fn disc(centre: DVec2, radius: f64) -> Self {
        Self { ends: [centre; 2], radius }
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let ([a, b], [c, d], reach) = (self.ends, other.ends, self.radius + other.radius);
        if (a.min(b) - reach).cmpgt(c.max(d)).any() || (a.max(b) + reach).cmplt(c.min(d)).any() {
            return false;
        }
        let parts = |from: DVec2, to: DVec2, [p, q]: [DVec2; 2]| {
            (to - from).perp_dot(p - from) * (to - from).perp_dot(q - from) < 0.0
        };
        let ends = [(a, c, d), (b, c, d), (c, a, b), (d, a, b)];
        (parts(a, b, other.ends) && parts(c, d, self.ends))
            || ends.into_iter().any(|(end, from, to)| distance_to_segment(end, from, to) < reach)
    }
}
