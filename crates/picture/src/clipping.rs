//! Cuts lines and polygons to a box, and thins out their points.

use crate::picture::clip;
use propertime::DVec2;

/// The parts of a polyline that are in a box. It breaks at a point that is not finite.
pub fn clip_line(points: impl IntoIterator<Item = DVec2>, bounds: [DVec2; 2]) -> Vec<Vec<DVec2>> {
    let (mut parts, mut points, mut is_open) =
        (Vec::<Vec<DVec2>>::new(), points.into_iter(), false);
    let Some(mut from) = points.next() else { return parts };
    for to in points {
        let inside = clip([from, to], bounds);
        if let Some((enters, leaves)) = inside {
            let [start, end] =
                [enters, leaves].map(|share| from.lerp(to, share).clamp(bounds[0], bounds[1]));
            match parts.last_mut().filter(|_| is_open) {
                Some(part) => part.push(end),
                None => parts.push(vec![start, if from == to { start } else { end }]),
            }
        }
        (from, is_open) = (to, inside.is_some_and(|shares| shares.1 == 1.0));
    }
    parts
}

/// The part of a polygon that is in a box, by Sutherland and Hodgman's method.
pub fn clip_polygon(mut corners: Vec<DVec2>, [low, high]: [DVec2; 2]) -> Vec<DVec2> {
    corners.retain(|corner| corner.is_finite());
    for (axis, sign, bound) in
        [(0, 1.0, low.x), (0, -1.0, high.x), (1, 1.0, low.y), (1, -1.0, high.y)]
    {
        let depth = |point: DVec2| sign * (point[axis] - bound);
        let kept = |(&from, &to): (&DVec2, &DVec2)| {
            let crossing = || from.lerp(to, depth(from) / (depth(from) - depth(to)));
            [
                (depth(from) >= 0.0).then_some(from),
                ((depth(from) < 0.0) != (depth(to) < 0.0)).then(crossing),
            ]
        };
        corners =
            corners.iter().zip(corners.iter().cycle().skip(1)).flat_map(kept).flatten().collect();
    }
    corners
}

/// The fewest points of a polyline that keep it within `tolerance`, by Douglas and Peucker's method.
pub fn thinned(points: &[DVec2], tolerance: f64) -> Vec<DVec2> {
    let Some(&first) = points.first() else { return Vec::new() };
    let (mut kept, mut spans) = (vec![first], vec![(0, points.len() - 1)]);
    while let Some((start, end)) = spans.pop() {
        let chord = points[end] - points[start];
        let miss = |index: usize| {
            let offset = points[index] - points[start];
            let share = (offset.dot(chord) / chord.length_squared().max(1e-30)).clamp(0.0, 1.0);
            (offset.distance(share * chord), index)
        };
        match (start + 1..end).map(miss).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((distance, index)) if distance > tolerance => {
                spans.extend([(index, end), (start, index)])
            }
            _ => kept.push(points[end]),
        }
    }
    kept
}
