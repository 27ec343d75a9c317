//! The speeds below which a contact is left to the ticks, and does not bounce.

use crate::body::{Bodies, Collider, Pair, TICK};
use crate::geometry::{ContactPoint, pair_size};

/// Whether either collider of a pair is in resting contact.
#[inline]
pub fn is_pressed(bodies: &Bodies, (a, b): Pair) -> bool {
    let pressed = |id| {
        bodies.carriers(id, 0.5).into_iter().flatten().any(|carrier| bodies[carrier.0].pressed > 0)
    };
    pressed(a) || matches!(b, Collider::Body(b) if pressed(b))
}

/// The speed of parting that the forces on a pair would undo within a few ticks.
#[inline]
pub fn settling_speed(bodies: &Bodies, (a, b): Pair, touch: &ContactPoint) -> f64 {
    let pressing = |id| {
        let body = &bodies[bodies.carriers(id, 0.5)[0].map_or(id, |carrier| carrier.0)];
        let thrust = if body.yields() {
            body.drive.thrust
        } else {
            body.worldline.piece_at_time(bodies.now()).thrust()
        };
        let weight = if body.yields() && !bodies.spacetime().is_flat() {
            bodies.spacetime().pull(touch.point).length()
        } else {
            0.0
        };
        thrust.abs().element_sum() + body.link_acceleration + weight
    };
    let acceleration = pressing(a) + if let Collider::Body(b) = b { pressing(b) } else { 0.0 };
    (4.0 * TICK * acceleration / touch.velocities[0].gamma()).min(0.1 * bodies.c())
}

/// Pressed bodies that close more slowly than this do not bounce.
pub fn creep_speed(bodies: &Bodies, pair: Pair, touch: &ContactPoint) -> f64 {
    settling_speed(bodies, pair, touch)
        .max((0.002 * pair_size(bodies, pair) / TICK).min(0.02 * bodies.c()))
}
