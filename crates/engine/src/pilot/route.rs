//! Plans routes and cruises in the departure frame.

use super::autopilot::Step;
use super::handling::{Handling, Transition};
use super::input::Waypoint;
use crate::DVec2;
use crate::body::{headroom, limited};
use crate::spacetime::{FourVelocity, Frame};

struct Leg {
    direction: DVec2,
    length: f64,
    /// The leg's `gamma v / c`, in the departure frame.
    speed: f64,
}

fn proper_speed(waypoint: Waypoint, handling: &Handling, c: f64) -> f64 {
    let beta = waypoint.speed.unwrap_or(handling.speed) / c;
    FourVelocity::from_beta(DVec2::X * beta).map_or(handling.limit, |velocity| velocity.proper().x)
}

/// The world velocity of a cruise toward `waypoint`, within the pilot's speed limit.
pub fn cruise_velocity(
    departure: &Frame,
    waypoint: Waypoint,
    handling: &Handling,
    c: f64,
) -> FourVelocity {
    let (direction, wanted) =
        (waypoint.at.normalize_or_zero(), proper_speed(waypoint, handling, c));
    let allowed = libm::sinh(headroom(departure, direction, handling.limit));
    // With no room left to gain speed that way, it turns as far as the limit lets it.
    let speed = if allowed < 0.05 * wanted { wanted } else { wanted.min(allowed) };
    limited(
        departure.world_velocity(FourVelocity::from_proper(direction * speed)),
        departure.velocity,
        handling.limit,
    )
}

/// The autopilot's steps through `waypoints` in flat spacetime. The route ends before any leg that the
/// speed limit forbids altogether.
pub fn plan_legs(
    departure: &Frame,
    waypoints: &[Waypoint],
    handling: &Handling,
    c: f64,
) -> Vec<Step> {
    let (mut legs, mut from) = (Vec::new(), DVec2::ZERO);
    for &waypoint in waypoints {
        let Some(direction) = (waypoint.at - from).try_normalize() else { continue };
        let wanted = proper_speed(waypoint, handling, c);
        let speed = wanted.min(libm::sinh(headroom(departure, direction, handling.limit)));
        if speed < 1e-9 * wanted {
            break;
        }
        legs.push(Leg { direction, length: from.distance(waypoint.at), speed });
        from = waypoint.at;
    }
    let radius = match handling.transition {
        Transition::Instant => 0.0,
        Transition::Accelerate(acceleration) => c * c / acceleration,
    };
    fit_speeds(&mut legs, radius);
    let mut steps = Vec::new();
    for index in 0..legs.len() {
        steps.push(Step::Reach(departure.world_velocity(velocity(&legs, Some(index)))));
        steps.push(Step::Coast(coasting(&legs, index, radius).max(0.0) / c));
    }
    steps.push(Step::Reach(departure.velocity));
    steps
}

/// The velocity of the leg `index`, in the departure frame. Before the first leg and after the last,
/// the pilot is at rest.
fn velocity(legs: &[Leg], index: Option<usize>) -> FourVelocity {
    index
        .and_then(|index| legs.get(index))
        .map_or(FourVelocity::REST, |leg| FourVelocity::from_proper(leg.direction * leg.speed))
}

/// The proper length of a leg that is left for coasting; negative if its transitions do not fit.
///
/// A hyperbola of radius c^2/a from the velocity U to V advances by (c^2/a) tanh(eta/2) (U + V),
/// where eta is the rapidity between them. So it touches both legs, and cuts the same proper length
/// (c^2/a) tanh(eta/2) from each.
fn coasting(legs: &[Leg], index: usize, radius: f64) -> f64 {
    let cut = |other: Option<usize>| {
        let change = velocity(legs, other).relative_to(velocity(legs, Some(index)));
        radius * change.proper().length() / (1.0 + change.gamma())
    };
    legs[index].length / legs[index].speed - cut(index.checked_sub(1)) - cut(Some(index + 1))
}

/// Lowers the speed of each leg that is too short. That can lengthen a neighbour's transition, so
/// it goes round until all fit; speeds only fall, and a slow enough leg always fits.
fn fit_speeds(legs: &mut [Leg], radius: f64) {
    for round in 0.. {
        let mut all_fit = true;
        for index in 0..legs.len() {
            if coasting(legs, index, radius) >= 0.0 {
                continue;
            }
            all_fit = false;
            let (mut fits, mut too_fast) = (0.5 * legs[index].length / radius, legs[index].speed);
            for _ in 0..60 {
                legs[index].speed = (fits * too_fast).sqrt();
                *(if coasting(legs, index, radius) >= 0.0 { &mut fits } else { &mut too_fast }) =
                    legs[index].speed;
            }
            // Later rounds leave more and more room, so that two neighbours cannot creep down for ever.
            legs[index].speed = fits / (1.0 + 1e-3 * f64::from(round));
        }
        if all_fit {
            break;
        }
    }
}
