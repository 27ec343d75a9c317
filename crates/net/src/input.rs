//! What the player of a ship can do, as it is meant and as it is sent.

use crate::protocol::Angle;
use crate::{Rules, limits};
use propertime::DVec2;
use propertime::multiplayer::{Authority, PartId};
use propertime::spacetime::FourVelocity;
use serde::{Deserialize, Serialize};

/// The steps in which a throttle and a reel are sent.
const NOTCHES: f64 = 100.0;
/// The least speed of a route's leg, as a fraction of the highest.
const SLOWEST_LEG: f64 = 0.01;

/// Something that a player does. Directions are along its own axes.
#[derive(Clone, Debug, PartialEq)]
pub enum PlayerInput {
    /// Holds thrust this way; zero ends it.
    Thrust(DVec2),
    /// Sets the part of its full thrust that it uses.
    Throttle(f64),
    /// Comes to rest in the level.
    Brake,
    /// Goes to this speed, in this direction of the world's.
    Cruise(DVec2, f64),
    /// Comes to rest, and flies through these places in the level, each at its speed.
    Route(Vec<(DVec2, f64)>),
    /// Sends a flash this way, in laser tag.
    Fire(DVec2),
    /// Uses the nearest device, or else drops its load or picks one up.
    Use,
    /// Jumps.
    Jump,
    /// Throws the hook this way.
    Grapple(DVec2),
    /// Lets go of the hook or the rope.
    Release,
    /// Holds the reel, from -1 (in) to 1 (out).
    Reel(f64),
}

/// A [`PlayerInput`] as it is sent, with quantised directions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    Thrust(Option<Angle>),
    Throttle(u8),
    Brake,
    Cruise(Angle, f64),
    Route(Vec<(DVec2, f64)>),
    Fire(Angle),
    Use,
    Jump,
    Grapple(Angle),
    Release,
    Reel(i8),
}

/// How many costly inputs a ship may still have. The room and the client each keep one, and so ignore the same.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allowance {
    /// The world time at which it is full again.
    full_at: f64,
}

impl Allowance {
    /// Whether `input` may be carried out at a world time. If so, it is paid for.
    pub fn pay(&mut self, input: &Input, time: f64, rules: &Rules) -> bool {
        let cost = match input {
            // To aim each waypoint, the whole route up to it is flown.
            Input::Route(legs) if !rules.world().spacetime().is_flat() => {
                legs.len().pow(2).div_ceil(4)
            }
            Input::Route(_) | Input::Grapple(_) => 1,
            _ => return true,
        };
        let is_allowed = self.full_at < time + 1.0;
        if is_allowed {
            self.full_at = self.full_at.max(time) + cost as f64 / limits::COSTLY_RATE;
        }
        is_allowed
    }
}

impl Input {
    /// Brings its speeds within what `rules` allow.
    pub fn of(input: PlayerInput, rules: &Rules) -> Self {
        let (top, notches) = (rules.top_speed(), |part: f64| (part * NOTCHES).round());
        match input {
            PlayerInput::Thrust(direction) => {
                Self::Thrust(direction.try_normalize().map(Angle::of))
            }
            PlayerInput::Throttle(part) => Self::Throttle(notches(part) as u8),
            PlayerInput::Brake => Self::Brake,
            PlayerInput::Cruise(direction, speed) => {
                Self::Cruise(Angle::of(direction), speed.max(0.0).min(top))
            }
            PlayerInput::Route(legs) => {
                let allowed =
                    |(place, speed): (DVec2, f64)| (place, speed.max(SLOWEST_LEG * top).min(top));
                Self::Route(
                    legs.into_iter()
                        .filter(|leg| leg.0.is_finite())
                        .take(limits::WAYPOINTS)
                        .map(allowed)
                        .collect(),
                )
            }
            PlayerInput::Fire(direction) => Self::Fire(Angle::of(direction)),
            PlayerInput::Use => Self::Use,
            PlayerInput::Jump => Self::Jump,
            PlayerInput::Grapple(direction) => Self::Grapple(Angle::of(direction)),
            PlayerInput::Release => Self::Release,
            PlayerInput::Reel(rate) => Self::Reel(notches(rate) as i8),
        }
    }

    /// Whether [`of`](Self::of) could have given it.
    pub fn is_within(&self, rules: &Rules) -> bool {
        let top = rules.top_speed();
        match self {
            Self::Cruise(_, speed) => (0.0..=top).contains(speed),
            Self::Route(legs) => {
                let is_allowed = |leg: &(DVec2, f64)| {
                    leg.0.is_finite() && (SLOWEST_LEG * top..=top).contains(&leg.1)
                };
                legs.len() <= limits::WAYPOINTS && legs.iter().all(is_allowed)
            }
            _ => true,
        }
    }

    /// Applies it to a ship. `Fire` does nothing here, since the room handles shots itself.
    pub fn steer(&self, authority: &mut Authority, ship: PartId, rules: &Rules) {
        use propertime::Input as Order;
        let part = |notches: f64| (notches / NOTCHES).clamp(-1.0, 1.0);
        let order = match *self {
            Self::Thrust(angle) => Order::Thrust(angle.map_or(DVec2::ZERO, Angle::direction)),
            Self::Throttle(notches) => Order::Throttle(part(notches.into())),
            Self::Brake => Order::Brake,
            Self::Use => Order::Use,
            Self::Jump => Order::Jump,
            Self::Grapple(angle) => Order::Grapple(angle.direction()),
            Self::Release => Order::Release,
            Self::Reel(notches) => Order::Reel(part(notches.into())),
            Self::Cruise(angle, speed) => {
                let velocity =
                    FourVelocity::from_beta(angle.direction() * (speed / rules.level().c()));
                return velocity
                    .into_iter()
                    .for_each(|velocity| authority.change_velocity(ship, velocity));
            }
            Self::Route(ref legs) => {
                let Some(part) = authority.part(ship) else { return };
                let here = part
                    .worldline
                    .at_time(authority.world().time(), rules.level().c())
                    .frame
                    .origin
                    .position;
                let is_near = |leg: &&(DVec2, f64)| {
                    leg.0.distance(here) <= limits::WAYPOINT_DISTANCE * rules.level().range()
                };
                return authority
                    .route(ship, &legs.iter().take_while(is_near).copied().collect::<Vec<_>>());
            }
            Self::Fire(_) => return,
        };
        authority.input(ship, order).expect("every angle and every notch is a valid input");
    }
}
