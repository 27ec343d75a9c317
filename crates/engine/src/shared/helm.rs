//! Steers a ship in few pieces of worldline, because every piece is sent to all who see it.

use super::{Authority, PartId};
use crate::pilot::{Handling, headroom};
use crate::spacetime::{Drive, FourVelocity, Frame};
use crate::{DVec2, Transition};

/// What a ship is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Order {
    /// Nothing.
    #[default]
    Coast,
    /// Thrusting in this direction along its own axes, as far as the speed limit lets it.
    Thrust(DVec2),
    /// The same, but at the limit, and swinging its velocity round to that direction.
    Turn(DVec2),
    /// Changing to this velocity in the world, by the level's transition.
    Reach(FourVelocity),
}

impl Authority {
    pub(super) fn handling(&self) -> &Handling {
        &self.world.pilots[crate::Who::Player].handling
    }

    /// Carries out `order` from the present world time, and returns the order that it has become. It
    /// must be called again within `interval` seconds, since it stops short of whatever would end
    /// sooner than that.
    pub fn steer(&mut self, ship: PartId, order: Order, interval: f64) -> Order {
        let Ok(body) = self.world.living(crate::ObjectId(ship)) else { return Order::Coast };
        let (c, handling, before) = (self.world.c(), self.handling(), body.drive);
        let frame = body.at(self.world.time, c).frame;
        // The straight way between two velocities, which stays below the limit if both do.
        let toward = |velocity: FourVelocity, acceleration: f64| {
            let change = frame.own_velocity(velocity);
            let thrust = change.proper().normalize_or_zero() * acceleration;
            let is_as_before = thrust.distance(before.thrust) < 0.1 * acceleration;
            (change.rapidity() * c > 1.5 * interval * acceleration).then_some(if is_as_before {
                before.thrust
            } else {
                thrust
            })
        };
        let (thrust, next, kick) = match order {
            Order::Thrust(direction) | Order::Turn(direction) => {
                let top = FourVelocity::from_proper(frame.turn.rotate(direction) * handling.limit);
                let is_free = has_headroom(&frame, direction, handling, interval / c);
                match (order == Order::Turn(direction) || !is_free)
                    .then(|| toward(top, handling.thrust))
                    .flatten()
                {
                    Some(thrust) => (thrust, Order::Turn(direction), None),
                    None if order == Order::Turn(direction) || !is_free => {
                        (DVec2::ZERO, Order::Thrust(direction), None)
                    }
                    None => (direction * handling.thrust, order, None),
                }
            }
            Order::Reach(velocity) => match handling.transition {
                Transition::Accelerate(acceleration)
                    if let Some(thrust) = toward(velocity, acceleration) =>
                {
                    (thrust, order, None)
                }
                _ => (DVec2::ZERO, Order::Coast, Some(velocity)),
            },
            Order::Coast => (DVec2::ZERO, order, None),
        };
        let drive = Drive { thrust, supported: matches!(next, Order::Reach(_)) };
        if drive != before || kick.is_some() {
            self.world.intervene(|world| {
                world.body_mut(ship).drive = drive;
                match kick {
                    Some(velocity) => world.kick(ship, velocity),
                    None => world.relaunch(ship),
                }
                if world.body(ship).stepped {
                    world.forces.wake(world.now);
                }
            });
        }
        next
    }
}

fn has_headroom(
    frame: &Frame,
    direction: DVec2,
    handling: &Handling,
    interval_over_c: f64,
) -> bool {
    headroom(frame, direction, handling.limit) > handling.thrust * interval_over_c
}
