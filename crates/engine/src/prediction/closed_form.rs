//! Times of impact for coasting discs in flat spacetime.
//!
//! They are computed from where the pieces start, not from the present, so that asking again later
//! gives the same bits.

use super::proxy::Proxy;
use crate::DVec2;
use crate::geometry::{ContractedDisc, Pairing};
use crate::shape::{circle_entry, nearest_share, segment_distance};
use crate::spacetime::FourVelocity;

/// Below this Lorentz factor, times of impact are computed from invariants, without boosts.
const MODERATE_GAMMA: f64 = 10.0;

/// What a closed form says of a pair.
#[derive(Clone, Copy, Debug)]
pub enum Verdict {
    Miss,
    /// They hit at this world time.
    Hit(f64),
    /// They overlap already, or are not plain discs, so only a numerical search can tell.
    Unsure,
}

#[inline]
fn contracted_disc(proxy: &Proxy, time: f64, c: f64) -> ContractedDisc {
    let velocity = FourVelocity::from_proper(proxy.velocity * (proxy.gamma / c));
    ContractedDisc { position: proxy.at(time), velocity, radius: proxy.radius }
}

/// When two plain discs hit, after the world time `now`.
#[inline]
pub fn discs(a: &Proxy, b: &Proxy, now: f64, c: f64) -> Verdict {
    let since = a.time.max(b.time);
    let approach = if are_moderate(a, b) {
        moderate_approach(a, b, since, c).map(|approach| approach.0)
    } else {
        Pairing::new(&contracted_disc(a, since, c), &contracted_disc(b, since, c)).approach()
    };
    match approach {
        Some((touch, _)) if since + touch / c > now => Verdict::Hit(since + touch / c),
        Some((_, nearest)) if since + nearest / c > now => Verdict::Unsure,
        _ => Verdict::Miss,
    }
}

#[inline]
fn are_moderate(a: &Proxy, b: &Proxy) -> bool {
    a.gamma.max(b.gamma) < MODERATE_GAMMA
}

/// The angle of [`Rebound::Angle`](crate::geometry::Rebound::Angle), if `now` is the very time that
/// [`discs`] has found from invariants.
#[inline]
pub fn angle_of_hit(a: &Proxy, b: &Proxy, now: f64, c: f64) -> Option<DVec2> {
    let since = a.time.max(b.time);
    let ((touch, _), angle) = moderate_approach(a, b, since, c).filter(|_| are_moderate(a, b))?;
    (since + touch / c == now).then(|| angle / angle.length_squared().sqrt())
}

/// [`Pairing::approach`] from invariants, and a multiple of the angle of the touch. With no boosts it
/// is much quicker, but the difference of two velocities near c has too few digits for it.
#[inline(always)]
fn moderate_approach(a: &Proxy, b: &Proxy, time: f64, c: f64) -> Option<((f64, f64), DVec2)> {
    // The pair's frame has the axes S / |S| and D / |D|, with S and D the sum and the difference of the
    // four-velocities. With g their relative gamma, |S|^2 = 2 + 2g and P = |S|^2 |D|^2 = 4 (g^2 - 1).
    // The discs pass at the distance m / sqrt(P), where m is the triple product of S, D and the offset.
    let (offset, [beta_a, beta_b]) =
        (a.at(time) - b.at(time), [a, b].map(|disc| disc.velocity * c.recip()));
    let (closing, radius) = (beta_a - beta_b, a.radius + b.radius);
    let [u_a, u_b] = [beta_a * a.gamma, beta_b * b.gamma];
    let p = 4.0 * b.gamma * b.gamma * (closing.length_squared() + u_a.dot(closing).powi(2));
    let m = 2.0 * a.gamma * b.gamma * offset.perp_dot(closing);
    let discriminant = radius * radius * p - m * m;
    if discriminant <= 0.0 {
        return None;
    }
    // Times in that frame, over |S|: of a's event after b's, and of the nearest approach.
    let (s_squared, over_p) = (2.0 + (4.0 + p).sqrt(), p.recip());
    let later = -offset.dot(u_a + u_b) / s_squared;
    let nearest = 0.5 * (later - offset.dot(u_a - u_b) * s_squared * over_p);
    // The point of contact divides the line between the centres as the radii do.
    let share = b.radius / radius;
    let in_world = |time: f64| {
        2.0 * (time * (share * a.gamma + (1.0 - share) * b.gamma) - share * a.gamma * later)
    };
    let root = discriminant.sqrt();
    Some(((in_world(nearest - root * over_p), in_world(nearest)), -DVec2::new(root, m)))
}

/// When a plain disc hits the wall edge between `ends`. Stretching space along the motion makes the
/// disc round again and leaves the wall straight.
pub fn disc_and_wall(disc: &Proxy, ends: [DVec2; 2], now: f64, c: f64) -> Verdict {
    let velocity = contracted_disc(disc, now, c).velocity;
    let ends = ends.map(|end| velocity.stretch(end - disc.position));
    let stretched = Proxy { position: DVec2::ZERO, velocity: disc.velocity * disc.gamma, ..*disc };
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

/// When a proxy's circle first touches a segment, from `now` on.
pub fn circle_and_wall(circle: &Proxy, [from, to]: [DVec2; 2], now: f64) -> Option<f64> {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Rebound;
    use proptest::prelude::*;

    fn disc() -> impl Strategy<Value = Proxy> {
        let vector = |size: f64| (-size..size, -size..size).prop_map(DVec2::from);
        (vector(4.0), vector(7.0), -8..1, 0.1..2.0).prop_map(|(position, proper, power, radius)| {
            let velocity = FourVelocity::from_proper(proper * 10_f64.powi(power));
            let (velocity, gamma) = (velocity.beta() * 10.0, velocity.gamma());
            Proxy { position, velocity, gamma, radius, ..Proxy::default() }
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5000,
            failure_persistence: None,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1905),
            ..Default::default()
        })]
        #[test]
        fn invariants_give_the_times_and_angles_that_boosts_do(a in disc(), b in disc()) {
            let boosted = Pairing::new(&contracted_disc(&a, 0.0, 10.0), &contracted_disc(&b, 0.0, 10.0)).approach();
            let quick = moderate_approach(&a, &b, 0.0, 10.0).map(|approach| approach.0);
            prop_assert_eq!(quick.is_some(), boosted.is_some());
            if let Some((quick, boosted)) = quick.zip(boosted) {
                let tolerance = 1e-11 * (boosted.0.abs() + boosted.1.abs());
                prop_assert!((quick.0 - boosted.0).abs() < tolerance, "{quick:?} {boosted:?}");
                prop_assert!((quick.1 - boosted.1).abs() < tolerance, "{quick:?} {boosted:?}");
                let now = quick.0 / 10.0;
                let touch = Pairing::new(&contracted_disc(&a, now, 10.0), &contracted_disc(&b, now, 10.0)).touch(10.0);
                let Rebound::Angle(angle) = touch.rebound else { panic!("{touch:?}") };
                prop_assert!(angle_of_hit(&a, &b, now, 10.0).unwrap().distance(angle) < 1e-9);
            }
        }
    }
}
