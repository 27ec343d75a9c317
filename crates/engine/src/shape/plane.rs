//! Euclidean geometry of segments, circles and polygons.

use crate::DVec2;

/// The ends of each side of the path through `corners`.
pub fn sides(corners: &[DVec2], closed: bool) -> impl Iterator<Item = (DVec2, DVec2)> + '_ {
    let closing = corners.last().zip(corners.first()).filter(|_| closed);
    corners.windows(2).map(|pair| (pair[0], pair[1])).chain(closing.map(|(&from, &to)| (from, to)))
}

/// How far from `from` to `to`, between 0 and 1, the segment comes nearest to `point`.
pub fn nearest_share(point: DVec2, from: DVec2, to: DVec2) -> f64 {
    let along = to - from;
    let length_squared = along.length_squared();
    if length_squared == 0.0 {
        0.0
    } else {
        ((point - from).dot(along) / length_squared).clamp(0.0, 1.0)
    }
}

pub fn segment_distance(point: DVec2, from: DVec2, to: DVec2) -> f64 {
    (point - from - (to - from) * nearest_share(point, from, to)).length_squared().sqrt()
}

/// The fractions along the first and the second segment at which they cross.
pub fn segment_crossing((a, b): (DVec2, DVec2), (c, d): (DVec2, DVec2)) -> Option<(f64, f64)> {
    // A corner gets one side whichever of its edges is asked, so nothing slips between the two.
    let share = |[first, second]: [f64; 2]| {
        Some(first / (first - second)).filter(|share| (0.0..=1.0).contains(share))
    };
    share([a, b].map(|end| (d - c).perp_dot(end - c)))
        .zip(share([c, d].map(|end| (b - a).perp_dot(end - a))))
}

/// The distance between two segments.
pub fn segment_gap([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> f64 {
    if c == d {
        segment_distance(c, a, b)
    } else if segment_crossing((a, b), (c, d)).is_some() {
        0.0
    } else {
        [(a, c, d), (b, c, d), (c, a, b), (d, a, b)]
            .into_iter()
            .fold(f64::INFINITY, |least, (point, from, to)| {
                least.min(segment_distance(point, from, to))
            })
    }
}

/// When a point at `offset` from a circle's centre, moving with `velocity`, enters the circle. The
/// time may be negative. `None` if its line misses or only grazes.
#[inline]
pub fn circle_entry(offset: DVec2, velocity: DVec2, radius: f64) -> Option<f64> {
    let (speed_squared, miss) = (velocity.length_squared(), offset.perp_dot(velocity));
    let discriminant = radius * radius * speed_squared - miss * miss;
    (discriminant > 0.0).then(|| (-offset.dot(velocity) - discriminant.sqrt()) / speed_squared)
}

/// The distance to the outline of a polygon, negative inside it.
pub fn signed_distance(point: DVec2, corners: &[DVec2]) -> f64 {
    let (mut distance, mut inside) = (f64::INFINITY, false);
    for (from, to) in sides(corners, true) {
        distance = distance.min(segment_distance(point, from, to));
        let spans_height = (from.y > point.y) != (to.y > point.y);
        inside ^= spans_height && ((to - from).perp_dot(point - from) > 0.0) == (to.y > from.y);
    }
    if inside { -distance } else { distance }
}

/// The inverse of the rotation `turn`. Both are `(cos, sin)`.
#[inline]
pub fn inverse_rotation(turn: DVec2) -> DVec2 {
    DVec2::new(turn.x, -turn.y)
}

/// `(cos, sin)` of an angle.
#[inline(always)]
pub fn rotation(angle: f64) -> DVec2 {
    if angle == 0.0 {
        return DVec2::X;
    }
    let (sin, cos) = libm::sincos(angle);
    DVec2::new(cos, sin)
}
