//! Facts about a pair of colliders that need no geometry.

use crate::body::{Bodies, BodyId, Collider, Pair, Role};

/// Orders a pair: a probe first, a body that does not yield last, and otherwise by id. Whether a graze closes can depend
/// on the order, so the search for a hit and the response to it must use the same one.
#[inline]
pub fn in_order(bodies: &Bodies, a: BodyId, b: Collider) -> Pair {
    let rank = |id| (!bodies[id].is_probe(), !bodies[id].yields(), id);
    match b {
        Collider::Body(b) if rank(b) < rank(a) => (b, Collider::Body(a)),
        _ => (a, b),
    }
}

/// Whether a pair can collide: one of the two must yield, they must be of different families and
/// neither hinged together nor filtered, and they must not both be probes.
pub fn may_touch(bodies: &Bodies, a: BodyId, b: Collider) -> bool {
    let ours = &bodies[a];
    match b {
        _ if bodies.are_filtered(a, b) => false,
        Collider::Wall(_) => ours.yields(),
        Collider::Body(b) => {
            (ours.yields() || bodies[b].yields())
                && ours.family != bodies[b].family
                && ours.extras.as_ref().is_none_or(|extras| !extras.hinged_to.contains(&b))
                && !(ours.is_probe() && bodies[b].is_probe())
        }
    }
}

/// The length against which a pair's gaps count as small.
#[inline]
pub fn pair_size(bodies: &Bodies, (a, b): (BodyId, Collider)) -> f64 {
    let size = |id| match bodies[id].role {
        Role::Strut { ends } => bodies[ends[0]].size(),
        _ => bodies[id].size(),
    };
    let smaller = if let Collider::Body(b) = b { size(a).min(size(b)) } else { size(a) };
    if smaller.is_finite() { smaller } else { bodies[a].radius }
}
