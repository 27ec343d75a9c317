//! What a hit does to a photon and to what it hits.
//!
//! In their centre-of-momentum frame the photon's momentum k gains J n, along the normal n, and the bodies lose as much.
//! J is where the sum of their gains of energy is zero again. Unless the push turns or bends something, that reflects k.

use super::search::Hit;
use crate::DVec2;
use crate::body::{Bodies, BodyId, Collider, Join, SolverBodies, SolverBody};
use crate::common::Contact;
use crate::geometry::{Feature, visit_features};
use crate::shape::nearest_share;
use crate::spacetime::{FourVector, FourVelocity};
use glam::DVec3;

/// The surface where a photon meets it, as an observer at rest there has it.
struct Surface {
    /// Toward the photon.
    normal: DVec2,
    velocity: FourVelocity,
    /// How far along a side the place is.
    share: f64,
    /// On a disc: `(cos, sin)` of the angle from the photon's way to the normal, in the disc's frame.
    angle: Option<DVec2>,
}

fn surface(bodies: &Bodies, hit: Hit, position: DVec2, momentum: FourVector) -> Option<Surface> {
    let mut found = None;
    visit_features(bodies, hit.collider, (bodies.now(), Some(hit.feature)), |_, feature| {
        found = Some(feature)
    });
    Some(match found? {
        Feature::Disc { centre, to_rest, velocity, .. } => {
            let (outward, way) = (
                (to_rest * (position - centre)).normalize(),
                velocity.unboost(momentum).space.normalize(),
            );
            let angle = Some(DVec2::new(way.dot(outward), way.perp_dot(outward)));
            Surface { normal: velocity.stretch(outward).normalize(), velocity, share: 0.0, angle }
        }
        Feature::Side([from, to]) => {
            let (along, share) = (to.at - from.at, nearest_share(position, from.at, to.at));
            let normal =
                bodies.spacetime().chart(position).to_local(along).perp().normalize_or(DVec2::X);
            let side = along.perp_dot(position - from.at).signum();
            Surface {
                normal: normal * side,
                velocity: from.lerp(to, share).velocity(),
                share,
                angle: None,
            }
        }
    })
}

/// The positive zero of a rising function, or `None` if it starts at or above zero. `scale` is about its size.
fn zero_of(rising: impl Fn(f64) -> f64, scale: f64) -> Option<f64> {
    let mut high =
        (0..200).map(|doublings| libm::ldexp(scale, doublings)).find(|&high| rising(high) > 0.0)?;
    let mut low = (rising(0.0) < 0.0).then_some(0.0_f64)?;
    while high - low > f64::EPSILON * high {
        let middle = low.midpoint(high);
        *(if rising(middle) < 0.0 { &mut low } else { &mut high }) = middle;
    }
    Some(high)
}

/// Bounces a photon. Returns the impact, unless the two were parting already, and whether it may hit that
/// feature again. It may not hit a disc twice, since the rebound need not lead out of the disc's new shape.
pub fn scatter(bodies: &mut Bodies, photon: BodyId, hit: Hit) -> Option<(Option<Contact>, bool)> {
    let (frame, c) = (bodies.moment(photon).frame, bodies.c());
    let (position, momentum) =
        (frame.origin.position, frame.velocity.vector() * bodies[photon].mass);
    let Surface { normal, velocity, share, angle } = surface(bodies, hit, position, momentum)?;
    let movers: Vec<_> = (bodies.yielding(hit.collider).into_iter())
        .flat_map(|id| bodies.carriers(id, share))
        .flatten()
        .map(|(id, part)| (SolverBody::new(bodies, id), part))
        .collect();
    let total = movers
        .iter()
        .fold(momentum, |total, (mover, _)| total + mover.velocity.vector() * mover.rest_mass());
    // The square of the total mass, term by term, since that of the sum would cancel.
    let mass_squared: f64 = (movers.iter())
        .map(|(mover, _)| {
            let with_others = |(other, _): &(SolverBody, f64)| {
                other.rest_mass() * other.velocity.relative_to(mover.velocity).gamma()
            };
            mover.rest_mass()
                * (movers.iter().map(with_others).sum::<f64>()
                    + 2.0 * mover.velocity.unboost(momentum).ct)
        })
        .sum();
    let centre = if movers.is_empty() {
        velocity
    } else {
        FourVelocity::from_proper(total.space / mass_squared.sqrt())
    };
    let (solver, before) = (SolverBodies::new(centre), centre.unboost(momentum).space);
    let direction = match angle {
        Some(angle) => angle.rotate(before),
        None => centre.unboost(FourVector::new(normal.dot(velocity.beta()), normal)).space,
    }
    .normalize();

    // Each body, with its change of momentum and spin for each unit of J.
    let mut pushes: Vec<(SolverBody, DVec3)> = (movers.iter())
        .map(|&(mover, part)| {
            let (body, own) = (&bodies[mover.id], mover.start.frame);
            let arm = own.velocity.stretch(
                bodies.spacetime().chart(position).to_local(position - own.origin.position),
            );
            let is_turned =
                body.turns() && angle.is_none() && hit.collider == Collider::Body(mover.id);
            let torque = if is_turned {
                arm.perp_dot(own.velocity.contract(normal).normalize()) / body.hoop_radius()
            } else {
                0.0
            };
            (
                SolverBody { velocity: solver.measure(mover.velocity), ..mover },
                direction.extend(torque) * -part,
            )
        })
        .collect();
    // A script that moves the place against its body's centre does work of its own.
    let scripted = (movers.iter().filter(|(mover, _)| bodies[mover.id].has_scripted_parts()))
        .map(|(mover, _)| {
            direction.dot(solver.measure(velocity).beta() - solver.measure(mover.velocity).beta())
        })
        .sum::<f64>();
    let gain_for_each_unit = |impulse: f64| {
        let of_photon = (2.0 * before.dot(direction) + impulse)
            / ((before + direction * impulse).length() + before.length());
        let of_body = |(mover, push): &(SolverBody, DVec3)| {
            let mut after = *mover;
            after.push(*push * impulse);
            mover.mean_rates(&after).dot(*push)
        };
        of_photon + pushes.iter().map(of_body).sum::<f64>() - scripted
    };
    let Some(impulse) = zero_of(gain_for_each_unit, before.length()) else {
        return Some((None, false));
    };

    for (mover, push) in &mut pushes {
        mover.push(*push * impulse);
        bodies.end_manoeuvre(mover.id);
        bodies
            .commit(&SolverBody { velocity: centre.compose(mover.velocity), ..*mover }, Join::Kick);
    }
    let after = before + direction * impulse;
    let after = centre.boost(FourVector::new(after.length(), after)).space;
    bodies.send_light(photon, after);
    let contact = Contact {
        event: frame.origin,
        object: bodies.handle(photon),
        obstacle: bodies.obstacle(hit.collider),
        normal,
        impulse: (after - momentum.space) * c,
    };
    Some((Some(contact), angle.is_none()))
}
