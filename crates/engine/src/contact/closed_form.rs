//! Times of impact for coasting discs in flat spacetime.
//!
//! They are computed from where the pieces start, not from the present, so that asking again later
//! gives the same bits.

use super::discs::{Pairing, Round};
use super::mover::Mover;
use crate::DVec2;
use crate::shape::{circle_entry, nearest_share, segment_distance};
use crate::spacetime::FourVelocity;

#[derive(Clone, Copy, Debug)]
pub enum Verdict {
    Miss,
    Hit(f64),
    /// They overlap already, or are not plain: only a search can tell.
    Unsure,
}

#[inline]
fn round(mover: &Mover, time: f64, c: f64) -> Round {
    let velocity = FourVelocity::from_proper(mover.velocity * (mover.gamma / c));
    Round { position: mover.at(time), velocity, radius: mover.radius }
}

#[inline]
pub fn discs(a: &Mover, b: &Mover, now: f64, c: f64) -> Verdict {
    let since = a.time.max(b.time);
    match Pairing::new(&round(a, since, c), &round(b, since, c)).approach() {
        Some((touch, _)) if since + touch / c > now => Verdict::Hit(since + touch / c),
        Some((_, nearest)) if since + nearest / c > now => Verdict::Unsure,
        _ => Verdict::Miss,
    }
}

/// Stretching space along the motion makes the disc round again and leaves the wall straight.
pub fn disc_and_wall(disc: &Mover, ends: [DVec2; 2], now: f64, c: f64) -> Verdict {
    let velocity = round(disc, now, c).velocity;
    let ends = ends.map(|end| velocity.stretch(end - disc.position));
    let stretched = Mover { position: DVec2::ZERO, velocity: disc.velocity * disc.gamma, ..*disc };
    let position = stretched.at(now);
    let apart = position - ends[0].lerp(ends[1], nearest_share(position, ends[0], ends[1]));
    // The distance to a segment is convex in time: once it grows it grows for ever.
    if apart.dot(stretched.velocity) > 0.0 {
        return Verdict::Miss;
    }
    match circle_and_wall(&stretched, ends, now) {
        Some(time) if time > now => Verdict::Hit(time),
        Some(_) => Verdict::Unsure,
        None => Verdict::Miss,
    }
}

/// When a mover's circle first touches a segment, from `now` on.
pub fn circle_and_wall(circle: &Mover, [from, to]: [DVec2; 2], now: f64) -> Option<f64> {
    let position = circle.at(now);
    if segment_distance(position, from, to) <= circle.radius * (1.0 + 1e-12) {
        return Some(now);
    }
    let along = (to - from).normalize_or_zero();
    let normal = along.perp() * along.perp_dot(position - from).signum();
    let closing = -normal.dot(circle.velocity);
    let face = circle.time + (normal.dot(circle.position - from) - circle.radius) / closing;
    let on_face = (0.0..=from.distance(to)).contains(&along.dot(circle.at(face) - from));
    if closing > 0.0 && on_face && normal.dot(position - from) >= circle.radius {
        return Some(face.max(now));
    }
    let corner = |end: DVec2| {
        let entry = circle_entry(circle.position - end, circle.velocity, circle.radius)?;
        ((position - end).dot(circle.velocity) < 0.0).then_some((circle.time + entry).max(now))
    };
    [from, to].into_iter().filter_map(corner).reduce(f64::min)
}
