//! Which contacts bounce, and which can wait for the next tick.

use super::Predictor;
use super::lasting::LastingContact;
use crate::DVec2;
use crate::body::{Bodies, Collider, Pair};
use crate::geometry::{ContactPoint, pair_size};

/// A bounce is dropped if a force along its normal would undo it within this part of the pair's size.
const SMALLEST_BOUNCE: f64 = 0.01;
/// A contact can wait for a tick if it closes by less than this part of the pair's size in one.
const DEEPEST_WAIT: f64 = 0.02;

/// The lower restitution of a pair, and the lower coefficient of friction.
#[inline]
pub fn materials(bodies: &Bodies, (a, b): Pair) -> (f64, f64) {
    let (restitution, friction) = match b {
        Collider::Body(b) => (bodies[b].restitution, bodies[b].friction),
        Collider::Wall(edge) => {
            (bodies.walls().edge(edge).restitution, bodies.walls().edge(edge).friction)
        }
    };
    (restitution.min(bodies[a].restitution), friction.min(bodies[a].friction))
}

/// Whether the ticks are solving the contacts of either of a pair.
#[inline]
fn is_pressed(bodies: &Bodies, (a, b): Pair) -> bool {
    let is_pressed =
        |id| bodies.movers(id).any(|id| bodies[id].pressed > 0 && !bodies[id].is_asleep());
    is_pressed(a) || matches!(b, Collider::Body(b) if is_pressed(b))
}

/// The acceleration that a collider would have at `place` if it touched nothing, in m/s².
#[inline]
fn free_acceleration(bodies: &Bodies, collider: Collider, place: DVec2) -> DVec2 {
    let Collider::Body(id) = collider else { return DVec2::ZERO };
    let id = bodies.movers(id).next().unwrap_or(id);
    let body = &bodies[id];
    let piece = body.worldline.piece_at_time(bodies.now());
    match body.yields() {
        true => {
            piece.start().turn.rotate(body.drive.thrust)
                + body.link_acceleration
                + bodies.acceleration_by_torque(id, place)
                + bodies.spacetime().pull(place)
        }
        false => piece.start().turn.rotate(piece.thrust()),
    }
}

/// Whether a contact that parts with this `restitution` gets clear, and so is a bounce. `load` is the
/// acceleration that it is known to hold back.
pub fn keeps_bounce(
    bodies: &Bodies,
    pair: Pair,
    point: &ContactPoint,
    restitution: f64,
    load: f64,
) -> bool {
    if restitution == 0.0 || !point.is_closing(bodies.c()) {
        return false;
    }
    let own = match bodies.yielding(pair.1) {
        Some(_) => point.own_speeds().midpoint(point.flipped().own_speeds()),
        None => point.own_speeds(),
    } * bodies.c();
    // Along a bend, `curving` goes with the square of the sliding speed, which is taken in the same frame.
    let sliding =
        bodies.c() * point.normal.perp_dot(point.velocities[0].beta() - point.velocities[1].beta());
    let is_bend =
        sliding != 0.0 && bodies.movers_of(pair).all(|id| bodies[id].solid_graph().is_none());
    let (parting, curving) = (
        restitution * own.x,
        point.curving * if is_bend { (own.y / sliding).powi(2) } else { 1.0 },
    );
    let [ours, theirs] = [Collider::Body(pair.0), pair.1]
        .map(|collider| free_acceleration(bodies, collider, point.point));
    let [ours_in, theirs_in] = [-point.normal.dot(ours), point.normal.dot(theirs)];
    let (pressing, noise) = match is_pressed(bodies, pair) {
        // Either may be held up by something else. Its velocity is also uncertain by a part of a tick's
        // kick, and a lossy bounce of that size would only start a rattle.
        true => {
            let kick = bodies.step_of_pair(pair) * ours.length().max(theirs.length());
            (ours_in.max(0.0) + theirs_in.max(0.0), (0.1 + 2.0 * (1.0 - restitution)) * kick)
        }
        false => (ours_in + theirs_in, 0.0),
    };
    let pressing = load.max(pressing - curving);
    parting > noise && outlasts(parting, pressing, pair_size(bodies, pair))
}

/// Whether a pair of this `size` that parts with a speed gets clear against a `pressing` acceleration.
#[inline]
pub fn outlasts(parting: f64, pressing: f64, size: f64) -> bool {
    parting * parting > 2.0 * pressing * SMALLEST_BOUNCE * size
}

/// Whether a contact can be left to ticks that are `step` apart.
#[inline]
pub fn can_wait(
    bodies: &Bodies,
    pair: Pair,
    point: &ContactPoint,
    lasting: Option<&LastingContact>,
    step: f64,
) -> bool {
    is_jammed(bodies, pair, lasting)
        || (point.closing * step < DEEPEST_WAIT * pair_size(bodies, pair)
            && !keeps_bounce(
                bodies,
                pair,
                point,
                materials(bodies, pair).0,
                lasting.map_or(0.0, |lasting| lasting.load),
            ))
}

/// Whether a contact was part of a jam, and neither body has been hit since.
#[inline]
fn is_jammed(bodies: &Bodies, pair: Pair, lasting: Option<&LastingContact>) -> bool {
    lasting.is_some_and(|lasting| lasting.is_jammed)
        && bodies.movers_of(pair).all(|id| bodies[id].bounces.is_jammed)
}

impl Predictor {
    /// How much further a contact may close before it is an impact. One that the ticks know of and can
    /// see to is left to them for as long as that is safe.
    #[inline]
    pub(super) fn slack(&self, bodies: &Bodies, pair: Pair, point: &ContactPoint) -> f64 {
        let lasting = is_pressed(bodies, pair).then(|| self.recall(bodies, pair, point)).flatten();
        if lasting.is_none() || !can_wait(bodies, pair, point, lasting, bodies.step_of_pair(pair)) {
            point.gap
        } else if is_jammed(bodies, pair, lasting) {
            f64::INFINITY
        } else if point.is_thin {
            // An edge that has sunk through another could slip out past the next one.
            point.gap
        } else {
            let to_middle = (point.gap + 2.0 * point.give).max(0.02 * point.give);
            (point.gap + point.give)
                .max(0.5 * to_middle - 2.0 * bodies.step_of_pair(pair) * point.closing)
        }
    }

    /// Whether a contact point at the world time `time` is an impact, to within rounding and `tolerance`
    /// of the pair's size.
    #[inline]
    pub fn is_impact(
        &self,
        bodies: &Bodies,
        pair: Pair,
        point: &ContactPoint,
        (time, tolerance): (f64, f64),
    ) -> bool {
        let speed = point
            .velocities
            .iter()
            .map(|velocity| velocity.beta().abs().element_sum())
            .sum::<f64>()
            * bodies.c();
        let reach = tolerance * pair_size(bodies, pair)
            + 16.0 * f64::EPSILON * (point.point.abs().element_sum() + speed * time);
        point.gap <= reach
            && point.is_closing(bodies.c())
            && self.slack(bodies, pair, point) <= reach
    }
}
